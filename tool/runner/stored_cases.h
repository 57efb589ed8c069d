#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/text/case_file.h"
#include "tool/runner/workspace.h"

namespace infercheck::runner {

/// The lines of case files, each with the operators that it is for.
struct StoredCases {
  std::map<const tree::Operator*, std::vector<CaseLine>> by_operator;
  /// `FILE:LINE:COLUMN: cause` for each line that names no operator at all, and each that names an unknown
  /// one.
  std::vector<std::string> malformed;
  std::vector<std::string> for_unknown_operators;

  /// `shown` is how messages should spell the file. Throws Error if it cannot be read.
  void add_file(const Workspace& workspace, const fs::path& file, const std::string& shown);
  void add_line(const Workspace& workspace, const fs::path& near, CaseLine line);
};

/// The case files that the tree itself holds.
StoredCases read_tree_cases(const Workspace& workspace);

}  // namespace infercheck::runner
