#include "tool/tree/tiling.h"

#include <algorithm>
#include <set>

#include "core/chip.h"
#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "core/text/spelling.h"
#include "tool/system/files.h"
#include "tool/system/parallel.h"
#include "tool/tree/paths.h"

namespace infercheck::tree {
namespace {

/// `path` is from the root.
bool may_hold_tiling(std::string_view path) {
  return is_source(path) &&
         std::ranges::none_of(std::initializer_list{"/op_kernel", "/op_api/", "/op_graph/", "/examples/",
                                                    "/framework/", "/third_party/"},
                              [&](const char* part) { return mentions(path, part); });
}

/// The names in `...TILING...(Name` and in `IMPL_OP(Name).Tiling`, or in an OpDef with `SetTiling`.
void find_mentions(std::string_view code, const auto& add) {
  const auto first_argument = [&](std::size_t open) {
    const std::size_t start = std::min(code.find_first_not_of(" \t\r\n\"", open + 1), code.size());
    std::size_t end = start;
    while (end < code.size() && is_name_character(code[end])) ++end;
    return code.substr(start, end - start);
  };
  for (std::size_t open = 0; (open = code.find('(', open + 1)) != kNowhere;) {
    const std::string_view macro = last_word(code.substr(0, open));
    if (macro.empty() || std::ranges::any_of(macro, [](char c) { return c >= 'a' && c <= 'z'; })) continue;
    const std::string_view statement = code.substr(open, code.find(';', open) - open);
    if (macro == "IMPL_OP" || macro == "OP_ADD") {
      if (macro == "IMPL_OP" ? mentions(statement, "Tiling") : mentions(code, "SetTiling"))
        add(first_argument(open), true);
    } else if (mentions(macro, "TILING") && !mentions(macro, "TILING_DATA") &&
               !mentions(macro, "TILING_KEY") && !mentions(macro, "CHECK")) {
      add(first_argument(open), !mentions(macro, "TEMPLATE") && !mentions(macro, "REGISTER_TILING"));
    }
  }
}

int architecture_of_folder(std::string_view path) {
  return architecture_named_by(std::string(parent_of(path)) + "/");
}

/// The folders that may hold a chip's sources, the likeliest first. A newer chip may use an older one's.
std::vector<int> folders_for(const ChipSizes& chip) {
  switch (chip.architecture) {
    case 9201:
      return {92, 35};
    case 3510:
      return {35, 22, 32};
    case 2002:
      return {20, 22, 32};
    case 3003:
    case 3113:
      return {31, 22, 32};
    default:
      return {22, 32};
  }
}

}  // namespace

int architecture_named_by(std::string_view path) {
  for (std::size_t at = path.size(); at > 0 && (at = path.rfind("arch", at - 1)) != kNowhere && at > 0;) {
    const std::string_view digits = path.substr(at + 4, 2);
    if ((path[at - 1] == '/' || path[at - 1] == '_') && digits.size() == 2 &&
        digits.find_first_not_of("0123456789") == kNowhere)
      return std::stoi(std::string(digits));
  }
  return mentions(path, "/ascend910b/") ? 22 : 0;
}

bool seems_to_have_tiling(const Tree& tree, const Operator& op) {
  const std::string_view folder = operator_folder(op.source.native());
  return std::ranges::any_of(tree.index->under(folder), [&](std::string_view file) {
    return is_code(file) && mentions(name_of(file), "tiling") && !is_in_tests(file, folder);
  });
}

const TilingFinder::Mentions& TilingFinder::mentions_in(const std::string& file) {
  return by_file_.get(file, [&] {
    Mentions found;
    const std::string text = system::read_text(file);
    if (!mentions(text, "Tiling") && !mentions(text, "TILING")) return found;
    find_mentions(blank_directives(blank_comments(text)),
                  [&](std::string_view op, bool is_entry) { found.emplace(op, Mention{file, is_entry}); });
    return found;
  });
}

const TilingFinder::Mentions& TilingFinder::mentions_in_tree() {
  std::call_once(tree_read_, [&] {
    const std::string& root = tree_.root.native();
    std::vector<std::string> files;
    std::ranges::copy_if(tree_.index->under(root), std::back_inserter(files), [&](std::string_view file) {
      return may_hold_tiling(file.substr(root.size())) && mentions(file.substr(root.size()), "tiling") &&
             !is_in_tests(file, root);
    });
    system::parallel_for(files.size(), jobs_for(files.size()), [&](std::size_t i) { mentions_in(files[i]); });
    for (const std::string& file : files) in_tree_.insert(mentions_in(file).begin(), mentions_in(file).end());
  });
  return in_tree_;
}

bool TilingFinder::is_entry(const std::string& file, const std::string& op) {
  const auto [first, last] = mentions_in(file).equal_range(op);
  return std::any_of(first, last, [](const auto& it) { return it.second.is_entry; });
}

/// Classes register themselves through objects that nothing refers to, so all are taken but other operators'
/// own.
std::vector<std::string> TilingFinder::sources_beside(std::string_view folder, const std::string& op) {
  std::vector<std::string> files;
  std::ranges::copy_if(tree_.index->under(folder), std::back_inserter(files), [&](const std::string& file) {
    const std::string_view below = std::string_view(file).substr(folder.size());
    if (!may_hold_tiling(below) || is_in_tests(file, folder)) return false;
    const Mentions& named = mentions_in(file);
    if (named.contains(op)) return true;
    // A helper that registers nothing is built once something needs it.
    return mentions(below, "tiling") &&
           std::ranges::none_of(named, [](const auto& it) { return it.second.is_entry; }) &&
           (!named.empty() || mentions(system::read_bytes(file), "REG"));
  });
  return files;
}

std::vector<std::string> TilingFinder::find_sources(const Operator& op) {
  std::set<std::string_view> folders{operator_folder(op.source.native())};
  for (const fs::path& file : op.definitions) folders.insert(operator_folder(file.native()));
  std::set<std::string> files;
  for (const std::string_view folder : folders) files.insert_range(sources_beside(folder, op.name));
  const bool has_entry =
      std::ranges::any_of(files, [&](const std::string& file) { return is_entry(file, op.name); });
  // The whole tree is read only where the function, or some of its classes, may lie elsewhere.
  const auto tries_classes = [](const std::string& file) {
    return mentions(system::read_bytes(file), "Registry");
  };
  if (has_entry && std::ranges::none_of(files, tries_classes)) return {files.begin(), files.end()};

  const auto belongs_to_namesake = [&](std::string_view folder) {
    return !folders.contains(folder) && name_of(folder) == name_of(operator_folder(op.source.native()));
  };
  const auto is_experimental = [](std::string_view path) { return mentions(path, "/experimental/"); };
  const auto [first, last] = mentions_in_tree().equal_range(op.name);
  for (const auto& [name, mention] : std::ranges::subrange(first, last)) {
    const std::string_view folder = operator_folder(mention.file);
    if (belongs_to_namesake(folder) || is_experimental(mention.file) != is_experimental(op.source.native()))
      continue;
    if (!mention.is_entry) files.insert(mention.file);
    if (mention.is_entry && !has_entry) files.insert_range(sources_beside(folder, op.name));
  }
  if (std::ranges::none_of(files, [&](const std::string& file) { return is_entry(file, op.name); }))
    return {};
  return {files.begin(), files.end()};
}

const std::vector<std::string>& TilingFinder::all_sources(const Operator& op) {
  return by_operator_.get(op.source.string() + '\0' + op.name, [&] { return find_sources(op); });
}

std::vector<TilingSources> TilingFinder::sources_by_chip(const Operator& op,
                                                         const std::vector<std::string>& chips) {
  const std::vector<std::string>& all = all_sources(op);
  const std::size_t root = tree_.root.native().size();
  const auto folder_of = [&](std::string_view file) { return architecture_of_folder(file.substr(root)); };
  const auto entry_in = [&](int folder) {
    return std::ranges::find_if(
        all, [&](const std::string& file) { return folder_of(file) == folder && is_entry(file, op.name); });
  };
  std::vector<TilingSources> groups;
  for (const ChipSizes& chip : kChipSizes) {
    if (!std::ranges::contains(chips, chip.chip)) continue;
    const std::vector<int> folders = folders_for(chip);
    // The chip's own folder, then the sources for every chip, then an older chip's folder.
    std::vector<int> places = folders;
    const bool owns_all = chip.architecture != 3510;
    places.insert(places.begin() + (owns_all ? std::ssize(places) : 1), 0);
    const auto place =
        std::ranges::find_if(places, [&](int folder) { return entry_in(folder) != all.end(); });
    if (place == places.end()) continue;
    TilingSources group{{*entry_in(*place)}};
    std::ranges::copy_if(all, std::back_inserter(group.files), [&](const std::string& file) {
      const int folder = folder_of(file);
      const bool is_its = folder == 0 || folder == *place ||
                          (owns_all ? std::ranges::contains(folders, folder) : folder == folders[0]);
      return is_its && !is_entry(file, op.name);
    });
    auto same = std::ranges::find(groups, group.files, &TilingSources::files);
    if (same == groups.end()) same = groups.insert(same, std::move(group));
    same->chips.emplace_back(chip.chip);
  }
  return groups;
}

bool has_generated_aclnn(const Operator& op) {
  const std::string folder(operator_folder(op.source.native()));
  return std::ranges::any_of(
      std::initializer_list{"/CMakeLists.txt", "/op_host/CMakeLists.txt"}, [&](const char* name) {
        if (!is_file(folder + name)) return false;
        for (const std::string& line : split(system::read_text(folder + name), "\n")) {
          const std::vector<std::string> words = split(line.substr(0, line.find('#')), " \t\r()");
          const auto type = std::ranges::find(words, "ACLNNTYPE");
          if (words.end() - type >= 2) return type[1] == "aclnn" || type[1] == "aclnn_inner";
        }
        return false;
      });
}

}  // namespace infercheck::tree
