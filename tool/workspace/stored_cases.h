#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/text/case_file.h"
#include "tool/workspace/workspace.h"

namespace infercheck {

/// What `tests/st` tables hold besides cases.
struct Skipped {
  std::size_t disabled_rows = 0;
  /// Tables of an API's arguments, or in another layout.
  std::size_t foreign_tables = 0;
};

/// The cases of a `.cases` file, or the rows of a `.csv` file. `shown` is how messages should spell it.
/// Throws Error if it cannot be read.
void read_case_lines(const fs::path& file, const std::string& shown, Skipped& skipped,
                     const OnCaseLine& on_line);

using CasesByOperator = std::map<const tree::Operator*, std::vector<CaseLine>>;

/// A line that is for no operator.
struct CaseProblem {
  std::string file;
  /// `FILE:LINE:COLUMN: cause`.
  std::string text;
  /// Empty if the line names no operator at all.
  std::string unknown_name;
};

/// The lines of case files, each with the operators that it is for.
struct StoredCases {
  CasesByOperator by_operator;
  std::vector<CaseProblem> malformed;
  std::vector<CaseProblem> for_unknown_operators;
  Skipped skipped;

  /// Throws Error if it cannot be read.
  void add_file(const Workspace& workspace, const fs::path& file, const std::string& shown);
  void add_line(const Workspace& workspace, const fs::path& near, CaseLine line);
};

/// The tree's own case files, then a sample of each operator's rows in its tables. Nothing in a table counts
/// as malformed or for an unknown operator: tables are written for kernels, and only advise.
StoredCases read_tree_cases(const Workspace& workspace);

/// The lines and the model files that are for no operator anywhere in the tree, each with the cause.
std::vector<std::string> find_unused_files(const Workspace& workspace, const StoredCases& stored);

}  // namespace infercheck
