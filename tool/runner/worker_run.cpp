#include "tool/runner/worker_run.h"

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

WorkerRun run_job(Workspace& workspace, const tree::Operator& op, protocol::Job job) {
  WorkerRun run{.summary = {.op = op.name, .source = workspace.relative(op.source)}};
  auto built =
      workspace.build(op, job.task == protocol::Task::fuzz ? tree::Flavour::fuzz : tree::Flavour::check);
  if (const auto* failure = std::get_if<tree::BuildFailure>(&built)) {
    run.failure = finding_of(workspace, op, *failure);
    return run;
  }
  const tree::Plugin& plugin = std::get<tree::Plugin>(built);
  job.op = op.name;
  job.library = plugin.library;
  job.proto = op.proto_text;
  job.strings = plugin.strings;
  job.integers = plugin.integers;

  bool done = false;
  const auto on_line = [&](std::string_view line) {
    Event event = protocol::parse_event(line);
    if (event.kind == Event::Kind::failure) {
      run.failure = finding_about(workspace, op, Law::checked, "load", event.text);
    } else if (event.kind == Event::Kind::summary) {
      event.summary.op = op.name;
      event.summary.source = run.summary.source;
      run.summary = std::move(event.summary);
      done = true;
    } else {
      run.events.push_back(std::move(event));
    }
  };
  // The user's own sanitizer options would override the worker's, which its crash handling relies on.
  const system::Completion completion =
      system::run({.arguments = {system::libexec_dir() / "infercheck-worker"},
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
  run.summary.remarks.insert(run.summary.remarks.end(), plugin.remarks.begin(), plugin.remarks.end());
  locate_findings(workspace, op, plugin, run.events, run.summary);
  return run;
}

}  // namespace infercheck::runner
