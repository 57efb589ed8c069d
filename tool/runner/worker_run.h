#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "tool/protocol/job.h"
#include "tool/runner/workspace.h"

namespace infercheck::runner {

/// How many failing or unreadable stored cases one job reports. More make one problem of the run.
inline constexpr std::size_t kMostFaultyCases = 20'000;

struct WorkerRun {
  /// A `checked` finding, if the operator did not build or load, or its worker was lost.
  std::optional<Finding> failure;
  /// In order. Findings have their source, site and id.
  std::vector<protocol::Event> events;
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
std::optional<tree::Plugin> build_plugin(Workspace& workspace, const tree::Operator& op,
                                         tree::Flavour flavour, WorkerRun& run);
/// Fills in the job's operator and library, and adds to its vocabulary.
void aim_job(const tree::Operator& op, const tree::Plugin& plugin, protocol::Job& job);
/// `on_event` sees each event as it arrives.
WorkerRun run_worker(const Workspace& workspace, const tree::Operator& op, const protocol::Job& job,
                     const std::function<void(const protocol::Event&)>& on_event = {});
/// Places the findings in the source.
void finish_run(const Workspace& workspace, const tree::Operator& op, const tree::Plugin& plugin,
                WorkerRun& run);

/// A finding about an operator as a whole, placed at its registration.
Finding finding_about(const Workspace& workspace, const tree::Operator& op, Law law, std::string detail,
                      std::string message);

}  // namespace infercheck::runner
