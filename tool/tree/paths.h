#pragma once

#include <compare>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

// Paths here are absolute, normal and held as strings: std::filesystem::path is too slow for a whole tree.
namespace infercheck::tree {

std::string_view parent_of(std::string_view path);
std::string_view name_of(std::string_view path);

/// Whether the path is the folder or lies below it.
bool is_within(std::string_view path, std::string_view folder);

bool is_source(std::string_view path);
bool is_header(std::string_view path);
inline bool is_code(std::string_view path) { return is_source(path) || is_header(path); }
/// `CMakeLists.txt` or a `.cmake` file.
bool is_cmake(std::string_view path);
/// A `.csv` file.
bool is_table(std::string_view path);
/// A `.cases` file, or a table below `tests/st`.
bool holds_cases(std::string_view path);

/// `op_host` and its like, which mark the folder above them as an operator's.
bool is_operator_part(std::string_view folder_name);

/// The folder above the nearest `op_host` or its like, or else the file's own.
std::string_view operator_folder(std::string_view file);

/// Whether the way down from the folder to the path passes through a folder of unit tests.
bool is_in_tests(std::string_view path, std::string_view folder);

/// Whether an `#include` starts with a folder, or names a loose header, that only a CANN toolkit has.
bool is_toolkit_spelling(std::string_view spelling);
/// The same, or with a folder such as `log` or `util` that trees have too.
bool may_be_toolkit_spelling(std::string_view spelling);

/// Less is nearer.
struct Distance {
  bool through_tests = false;
  /// Those tests are a neighbour's, and not of a folder that both lie in.
  bool through_other_tests = false;
  std::size_t up = 0;
  std::size_t down = 0;
  auto operator<=>(const Distance&) const = default;
};

/// From one file's folder to another's.
Distance distance(std::string_view from, std::string_view to);

void sort_nearest_first(std::span<std::string> files, std::string_view from);

/// Follows `..` as the system does, through symbolic links.
std::string tidy(const std::string& path);

}  // namespace infercheck::tree
