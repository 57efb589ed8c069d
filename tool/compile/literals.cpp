#include "tool/compile/literals.h"

#include <algorithm>
#include <array>

#include "core/cxx/constant.h"
#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "core/text/spelling.h"

namespace infercheck::compile {
namespace {

constexpr std::size_t kLongestWord = 40;

/// As in E89999 and EZ9999.
bool is_error_code(std::string_view text) {
  return text.size() == 6 && text[0] == 'E' && std::ranges::all_of(text.substr(2), is_digit);
}

bool is_word_like(std::string_view text) {
  return !is_error_code(text) && text.size() <= kLongestWord &&
         std::ranges::any_of(text, is_name_character) &&
         std::ranges::all_of(text, [](char c) { return is_name_character(c) || c == '-' || c == '.'; });
}

/// A call whose arguments are all for a message. A check such as OP_LOGE_IF has a condition too.
bool is_log_call(std::string_view name) {
  const auto has = [&](const char* part) { return mentions(name, part); };
  return !name.ends_with("_IF") && !has("CHECK") &&
         std::ranges::any_of(std::array{"_LOG", "GELOG", "REPORT", "ERR_MSG", "ERROR", "Report", "printf",
                                        "ConcatString", "ToString"},
                             has);
}

/// A string that is printed or joined to others is no value of an attribute.
bool is_message_text(std::string_view code, std::size_t open, std::size_t after) {
  const std::string_view before =
      trim_code(code.substr(open - std::min<std::size_t>(open, 200), std::min<std::size_t>(open, 200)));
  const std::string_view next = code.substr(std::min(skip_blanks(code, after), code.size()));
  return before.ends_with("<<") || before.ends_with('+') || before.ends_with("+=") || next.starts_with('+') ||
         next.starts_with("<<");
}

/// Text with spaces or punctuation is usually a message, unless it is compared, searched for or kept in a
/// table.
bool is_compared(std::string_view code, std::size_t open, std::size_t after) {
  const std::size_t reach = std::min<std::size_t>(open, 200);
  const std::string_view before = trim_code(code.substr(open - reach, reach));
  const std::string_view next = code.substr(std::min(skip_blanks(code, after), code.size()));
  if (before.ends_with('=') || next.starts_with("==") || next.starts_with("!=")) return true;
  std::size_t at = before.size();
  for (int depth = 1; depth > 0 && at > 0;) {
    const char c = before[--at];
    if (c == ';') return false;
    depth += c == ')' || c == '}' ? 1 : c == '(' || c == '{' ? -1 : 0;
  }
  const std::string_view callee = trim_code(before.substr(0, at));
  return before.substr(at).starts_with('{') ||
         std::ranges::any_of(std::array{"cmp", "compare", "find", "_of", "_with", "count", "strstr", "strchr",
                                        "plit", "getline"},
                             [&](const char* name) { return callee.ends_with(name); });
}

bool may_be_value(std::string_view text) {
  return !text.empty() && !is_error_code(text) && text.size() <= kLongestWord &&
         std::ranges::count(text, ' ') <= 3 && !text.contains('%') && !text.contains('\\');
}

void add_integer(std::vector<std::int64_t>& integers, std::string_view word, bool negative) {
  const std::optional<std::uint64_t> value = parse_integer_literal(std::string(word));
  if (!value || *value > INT64_MAX) return;
  integers.push_back(*value);
  if (negative) integers.push_back(-integers.back());
}

}  // namespace

Literals find_literals(std::string_view source) {
  const std::string blanked = blank_comments_and_literals(source);
  const std::string_view code = blanked;
  Literals literals;
  for (std::size_t at = 0; at < code.size();) {
    const std::size_t begin = at;
    if (code[at] == '"' || (code[at] == '\'' && code.substr(at).starts_with("' '"))) {
      at = std::min(code.find(code[begin], begin + 1), code.size());
      const std::string_view text = source.substr(begin + 1, at++ - begin - 1);
      const bool is_value =
          (code[begin] == '"' && is_word_like(text)) || (may_be_value(text) && is_compared(code, begin, at));
      if (is_value && !is_message_text(code, begin, at)) literals.strings.emplace_back(text);
    } else if (!is_name_character(code[at])) {
      ++at;
    } else if (const std::string_view word = next_word(code, at); word == "include") {
      at = code.find('\n', at);
    } else if (is_log_call(word) && comes_next(code, at, '(')) {
      at = find_closing_bracket(code, skip_blanks(code, at));
    } else if (const char before = begin == 0 ? ' ' : code[begin - 1];
               is_digit(word[0]) && before != '.' && !code.substr(at).starts_with('.')) {
      add_integer(literals.integers, word, before == '-');
    }
  }
  return literals;
}

std::vector<std::string> documented_words(std::string_view source, std::string_view op) {
  const std::string code = blank_comments_and_literals(source);
  // What comes before the first directive is a licence, which quotes words of its own.
  const std::size_t first_code = code.find_first_not_of(" \t\r\n");
  std::size_t begin = first_code != kNowhere && code[first_code] == '#' ? first_code : 0;
  std::size_t end = 0;
  while ((end = find_identifier(code, "REG_OP", end)) != kNowhere) {
    next_word(code, end);
    if (next_word(code, end) == op) break;
    begin = std::min(find_identifier(code, "OP_END_FACTORY_REG", end), code.size());
  }
  std::vector<std::string> words;
  const std::string_view text = source.substr(begin, end - begin);
  for (std::size_t open = 0; (open = text.find_first_of("\"'`", open)) != kNowhere; ++open) {
    const std::size_t length = text.substr(open + 1, kLongestWord + 1).find(text[open]);
    if (length == kNowhere || !is_word_like(text.substr(open + 1, length))) continue;
    const std::string_view word = text.substr(open + 1, length);
    if (!word.ends_with(".h")) words.emplace_back(word);
    open += length + 1;
  }
  return words;
}

}  // namespace infercheck::compile
