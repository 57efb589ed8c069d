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
#include "tool/workspace/tilings.h"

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

std::vector<const tree::TestFile*> Tests::files_of(const tree::Operator& op, bool tiles) const {
  std::vector<const tree::TestFile*> found = files_of(op);
  std::erase_if(found, [&](const tree::TestFile* file) { return file->tiles != tiles; });
  return found;
}

bool Tests::add_operator(const tree::TestFile& file, const tree::Operator& op, protocol::Job& job,
                         TestRun& run) {
  if (has_operator(job, op.name) || (file.tiles && !workspace_.tilings().can_tile(op))) return true;
  const auto fail = [&](auto& built) {
    run.failure = std::get<compile::BuildFailure>(std::move(built));
    run.failure->message = op.name + " does not build: " + run.failure->message;
    return false;
  };
  protocol::TestedOperator tested{.op = op.name, .proto = op.proto_text};
  if (tree::is_file(op.source)) {
    auto built = workspace_.build(op, compile::Flavour::check);
    if (const auto* plugin = std::get_if<compile::Plugin>(&built)) tested.library = plugin->library;
    if (tested.library.empty() && !file.tiles) return fail(built);
  }
  if (file.tiles) {
    auto tiling = workspace_.tilings().build_for_test(op, file.architecture);
    const auto* library = std::get_if<compile::TilingLibrary>(&tiling);
    if (library == nullptr) return fail(tiling);
    tested.tiling = to_protocol({*library});
  }
  job.tested.push_back(std::move(tested));
  return true;
}

/// True too if the tree has no such operator.
bool Tests::add_by_name(const tree::TestFile& file, const std::string& name, protocol::Job& job,
                        TestRun& run) {
  // Tiling is found from the folder, and needs no infer function there.
  const fs::path folder = tree::folder_of_test(file.path, workspace_.tree().root.native());
  const tree::Operator beside{.name = name, .source = folder / "op_host/none"};
  if (file.tiles && workspace_.tilings().can_tile(beside)) return add_operator(file, beside, job, run);
  const tree::Operator* op = workspace_.find_anywhere(name, file.path);
  return op == nullptr || add_operator(file, *op, job, run);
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
           std::ranges::none_of(job.tested, [](const protocol::TestedOperator& it) {
             return (!it.library.empty() && compile::looks_outside(it.library)) || looks_outside(it.tiling);
           });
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
  job.task = protocol::Task::test;
  job.test_file = workspace_.relative(file.path);
  // A tiling test is built for the chip of its operator.
  const auto add_own = [&] {
    return std::ranges::all_of(file.operators,
                               [&](const tree::Operator* op) { return add_operator(file, *op, job, run); });
  };
  if (file.tiles && !add_own()) return run;
  const std::string chip = !file.tiles               ? ""
                           : !job.tested.empty()     ? job.tested[0].tiling[0].chips[0]
                           : file.architecture == 35 ? "Ascend950"
                                                     : std::string(kDefaultChip);
  auto library = workspace_.build_test(file.path, chip);
  if (auto* failure = std::get_if<compile::BuildFailure>(&library)) return {std::move(*failure)};
  job.library = std::get<fs::path>(library);
  if (file.tiles) job.chips = {chip};
  if (!add_own()) return run;
  // Which other operators a test needs shows only when it asks for them.
  for (std::size_t loaded = SIZE_MAX; std::exchange(loaded, job.tested.size()) != job.tested.size();) {
    run = {};
    start_tester(job, run);
    for (const protocol::TestResult& result : run.results) {
      const bool is_lacking =
          !result.unknown_op.empty() && result.verdict == protocol::TestResult::Verdict::failed;
      if (is_lacking && !add_by_name(file, result.unknown_op, job, run)) return {run.failure};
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

std::vector<CaseLine> Tests::calls_of(const tree::Operator& op, bool tiles) {
  std::vector<CaseLine> lines;
  std::set<std::string_view> seen;
  for (const tree::TestFile* file : files_of(op, tiles)) {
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
  for (const tree::TestFile* file : files_of(op, false)) {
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
