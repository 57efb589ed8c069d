#include "core/text/scanner.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "core/error.h"
#include "core/text/escape.h"
#include "core/text/spelling.h"

namespace infercheck {
namespace {

/// What a paste from a web page or a word processor leaves behind: no-break, thin, zero-width and
/// ideographic spaces, and the byte order mark.
constexpr auto kWideBlanks =
    std::to_array<std::string_view>({"\u00a0", "\u2009", "\u200b", "\u202f", "\u3000", "\ufeff"});

constexpr auto kQuotes = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}});

std::size_t blank_length(std::string_view text) {
  if (text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r')) return 1;
  if (static_cast<signed char>(text[0]) >= 0) return 0;
  for (const std::string_view blank : kWideBlanks) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

/// Whether the text goes on with a word or a number. `->` and `..` never do.
bool continues_token(std::string_view text) {
  if (text.empty() || text.starts_with("->") || text.starts_with("..")) return false;
  return is_name_character(text[0]) || text[0] == '-' || text[0] == '.';
}

}  // namespace

void Scanner::skip_blanks() {
  while (at_ < text_.size()) {
    if (text_[at_] == '#') {
      text_ = text_.substr(0, at_);
      return;
    }
    const std::size_t length = blank_length(rest());
    if (length == 0) return;
    at_ += length;
  }
}

bool Scanner::at_number() {
  const char next = peek();
  return is_digit(next) || next == '-' || next == '+';
}

bool Scanner::at_quote() {
  if (is_name_character(peek())) return false;
  return std::ranges::any_of(kQuotes, [&](const auto& pair) { return rest().starts_with(pair.first); });
}

bool Scanner::accept(std::string_view symbols) {
  if (peek() != symbols[0] || !rest().starts_with(symbols)) return false;
  at_ += symbols.size();
  return true;
}

bool Scanner::accept_word(std::string_view keyword) {
  if (to_lower(peek()) != to_lower(keyword[0])) return false;
  const std::size_t start = at_;
  if (equal_ignoring_case(word(), keyword)) return true;
  at_ = start;
  return false;
}

std::string_view Scanner::word() {
  const std::size_t start = position();
  while (at_ < text_.size() && is_name_character(text_[at_])) ++at_;
  return text_.substr(start, at_ - start);
}

std::string_view Scanner::next_token() const {
  std::size_t length = 0;
  while (continues_token(rest().substr(length))) ++length;
  return rest().substr(0, length);
}

std::string Scanner::string(std::string_view what) {
  if (at_quote()) return quoted();
  const std::string_view token = next_token();
  if (token.empty()) fail_expecting(what);
  at_ += token.size();
  return std::string(token);
}

std::string Scanner::quoted() {
  const std::size_t start = at_;
  std::string_view closer;
  for (const auto& pair : kQuotes) {
    if (closer.empty() && accept(pair.first)) closer = pair.second;
  }
  std::string value;
  while (!rest().starts_with(closer)) {
    if (at_ == text_.size()) fail_at(start, "the string has no closing quote");
    value += text_[at_] == '\\' ? escaped_character() : text_[at_++];
  }
  at_ += closer.size();
  return value;
}

char Scanner::escaped_character() {
  constexpr std::string_view kLetters = "nrt\\\"'";
  constexpr std::string_view kMeanings = "\n\r\t\\\"'";
  const std::string_view escape = rest().substr(0, 4);
  if (escape.size() >= 2 && kLetters.find(escape[1]) != std::string_view::npos) {
    at_ += 2;
    return kMeanings[kLetters.find(escape[1])];
  }
  unsigned char byte = 0;
  if (escape.size() < 4 || escape[1] != 'x' ||
      std::from_chars(escape.begin() + 2, escape.end(), byte, 16).ptr != escape.end()) {
    fail_at(at_, R"(unknown escape; write \\, \", \n, \r, \t or \xNN)");
  }
  at_ += 4;
  return static_cast<char>(byte);
}

template <typename Number>
Number Scanner::number(std::string_view what) {
  const bool plus = peek() == '+' && !rest().starts_with("+-");
  Number value = 0;
  const auto [end, error] = std::from_chars(rest().begin() + (plus ? 1 : 0), text_.end(), value);
  const std::size_t length = end - rest().begin();
  if (error == std::errc::invalid_argument || continues_token(rest().substr(length))) fail_expecting(what);
  if (error != std::errc{}) fail_at(at_, cite(rest().substr(0, length)) + " does not fit in 64 bits");
  at_ += length;
  return value;
}

std::int64_t Scanner::integer(std::string_view what) { return number<std::int64_t>(what); }

double Scanner::floating() { return number<double>("a number"); }

void Scanner::fail_at(std::size_t offset, const std::string& cause) const {
  throw TextError(count_characters(text_.substr(0, offset)) + 1, cause);
}

void Scanner::fail_expecting(std::string_view what) {
  std::string found = "the end of the line";
  if (!at_end())
    found = cite(next_token().empty() ? first_characters(rest(), rest().starts_with("->") ? 2 : 1)
                                      : next_token());
  fail_at(at_, "expected " + std::string(what) + ", found " + found);
}

}  // namespace infercheck
