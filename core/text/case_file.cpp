#include "core/text/case_file.h"

#include <algorithm>

#include "core/text/escape.h"
#include "core/text/scanner.h"

namespace infercheck {

void for_each_case_line(const std::string& file, std::string_view content, const OnCaseLine& on_line) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  if (content.starts_with(kByteOrderMark)) content.remove_prefix(kByteOrderMark.size());
  for (int number = 1; !content.empty(); ++number) {
    const std::string_view text(content.begin(),
                                std::ranges::find_if(content, [](char c) { return c == '\n' || c == '\r'; }));
    if (!Scanner(text).at_end()) on_line({file, number, std::string(text)});
    content.remove_prefix(text.size());
    if (content.starts_with('\r')) content.remove_prefix(1);
    if (content.starts_with('\n')) content.remove_prefix(1);
  }
}

std::vector<CaseLine> split_case_file(const std::string& file, std::string_view content) {
  std::vector<CaseLine> lines;
  for_each_case_line(file, content, [&](CaseLine line) { lines.push_back(std::move(line)); });
  return lines;
}

std::string locate(const CaseLine& where, const TextError& error) {
  if (!where.cells.empty()) {
    const std::string name = where.text.empty() ? "" : "row " + cite(where.text) + ": ";
    return where.file + ":" + std::to_string(where.line) + ": " + name + error.what();
  }
  const std::string place =
      where.file.empty() ? "column " : where.file + ":" + std::to_string(where.line) + ":";
  return place + std::to_string(error.column()) + ": " + error.what();
}

}  // namespace infercheck
