#include "tool/tree/tree.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "core/cxx/source.h"
#include "core/error.h"
#include "tool/system/files.h"
#include "tool/tree/catalogue.h"
#include "tool/tree/leftovers.h"
#include "tool/tree/paths.h"

namespace infercheck::tree {
namespace {

/// A linked file keeps its own name and folder, as it does for the compiler.
std::string existing_path(const fs::path& given) {
  std::error_code error;
  const fs::path real = fs::canonical(given, error);
  if (error) throw Error("cannot read " + given.string() + ": " + error.message());
  return fs::is_directory(real) ? real : fs::canonical(fs::absolute(given).parent_path()) / given.filename();
}

bool is_marked(std::string_view folder) {
  std::error_code unreadable;
  return fs::exists(fs::path(folder) / "infercheck.toml", unreadable) ||
         fs::exists(fs::path(folder) / ".git", unreadable);
}

/// The registrations of shape functions under a path. An operator's folder that has only its signature stands
/// for the operator too, since a family may share one source.
Parts shapes_under(const std::string& path, const Parts& parts, Catalogue& catalogue) {
  Parts shapes;
  std::ranges::copy_if(parts, std::back_inserter(shapes), [&](const Part* part) {
    if (!is_within(part->file, path)) return false;
    return part->kind == Part::Kind::shape ||
           (part->kind == Part::Kind::legacy && catalogue.find_shape(*part) == nullptr);
  });
  if (!shapes.empty()) return shapes;
  for (const Part* part : parts) {
    const bool is_candidate = is_within(part->file, path) && part->kind != Part::Kind::unused;
    const Part* shape = is_candidate ? catalogue.find_shape(*part) : nullptr;
    if (shape == nullptr) continue;
    if (catalogue.assemble(*shape).has_part_in(part->file)) shapes.push_back(shape);
  }
  return shapes;
}

/// By file and name. Two registrations of one name in one file are one operator.
void sort_uniquely(Parts& shapes) {
  std::ranges::sort(shapes, {},
                    [](const Part* shape) { return std::tie(shape->file, shape->op, shape->line); });
  const auto repeats =
      std::ranges::unique(shapes, {}, [](const Part* shape) { return std::tie(shape->file, shape->op); });
  shapes.erase(repeats.begin(), repeats.end());
}

}  // namespace

fs::path find_model(const std::string& name, const fs::path& near, Files files) {
  std::vector<std::string> models;
  std::ranges::copy_if(files, std::back_inserter(models), [&](const std::string& file) {
    if (!file.ends_with("_model.cpp")) return false;
    std::string code = blank_comments(system::read_text(file));
    if (!is_model(code)) return false;
    std::erase_if(code, [](unsigned char letter) { return std::isspace(letter) != 0; });
    return mentions(code, '"' + name + '(') || mentions(code, '(' + name + '(') ||
           mentions(code, ".name=\"" + name + '"');
  });
  // Models belong among tests, so those do not count as farther.
  const auto nearest = std::ranges::min_element(models, {}, [&](const std::string& file) {
    const Distance way = distance(near.native(), file);
    return std::pair(way.up, way.down);
  });
  return nearest == models.end() ? "" : *nearest;
}

bool is_excluded(std::string_view path, const std::string& root, const std::vector<std::string>& globs) {
  for (; !globs.empty() && path.size() > root.size() && is_within(path, root); path = parent_of(path)) {
    const std::string relative(path.substr(root == "/" ? 1 : root.size() + 1));
    for (std::string glob : globs) {
      if (glob.starts_with("./")) glob.erase(0, 2);
      // `**/` may stand for no folder at all, and a folder's name may end with a slash.
      if (system::matches_glob(glob, relative) || system::matches_glob(glob, relative + "/") ||
          (glob.starts_with("**/") && system::matches_glob(glob, "/" + relative))) {
        return true;
      }
    }
  }
  return false;
}

fs::path find_root(const DiscoveryOptions& options) {
  if (!options.root.empty()) {
    std::string root = existing_path(options.root);
    if (!fs::is_directory(root)) throw Error("the root " + options.root.string() + " is not a folder");
    return root;
  }
  std::string common;
  for (const fs::path& given : options.paths) {
    const std::string path = existing_path(given);
    if (common.empty()) common = fs::is_directory(path) ? path : parent_of(path);
    while (!is_within(path, common)) common = std::string(parent_of(common));
  }
  if (common.empty()) throw Error("there is no path to search");
  for (std::string_view folder = common; folder != "/"; folder = parent_of(folder)) {
    if (is_marked(folder)) return folder;
  }
  return operator_folder(common + "/");
}

std::shared_ptr<FileIndex> open_index(const DiscoveryOptions& options) {
  const std::string root = find_root(options);
  return std::make_shared<FileIndex>(root, !options.root.empty() || is_marked(root));
}

bool Operator::has_part_in(const fs::path& file) const {
  return file == source || file == proto_file || std::ranges::contains(companions, file) ||
         std::ranges::contains(definitions, file);
}

Tree discover(const DiscoveryOptions& options, std::shared_ptr<FileIndex> index) {
  if (!index) index = open_index(options);
  const std::string root = index->root();
  Tree tree{.root = root, .index = std::move(index)};
  const auto is_hidden = [&](std::string_view path) { return is_excluded(path, root, options.excludes); };

  std::vector<std::string> paths;
  std::ranges::transform(options.paths, std::back_inserter(paths), existing_path);
  std::vector<Files> places;
  std::vector<std::string_view> searched;
  for (const std::string& path : paths) {
    places.push_back(fs::is_directory(path) ? tree.index->under(path) : Files(&path, 1));
    std::ranges::copy_if(places.back(), std::back_inserter(searched), [&](const std::string& file) {
      return (is_source(file) || is_named_like_a_part(file)) && !is_in_tests(file, path) && !is_hidden(file);
    });
  }
  for (const auto& [folder, cause] : tree.index->unreadable()) {
    if (!is_hidden(folder))
      throw Error(std::string("cannot read ").append(folder).append(": ").append(cause));
  }

  Catalogue catalogue(*tree.index, options.census);
  const Parts parts = catalogue.read_searched(searched);
  Parts shapes;
  for (const std::string& path : paths)
    std::ranges::copy(shapes_under(path, parts, catalogue), std::back_inserter(shapes));
  sort_uniquely(shapes);
  for (const Part* shape : shapes) tree.operators.push_back(catalogue.assemble(*shape));
  account_for_the_rest(parts, catalogue, options.tiling, tree);
  std::erase_if(tree.operators, [&](const Operator& op) { return is_hidden(op.source.native()); });
  std::set<std::string_view> folders;
  for (Operator& op : tree.operators) {
    const std::string_view folder = operator_folder(op.source.native());
    op.model = find_model(op.name, op.source, tree.index->under(folder));
    if (folders.insert(folder).second) places.push_back(tree.index->under(folder));
  }

  for (const Part* part : parts) {
    if (part->kind == Part::Kind::proto || part->kind == Part::Kind::definition)
      tree.declarations.push_back({part->op, part->file, part->line});
  }
  std::set<std::string_view> models(catalogue.models().begin(), catalogue.models().end());
  std::set<std::string_view> case_files;
  for (const Files files : places) {
    for (const std::string& file : files) {
      if (holds_cases(file) && !is_hidden(file)) case_files.insert(file);
    }
  }
  // One may lie among its operator's tests, or beside the one file that was searched.
  for (const std::string_view folder : folders) {
    for (const std::string& file : tree.index->under(folder)) {
      if (is_source(file) && mentions(name_of(file), "_model.") && !is_hidden(file) &&
          is_model(system::read_text(file)))
        models.insert(file);
    }
  }
  tree.model_files.assign(models.begin(), models.end());
  for (const std::string_view file : case_files)
    (is_table(file) ? tree.case_tables : tree.case_files).emplace_back(file);
  return tree;
}

SourcesByName find_sources_down_to(const Tree& tree, std::size_t depth) {
  SourcesByName sources;
  PartFinder finder(*tree.index, nullptr);
  for (const std::string& file : tree.index->down_to(depth)) try {
      if (!is_source(file) || is_in_tests(file, tree.root.native())) continue;
      for (const Part& part : finder.find(file, system::read_bytes(file), false)) {
        if (part.kind == Part::Kind::shape) sources.emplace(part.op, file);
      }
    } catch (const Error&) {
      continue;
    }
  return sources;
}

}  // namespace infercheck::tree
