#include "tool/workspace/workspace.h"

#include <algorithm>

#include "core/cxx/source.h"
#include "core/error.h"
#include "core/list.h"
#include "core/text/escape.h"
#include "core/text/spelling.h"
#include "reference/model.h"
#include "tool/cache/limits.h"
#include "tool/compile/diagnosis.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/tree/paths.h"
#include "tool/workspace/census.h"
#include "tool/workspace/config_file.h"
#include "tool/workspace/tests.h"
#include "tool/workspace/tilings.h"

namespace infercheck {
namespace {

/// Tiling and kernels that broadcast say so, in the names of their modes and helpers.
bool tiles_without_broadcasting(const tree::Tree& tree, const tree::Operator& op) {
  bool has_tiling = false;
  for (const std::string& file : tree.index->under(tree::operator_folder(op.source.native()))) {
    if (!tree::is_code(file)) continue;
    const std::string text = system::read_bytes(file);
    if (mentions(text, "roadcast") || mentions(text, "ROADCAST") || mentions(text, "roadCast")) return false;
    has_tiling = has_tiling || mentions(text, "TilingContext");
  }
  return has_tiling;
}

std::size_t shared_depth(const fs::path& left, const fs::path& right) {
  return std::distance(left.begin(),
                       std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first);
}

std::vector<const tree::Operator*> look_up(const auto& index, std::string_view key) {
  std::vector<const tree::Operator*> found;
  for (auto [entry, last] = index.equal_range(key); entry != last; ++entry) found.push_back(entry->second);
  return found;
}

}  // namespace

bool is_chosen(const std::vector<std::string>& globs, const std::string& name) {
  return globs.empty() || std::ranges::any_of(globs, [&](const std::string& glob) {
           return system::matches_glob(glob, name);
         });
}

void require_matches(const std::vector<std::string>& globs, const std::vector<std::string>& names) {
  for (const std::string& glob : globs) {
    if (std::ranges::none_of(names,
                             [&](const std::string& name) { return system::matches_glob(glob, name); }))
      throw Error("no operator matches '" + glob + "'" + suggest(glob, names));
  }
}

Workspace::Workspace(WorkspaceOptions options) : options_(std::move(options)) {
  tree::DiscoveryOptions& search = options_.search;
  if (search.paths.empty()) search.paths = {"."};
  if (options_.build.cache_dir.empty()) options_.build.cache_dir = system::default_cache_dir();
  index_ = tree::open_index(search);
  const fs::path root = index_->root();
  try {
    config_ = read_config(root);
  } catch (const Error&) {
    if (!options_.is_past) throw;
  }
  if (options_.is_past)
    std::erase_if(config_.include_paths,
                  [&](const std::string& folder) { return !fs::is_directory(root / folder); });
  // An earlier revision is tiled if the present one is, and with its checkouts.
  options_.tiling |= config_.tiling && !options_.is_past;
  if (options_.tiling && options_.build.checkouts == compile::CheckoutPaths() && !options_.is_past)
    options_.build.checkouts = find_checkouts(root, config_);
  options_.search.tiling = options_.tiling;
  tree::DiscoveryOptions configured = search;
  configured.excludes.insert(configured.excludes.end(), config_.excludes.begin(), config_.excludes.end());
  configured.census = census();
  tree_ = tree::discover(configured, index_);
  if (tree_.operators.empty() && !options_.is_past) {
    throw Error("no operator found under " + search.paths[0].string() +
                ": no source there registers a shape or dtype function" +
                (configured.excludes.empty() ? "" : ", apart from excluded ones") +
                (tree_.unchecked.empty() ? ""
                                         : ", although " + tree_.unchecked[0].file + " has " +
                                               tree_.unchecked[0].name + compile::root_advice(*index_)));
  }
  for (tree::Operator& op : tree_.operators) {
    if (op.model.empty()) op.model = model_of_family(op);
  }
  has_whole_tree_ = covers(tree_.root) && configured.excludes.empty();
  partial_ = !options_.ops.empty() || !search.excludes.empty();
  select();
  if (!options_.is_past) check_config(*this);
}

Workspace::~Workspace() = default;

WorkspaceOptions tiled_like(const Workspace& workspace, WorkspaceOptions other) {
  other.tiling = workspace.options().tiling;
  other.build.checkouts = workspace.options().build.checkouts;
  return other;
}

Tests& Workspace::tests() {
  std::call_once(tests_made_, [&] {
    tree::DiscoveryOptions search = options_.search;
    append(search.excludes, config_.excludes);
    tests_ = std::make_unique<Tests>(*this, options_.ignores_tests
                                                ? std::vector<tree::TestFile>()
                                                : tree::find_tests(tree_, search, options_.tiling));
  });
  return *tests_;
}

Tilings& Workspace::tilings() {
  std::call_once(tilings_made_, [&] { tilings_ = std::make_unique<Tilings>(*this, builder()); });
  return *tilings_;
}

void Workspace::select() {
  for (const tree::Operator& op : tree_.operators) {
    by_name_.emplace(op.name, &op);
    by_squashed_name_.emplace(squash(op.name), &op);
    by_folder_.emplace(tree::operator_folder(op.source.native()), &op);
    if (is_chosen(options_.ops, op.name)) selected_.push_back(&op);
  }
  require_matches(options_.ops, names());
}

void Workspace::configure(const tree::Operator& op, protocol::Job& job) const {
  job.chips = config_.chips;
  job.severities = config_.severities_of(op.name);
  job.family = config_.of(op.name).family;
  job.has_legacy_function = op.has_legacy_function;
  job.is_only_tiled = op.is_only_tiled;
  if (job.tiles) {
    job.kernel_keys = tree::find_kernel_keys(tree_, op);
    job.has_generated_aclnn = tree::has_generated_aclnn(op);
  }
  static const std::vector<std::string> kModelled = reference::modelled_operators();
  const bool gets_model_by_name =
      job.family.empty() && op.model.empty() && std::ranges::binary_search(kModelled, op.name);
  if (!gets_model_by_name || job.task == protocol::Task::infer) return;
  job.namesake = shallower_namesake(op);
  job.may_not_broadcast = reference::broadcasts(op.name) && tiles_without_broadcasting(tree_, op);
}

fs::path Workspace::model_of_family(const tree::Operator& op) const {
  const std::string& family = config_.of(op.name).family;
  if (family.empty()) return {};
  // Ours need no search of the whole tree.
  if (reference::is_family_name(family)) return {};
  return tree::find_model(family, op.source, index_->under(index_->root()));
}

bool Workspace::covers(const fs::path& file) const {
  return std::ranges::any_of(options_.search.paths, [&](const fs::path& path) {
    return tree::is_within(file.native(), fs::canonical(path).native());
  });
}

std::optional<tree::Tree> Workspace::whole_tree(std::vector<fs::path> files) const {
  std::error_code unreadable;
  std::erase_if(files, [&](const fs::path& file) { return !fs::exists(file, unreadable) && !unreadable; });
  files.push_back(tree_.root);
  try {
    return tree::discover(
        {.paths = std::move(files), .root = tree_.root, .census = census(), .tiling = options_.tiling});
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Of several operators with one name, the one nearest to the root is the one that the name most likely
/// means. A deeper one is often narrower, such as an Add that does not broadcast. The searched paths play no
/// part.
std::string Workspace::shallower_namesake(const tree::Operator& op) const {
  const auto depth_of = [&](const fs::path& file) { return std::ranges::count(relative(file), '/'); };
  const auto depth = depth_of(op.source);
  if (has_whole_tree_ || depth == 0) {
    for (const tree::Operator* other : named(op.name)) {
      if (depth_of(other->source) < depth && !other->is_only_tiled) return relative(other->source);
    }
    return "";
  }
  const tree::SourcesByName& sources = shallow_sources_.get(
      std::to_string(depth), [&] { return tree::find_sources_down_to(tree_, depth - 1); });
  return sources.contains(op.name) ? relative(sources.at(op.name)) : "";
}

std::vector<std::string> Workspace::names() const {
  std::vector<std::string> result;
  result.reserve(by_name_.size());
  for (const auto& [name, op] : by_name_) result.push_back(name);
  return result;
}

std::vector<const tree::Operator*> Workspace::named(std::string_view name) const {
  return look_up(by_name_, name);
}

std::string Workspace::name_spelled(std::string_view written) const {
  for (const tree::Operator* op : look_up(by_squashed_name_, squash(written))) {
    if (is_same_name(op->name, written)) return op->name;
  }
  return {};
}

std::vector<const tree::Operator*> Workspace::owners_of(const fs::path& file) const {
  std::vector<const tree::Operator*> owners;
  for (fs::path folder = file; folder.has_relative_path();) {
    folder = folder.parent_path();
    std::ranges::copy(look_up(by_folder_, folder.native()), std::back_inserter(owners));
  }
  return owners;
}

std::vector<const tree::Operator*> Workspace::find(std::string_view name, const fs::path& near) const {
  std::vector<const tree::Operator*> namesakes = named(name);
  if (namesakes.size() <= 1) return namesakes;
  std::size_t best = 0;
  for (const tree::Operator* op : namesakes) best = std::max(best, shared_depth(op->source, near));
  std::erase_if(namesakes, [&](const tree::Operator* op) { return shared_depth(op->source, near) < best; });
  return namesakes;
}

const tree::Operator* Workspace::find_anywhere(std::string_view name, const fs::path& near) const {
  const tree::Tree* whole = &tree_;
  if (!has_whole_tree_) {
    if (const auto& read = whole_tree_.get("", [&] { return whole_tree(); })) whole = &*read;
  }
  const tree::Operator* nearest = nullptr;
  for (const tree::Operator& op : whole->operators) {
    if (op.name == name &&
        (nearest == nullptr || tree::distance(near.native(), op.source.native()) <
                                   tree::distance(near.native(), nearest->source.native())))
      nearest = &op;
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

std::variant<compile::Plugin, compile::BuildFailure> Workspace::build(const tree::Operator& op,
                                                                      compile::Flavour flavour) {
  return builder().build(op, flavour);
}

bool Workspace::may_depend_on(const tree::Operator& op, const std::vector<fs::path>& changed) {
  return builder().may_depend_on(tree_, op, changed,
                                 options_.tiling ? tilings().sources_of(op) : std::vector<std::string>());
}

tree::Census Workspace::census() const {
  return [this](const std::string& source) { return take_census(builder(), source, cache_dir()); };
}

compile::Builder& Workspace::builder() const {
  std::call_once(builder_made_, [&] {
    cache::hold_cache(cache_dir());
    compile::BuildOptions build = options_.build;
    // The command line wins: the first folder is searched first, and a macro's last definition holds.
    for (const std::string& folder : config_.include_paths)
      build.include_dirs.push_back(fs::path(index_->root()) / folder);
    build.macros.insert(build.macros.begin(), config_.macros.begin(), config_.macros.end());
    builder_ = std::make_unique<compile::Builder>(index_, build);
  });
  return *builder_;
}

}  // namespace infercheck
