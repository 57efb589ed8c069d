#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

// The little preprocessing that a search needs. Conditions are not evaluated, and `code` has no comments.
namespace infercheck {

struct Include {
  std::string spelling;
  bool angled = false;
  /// Named by `__has_include`, so the source copes with its absence.
  bool optional = false;
};

std::vector<Include> find_includes(std::string_view code);

/// Whether it has an `#include MACRO`.
bool has_computed_include(std::string_view code);

/// Each with its continued lines.
std::vector<std::string_view> find_directives(std::string_view code);

/// With spaces in place of its directives.
std::string blank_directives(std::string_view code);

/// Puts spaces in a stretch of text, and keeps its line breaks.
void blank_out(std::string& text, std::size_t begin, std::size_t end);

/// What follows each `#define`.
std::vector<std::string_view> find_definitions(std::string_view code);

/// Expands the macros that the code it has seen defines.
class MacroExpander {
 public:
  /// Macros with these names stay as they are.
  explicit MacroExpander(std::vector<std::string_view> kept) : kept_(std::move(kept)) {}

  /// Directives are left out. Everything else stays on its line.
  std::string expand(std::string_view code);

  /// Takes what follows a `#define`.
  void define(std::string_view definition);
  /// For code with no directives, or whose directives should stay.
  void expand_into(std::string& out, std::string_view code);

 private:
  struct Macro {
    bool takes_arguments = false;
    std::vector<std::string> parameters;
    std::string body;
  };

  std::vector<std::string_view> kept_;
  std::map<std::string, Macro, std::less<>> macros_;
  std::vector<const Macro*> active_;
  std::size_t budget_ = std::size_t{16} << 20;
};

/// The next name or number at or after `at`, which moves past it. Empty at the end.
std::string_view next_word(std::string_view code, std::size_t& at);

/// Every name and number in the code, in order.
std::vector<std::string_view> words_of(std::string_view code);

/// The name or number that the text ends with, white space aside; empty if there is none.
std::string_view last_word(std::string_view text);

/// The offset of the next character that is not white space, or the code's size.
std::size_t skip_blanks(std::string_view code, std::size_t at);

/// Whether the next character that is not white space is this one.
bool comes_next(std::string_view code, std::size_t at, char expected);

}  // namespace infercheck
