#include "tool/runner/worker_run.h"

#include <algorithm>

#include "core/error.h"
#include "core/text/cpp_source.h"
#include "tool/protocol/json.h"
#include "tool/runner/causes.h"
#include "tool/runner/coverage.h"
#include "tool/runner/sites.h"
#include "tool/runner/transcript.h"
#include "tool/system/installation.h"
#include "tool/system/process.h"
#include "tool/tree/parts.h"
#include "tool/tree/symbols.h"

namespace infercheck::runner {
namespace {

using protocol::Event;

Finding finding_of(const Workspace& workspace, const tree::Operator& op, const tree::BuildFailure& failure) {
  const std::string lead =
      failure.kind == "host-gap"
          ? "not checked, through a gap in infercheck's host and no fault of the source: "
          : "does not " + failure.kind + ": ";
  Finding finding = finding_about(workspace, op, Law::checked, failure.kind, lead + failure.message);
  if (!failure.file.empty()) {
    finding.file = workspace.relative(failure.file);
    finding.line = failure.line;
  }
  return finding;
}

/// Whether the library calls something that tells it of the environment, files, the clock or chance.
bool looks_outside(const fs::path& library) {
  constexpr std::string_view kFunctions =
      " getenv secure_getenv environ __environ open open64 openat __open_2 fopen fopen64 freopen opendir "
      "access "
      "stat stat64 lstat __xstat realpath readlink getcwd dlopen popen system fork socket syscall time clock "
      "clock_gettime gettimeofday getrandom getpid getuid gethostname uname sysconf pthread_create ";
  return std::ranges::any_of(tree::read_symbols(library).needed, [&](const std::string& symbol) {
    return tree::mentions(kFunctions, " " + symbol + " ") ||
           std::ranges::any_of(std::initializer_list{"fstream", "filebuf", "filesystem", "chrono",
                                                     "random_device", "St6thread"},
                               [&](const char* part) { return tree::mentions(symbol, part); });
  });
}

/// A stall is judged by the clock, and these signals come from outside, as when memory runs short.
bool may_be_the_machines_doing(const Event& event) {
  const Finding& finding = event.finding;
  const std::string text =
      finding.detail + " " + finding.actual + " " + finding.expected + " " + finding.message;
  return std::ranges::any_of(
      std::initializer_list{"stall", "SIGKILL", "SIGTERM", "SIGHUP", "SIGXCPU"},
      [&](const char* word) { return find_identifier(text, word) != std::string::npos; });
}

bool would_repeat(const protocol::Job& job, const WorkerRun& run) {
  return run.complete && !run.failure && !system::interrupted() &&
         std::ranges::none_of(run.events, may_be_the_machines_doing) && !looks_outside(job.library);
}

Finding load_failure(const Workspace& workspace, const tree::Operator& op, const std::string& cause) {
  Finding finding = finding_about(workspace, op, Law::checked, "load", cause);
  const int family_line = workspace.config().of(op.name).family_line;
  if (family_line != 0 && tree::mentions(cause, gate::kConfigName)) {
    finding.file = gate::kConfigName;
    finding.line = family_line;
  }
  return finding;
}

bool is_about_a_stored_case(const Event& event) {
  return event.kind == Event::Kind::unreadable ||
         (event.kind == Event::Kind::finding && event.finding.law == Law::expectation);
}

}  // namespace

Finding finding_about(const Workspace& workspace, const tree::Operator& op, Law law, std::string detail,
                      std::string message) {
  Finding finding{.op = op.name,
                  .source = workspace.relative(op.source),
                  .law = law,
                  .detail = std::move(detail),
                  .message = std::move(message)};
  finding.file = finding.source;
  finding.line = op.line;
  finding.id = identify(finding);
  return finding;
}

WorkerRun empty_run(const Workspace& workspace, const tree::Operator& op) {
  return {.summary = {.op = op.name, .source = workspace.relative(op.source)}};
}

std::optional<tree::Plugin> build_plugin(Workspace& workspace, const tree::Operator& op,
                                         tree::Flavour flavour, WorkerRun& run) try {
  auto built = workspace.build(op, flavour);
  if (auto* plugin = std::get_if<tree::Plugin>(&built)) return std::move(*plugin);
  run.failure = finding_of(workspace, op, std::get<tree::BuildFailure>(built));
  return std::nullopt;
} catch (const Error&) {
  if (!system::interrupted()) throw;
  run = {};
  return std::nullopt;
}

void aim_job(const tree::Operator& op, const tree::Plugin& plugin, protocol::Job& job) {
  job.op = op.name;
  job.library = plugin.library;
  job.proto = op.proto_text;
  job.strings.insert(job.strings.begin(), plugin.strings.begin(), plugin.strings.end());
  job.integers.insert(job.integers.begin(), plugin.integers.begin(), plugin.integers.end());
}

WorkerRun run_worker(const Workspace& workspace, const tree::Operator& op, const protocol::Job& job,
                     const std::function<void(const Event&)>& on_event) {
  WorkerRun run = empty_run(workspace, op);
  bool done = false;
  std::size_t faulty_cases = 0;
  const auto on_line = [&](std::string_view line) {
    Event event = protocol::parse_event(line);
    if (event.kind == Event::Kind::failure) {
      run.failure = load_failure(workspace, op, event.text);
    } else if (event.kind == Event::Kind::summary) {
      event.summary.op = op.name;
      event.summary.source = run.summary.source;
      run.summary = std::move(event.summary);
      run.complete = !event.cut_short;
      done = run.complete || job.most_seconds > 0;
    } else if (is_about_a_stored_case(event) && ++faulty_cases > kMostFaultyCases) {
      if (faulty_cases > kMostFaultyCases + 1) return;
      run.events.push_back(
          {.kind = Event::Kind::unreadable,
           .text = run.summary.source + ": over " + std::to_string(kMostFaultyCases) + " stored cases of " +
                   op.name +
                   " fail or cannot be read, and the rest are not reported; `replay` counts them all"});
    } else {
      if (on_event) on_event(event);
      run.events.push_back(std::move(event));
    }
  };
  const char* program = job.task == protocol::Task::time ? "infercheck-timer" : "infercheck-worker";
  // The user's own sanitizer options would override the worker's, which its crash handling relies on.
  system::Command command{.arguments = {system::libexec_dir() / program},
                          .input = protocol::to_json(job),
                          .directory = workspace.cache_dir(),
                          .environment = {"ASAN_OPTIONS=", "UBSAN_OPTIONS="}};
  // Only a search that counts cases gives the same events each time.
  std::optional<Transcript> transcript;
  if (job.task == protocol::Task::check && job.most_seconds == 0) transcript.emplace(workspace, command);
  if (transcript && transcript->play(on_line)) return run;
  command.on_line = [&](std::string_view line) {
    on_line(line);
    if (faulty_cases > kMostFaultyCases) transcript.reset();
    if (transcript) transcript->record(line);
  };
  const system::Completion completion = system::run(command);
  if (transcript && completion.status == 0 && would_repeat(job, run)) transcript->keep();
  if (!done && !run.failure && !system::interrupted()) {
    const std::string first_error = completion.errors.substr(0, completion.errors.find('\n'));
    run.failure = finding_about(workspace, op, Law::checked, "load",
                                "its worker ended with status " + std::to_string(completion.status) +
                                    (first_error.empty() ? "" : ": " + first_error));
  }
  return run;
}

void finish_run(const Workspace& workspace, const tree::Operator& op, const tree::Plugin& plugin,
                WorkerRun& run) {
  run.summary.remarks.insert(run.summary.remarks.end(), plugin.remarks.begin(), plugin.remarks.end());
  locate_findings(workspace, op, plugin, run.events);
  find_lines_never_run(workspace, plugin, run.events, run.summary);
  for (const tree::BuildFailure& omission : plugin.omissions) {
    Finding finding = finding_of(workspace, op, omission);
    finding.message = "is only partly checked: " + omission.message;
    run.events.push_back({.failed = true, .finding = std::move(finding)});
  }
}

WorkerRun run_job(Workspace& workspace, const tree::Operator& op, protocol::Job job) {
  WorkerRun run = empty_run(workspace, op);
  const std::optional<tree::Plugin> plugin = build_plugin(workspace, op, tree::Flavour::check, run);
  if (!plugin) return run;
  aim_job(op, *plugin, job);
  run = run_worker(workspace, op, job);
  finish_run(workspace, op, *plugin, run);
  return run;
}

}  // namespace infercheck::runner
