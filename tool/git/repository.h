#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tool/system/filesystem.h"

namespace infercheck::git {

/// A file that was added, edited, deleted or renamed, or a whole submodule. Paths are absolute.
struct Change {
  fs::path path;
  /// Its former name, if it was renamed.
  fs::path renamed_from;
};

/// The git repository that holds a folder. Each function throws Error with the cause and what to do.
class Repository {
 public:
  /// `root` may lie below the repository's top.
  explicit Repository(const fs::path& root);

  const fs::path& top() const { return top_; }

  /// The full name of the commit that a revision stands for.
  std::string commit(const std::string& revision) const;

  /// The last commit that the revision shares with HEAD.
  std::string merge_base(const std::string& revision) const;

  /// How the files on disk differ from a commit: committed, staged, unstaged and untracked changes.
  std::vector<Change> changes_since(const std::string& commit) const;

  /// Copies a revision's files into the cache, once, and returns the folder that stands for `root` there; it
  /// is absent if the revision has no such folder. The work tree and the index are left alone.
  fs::path export_tree(const std::string& revision, const fs::path& cache_dir) const;

 private:
  bool is_shallow() const;
  void write_files(const std::string& commit, const fs::path& folder, const fs::path& index) const;

  fs::path root_;
  fs::path top_;
};

/// Where a line of one file is in another version of it; nothing if it was edited or removed. Changes of
/// white space do not count.
std::optional<int> follow_line(const fs::path& from, int line, const fs::path& to);

}  // namespace infercheck::git
