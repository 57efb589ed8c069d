#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace infercheck {

/// One declaration or statement outside all functions and classes.
struct TopLevel {
  enum class Kind {
    function,    ///< With a body.
    type,        ///< A class or an enumeration.
    macro_call,  ///< It starts with a name and its arguments, or is one name alone.
    other,       ///< A variable, a prototype, an alias or a `using`.
  };

  Kind kind = Kind::other;
  std::string_view text;
  /// What it seems to declare. An operator has no name.
  std::vector<std::string_view> names;
  /// The `A` of a function or variable `A::b`.
  std::string_view qualifier;
  /// It may call a function while its library loads, which every registration does.
  bool runs_on_load = false;
  /// It is `static`, or in an unnamed namespace.
  bool is_internal = false;
  /// The innermost named namespace around it.
  std::string_view space;
};

/// Cuts code that has no comments, literals or directives at the level of its namespaces. It goes by brackets
/// alone, and stops where they do not match.
std::vector<TopLevel> split_top_level(std::string_view code);

inline bool has_piece(std::string_view name, std::string_view piece) {
  return name.starts_with(piece) || name.ends_with(piece);
}

/// The names that each macro's definitions use, under any condition.
class MacroUses {
 public:
  /// `code` has no comments, and must outlive this object.
  void learn(std::string_view code);

  bool defines(std::string_view name) const { return uses_.contains(name); }
  /// The words of the text, and of every macro that they lead to.
  std::set<std::string_view> reached_from(std::string_view text) const;

  /// Whether some macro joins it to another word with `##`.
  bool is_pasted(std::string_view word) const { return pasted_.contains(word); }

 private:
  std::map<std::string_view, std::vector<std::string_view>> uses_;
  std::set<std::string_view> pasted_;
};

}  // namespace infercheck
