#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tool/system/descriptor.h"
#include "tool/system/filesystem.h"

namespace infercheck::git {

/// A file that was added, edited, deleted or renamed, or a whole submodule. Paths are absolute.
struct Change {
  fs::path path;
  /// Its former name, if it was renamed.
  fs::path renamed_from;
};

/// A revision's files, which stay as they are while this lives.
struct Export {
  /// The folder that stands for the repository's `root`. It is absent if the revision has no such folder.
  fs::path root;
  std::unique_ptr<system::Descriptor> lock;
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

  /// Copies a revision's files into the cache. The work tree and the index are left alone.
  Export export_tree(const std::string& revision, const fs::path& cache_dir) const;

 private:
  bool is_shallow() const;
  std::vector<std::pair<std::string, std::string>> submodules(const std::string& commit) const;
  void write_files(const std::string& commit, const fs::path& folder, const fs::path& slot) const;

  fs::path root_;
  fs::path top_;
};

}  // namespace infercheck::git
