#include "tool/compile/sources.h"

#include <algorithm>

#include "core/cxx/source.h"
#include "core/error.h"
#include "tool/compile/tiling.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/tree/paths.h"

namespace infercheck::compile {
namespace {

/// The top folders and loose headers of a CANN toolkit's include folders.
constexpr std::string_view kToolkitNames =
    " acl aclnn aclnn_kernels aclnnop base err error_manager exe_graph external ge ge_common graph hccl "
    "hcom kernel_tiling lib log metadef mmpa op_common opdev platform register runtime tiling toolchain "
    "util alog_pub.h dlog_pub.h securec.h slog.h ";

constexpr std::string_view kSystemNames =
    " bits sys assert.h ctype.h errno.h fcntl.h float.h inttypes.h limits.h math.h signal.h stdarg.h "
    "stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h unistd.h ";

bool starts_with_any(const std::string& spelling, std::string_view names) {
  return mentions(names, " " + spelling.substr(0, spelling.find('/')) + " ");
}

/// A tree's `kernel/math.h` must not be taken for the standard one.
bool is_system_header(const Include& include) {
  return !mentions(include.spelling, ".") || starts_with_any(include.spelling, kSystemNames) ||
         (include.angled && tree::is_file("/usr/include/" + include.spelling));
}

std::string find_in(const std::vector<std::string>& folders, const std::string& spelling) {
  for (const std::string& folder : folders) {
    if (const std::string path = std::string(folder).append("/").append(spelling); tree::is_file(path))
      return tree::tidy(path);
  }
  return {};
}

}  // namespace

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
    return SourceFile{std::move(digest), find_includes(code),
                      find_literals(shortened.empty() ? text : system::decode_text(shortened)), shortened,
                      has_computed_include(code)};
  });
}

const std::string& Sources::digest(const std::string& path) {
  return digests_.get(path, [&] { return current_digest(path); });
}

std::string Sources::resolve(Unit& unit, const Include& include, const std::string& includer) {
  const std::string& spelling = include.spelling;
  const std::string& ours = sdk_headers_.get(spelling, [&] { return find_in(sdk_dirs_, spelling); });
  if (!ours.empty()) {
    unit.sdk_headers.push_back(ours);
    return {};
  }
  const bool is_for_models = spelling.starts_with("reference/") || spelling.starts_with("core/");
  if (is_for_models && unit.files[0].ends_with("_model.cpp") &&
      tree::is_file(system::share_dir() / "include" / spelling))
    return {};
  std::string header = find_in(include_dirs_, spelling);
  if (!header.empty() || is_system_header(include)) return header;

  const bool is_toolkit = starts_with_any(spelling, kToolkitNames);
  header = index_.find_header(spelling, includer, is_toolkit ? unit.toolkit_reach : tree::Reach::above);
  if (!header.empty()) unit.searched[spelling] = header;
  if (header.empty() && is_toolkit && !include.optional) unit.missing.push_back(spelling);
  return header;
}

void Sources::add_headers(Unit& unit, const std::string& includer,
                          std::map<std::string, std::string>& decided) {
  for (const Include& include : file(includer).includes) {
    const bool is_absolute = include.spelling.starts_with('/');
    std::string header =
        is_absolute ? include.spelling : std::string(tree::parent_of(includer)) + "/" + include.spelling;
    if ((is_absolute || !include.angled) && tree::is_file(header)) {
      header = tree::tidy(header);
    } else {
      // As with a list of include folders, one spelling means one header throughout a unit.
      const auto [decision, is_new] = decided.try_emplace(include.spelling);
      if (is_new) decision->second = resolve(unit, include, includer);
      header = decision->second;
    }
    if (header.empty() || std::ranges::count(unit.files, header) != 0) continue;
    unit.files.push_back(header);
    add_headers(unit, header, decided);
  }
}

Unit Sources::unit(const std::string& source, tree::Reach toolkit_reach) {
  Unit unit{.files = {source}, .toolkit_reach = toolkit_reach};
  std::map<std::string, std::string> decided;
  add_headers(unit, source, decided);
  return unit;
}

}  // namespace infercheck::compile
