#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "core/finding.h"
#include "tool/runner/worker_run.h"

namespace infercheck::runner {

/// How far a run has got, from 0 to 1, and what it is doing. Called from any thread.
using OnProgress = std::function<void(double, std::string_view)>;

struct SearchOptions {
  /// 0 for one on each processor.
  unsigned jobs = 0;
  std::uint64_t seed = 1;
  bool coverage = false;
  OnProgress on_progress = [](double, std::string_view) {};
};

/// One operator's job, with its stored cases and its seed, but as yet no task or budget.
struct Assignment {
  const tree::Operator* op = nullptr;
  protocol::Job job;
};

/// Carries out assignments, giving one run for each. The run of one that an interruption kept from starting
/// has no operator name.
using Engine =
    std::function<std::vector<WorkerRun>(Workspace&, const std::vector<Assignment>&, const SearchOptions&)>;

/// The engine of `check`. `cases` is an exact budget for each operator; by default it grows while coverage
/// does.
Engine checking_engine(std::optional<std::uint64_t> cases);

/// Has an engine search the selected operators, and gathers one finding for each cause.
RunResult search(Workspace& workspace, const SearchOptions& options, const Engine& engine);

}  // namespace infercheck::runner
