#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace infercheck {

/// Reads the words, numbers and punctuation of one case. Every method first skips blanks; a `#` ends the
/// text. Failures are TextErrors. Copy a scanner to look ahead.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  /// The offset of the next token, for fail_at.
  std::size_t position() {
    if (at_ < text_.size() && (static_cast<signed char>(text_[at_]) <= ' ' || text_[at_] == '#'))
      skip_blanks();
    return at_;
  }
  bool at_end() { return position() == text_.size(); }
  /// The next character, or NUL at the end.
  char peek() { return at_end() ? '\0' : text_[at_]; }
  bool at_number();
  bool at_quote();

  bool accept(char symbol) {
    if (peek() != symbol) return false;
    ++at_;
    return true;
  }
  bool accept(std::string_view symbols);
  /// A whole word, in any letter case.
  bool accept_word(std::string_view keyword);
  void expect(char symbol, std::string_view what) {
    if (!accept(symbol)) fail_expecting(what);
  }

  /// Letters, digits and underscores; empty if there are none.
  std::string_view word();
  /// A word that may hold `-` and `.` too, or a string in quotes.
  std::string string(std::string_view what);
  std::int64_t integer(std::string_view what);
  double floating();

  /// Calls `read_item` up to the closing bracket. Commas part the items, and one may trail.
  template <typename ReadItem>
  void items_until(char closer, ReadItem read_item) {
    while (!accept(closer)) {
      if (at_end()) fail_expecting(std::string{'\'', closer, '\''});
      read_item();
      if (!accept(',') && peek() != closer) fail_expecting(std::string("',' or '") + closer + "'");
    }
  }

  [[noreturn]] void fail_at(std::size_t offset, const std::string& cause) const;
  /// `expected WHAT, found ...`, at the next token.
  [[noreturn]] void fail_expecting(std::string_view what);

 private:
  void skip_blanks();
  std::string_view rest() const { return text_.substr(at_); }
  std::string_view next_token() const;
  std::string quoted();
  char escaped_character();
  template <typename Number>
  Number number(std::string_view what);

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace infercheck
