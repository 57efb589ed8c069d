#include "tool/gate/file_list.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "core/text/spelling.h"

namespace infercheck::gate {
namespace {

/// Git puts an unusual path in double quotes, with C's escapes.
std::string unquote(std::string_view text) {
  if (text.size() < 2 || !text.starts_with('"') || !text.ends_with('"')) return std::string(text);
  constexpr std::string_view kLetters = "abtnvfr";
  std::string path;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    char c = text[at];
    if (c == '\\') {
      const std::string_view digits = text.substr(++at, 3);
      unsigned char byte = 0;
      const bool is_octal = std::from_chars(digits.begin(), digits.end(), byte, 8).ptr == digits.end();
      const std::size_t letter = kLetters.find(text[at]);
      c = static_cast<char>(is_octal ? byte : letter == std::string_view::npos ? text[at] : '\a' + letter);
      at += is_octal ? 2 : 0;
    }
    path += c;
  }
  return path;
}

}  // namespace

std::vector<std::string> parse_file_list(std::string_view content) {
  constexpr std::string_view kNul("\0", 1);
  std::set<std::string> paths;
  const auto add = [&](std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    std::string path = unquote(text.substr(0, text.find_last_not_of(' ') + 1));
    paths.insert(path);
    std::ranges::replace(path, '\\', '/');
    paths.insert(path);
  };
  for (const std::string_view record : split(content, kNul)) {
    if (content.ends_with(kNul)) paths.emplace(record);
    for (const std::string_view column : split(record, "\r\n\t")) {
      add(column);
      for (const std::string_view item : split(column, ",;[]")) add(item);
      for (const std::string_view word : split(column, " ")) add(word);
    }
  }
  paths.erase("");
  return {paths.begin(), paths.end()};
}

}  // namespace infercheck::gate
