#include "core/cxx/source.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/cxx/directives.h"
#include "core/text/spelling.h"

namespace infercheck {
namespace {

constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }

/// The name or number that ends just before `end`, with any digit separators.
std::string_view token_before(std::string_view code, std::size_t end) {
  constexpr std::size_t kLongestNumber = 96;
  std::size_t start = end;
  while (start > 0 && end - start < kLongestNumber && is_name_character(code[start - 1])) {
    --start;
    if (start > 1 && code[start - 1] == '\'' && is_name_character(code[start - 2])) --start;
  }
  return code.substr(start, end - start);
}

std::size_t raw_string_end(std::string_view code, std::size_t quote) {
  constexpr std::size_t kLongestDelimiter = 16;
  const std::size_t length = code.substr(quote + 1, kLongestDelimiter + 1).find('(');
  if (length == kNowhere) return quote + 1;
  const std::string closer = ")" + std::string(code.substr(quote + 1, length)) + "\"";
  const std::size_t close = code.find(closer, quote + length + 2);
  return close == kNowhere ? code.size() : close + closer.size();
}

/// The offset just past the literal that the quote opens. One that is never closed ends with its line, as
/// the prose in an `#error` does; a digit separator opens none.
std::size_t literal_end(std::string_view code, std::size_t quote) {
  const std::string_view prefix = token_before(code, quote);
  if (code[quote] == '\'' && !prefix.empty() && is_digit(prefix[0])) return quote + 1;
  const bool raw = prefix == "R" || prefix == "LR" || prefix == "uR" || prefix == "UR" || prefix == "u8R";
  if (code[quote] == '"' && raw) return raw_string_end(code, quote);
  for (std::size_t at = quote + 1; at < code.size(); ++at) {
    if (code[at] == code[quote]) return at + 1;
    if (is_line_break(code[at])) return at;
    if (code[at] == '\\') at += code.substr(at + 1, 2) == "\r\n" ? 2 : 1;
  }
  return code.size();
}

class Blanker {
 public:
  Blanker(std::string_view source, bool literals) : source_(source), out_(source), literals_(literals) {}

  std::string run() && {
    for (std::size_t at = next_mark(0); at < source_.size(); at = next_mark(at)) {
      if (source_[at] == '/') {
        at = skip_comment(at);
      } else if (source_[at] == '#') {
        if (starts_line(at)) note_directive(at);
        ++at;
      } else {
        const std::size_t end = literal_end(source_, at);
        if (literals_) blank_literal(at, end);
        at = end;
      }
    }
    if (dead_from_ != kNowhere) blank(dead_from_, source_.size());
    return std::move(out_);
  }

 private:
  std::size_t next_mark(std::size_t at) const {
    static constexpr auto kIsMark = [] {
      std::array<bool, 256> table{};
      for (const unsigned char c : {'/', '#', '"', '\''}) table[c] = true;
      return table;
    }();
    while (at < source_.size() && !kIsMark[static_cast<unsigned char>(source_[at])]) ++at;
    return at;
  }

  void blank(std::size_t from, std::size_t to) { blank_out(out_, from, to); }

  /// One that goes over several lines loses its quotes too, since each would open a literal of its own.
  void blank_literal(std::size_t quote, std::size_t end) {
    blank(quote + 1, end - 1);
    const std::size_t line_end = source_.substr(0, end).find_first_of("\r\n", quote);
    if (line_end == kNowhere) return;
    blank(quote, end);
    // A directive goes on in the next line.
    for (std::size_t at = line_end; at < end; ++at) {
      if (is_line_break(source_[at]) && source_[at - 1] == '\\') out_[at - 1] = '\\';
    }
  }

  std::size_t skip_comment(std::size_t slash) {
    const std::string_view opener = source_.substr(slash, 2);
    if (opener != "//" && opener != "/*") return slash + 1;
    const std::size_t end = opener == "//" ? logical_line_end(source_, slash)
                                           : std::min(source_.find("*/", slash + 2), source_.size() - 2) + 2;
    blank(slash, end);
    return end;
  }

  bool starts_line(std::size_t at) const {
    const std::string_view before = std::string_view(out_).substr(0, at);
    const std::size_t last = before.find_last_not_of(" \t");
    return last == kNowhere || is_line_break(before[last]) || before.substr(0, last + 1) == "\ufeff";
  }

  void note_directive(std::size_t hash) {
    const std::size_t end = logical_line_end(source_, hash);
    const std::string_view line = trim_code(source_.substr(hash + 1, end - hash - 1));
    const std::string_view name(line.begin(), std::find_if_not(line.begin(), line.end(), is_name_character));
    const bool opens = name.starts_with("if");
    const bool branches = name == "else" || name.starts_with("elif");
    if (opens) taken_.push_back(false);
    if (taken_.empty() || !(opens || branches || name == "endif")) return;
    if (dead_from_ != kNowhere && taken_.size() == dead_depth_) {
      blank(dead_from_, hash);
      dead_from_ = kNowhere;
    }
    if (name == "endif") return taken_.pop_back();
    if (dead_from_ == kNowhere) enter_branch(line.substr(name.size()), end);
  }

  void enter_branch(std::string_view condition, std::size_t start) {
    condition = trim_code(condition.substr(0, std::min(condition.find("//"), condition.find("/*"))));
    if (taken_.back() || condition == "0" || condition == "(0)" || condition == "false") {
      dead_from_ = start;
      dead_depth_ = taken_.size();
    }
    if (condition == "1" || condition == "(1)" || condition == "true") taken_.back() = true;
  }

  std::string_view source_;
  std::string out_;
  bool literals_;
  /// For each open conditional, whether one of its branches so far is certain to be compiled.
  std::vector<bool> taken_;
  std::size_t dead_from_ = kNowhere;
  std::size_t dead_depth_ = 0;
};

/// The offset of the first comma or closing bracket that is outside all brackets and literals, or npos.
std::size_t find_separator(std::string_view code, std::size_t at) {
  // Clang refuses more, and each of many unclosed brackets would be followed to the end of the file.
  constexpr std::size_t kDeepest = 256;
  for (std::size_t depth = 0; at < code.size() && depth <= kDeepest; ++at) {
    const char c = code[at];
    const bool closes = c == ')' || c == ']' || c == '}';
    if (depth == 0 && (closes || c == ',')) return at;
    if (closes) --depth;
    if (c == '(' || c == '[' || c == '{') ++depth;
    if (c == '"' || c == '\'') at = literal_end(code, at) - 1;
  }
  return kNowhere;
}

}  // namespace

std::string blank_comments(std::string_view source) { return Blanker(source, false).run(); }

std::string blank_comments_and_literals(std::string_view source) { return Blanker(source, true).run(); }

bool mentions(std::string_view text, std::string_view word) {
  return memmem(text.data(), text.size(), word.data(), word.size()) != nullptr;
}

std::size_t find_identifier(std::string_view code, std::string_view name, std::size_t from) {
  for (std::size_t at = code.find(name, from); at != kNowhere; at = code.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || !is_name_character(code[at - 1])) &&
        (end == code.size() || !is_name_character(code[end])))
      return at;
  }
  return kNowhere;
}

std::size_t find_closing_bracket(std::string_view code, std::size_t open) {
  std::size_t at = open;
  do {
    at = find_separator(code, at + 1);
  } while (at != kNowhere && code[at] == ',');
  return at;
}

std::vector<std::string_view> split_arguments(std::string_view code) {
  std::vector<std::string_view> arguments;
  while (!trim_code(code).empty()) {
    const std::size_t end = std::min(find_separator(code, 0), code.size());
    arguments.push_back(trim_code(code.substr(0, end)));
    code.remove_prefix(std::min(end + 1, code.size()));
  }
  return arguments;
}

std::string_view trim_code(std::string_view code) {
  constexpr std::string_view kBlanks = " \t\r\n\f\v\\";
  code.remove_prefix(std::min(code.find_first_not_of(kBlanks), code.size()));
  return code.substr(0, code.find_last_not_of(kBlanks) + 1);
}

std::size_t logical_line_end(std::string_view code, std::size_t at) {
  for (; at < code.size(); ++at) {
    if (!is_line_break(code[at])) continue;
    if (at == 0 || code[at - 1] != '\\') break;
    if (code.substr(at, 2) == "\r\n") ++at;
  }
  return at;
}

int line_at(std::string_view source, std::size_t offset) {
  int line = 1;
  for (std::size_t at = 0; at < std::min(offset, source.size()); ++at) {
    if (source[at] == '\n' || (source[at] == '\r' && source.substr(at + 1, 1) != "\n")) ++line;
  }
  return line;
}

}  // namespace infercheck
