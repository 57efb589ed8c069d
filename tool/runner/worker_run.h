#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "tool/protocol/job.h"
#include "tool/runner/workspace.h"

namespace infercheck::runner {

struct WorkerRun {
  /// A `checked` finding, if the operator did not build or load, or its worker was lost.
  std::optional<Finding> failure;
  /// In order. Findings have their source, site and id.
  std::vector<protocol::Event> events;
  OperatorSummary summary;
};

/// Builds an operator and has a worker do a job on it. The job's operator, library and vocabulary are filled
/// in.
WorkerRun run_job(Workspace& workspace, const tree::Operator& op, protocol::Job job);

/// A finding about an operator as a whole, placed at its registration.
Finding finding_about(const Workspace& workspace, const tree::Operator& op, Law law, std::string detail,
                      std::string message);

}  // namespace infercheck::runner
