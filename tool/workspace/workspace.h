#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "tool/compile/builder.h"
#include "tool/config/config.h"
#include "tool/protocol/job.h"
#include "tool/system/memo.h"

namespace infercheck {

struct WorkspaceOptions {
  /// With no paths, the current folder.
  tree::DiscoveryOptions search;
  compile::BuildOptions build;
  /// Globs over operator names; none selects all.
  std::vector<std::string> ops;
  /// Search again, even where the cache has the result.
  bool rerun = false;
  bool ignores_tests = false;
  /// A workspace sets it, and the checkouts in `build`, if `infercheck.toml` does.
  bool tiling = false;
  /// The tree is an earlier revision, which nobody can mend. It may have no operator, and what is wrong with
  /// its configuration is passed over.
  bool is_past = false;
};

class Tests;
class Tilings;

/// Whether `--op` globs choose the name. None choose all.
bool is_chosen(const std::vector<std::string>& globs, const std::string& name);
/// Throws Error for a glob that matches no name.
void require_matches(const std::vector<std::string>& globs, const std::vector<std::string>& names);

/// A user's tree with its `infercheck.toml`, the operators chosen from it, and their builds.
class Workspace {
 public:
  /// Throws Error if the tree has no operator, a name matches none, or its configuration is wrong.
  explicit Workspace(WorkspaceOptions options);
  ~Workspace();

  const tree::Tree& tree() const { return tree_; }
  const fs::path& cache_dir() const { return options_.build.cache_dir; }

  /// As they were given, with default paths and cache filled in, but nothing from `infercheck.toml`
  /// apart from tiling.
  const WorkspaceOptions& options() const { return options_; }
  const config::Config& config() const { return config_; }
  /// Gives a job the chips, the family and the severities that `infercheck.toml` names, and the namesake.
  /// Threads may call this at once.
  void configure(const tree::Operator& op, protocol::Job& job) const;

  /// The user's model that has the family which `infercheck.toml` gives the operator; empty if there is none.
  fs::path model_of_family(const tree::Operator& op) const;

  /// Whether the file lies under the searched paths. It need not exist.
  bool covers(const fs::path& file) const;
  /// All that is under the root, and in these files too, whatever the paths and excludes. Nothing if part of
  /// the tree cannot be read.
  std::optional<tree::Tree> whole_tree(std::vector<fs::path> files = {}) const;

  const std::vector<const tree::Operator*>& selected() const { return selected_; }
  /// Whether `--op` or `--exclude` narrowed the selection.
  bool is_partial() const { return partial_; }

  std::vector<std::string> names() const;
  /// Every operator of that name, selected or not.
  std::vector<const tree::Operator*> named(std::string_view name) const;
  /// The name of the operator that a table spells in another case or with underscores; empty if there is
  /// none.
  std::string name_spelled(std::string_view written) const;
  /// The operators whose own folder holds the file.
  std::vector<const tree::Operator*> owners_of(const fs::path& file) const;

  /// The operators of a name that lie nearest to a file.
  std::vector<const tree::Operator*> find(std::string_view name, const fs::path& near) const;

  /// The same, looking in the whole tree if the searched paths are only a part. Null if there is none.
  const tree::Operator* find_anywhere(std::string_view name, const fs::path& near) const;

  /// From the root, as reports spell it.
  std::string relative(const fs::path& file) const;
  /// The root as a path from the current directory.
  std::string root_from_here() const;

  /// Threads may call this at once.
  std::variant<compile::Plugin, compile::BuildFailure> build(const tree::Operator& op,
                                                             compile::Flavour flavour);
  std::variant<fs::path, compile::BuildFailure> build_test(const fs::path& file,
                                                           const std::string& chip = "") {
    return builder().build_test(file, chip);
  }
  /// Threads may call this at once.
  Tilings& tilings();
  /// They are looked for on the first call. Threads may call this at once.
  Tests& tests();
  /// Whether edits to these files can change what `build` gives. It compiles nothing.
  bool may_depend_on(const tree::Operator& op, const std::vector<fs::path>& changed);

 private:
  using Index = std::multimap<std::string, const tree::Operator*, std::less<>>;

  void select();
  std::string shallower_namesake(const tree::Operator& op) const;
  tree::Census census() const;
  compile::Builder& builder() const;

  WorkspaceOptions options_;
  config::Config config_;
  /// By depth.
  mutable system::Memo<tree::SourcesByName> shallow_sources_;
  std::shared_ptr<tree::FileIndex> index_;
  tree::Tree tree_;
  std::vector<const tree::Operator*> selected_;
  Index by_name_;
  Index by_squashed_name_;
  Index by_folder_;
  bool partial_ = false;
  bool has_whole_tree_ = false;
  /// Made on first use, so that a command which builds nothing needs no compiler.
  mutable std::once_flag builder_made_;
  mutable std::unique_ptr<compile::Builder> builder_;
  mutable system::Memo<std::optional<tree::Tree>> whole_tree_;
  std::once_flag tests_made_;
  std::unique_ptr<Tests> tests_;
  std::once_flag tilings_made_;
  std::unique_ptr<Tilings> tilings_;
};

/// The options of another version, which is tiled if this one is, and with its checkouts.
WorkspaceOptions tiled_like(const Workspace& workspace, WorkspaceOptions other);

}  // namespace infercheck
