#pragma once

#include "tool/compare/versions.h"
#include "tool/gate/changes.h"

namespace infercheck::gate {

/// What comparing one operator with its base revision showed.
struct Regressions {
  /// Those of the law `unchanged`.
  std::vector<Finding> changes;
  /// Other laws, broken on cases that kept them on the base revision.
  std::vector<Finding> spread;
  std::vector<std::string> remarks;
  std::vector<std::string> problems;
};

/// The operators that a change affects, as its base revision has them. Each function throws Error if that
/// tree cannot be read.
class BaseRevision {
 public:
  BaseRevision(Workspace& workspace, const ChangeSet& changes,
               const std::vector<const tree::Operator*>& affected, const StoredCases& stored);

  /// Runs an operator beside its former version. `cases` is an exact budget. Threads may call this at once.
  Regressions compare(const tree::Operator& op, const StoredCases& stored, std::uint64_t seed,
                      std::optional<std::uint64_t> cases);

  /// Marks as old each new finding whose witness breaks the law there too, unless the change itself takes
  /// away what excused it. `results` are those of `operators`.
  void mark_old_findings(const std::vector<const tree::Operator*>& operators,
                         std::vector<runner::OperatorResult>& results, const fs::path& baseline,
                         const runner::SearchOptions& options, std::optional<std::uint64_t> cases);

  /// One finding for each operator that is no longer registered, although it is still declared.
  std::vector<Finding> find_unregistered() const;

 private:
  Regressions compare_stage(const compare::Counterparts& pair, bool tiles, const StoredCases& stored,
                            std::uint64_t seed, std::optional<std::uint64_t> cases);

  /// Null for a new operator.
  const tree::Operator* predecessor(const tree::Operator& op) const;

  Workspace& workspace_;
  const ChangeSet& changes_;
  /// Null if it has none of the files.
  std::unique_ptr<Workspace> base_;
  StoredCases stored_;
  std::map<const tree::Operator*, const tree::Operator*> predecessors_;
  std::vector<const tree::Operator*> gone_;
};

}  // namespace infercheck::gate
