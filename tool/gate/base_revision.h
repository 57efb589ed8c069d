#pragma once

#include "tool/gate/changes.h"
#include "tool/runner/operator_search.h"

namespace infercheck::gate {

/// A tree as a git revision has it, exported into the cache.
class PastTree {
 public:
  /// Throws Error.
  PastTree(WorkspaceOptions now, const std::string& revision);

  const fs::path& root() const { return past_root_; }
  /// Where an absolute path lies there. One outside the repository is the same for both.
  fs::path locate(const fs::path& path) const;
  /// The same options, aimed at the revision, without the paths and include folders that it lacks.
  WorkspaceOptions options() const;

 private:
  WorkspaceOptions now_;
  fs::path root_;
  fs::path top_;
  fs::path past_root_;
};

/// Marks as old each new finding that the base revision has too. `searcher` searches that revision. Throws
/// Error if its tree cannot be read.
void mark_old_findings(const Workspace& workspace, const ChangeSet& changes,
                       std::vector<runner::OperatorResult>& results, const runner::SearchOptions& options,
                       const runner::Searcher& searcher);

}  // namespace infercheck::gate
