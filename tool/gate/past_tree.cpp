#include "tool/gate/past_tree.h"

#include "tool/system/installation.h"
#include "tool/tree/paths.h"

namespace infercheck::gate {

PastTree::PastTree(WorkspaceOptions now, const std::string& revision) : now_(std::move(now)) {
  root_ = tree::find_root(now_.search);
  const git::Repository repository(root_);
  top_ = repository.top();
  const fs::path& cache_dir = now_.build.cache_dir;
  files_ = repository.export_tree(revision, cache_dir.empty() ? system::default_cache_dir() : cache_dir);
}

fs::path PastTree::locate(const fs::path& path) const {
  if (path == root_) return files_.root;
  if (!tree::is_within(path.native(), top_.native())) return path;
  return (files_.root / path.lexically_relative(root_)).lexically_normal();
}

WorkspaceOptions PastTree::options() const {
  WorkspaceOptions then = now_;
  then.is_past = true;
  then.build.configured_tree = root_;
  then.search.root = files_.root;
  for (std::vector<fs::path>* paths : {&then.search.paths, &then.build.include_dirs}) {
    for (fs::path& path : *paths) path = locate(fs::weakly_canonical(fs::absolute(path)));
    std::erase_if(*paths, [](const fs::path& path) { return !fs::exists(path); });
  }
  return then;
}

}  // namespace infercheck::gate
