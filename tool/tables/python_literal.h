#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace infercheck {

/// A value as Python prints it. Parentheses always make a list, since people forget the comma in `(2,)`.
struct PythonLiteral {
  enum class Kind { none, word, string, list };

  Kind kind = Kind::none;
  /// A string's contents, or a number or name as it was written.
  std::string text;
  std::vector<PythonLiteral> items;
  /// For an item of a dict.
  std::string key;

  bool is_none() const { return kind == Kind::none; }
  bool is_list() const { return kind == Kind::list; }
};

/// A blank text is None. Throws TextError.
PythonLiteral parse_python_literal(std::string_view text);

}  // namespace infercheck
