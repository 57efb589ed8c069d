#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "tool/protocol/event.h"
#include "tool/protocol/job.h"
#include "tool/runner/coverage.h"
#include "tool/workspace/workspace.h"

namespace infercheck::runner {

/// How many failing or unreadable stored cases one job reports. More make one problem of the run.
inline constexpr std::size_t kMostFaultyCases = 20'000;

/// A worker's events, by kind and in order.
struct WorkerRun {
  /// A `checked` finding, if the operator did not build or load, or its worker was lost.
  std::optional<Finding> failure;
  /// The failure is that of the version to compare with.
  bool old_version_failed = false;
  /// After finish_run, each finding here and in the next two has its source, site and id.
  std::vector<TracedFinding> findings;
  std::vector<protocol::Answer> answers;
  std::vector<protocol::Replayed> replays;
  std::vector<protocol::Passes> passes;
  std::vector<TracedDifference> differences;
  std::vector<protocol::Seed> seeds;
  std::vector<std::string> redundant_seeds;
  std::vector<Latency> latencies;
  Blocks blocks;
  /// Why the job was not wholly done, such as a case that cannot be read.
  std::vector<std::string> problems;
  OperatorSummary summary;
  /// Whether the worker did the whole job.
  bool complete = false;
};

/// Builds an operator and has a worker do a job on it. The job's operator, library and vocabulary are filled
/// in.
WorkerRun run_job(Workspace& workspace, const tree::Operator& op, protocol::Job job);

// The steps of run_job, for those who run several jobs on one build.

WorkerRun empty_run(const Workspace& workspace, const tree::Operator& op);
/// If there is no plugin, the run has a failure; or after an interruption it has no operator name.
std::optional<compile::Plugin> build_plugin(Workspace& workspace, const tree::Operator& op,
                                            compile::Flavour flavour, WorkerRun& run, bool tiles = false);
/// Whether the run covers tiling, and the operator has some.
bool tiles(Workspace& workspace, const tree::Operator& op);
/// Fills in the job's operator and library, and adds to its vocabulary.
void aim_job(const tree::Operator& op, const compile::Plugin& plugin, protocol::Job& job);
/// `on_finding` sees each finding as it arrives.
WorkerRun run_worker(const Workspace& workspace, const tree::Operator& op, const protocol::Job& job,
                     const std::function<void(const TracedFinding&)>& on_finding = {});
/// Places the findings in the source.
void finish_run(const Workspace& workspace, const tree::Operator& op, const compile::Plugin& plugin,
                WorkerRun& run);

/// Turns a failure of the machine into a problem, so that nothing can excuse it.
void blame_machine(WorkerRun& run);

/// A `checked` finding about an operator as a whole, placed at its registration.
Finding finding_about(const Workspace& workspace, const tree::Operator& op, Aspect aspect,
                      std::string message);

}  // namespace infercheck::runner
