#include "tool/tree/paths.h"

#include <algorithm>
#include <filesystem>

namespace infercheck::tree {
namespace {

bool has_suffix(std::string_view path, std::initializer_list<std::string_view> suffixes) {
  return std::ranges::any_of(suffixes, [&](std::string_view suffix) { return path.ends_with(suffix); });
}

bool starts_with_any(std::string_view spelling, std::string_view names) {
  return names.find(" " + std::string(spelling.substr(0, spelling.find('/'))) + " ") !=
         std::string_view::npos;
}

}  // namespace

std::string_view parent_of(std::string_view path) {
  return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
}

std::string_view name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (folder == "/" || path == folder || path[folder.size()] == '/');
}

bool is_source(std::string_view path) { return has_suffix(path, {".cpp", ".cc", ".cxx"}); }

bool is_header(std::string_view path) {
  return has_suffix(path, {".h", ".hpp", ".hh", ".hxx", ".inc", ".inl"});
}

bool is_cmake(std::string_view path) { return has_suffix(path, {"/CMakeLists.txt", ".cmake"}); }

bool is_toolkit_spelling(std::string_view spelling) {
  return starts_with_any(
      spelling,
      " acl aclnn aclnn_kernels aclnnop adv_api ascendc atvoss error_manager exe_graph experiment ge "
      "ge_common graph hccl hcom kernel_tiling metadef mmpa op_common opdev platform register "
      "toolchain alog_pub.h dlog_pub.h err_msg.h mmpa_api.h securec.h slog.h ");
}

bool may_be_toolkit_spelling(std::string_view spelling) {
  return is_toolkit_spelling(spelling) ||
         starts_with_any(spelling, " base err external lib log runtime tiling util ");
}

bool is_table(std::string_view path) { return has_suffix(path, {".csv", ".CSV"}); }

bool holds_cases(std::string_view path) {
  return path.ends_with(".cases") || (is_table(path) && path.find("/tests/st/") != std::string_view::npos);
}

bool is_operator_part(std::string_view folder_name) {
  return folder_name == "op_host" || folder_name == "op_graph" || folder_name == "op_proto";
}

std::string_view operator_folder(std::string_view file) {
  std::string_view folder = parent_of(file);
  // Sources for one chip lie a little deeper, as in op_host/arch35.
  for (int depth = 0; depth < 3; ++depth, folder = parent_of(folder)) {
    if (is_operator_part(name_of(folder))) return parent_of(folder);
  }
  return parent_of(file);
}

bool is_in_tests(std::string_view path, std::string_view folder) {
  for (path = parent_of(path); path.size() > folder.size(); path = parent_of(path)) {
    const std::string_view name = name_of(path);
    if (name == "tests" || name == "test" || name == "ut") return true;
  }
  return false;
}

Distance distance(std::string_view from, std::string_view to) {
  std::string_view common = parent_of(from);
  std::size_t up = 0;
  for (; !is_within(to, common); common = parent_of(common)) ++up;
  const bool through_tests = is_in_tests(to, common);
  const std::string_view first_step = to.substr(0, to.find('/', common.size() + 1) + 1);
  return {through_tests, through_tests && !is_in_tests(first_step, common), up,
          std::size_t(std::count(to.begin() + common.size() + 1, to.end(), '/'))};
}

void sort_nearest_first(std::span<std::string> files, std::string_view from) {
  std::ranges::sort(files, {}, [&](std::string_view file) { return std::pair(distance(from, file), file); });
}

std::string tidy(const std::string& path) {
  if (path.find("/.") == std::string::npos && path.find("//") == std::string::npos) return path;
  const std::filesystem::path whole = path;
  std::error_code error;
  const auto folder = std::filesystem::canonical(whole.parent_path(), error);
  return error ? whole : folder / whole.filename();
}

}  // namespace infercheck::tree
