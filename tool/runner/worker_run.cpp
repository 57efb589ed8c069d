#include "tool/runner/worker_run.h"

#include "core/error.h"
#include "tool/protocol/json.h"
#include "tool/runner/sites.h"
#include "tool/system/installation.h"
#include "tool/system/process.h"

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
  const auto on_line = [&](std::string_view line) {
    Event event = protocol::parse_event(line);
    if (event.kind == Event::Kind::failure) {
      run.failure = finding_about(workspace, op, Law::checked, "load", event.text);
    } else if (event.kind == Event::Kind::summary) {
      event.summary.op = op.name;
      event.summary.source = run.summary.source;
      run.summary = std::move(event.summary);
      run.complete = !event.cut_short;
      done = true;
    } else {
      if (on_event) on_event(event);
      run.events.push_back(std::move(event));
    }
  };
  const char* program = job.task == protocol::Task::time ? "infercheck-timer" : "infercheck-worker";
  // The user's own sanitizer options would override the worker's, which its crash handling relies on.
  const system::Completion completion = system::run({.arguments = {system::libexec_dir() / program},
                                                     .input = protocol::to_json(job),
                                                     .directory = workspace.cache_dir(),
                                                     .on_line = on_line,
                                                     .environment = {"ASAN_OPTIONS=", "UBSAN_OPTIONS="}});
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
  locate_findings(workspace, op, plugin, run.events, run.summary);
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
