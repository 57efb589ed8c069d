#include "tool/workspace/config_file.h"

#include <algorithm>
#include <set>

#include "core/chip.h"
#include "core/cxx/source.h"
#include "core/error.h"
#include "core/text/escape.h"
#include "core/text/spelling.h"
#include "reference/model.h"
#include "tool/config/toml.h"
#include "tool/system/files.h"
#include "tool/tree/file_index.h"
#include "tool/tree/paths.h"

namespace infercheck {
namespace {

fs::path config_file(const fs::path& root) {
  return (fs::proximate(root) / config::kConfigName).lexically_normal();
}

[[noreturn]] void refuse_config(const fs::path& root, int line, const std::string& cause) {
  throw Error(config_file(root).string() + ":" + std::to_string(line) + ": " + cause);
}

void check_nested_files(const Workspace& workspace) {
  const std::string root = workspace.tree().root;
  std::set<std::string_view> seen;
  for (const tree::Operator* op : workspace.selected()) {
    for (std::string_view folder = tree::parent_of(op->source.native());
         folder.size() > root.size() && seen.insert(folder).second; folder = tree::parent_of(folder)) {
      if (!tree::is_file(std::string(folder).append("/").append(config::kConfigName))) continue;
      const std::string file = config_file(folder);
      const config::TomlValue settings = config::parse_toml(file, system::read_text(file));
      if (settings.items.empty()) continue;
      settings.items[0].fail("only the root's settings are read: move these to " +
                             config_file(root).string() + ", or check this folder by itself");
    }
  }
}

void check_chips(const Workspace& workspace) {
  const tree::Tree& tree = workspace.tree();
  for (const std::string& chip : workspace.config().chips) {
    const auto names_it = [&](const std::string& file) {
      return tree::is_code(file) && mentions(system::read_bytes(file), '"' + chip + '"');
    };
    if (std::ranges::contains(known_chips(), chip) ||
        std::ranges::any_of(tree.index->under(tree.root.native()), names_it))
      continue;
    refuse_config(tree.root, workspace.config().chips_line,
                  "neither CANN nor a source names the chip " + cite(chip) + suggest(chip, known_chips()));
  }
}

void check_operator_names(const Workspace& workspace) {
  const tree::Tree& tree = workspace.tree();
  const auto& settings = workspace.config().operators;
  if (std::ranges::all_of(settings, [&](const auto& entry) { return !workspace.named(entry.first).empty(); }))
    return;
  // Someone who works on one operator should not wait for a search of the whole tree.
  if (tree.operators.size() == 1 && !workspace.covers(tree.root)) return;
  const std::optional<tree::Tree> whole = workspace.whole_tree();
  if (!whole) return;
  std::vector<std::string> known = workspace.names();
  for (const tree::Operator& op : whole->operators) known.push_back(op.name);
  for (const tree::Declaration& declaration : whole->declarations) known.push_back(declaration.op);
  std::ranges::sort(known);
  for (const auto& [name, op] : settings) {
    if (!std::ranges::binary_search(known, name))
      refuse_config(tree.root, op.line, "unknown operator " + cite(name) + suggest(name, known));
  }
}

void check_families(const Workspace& workspace) {
  const fs::path& root = workspace.tree().root;
  for (const auto& [name, settings] : workspace.config().operators) try {
      if (settings.family_line == 0) continue;
      for (const tree::Operator* op : workspace.named(name)) {
        if (op->model != workspace.model_of_family(*op))
          throw Error(name + " has both this family and the model " + workspace.relative(op->model) +
                      "; remove one");
      }
      if (workspace.model_of_family({.name = name, .source = root / config::kConfigName}).empty())
        reference::require_family(settings.family);
    } catch (const Error& error) {
      refuse_config(root, settings.family_line, error.what());
    }
}

}  // namespace

config::Config read_config(const fs::path& root) {
  const fs::path file = config_file(root);
  if (!fs::exists(fs::symlink_status(file))) return {};
  return config::parse_config(file, system::read_text(file));
}

compile::CheckoutPaths find_checkouts(const fs::path& root, const config::Config& config) try {
  const auto locate = [&](const std::string& path) {
    return path.empty() ? fs::path() : fs::weakly_canonical(root / path);
  };
  compile::CheckoutPaths paths{locate(config.opbase), locate(config.asc_devkit)};
  compile::require_checkouts(paths);
  return paths;
} catch (const Error& error) {
  refuse_config(root, config.checkouts_line, error.what());
}

void check_config(const Workspace& workspace) {
  const fs::path& root = workspace.tree().root;
  for (const std::string& folder : workspace.config().include_paths) {
    if (!fs::is_directory(root / folder))
      refuse_config(root, workspace.config().include_paths_line,
                    "the include path " + cite(folder) + " is no folder");
  }
  check_nested_files(workspace);
  check_chips(workspace);
  check_families(workspace);
  check_operator_names(workspace);
}

}  // namespace infercheck
