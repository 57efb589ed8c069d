#include "tool/runner/workspace.h"

#include <algorithm>

#include "core/error.h"
#include "core/text/spelling.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"

namespace infercheck::runner {
namespace {

std::size_t shared_depth(const fs::path& left, const fs::path& right) {
  return std::distance(left.begin(),
                       std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first);
}

}  // namespace

Workspace::Workspace(WorkspaceOptions options) : options_(std::move(options)) {
  tree::SearchOptions& search = options_.search;
  if (!options_.root.empty()) search.root = options_.root;
  if (search.paths.empty()) {
    search.paths = {fs::canonical(system::share_dir() / "ops"),
                    fs::canonical(system::share_dir() / "corpus/regressions")};
    if (!search.root) search.root = search.paths[0].parent_path();
  }
  if (options_.build.cache_dir.empty()) options_.build.cache_dir = system::default_cache_dir();
  tree_ = tree::discover(search);
  if (tree_.operators.empty()) {
    throw Error("no operator found under " + search.paths[0].string() +
                ": no source there registers a shape function" +
                (search.excludes.empty() ? "" : ", apart from excluded ones"));
  }

  std::vector<bool> matched(options_.ops.size());
  for (const tree::Operator& op : tree_.operators) {
    by_name_.emplace(op.name, &op);
    bool wanted = options_.ops.empty();
    for (std::size_t i = 0; i < options_.ops.size(); ++i) {
      if (system::matches_glob(options_.ops[i], op.name)) wanted = matched[i] = true;
    }
    if (wanted) selected_.push_back(&op);
  }
  for (std::size_t i = 0; i < matched.size(); ++i) {
    if (!matched[i])
      throw Error("no operator matches '" + options_.ops[i] + "'" + suggest(options_.ops[i], names()));
  }
  partial_ = !options_.ops.empty() || !search.excludes.empty();
}

std::vector<std::string> Workspace::names() const {
  std::vector<std::string> result;
  result.reserve(by_name_.size());
  for (const auto& [name, op] : by_name_) result.push_back(name);
  return result;
}

std::vector<const tree::Operator*> Workspace::find(std::string_view name, const fs::path& near) const {
  const auto [first, last] = by_name_.equal_range(name);
  if (first == last) throw Error("unknown operator '" + std::string(name) + "'" + suggest(name, names()));
  if (std::next(first) == last) return {first->second};
  std::vector<const tree::Operator*> nearest;
  std::size_t best = 0;
  for (auto entry = first; entry != last; ++entry) {
    const std::size_t depth = shared_depth(entry->second->source, near);
    if (depth > best) nearest.clear();
    if (depth >= best) nearest.push_back(entry->second);
    best = std::max(best, depth);
  }
  return nearest;
}

std::string Workspace::relative(const fs::path& file) const {
  return file.lexically_normal().lexically_proximate(tree_.root).string();
}

std::string Workspace::root_from_here() const {
  const fs::path from_here = fs::proximate(tree_.root);
  return from_here.native().size() <= tree_.root.native().size() + 2 ? from_here : tree_.root;
}

std::variant<tree::Plugin, tree::BuildFailure> Workspace::build(const tree::Operator& op,
                                                                tree::Flavour flavour) {
  std::call_once(builder_made_, [&] { builder_ = std::make_unique<tree::Builder>(tree_, options_.build); });
  return builder_->build(op, flavour);
}

}  // namespace infercheck::runner
