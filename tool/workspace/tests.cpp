#include "tool/workspace/tests.h"

#include <algorithm>
#include <csignal>

#include "core/error.h"
#include "core/list.h"
#include "tool/cache/result_cache.h"
#include "tool/compile/symbols.h"
#include "tool/protocol/json.h"
#include "tool/tree/paths.h"
#include "tool/workspace/census.h"

namespace infercheck {
namespace {

/// More calls only repeat the ranks and modes of these.
constexpr std::size_t kMostCalls = 500;

bool has_operator(const protocol::Job& job, const std::string& name) {
  return std::ranges::contains(job.tested, name, &protocol::TestedOperator::op);
}

}  // namespace

Tests::Tests(Workspace& workspace, std::vector<tree::TestFile> files)
    : workspace_(workspace), files_(std::move(files)) {
  for (const tree::TestFile& file : files_) {
    for (const tree::Operator* op : file.operators) by_operator_.emplace(op, &file);
  }
}

std::vector<const tree::TestFile*> Tests::files_of(const tree::Operator& op) const {
  std::vector<const tree::TestFile*> found;
  for (auto [entry, last] = by_operator_.equal_range(&op); entry != last; ++entry)
    found.push_back(entry->second);
  return found;
}

bool Tests::add_operator(const tree::Operator& op, protocol::Job& job, TestRun& run) {
  if (has_operator(job, op.name)) return true;
  auto built = workspace_.build(op, compile::Flavour::check);
  if (const auto* plugin = std::get_if<compile::Plugin>(&built)) {
    job.tested.push_back({op.name, plugin->library, op.proto_text});
    return true;
  }
  run.failure = std::get<compile::BuildFailure>(std::move(built));
  run.failure->message = op.name + " does not build: " + run.failure->message;
  return false;
}

void Tests::start_tester(const protocol::Job& job, TestRun& run) const {
  bool has_started = false;
  std::optional<protocol::Done> done;
  system::Command command = worker_command(job, workspace_.cache_dir());
  // A test finds its data files by __FILE__, which is from the root.
  command.directory = workspace_.tree().root;
  // The user's own GoogleTest settings could leave tests out, or repeat them.
  append(command.environment, {"GTEST_FILTER=*", "GTEST_TOTAL_SHARDS=1", "GTEST_SHARD_INDEX=0",
                               "GTEST_REPEAT=1", "GTEST_SHUFFLE=0", "GTEST_FAIL_FAST=0", "GTEST_OUTPUT="});
  command.on_line = [&](std::string_view line) {
    protocol::Event event = protocol::parse_event(line);
    has_started = true;
    if (auto* result = std::get_if<protocol::TestResult>(&event)) run.results.push_back(std::move(*result));
    if (const auto* end = std::get_if<protocol::Done>(&event)) done = *end;
    if (const auto* failure = std::get_if<protocol::Failure>(&event))
      run.failure = {failure->blame == protocol::Failure::Blame::machine ? Aspect::machine : Aspect::load,
                     failure->text};
  };
  const auto would_repeat = [&] {
    return done && !done->disturbed && !compile::looks_outside(job.library) &&
           std::ranges::none_of(job.tested, compile::looks_outside, &protocol::TestedOperator::library);
  };
  const system::Completion end =
      cache::run_cached(workspace_.cache_dir(), workspace_.options().rerun, std::move(command), would_repeat);
  if (system::interrupted()) run.failure = {Aspect::machine, "interrupted"};
  if (done || run.failure) return;
  const bool is_machines = !has_started || end.status == 128 + SIGKILL || end.status == 128 + SIGTERM;
  run.failure = {is_machines ? Aspect::machine : Aspect::load,
                 "its process ended with status " + std::to_string(end.status)};
}

TestRun Tests::run_with(const tree::TestFile& file, protocol::Job job) try {
  TestRun run;
  auto library = workspace_.build_test(file.path);
  if (auto* failure = std::get_if<compile::BuildFailure>(&library)) return {std::move(*failure)};
  job.task = protocol::Task::test;
  job.library = std::get<fs::path>(library);
  job.test_file = workspace_.relative(file.path);
  for (const tree::Operator* op : file.operators) {
    if (!add_operator(*op, job, run)) return run;
  }
  // Which other operators a test needs shows only when it asks for them.
  for (std::size_t loaded = SIZE_MAX; std::exchange(loaded, job.tested.size()) != job.tested.size();) {
    run = {};
    start_tester(job, run);
    for (const protocol::TestResult& result : run.results) {
      const bool is_lacking =
          !result.unknown_op.empty() && result.verdict == protocol::TestResult::Verdict::failed;
      const tree::Operator* op =
          is_lacking ? workspace_.find_anywhere(result.unknown_op, file.path) : nullptr;
      if (op != nullptr && !add_operator(*op, job, run)) return {run.failure};
    }
  }
  return run;
} catch (const Error&) {
  if (!system::interrupted()) throw;
  return {compile::BuildFailure{Aspect::machine, "interrupted"}};
}

const TestRun& Tests::run(const tree::TestFile& file, const std::string& filter) {
  return runs_.get(file.path + '\0' + filter, [&] { return run_with(file, {.filter = filter}); });
}

TestRun Tests::run_against(const tree::TestFile& file, const protocol::TestedOperator& version) {
  return run_with(file, {.tested = {version}});
}

std::vector<CaseLine> Tests::calls_of(const tree::Operator& op) {
  std::vector<CaseLine> lines;
  std::set<std::string_view> seen;
  for (const tree::TestFile* file : files_of(op)) {
    for (const protocol::TestResult& result : run(*file).results) {
      for (const auto& [name, text] : result.calls) {
        if (name == op.name && lines.size() < kMostCalls && seen.insert(text).second)
          lines.push_back({.file = result.file, .line = result.line, .text = text, .test = result.name});
      }
    }
  }
  return lines;
}

TestStyle Tests::style_of(const tree::Operator& op) {
  TestStyle style;
  std::string space;
  for (const tree::TestFile* file : files_of(op)) {
    const auto executor = std::ranges::find_if(
        file->includes, [](const std::string& it) { return it.ends_with("shape_case_executor"); });
    if (executor != file->includes.end()) style.executor_header = *executor;
    if (space.empty()) space = file->value_namespace;
  }
  if (space.empty()) {
    std::vector<std::string> headers = value_headers_.get(
        "", [&] { return workspace_.tree().index->find_headers("any_value.h", op.source.native()); });
    tree::sort_nearest_first(headers, op.source.native());
    if (!headers.empty()) space = tree::namespace_of_any_value(headers[0]);
  }
  if (!space.empty()) style.value_namespace = space;
  return style;
}

bool Tests::may_depend_on(const tree::TestFile& file, const std::set<fs::path>& changed) const {
  return std::ranges::any_of(changed, [&](const fs::path& path) {
    const bool is_its_data = !tree::is_source(path.native()) &&
                             tree::is_within(path.native(), tree::parent_of(file.path)) &&
                             tree::is_in_tests(path.native(), workspace_.tree().root.native());
    return tree::is_within(file.path, path.native()) || is_its_data ||
           (tree::is_code(path.native()) && std::ranges::contains(file.includes, path.stem().native()));
  });
}

}  // namespace infercheck
