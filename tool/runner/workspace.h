#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "tool/tree/builder.h"

namespace infercheck::runner {

namespace fs = std::filesystem;

struct WorkspaceOptions {
  /// With no paths, the project's own operators.
  tree::SearchOptions search;
  /// Empty to find it.
  fs::path root;
  tree::BuildOptions build;
  /// Globs over operator names; none selects all.
  std::vector<std::string> ops;
};

/// A user's tree, the operators chosen from it, and their builds.
class Workspace {
 public:
  /// Throws Error if the tree has no operator, or a name matches none.
  explicit Workspace(WorkspaceOptions options);

  const tree::Tree& tree() const { return tree_; }
  const fs::path& cache_dir() const { return options_.build.cache_dir; }

  const std::vector<const tree::Operator*>& selected() const { return selected_; }
  /// Whether the selection was narrowed, by name or in any other way.
  bool is_partial() const { return partial_; }

  /// The operators of a name that lie nearest to a file. Throws Error, with the nearest name, if there is
  /// none.
  std::vector<const tree::Operator*> find(std::string_view name, const fs::path& near) const;

  /// From the root, as reports spell it.
  std::string relative(const fs::path& file) const;
  /// The root as a path from the current directory.
  std::string root_from_here() const;

  /// Threads may call this at once.
  std::variant<tree::Plugin, tree::BuildFailure> build(const tree::Operator& op, tree::Flavour flavour);

 private:
  std::vector<std::string> names() const;

  WorkspaceOptions options_;
  tree::Tree tree_;
  std::vector<const tree::Operator*> selected_;
  std::multimap<std::string, const tree::Operator*, std::less<>> by_name_;
  bool partial_ = false;
  /// Made on first use, so that a command which builds nothing needs no compiler.
  std::once_flag builder_made_;
  std::unique_ptr<tree::Builder> builder_;
};

}  // namespace infercheck::runner
