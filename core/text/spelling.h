#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace infercheck {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_name_character(char c) {
  return is_digit(c) || c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z');
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (to_lower(a[i]) != to_lower(b[i])) return false;
  }
  return true;
}

/// The name without the prefix, if it has it in any letter case.
constexpr std::string_view without_prefix(std::string_view name, std::string_view prefix) {
  return equal_ignoring_case(name.substr(0, prefix.size()), prefix) ? name.substr(prefix.size()) : name;
}

/// Its letters, digits and `kept` characters in lower case, so that `arg_max_v2` matches `ArgMaxV2`.
std::string squash(std::string_view name, std::string_view kept = "");

/// Whether they differ only in letter case and underscores.
constexpr bool is_same_name(std::string_view a, std::string_view b) {
  for (std::size_t i = 0, j = 0;; ++i, ++j) {
    while (i < a.size() && a[i] == '_') ++i;
    while (j < b.size() && b[j] == '_') ++j;
    if (i == a.size() || j == b.size()) return i == a.size() && j == b.size();
    if (to_lower(a[i]) != to_lower(b[j])) return false;
  }
}

/// The pieces between any of the separators, without the empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators);

/// `; did you mean 'NAME'?` with the nearest candidate, or nothing if there are no candidates.
std::string suggest(std::string_view name, std::span<const std::string> candidates);

}  // namespace infercheck
