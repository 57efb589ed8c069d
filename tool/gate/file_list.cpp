#include "tool/gate/file_list.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "core/error.h"
#include "core/text/escape.h"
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

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::set<std::string> readings_of(std::string_view line) {
  std::set<std::string> paths;
  const auto add = [&](std::string_view text) {
    std::string path = unquote(without_spaces(text));
    paths.insert(path);
    std::ranges::replace(path, '\\', '/');
    paths.insert(path);
  };
  for (const std::string_view column : split(line, "\t")) {
    add(column);
    for (const std::string_view item : split(column, ",;[]")) add(item);
    for (const std::string_view word : split(column, " ")) add(word);
  }
  // A piece of a line does not mean a whole folder.
  for (const char* folder : {".", "..", "/"}) {
    if (without_spaces(line) != folder) paths.erase(folder);
  }
  paths.erase("");
  return paths;
}

/// Not JSON, a Python list, a patch, a table, or a sentence.
bool could_be_paths(std::string_view line) {
  return std::ranges::all_of(split(line, "\t,;[]"), [](std::string_view item) {
    const std::string path = unquote(without_spaces(item));
    const bool is_sentence =
        path.find(": ") != std::string::npos || path.ends_with('.') ||
        (path.find(' ') != std::string::npos && path.find_first_of("./") == std::string::npos);
    const bool is_quoted = path.starts_with('\'') || path.starts_with('"') || path.ends_with('"');
    return !is_sentence && !is_quoted && path.find_first_of("{}<>|*") == std::string::npos;
  });
}

}  // namespace

std::vector<std::string> parse_file_list(const std::string& file, std::string_view content,
                                         const std::function<bool(const std::string&)>& exists) {
  constexpr std::string_view kNul("\0", 1);
  std::set<std::string> paths;
  for (const std::string& record : split(content, kNul)) {
    if (content.ends_with(kNul)) paths.insert(record);
    for (const std::string& line : split(record, "\r\n")) {
      const std::set<std::string> readings = readings_of(line);
      if (!content.ends_with(kNul) && !could_be_paths(line) && std::ranges::none_of(readings, exists)) {
        throw Error(file + ": " + cite(line) +
                    " is no path: give one on each line, as `git diff --name-only` prints them");
      }
      paths.insert(readings.begin(), readings.end());
    }
  }
  return {paths.begin(), paths.end()};
}

}  // namespace infercheck::gate
