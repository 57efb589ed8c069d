#include "tool/runner/worker_run.h"

#include <algorithm>
#include <csignal>

#include "core/crash.h"
#include "core/cxx/source.h"
#include "core/error.h"
#include "tool/cache/result_cache.h"
#include "tool/compile/diagnosis.h"
#include "tool/compile/symbols.h"
#include "tool/protocol/json.h"
#include "tool/runner/causes.h"
#include "tool/runner/sites.h"
#include "tool/system/process.h"
#include "tool/workspace/census.h"
#include "tool/workspace/tilings.h"

namespace infercheck::runner {
namespace {

Finding finding_of(const Workspace& workspace, const tree::Operator& op,
                   const compile::BuildFailure& failure) {
  const std::string lead =
      failure.kind == Aspect::host_gap
          ? "not checked, through a gap in infercheck's host and no fault of the source: "
      : failure.kind == Aspect::not_tiled    ? "is not tiled: "
      : failure.kind == Aspect::tiling_build ? "its tiling does not build: "
      : failure.kind == Aspect::machine      ? ""
      : failure.kind == Aspect::link         ? "does not link: "
                                             : "does not compile: ";
  Finding finding = finding_about(workspace, op, failure.kind, lead + failure.message + failure.detail);
  if (!failure.file.empty()) {
    finding.file = workspace.relative(failure.file);
    finding.line = failure.line;
  }
  return finding;
}

/// Files each event in a WorkerRun.
struct Collector {
  void operator()(protocol::Started& /*started*/) { has_started = true; }
  void operator()(protocol::Done& done) {
    done.summary.op = op.name;
    done.summary.source = run.summary.source;
    run.summary = std::move(done.summary);
    run.complete = !done.cut_short;
    has_ended = true;
    disturbed = done.disturbed;
  }
  void operator()(protocol::Failure& failure) {
    using Blame = protocol::Failure::Blame;
    run.failure = finding_about(
        workspace, op, failure.blame == Blame::machine ? Aspect::machine : Aspect::load, failure.text);
    run.old_version_failed = failure.blame == Blame::old_version;
    if (op.proto_text.empty() && mentions(failure.text, "has no signature"))
      run.failure->message += compile::root_advice(*workspace.tree().index);
    if (failure.blame != Blame::config) return;
    run.failure->file = config::kConfigName;
    run.failure->line = workspace.config().of(op.name).family_line;
  }
  void operator()(protocol::UnreadableCase& unreadable) {
    if (++faulty_cases <= kMostFaultyCases) run.problems.push_back(std::move(unreadable.text));
  }
  void operator()(TracedFinding& found) {
    if (found.finding.cause.law == Law::expectation && ++faulty_cases > kMostFaultyCases) return;
    if (on_finding) on_finding(found);
    run.findings.push_back(std::move(found));
  }
  void operator()(protocol::Coverage& coverage) {
    for (const std::uint64_t address : coverage.never_ran) run.blocks.emplace(address, false);
    for (const std::uint64_t address : coverage.ran) run.blocks[address] = true;
  }
  void operator()(protocol::Answer& answer) { run.answers.push_back(std::move(answer)); }
  void operator()(protocol::Replayed& replayed) { run.replays.push_back(std::move(replayed)); }
  void operator()(protocol::Passes& passes) { run.passes.push_back(std::move(passes)); }
  void operator()(TracedDifference& difference) { run.differences.push_back(std::move(difference)); }
  void operator()(protocol::Seed& seed) { run.seeds.push_back(std::move(seed)); }
  void operator()(protocol::RedundantSeed& seed) { run.redundant_seeds.push_back(std::move(seed.text)); }
  void operator()(protocol::Registered& /*registered*/) {}
  void operator()(protocol::TestResult& /*result*/) {}
  void operator()(Latency& latency) { run.latencies.push_back(std::move(latency)); }

  const Workspace& workspace;
  const tree::Operator& op;
  const std::function<void(const TracedFinding&)>& on_finding;
  WorkerRun& run;
  std::size_t faulty_cases = 0;
  bool has_started = false;
  bool has_ended = false;
  bool disturbed = false;
};

}  // namespace

Finding finding_about(const Workspace& workspace, const tree::Operator& op, Aspect aspect,
                      std::string message) {
  Finding finding{.op = op.name,
                  .source = workspace.relative(op.source),
                  .cause = {Law::checked, aspect},
                  .severity = aspect == Aspect::not_tiled ? Severity::warning : Severity::error,
                  .message = std::move(message)};
  finding.file = finding.source;
  finding.line = op.line;
  finding.id = identify(finding);
  apply_severities(workspace.config().severities_of(op.name), finding);
  return finding;
}

void blame_machine(WorkerRun& run) {
  if (!run.failure || run.failure->cause.aspect != Aspect::machine) return;
  run.problems.push_back(run.failure->source + ": " + run.failure->op +
                         " was not checked: " + run.failure->message);
  run.failure.reset();
}

WorkerRun empty_run(const Workspace& workspace, const tree::Operator& op) {
  return {.summary = {.op = op.name, .source = workspace.relative(op.source)}};
}

std::optional<compile::Plugin> build_plugin(Workspace& workspace, const tree::Operator& op,
                                            compile::Flavour flavour, WorkerRun& run, bool tiles) try {
  auto built = tiles ? workspace.tilings().build(op, flavour) : workspace.build(op, flavour);
  if (auto* plugin = std::get_if<compile::Plugin>(&built)) return std::move(*plugin);
  run.failure = finding_of(workspace, op, std::get<compile::BuildFailure>(built));
  return std::nullopt;
} catch (const Error&) {
  if (!system::interrupted()) throw;
  run = {};
  return std::nullopt;
}

bool tiles(Workspace& workspace, const tree::Operator& op) {
  return workspace.options().tiling && workspace.tilings().can_tile(op);
}

void aim_job(const tree::Operator& op, const compile::Plugin& plugin, protocol::Job& job) {
  job.op = op.name;
  job.library = plugin.library;
  job.proto = op.proto_text;
  job.tiling = to_protocol(plugin.tiling);
  job.strings.insert(job.strings.begin(), plugin.strings.begin(), plugin.strings.end());
  job.integers.insert(job.integers.begin(), plugin.integers.begin(), plugin.integers.end());
}

WorkerRun run_worker(const Workspace& workspace, const tree::Operator& op, const protocol::Job& job,
                     const std::function<void(const TracedFinding&)>& on_finding) {
  WorkerRun run = empty_run(workspace, op);
  Collector collector{workspace, op, on_finding, run};
  system::Command command = worker_command(job, workspace.cache_dir());
  command.on_line = [&](std::string_view line) {
    protocol::Event event = protocol::parse_event(line);
    std::visit(collector, event);
  };
  const auto would_repeat = [&] {
    return run.complete && !collector.disturbed && !system::interrupted() &&
           !compile::looks_outside(job.library) && !looks_outside(job.tiling) &&
           !looks_outside(job.old_tiling) &&
           (job.old_library.empty() || !compile::looks_outside(job.old_library));
  };
  // Only a search that counts cases gives the same events each time.
  using enum protocol::Task;
  const bool is_repeatable =
      job.task == check || job.task == retry || job.task == delimit || job.task == regress;
  const system::Completion completion =
      is_repeatable && job.most_seconds == 0
          ? cache::run_cached(workspace.cache_dir(), workspace.options().rerun, std::move(command),
                              would_repeat)
          : system::run(command);
  if (collector.faulty_cases > kMostFaultyCases) {
    run.problems.push_back(
        run.summary.source + ": over " + std::to_string(kMostFaultyCases) + " stored cases of " + op.name +
        " fail or cannot be read, and the rest are not reported; `replay` counts them all");
  }
  const bool has_ended = run.complete || (collector.has_ended && job.most_seconds > 0);
  if (!has_ended && !run.failure && !system::interrupted()) {
    const std::string first_error = completion.errors.substr(0, completion.errors.find('\n'));
    // Only a static initialiser runs in the worker's own process.
    const bool is_killed =
        std::ranges::contains(std::array{SIGKILL, SIGTERM, SIGHUP, SIGXCPU}, completion.status - 128);
    run.failure =
        finding_about(workspace, op, collector.has_started && !is_killed ? Aspect::load : Aspect::machine,
                      "its worker ended with status " + std::to_string(completion.status) +
                          (first_error.empty() ? "" : ": " + first_error));
  }
  if (job.tiles && run.failure && run.failure->cause.aspect == Aspect::load) {
    // A static initialiser may need what only a toolkit has.
    const bool is_gap = mentions(run.failure->message, crash::kUnsupportedApi) ||
                        mentions(run.failure->message, "has no signature");
    run.failure = finding_about(workspace, op, is_gap ? Aspect::not_tiled : Aspect::tiling_build,
                                "is not tiled: " + run.failure->message);
  }
  return run;
}

void finish_run(const Workspace& workspace, const tree::Operator& op, const compile::Plugin& plugin,
                WorkerRun& run) {
  run.summary.remarks.insert(run.summary.remarks.end(), plugin.remarks.begin(), plugin.remarks.end());
  locate_findings(workspace, op, plugin, run);
  find_lines_never_run(workspace, plugin, run.blocks, run.summary);
  // The dtype function may be in what was left out.
  if (!plugin.omissions.empty() && plugin.tiling.empty())
    std::erase_if(run.findings,
                  [](const TracedFinding& it) { return it.finding.cause.aspect == Aspect::no_dtypes; });
  for (const compile::BuildFailure& omission : plugin.omissions) {
    Finding finding = finding_of(workspace, op, omission);
    if (plugin.tiling.empty())
      finding.message = "is only partly checked: " + omission.message + omission.detail;
    run.findings.push_back({std::move(finding)});
  }
  // Some findings pass through no rule.
  const std::vector<LawSeverity> severities = workspace.config().severities_of(op.name);
  for (TracedFinding& found : run.findings) apply_severities(severities, found.finding);
  for (protocol::Answer& answer : run.answers) {
    if (answer.fault) apply_severities(severities, answer.fault->finding);
  }
}

WorkerRun run_job(Workspace& workspace, const tree::Operator& op, protocol::Job job) {
  WorkerRun run = empty_run(workspace, op);
  const std::optional<compile::Plugin> plugin =
      build_plugin(workspace, op, compile::Flavour::check, run, job.tiles);
  if (!plugin) return run;
  aim_job(op, *plugin, job);
  run = run_worker(workspace, op, job);
  finish_run(workspace, op, *plugin, run);
  return run;
}

}  // namespace infercheck::runner
