#pragma once

#include "tool/runner/operator_search.h"

namespace infercheck::campaign {

struct Exported {
  /// The programs' file names.
  std::vector<std::string> fuzzers;
  /// Why some operators have none.
  std::vector<std::string> problems;
};

/// Writes a libFuzzer program and its seed corpus for each selected operator, named as OSS-Fuzz expects.
Exported export_fuzzers(Workspace& workspace, const fs::path& folder, const runner::SearchOptions& options);

}  // namespace infercheck::campaign
