#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "core/run_result.h"
#include "tool/runner/worker_run.h"
#include "tool/workspace/stored_cases.h"

namespace infercheck::runner {

/// How far a run has got, from 0 to 1, and what it is doing. Called from any thread.
using OnProgress = std::function<void(double, std::string_view)>;

struct SearchOptions {
  /// 0 for one on each processor.
  unsigned jobs = 0;
  std::uint64_t seed = 1;
  bool coverage = false;
  /// Off where only witnesses are replayed.
  bool uses_tests = true;
  OnProgress on_progress = [](double, std::string_view) {};
};

/// One operator's job, with its stored cases and its seed, but as yet no task or budget.
struct Assignment {
  const tree::Operator* op = nullptr;
  protocol::Job job;
};

/// Carries out assignments, giving one run for each. The run of one that an interruption kept from starting
/// has no operator name.
using Searcher =
    std::function<std::vector<WorkerRun>(Workspace&, const std::vector<Assignment>&, const SearchOptions&)>;

/// A search of tiling gets this many times fewer cases, as each takes far longer.
inline constexpr std::uint64_t kTilingCost = 4;

/// The searcher of `check`. `cases` is an exact budget for each operator; by default it grows while coverage
/// does. With 0 it only replays the witnesses.
Searcher check_searcher(std::optional<std::uint64_t> cases);

/// For writing a baseline. Faults come in clusters, of which one seed finds only some, so an operator that
/// has any is searched with more seeds until they stop finding more.
Searcher with_more_seeds(const Searcher& searcher);

/// An operator to search, and findings of other runs whose witnesses it should replay first.
struct Request {
  const tree::Operator* op = nullptr;
  std::vector<const Finding*> earlier;
};

struct OperatorResult {
  /// It has no operator name if an interruption kept the search from starting.
  OperatorSummary summary;
  /// One for each cause.
  std::vector<Finding> findings;
  /// One for each of the request's earlier findings.
  std::vector<Replay> replays;
  /// The stored cases that could not be read.
  std::vector<std::string> problems;
  /// The operator built, and its search ran to the end.
  bool complete = false;
};

/// Has a searcher search operators. Gives one result for each request.
std::vector<OperatorResult> search_operators(Workspace& workspace, const std::vector<Request>& requests,
                                             CasesByOperator stored, const SearchOptions& options,
                                             const Searcher& searcher);

}  // namespace infercheck::runner
