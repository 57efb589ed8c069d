#include "tool/compile/sources.h"

#include <algorithm>
#include <utility>

#include "core/cxx/source.h"
#include "core/error.h"
#include "tool/compile/tiling.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/tree/paths.h"
#include "tool/tree/tests.h"

namespace infercheck::compile {
namespace {

constexpr std::string_view kSystemNames =
    " sanitizer bits sys assert.h ctype.h errno.h fcntl.h float.h inttypes.h limits.h math.h signal.h "
    "stdarg.h "
    "stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h unistd.h ";

/// A tree's `kernel/math.h` must not be taken for the standard one.
bool is_system_header(const Include& include) {
  return !mentions(include.spelling, ".") ||
         mentions(kSystemNames, " " + include.spelling.substr(0, include.spelling.find('/')) + " ") ||
         (include.angled && tree::is_file("/usr/include/" + include.spelling));
}

std::string find_in(const std::vector<std::string>& folders, const std::string& spelling) {
  for (const std::string& folder : folders) {
    if (const std::string path = std::string(folder).append("/").append(spelling); tree::is_file(path))
      return tree::tidy(path);
  }
  return {};
}

/// A kernel's build defines macros that the host's does not.
bool has_conditional_kernel_list(std::string_view code) {
  if (!mentions(code, "ASCENDC_TPL_ARGS_SEL")) return false;
  const auto conditions = std::ranges::count_if(find_directives(code), [](std::string_view line) {
    return trim_code(line.substr(line.find('#') + 1)).starts_with("if");
  });
  return conditions > (mentions(code, "#pragma once") ? 0 : 1);
}

/// Our header that a test gets for a file of this name; empty if there is none.
std::string stand_in_for(std::string_view path, SourceRole role) {
  static const std::string kNames = system::read_bytes(system::share_dir() / "harness/header_names.txt");
  const std::string key = "\n" + std::string(tree::name_of(path)) + " ";
  if (!is_test(role) || !mentions(kNames, key)) return {};
  const std::size_t start = kNames.find(key) + key.size();
  const std::string header = kNames.substr(start, kNames.find('\n', start) - start);
  return role != SourceRole::test && mentions(header, "/helpers/") ? ""
                                                                   : test_include_dirs()[0] + "/" + header;
}

}  // namespace

const std::vector<std::string>& test_include_dirs() {
  static const std::vector<std::string> kFolders = {fs::canonical(system::share_dir() / "harness/include"),
                                                    system::share_dir() / "googletest"};
  return kFolders;
}

std::string current_digest(const std::string& path) try {
  return tree::is_file(path) ? system::digest(system::read_bytes(path)) : "absent";
} catch (const Error&) {
  return "absent";
}

const SourceFile& Sources::file(const std::string& path) {
  return files_.get(path, [&] {
    std::string bytes = system::read_bytes(path);
    std::string digest = system::digest(bytes);
    const std::string shortened = tree::is_source(path) ? without_tiling_bodies(bytes) : "";
    const std::string text = system::decode_text(std::move(bytes));
    const std::string code = blank_comments(text);
    return SourceFile{std::move(digest),
                      find_includes(code),
                      find_literals(shortened.empty() ? text : system::decode_text(shortened)),
                      shortened,
                      has_computed_include(code),
                      tree::find_value_namespaces(code),
                      has_conditional_kernel_list(code)};
  });
}

const std::string& Sources::digest(const std::string& path) {
  return digests_.get(path, [&] { return current_digest(path); });
}

const std::vector<std::string>& Sources::sdk_files() {
  return sdk_files_.get("", [&] {
    std::vector<std::string> files;
    for (const fs::path& file : fs::recursive_directory_iterator(sdk_dirs_[0])) {
      if (tree::is_header(file.native()) && file.parent_path().filename() != "infercheck")
        files.push_back(file);
    }
    std::ranges::sort(files);
    return files;
  });
}

/// A build may have any folder of the toolkit among its include folders, or one above it, and the folders
/// moved between releases. Gives our header that is meant, if any.
std::string Sources::respell(const std::string& spelling) {
  const bool may_be_toolkit = tree::may_be_toolkit_spelling(spelling);
  for (std::string ending = "/" + spelling; !ending.empty(); ending.erase(0, ending.find('/', 1))) {
    // A name alone says too little, unless that is all that the source gave.
    if (!may_be_toolkit && ending.rfind('/') == 0 && ending.size() <= spelling.size()) break;
    const auto ours =
        std::ranges::find_if(sdk_files(), [&](const std::string& file) { return file.ends_with(ending); });
    if (ours != sdk_files().end()) return *ours;
  }
  const bool is_kernel_library =
      spelling.starts_with("tiling/") || spelling.starts_with("lib/") || spelling.starts_with("adv_api/");
  return is_kernel_library && mentions(tree::name_of(spelling), "_tiling")
             ? find_in(sdk_dirs_, "tiling/tiling_api.h")
             : "";
}

std::string Sources::resolve(Unit& unit, const HeaderSearch& search, const Include& include,
                             const std::string& includer) {
  const std::string& spelling = include.spelling;
  if (search.choices.contains(spelling)) return unit.searched[spelling] = search.choices.at(spelling);
  const std::string& ours = sdk_headers_.get(spelling + char(is_test(search.role)), [&] {
    const std::string for_tests = is_test(search.role) ? find_in(test_include_dirs(), spelling) : "";
    return for_tests.empty() ? find_in(sdk_dirs_, spelling) : for_tests;
  });
  const auto take_from_checkout = [&] {
    const std::string header = is_for_tiling(search.role) ? checkouts_.find_header(spelling) : "";
    if (header.empty()) return false;
    unit.sdk_headers[spelling] = header;
    unit.respelled.push_back(spelling);
    return true;
  };
  // Ours of these only let sources compile.
  const bool prefers_checkout = ours.empty()
                                    ? mentions(spelling, "atvoss/") || mentions(spelling, "kernel_tiling.h")
                                    : ours.ends_with("/tiling_api.h") || mentions(ours, "/tiling/matmul/");
  if (prefers_checkout && take_from_checkout()) return {};
  if (!ours.empty()) {
    unit.sdk_headers[spelling] = ours;
    return {};
  }
  if (const std::string stand_in = stand_in_for(spelling, search.role); !stand_in.empty()) {
    unit.sdk_headers[spelling] = stand_in;
    unit.respelled.push_back(spelling);
    return {};
  }
  const bool is_for_models = spelling.starts_with("reference/") || spelling.starts_with("core/");
  if (is_for_models && unit.files[0].ends_with("_model.cpp") &&
      tree::is_file(system::share_dir() / "include" / spelling))
    return {};
  std::string header = find_in(include_dirs_, spelling);
  if (!header.empty() || is_system_header(include)) return header;

  const bool is_toolkit = tree::may_be_toolkit_spelling(spelling);
  header = find_in(search.include_dirs, spelling);
  if (header.empty() && search.role != SourceRole::checkout)
    header = index_.find_header(spelling, includer, search.toolkit_reach);
  if (header.empty() && take_from_checkout()) return {};
  if (const std::string meant = header.empty() ? respell(spelling) : ""; !meant.empty()) {
    unit.sdk_headers[spelling] = meant;
    unit.respelled.push_back(spelling);
    return {};
  }
  if (header.empty() && !is_toolkit && search.role != SourceRole::checkout)
    header = index_.find_header(spelling, includer, tree::Reach::tree);
  if (!header.empty()) return unit.searched[spelling] = header;
  const bool is_installed = !find_in({"/usr/include", "/usr/local/include"}, spelling).empty();
  if (!include.optional && !is_installed) (is_toolkit ? unit.missing : unit.unfound).push_back(spelling);
  return {};
}

void Sources::add_headers(Unit& unit, const HeaderSearch& search, const std::string& includer,
                          std::map<std::string, std::string>& decided) {
  for (const Include& include : file(includer).includes) {
    const bool is_absolute = include.spelling.starts_with('/');
    std::string header =
        is_absolute ? include.spelling : std::string(tree::parent_of(includer)) + "/" + include.spelling;
    if ((is_absolute || !include.angled) && tree::is_file(header)) {
      header = tree::tidy(header);
      const std::string stand_in = stand_in_for(header, search.role);
      if (!stand_in.empty() && tree::is_in_tests(header, index_.root()))
        unit.replaced[std::exchange(header, "")] = stand_in;
    } else {
      // As with a list of include folders, one spelling means one header throughout a unit.
      const auto [decision, is_new] = decided.try_emplace(include.spelling);
      if (is_new) decision->second = resolve(unit, search, include, includer);
      header = decision->second;
    }
    if (header.empty() || std::ranges::contains(unit.files, header)) continue;
    unit.files.push_back(header);
    add_headers(unit, search, header, decided);
  }
}

Unit Sources::unit(const std::string& source, const HeaderSearch& search) {
  Unit unit{.files = {source}};
  std::map<std::string, std::string> decided;
  add_headers(unit, search, source, decided);
  return unit;
}

}  // namespace infercheck::compile
