#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace infercheck {

/// How a new version of an operator departs from the old. The gravest come first.
enum class DifferenceKind {
  removed,
  shape_function_removed,
  dtype_function_removed,
  range_function_removed,

  signature,
  newly_crashing,
  newly_rejected,
  changed_shape,
  changed_dtype,
  changed_range,
  changed_tiling,
  newly_accepted,
  less_precise,
  more_precise,
  no_longer_crashing,
  added,
};

/// In the order of DifferenceKind.
inline constexpr std::array kDifferenceNames = std::to_array<std::string_view>(
    {"removed operator", "removed shape function", "removed dtype function", "removed range function",
     "changed signature", "newly crashing", "newly rejected", "changed shape", "changed dtype",
     "changed range", "changed tiling", "newly accepted", "less precise", "more precise",
     "no longer crashing", "added operator"});

constexpr std::string_view name_of(DifferenceKind kind) {
  return kDifferenceNames[static_cast<std::size_t>(kind)];
}

constexpr std::optional<DifferenceKind> parse_difference_kind(std::string_view name) {
  for (std::size_t index = 0; index < kDifferenceNames.size(); ++index) {
    if (kDifferenceNames[index] == name) return static_cast<DifferenceKind>(index);
  }
  return std::nullopt;
}

/// Whether callers that worked with the old version are still served.
constexpr bool only_gives_more(DifferenceKind kind) {
  using enum DifferenceKind;
  return kind == newly_accepted || kind == more_precise || kind == no_longer_crashing || kind == added;
}

struct Difference {
  std::string op;
  /// The file that registers the operator, from the root of the tree that has it.
  std::string source;
  DifferenceKind kind = DifferenceKind::changed_shape;
  /// The output that differs, if the difference is in one.
  std::string output;
  /// A minimal case, and what `infer` prints for it in each version. Without a case, the two declarations.
  std::string witness;
  std::string old_answer;
  std::string new_answer;
  /// Whether the case looks like a real call.
  bool plausible = true;
  /// Where the new version wrote, refused or crashed; else its registration.
  std::string file;
  int line = 0;
};

/// A difference whose site in the new version is still a stack of code addresses.
struct TracedDifference {
  Difference difference;
  std::vector<std::uint64_t> stack;
  int implausibility = 0;
};

/// An operator that both trees have, and that builds in both.
struct ComparedOperator {
  std::string op;
  std::string source;
  /// The two builds are the same, so no case was needed.
  bool same_build = false;
  /// Static cases that both versions ran, and how many of them either accepted.
  std::uint64_t cases = 0;
  std::uint64_t accepted = 0;
};

struct DiffResult {
  /// The new tree's root, as a path from the directory that the command ran in.
  std::string root;
  double seconds = 0;
  std::uint64_t seed = 0;
  /// What could not be compared, and why.
  std::vector<std::string> problems;
  /// The same, where the old version is at fault and so nothing can have broken.
  std::vector<std::string> notes;
  std::vector<ComparedOperator> operators;
  std::vector<Difference> differences;
};

}  // namespace infercheck
