#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace infercheck {

/// One case as it was written, not yet read against a signature.
struct CaseLine {
  /// Empty for a case from the command line.
  std::string file;
  int line = 0;
  std::string text;
  /// For a row of a `tests/st` CSV file: its column names and cells in turn, and `text` is its name.
  std::vector<std::string> cells;
  /// For a call that one of the tree's tests makes: the test's name.
  std::string test;

  /// Whether it was written for another purpose, so that a search may take it or leave it.
  bool only_advises() const { return !cells.empty() || !test.empty(); }
};

/// The lines of a `.cases` file (UTF-8, any line ending) that are not blank or a comment.
std::vector<CaseLine> split_case_file(const std::string& file, std::string_view content);

/// The same, without holding them all.
using OnCaseLine = std::function<void(CaseLine)>;
void for_each_case_line(const std::string& file, std::string_view content, const OnCaseLine& on_line);

/// `FILE:LINE:COLUMN: cause`, or `column N: cause` for a case from the command line. A row has its name
/// in place of the column.
std::string locate(const CaseLine& where, const TextError& error);

}  // namespace infercheck
