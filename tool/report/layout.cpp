#include "tool/report/layout.h"

#include <algorithm>

#include "core/text/escape.h"

namespace infercheck::report {

std::string with_commas(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return with_commas(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string brief_code(std::string_view line) {
  constexpr std::size_t kLongest = 160;
  std::string text(line);
  std::ranges::replace(text, '\t', ' ');
  text.erase(0, text.find_first_not_of(' '));
  text.erase(text.find_last_not_of(" \r\n") + 1);
  const std::string shown(first_characters(text, kLongest));
  return shown.size() < text.size() ? shown + "..." : shown;
}

std::string render_table(const std::vector<Row>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], count_characters(escape_controls(row[column])));
    }
  }
  std::string out;
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string cell = escape_controls(row[column]);
      const std::string padding(widths[column] - count_characters(cell), ' ');
      out += "  " + (alignment[column] == 'r' ? padding + cell : cell + padding);
    }
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out;
}

}  // namespace infercheck::report
