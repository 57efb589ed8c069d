#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tool/gate/baseline.h"
#include "tool/gate/past_tree.h"
#include "tool/git/repository.h"
#include "tool/workspace/stored_cases.h"

namespace infercheck::gate {

/// What a pull request changed.
class ChangeSet {
 public:
  /// Since the merge base of the revision and HEAD. Throws Error.
  static ChangeSet since(const Workspace& workspace, const std::string& revision);
  /// The files that a list names, from the current folder, the root or the top of its repository. Throws
  /// Error if the list cannot be read, or names sources of which none could be in this tree.
  static ChangeSet listed_in(const Workspace& workspace, const fs::path& list);

  /// Those whose sources, cases, tests, model, configuration or entries in the baseline it touches.
  std::vector<const tree::Operator*> affected(Workspace& workspace, const StoredCases& stored,
                                              const fs::path& baseline, unsigned jobs) const;

  bool touches(const fs::path& file) const;

  /// Empty for a list of files.
  const std::string& base_commit() const { return base_commit_; }
  const std::set<fs::path>& files() const { return files_; }

  // The rest need a base revision. It is exported when it is first asked for.
  const PastTree& past() const;
  /// Where a file was on it.
  fs::path former_path(const fs::path& file) const;
  /// Nothing if the change touches the file and its former content is unknown or unreadable.
  std::optional<config::Config> former_config(const Workspace& workspace) const;
  /// The entries that the change takes out of a baseline, or makes less grave.
  Baseline dropped_entries(const fs::path& baseline) const;

 private:
  void add(const git::Change& change);
  bool touches_cases(const Workspace& workspace, const tree::Operator& op, const StoredCases& stored) const;

  std::string base_commit_;
  WorkspaceOptions options_;
  mutable std::unique_ptr<PastTree> past_;
  std::set<fs::path> files_;
  std::vector<fs::path> case_files_;
  std::map<fs::path, fs::path> former_paths_;
};

}  // namespace infercheck::gate
