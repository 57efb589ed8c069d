#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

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

  /// Those whose sources, cases, model or configuration it touches.
  std::vector<const tree::Operator*> affected(Workspace& workspace,
                                              const std::vector<const tree::Operator*>& operators,
                                              const StoredCases& stored, unsigned jobs) const;

  bool touches(const fs::path& file) const;

  /// Empty for a list of files.
  const std::string& base_commit() const { return base_commit_; }
  /// Where a file was on the base revision, as a path in the work tree.
  fs::path former_path(const fs::path& file) const;

 private:
  void add(const git::Change& change);
  std::optional<config::Config> former_config(const Workspace& workspace) const;
  bool touches_cases(const Workspace& workspace, const tree::Operator& op, const StoredCases& stored) const;

  std::string base_commit_;
  std::set<fs::path> files_;
  std::vector<fs::path> case_files_;
  std::map<fs::path, fs::path> former_paths_;
};

}  // namespace infercheck::gate
