#pragma once

#include "core/difference.h"
#include "tool/runner/operator_search.h"

// Two versions of a tree.
namespace infercheck::compare {

/// One of the two is null for an added or a removed operator.
struct Counterparts {
  const tree::Operator* before = nullptr;
  const tree::Operator* after = nullptr;
};

/// Pairs the operators whose names match a glob (all, if there is none). Of several with one name, those
/// whose paths end alike belong together. Either tree may be null. Throws Error if a glob matches nothing.
std::vector<Counterparts> pair_operators(const Workspace* before, const Workspace* after,
                                         const std::vector<std::string>& globs);

/// What a worker made of two versions of an operator.
struct PairRun {
  /// Its failure is the new version's or the machine's.
  runner::WorkerRun run;
  /// Why the old version cannot be run, if so.
  std::optional<Finding> old_failure;
  /// What was left out of the builds, of both or else only of the new.
  std::vector<std::string> old_omissions;
  std::vector<std::string> new_omissions;
  /// Then no case was needed.
  bool same_build = false;
  /// The job's, and after them the calls of both versions' tests.
  std::vector<CaseLine> cases;
};

/// Builds both versions and has a worker do a job on them, which has its task, its budget and its cases.
PairRun run_pair(Workspace& before, Workspace& after, const Counterparts& pair, protocol::Job job);

/// The stored cases of the new version, then those that only the old one has.
std::vector<CaseLine> cases_of_both(const StoredCases& before, const StoredCases& after,
                                    const Counterparts& pair);

/// A difference as a finding of the law `unchanged`.
Finding to_finding(const Difference& difference, Severity severity);

struct DiffOptions {
  runner::SearchOptions search;
  std::vector<std::string> ops;
  /// Exact, for each changed operator; by default it grows while coverage does.
  std::optional<std::uint64_t> cases;
};

/// A null tree has no operators.
DiffResult diff(Workspace* before, Workspace* after, const DiffOptions& options);

}  // namespace infercheck::compare
