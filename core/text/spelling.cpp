#include "core/text/spelling.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/text/escape.h"

namespace infercheck {
namespace {

/// Bounds the quadratic comparison; no real name is this long.
constexpr std::size_t kLongestCompared = 128;

/// Counts insertions, deletions, replacements and swaps of neighbours, ignoring letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  const auto same = [&](std::size_t i, std::size_t j) { return to_lower(a[i - 1]) == to_lower(b[j - 1]); };
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string squash(std::string_view name, std::string_view kept) {
  std::string letters;
  for (const char c : name) {
    if ((is_name_character(c) && c != '_') || kept.find(c) != std::string_view::npos) letters += to_lower(c);
  }
  return letters;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string_view::npos;
       at += parts.back().size())
    parts.emplace_back(text.substr(at, text.find_first_of(separators, at) - at));
  return parts;
}

std::string suggest(std::string_view name, std::span<const std::string> candidates) {
  name = name.substr(0, kLongestCompared);
  const std::string* nearest = nullptr;
  double least = 0;
  for (const std::string& candidate : candidates) {
    // Relative to length, or a short candidate would beat the long one that the name abbreviates.
    const std::string_view compared = std::string_view(candidate).substr(0, kLongestCompared);
    const double distance = static_cast<double>(edit_distance(name, compared)) /
                            static_cast<double>(std::max<std::size_t>({name.size(), compared.size(), 1}));
    if (nearest == nullptr || distance < least) {
      nearest = &candidate;
      least = distance;
    }
  }
  return nearest == nullptr ? "" : "; did you mean " + cite(*nearest) + "?";
}

}  // namespace infercheck
