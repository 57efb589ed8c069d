#pragma once

#include <optional>

#include "tool/compile/diagnosis.h"
#include "tool/compile/project.h"
#include "tool/compile/slice.h"

namespace infercheck::compile {

inline constexpr std::string_view kNoKernelList = "-DINFERCHECK_NO_KERNEL_LIST";

/// How a source is compiled, beyond the flags of its flavour.
struct Recipe {
  HeaderSearch headers;
  std::vector<std::string> arguments;
  /// What the compiler sees in place of these files.
  Texts edits;
  /// Only what inference uses is compiled, and any header that is not found is taken to be empty.
  bool is_sliced = false;
  /// What a reader should know of these changes.
  std::vector<std::string> remarks;
};

/// A source's own build has GCC, a whole toolkit and its own flags. Where ours fails for want of those, this
/// changes the recipe, one error at a time.
class Repairs {
 public:
  Repairs(tree::FileIndex& index, Sources& sources, Project& project)
      : index_(index), sources_(sources), project_(project) {}

  /// Returns whether it changed the recipe.
  bool amend(const Diagnostic& error, const Unit& unit, Recipe& recipe);

  /// The same, by guessing that an `#include` means another header.
  bool choose_another_header(const Diagnostic& error, const Unit& unit, Recipe& recipe);

 private:
  bool define_macros(const Diagnostic& error, const Unit& unit, Recipe& recipe);
  bool slice(const Diagnostic& error, const Unit& unit, Recipe& recipe);
  bool include_ours(const Diagnostic& error, Recipe& recipe);
  std::string from_root(const std::string& file) const;

  tree::FileIndex& index_;
  Sources& sources_;
  Project& project_;
};

}  // namespace infercheck::compile
