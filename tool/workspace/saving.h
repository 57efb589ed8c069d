#pragma once

#include "core/finding.h"
#include "tool/system/filesystem.h"

namespace infercheck {

struct SavedCase {
  fs::path file;
  int line = 0;
  /// If not, a line there already says as much.
  bool is_new = false;
};

/// Appends a finding's witness to its operator's `.cases` file, or to a new one beside the source. Throws
/// Error.
SavedCase save_witness(const fs::path& root, const Finding& finding);

/// Appends the finding's GoogleTest case to its operator's test file, or to a new one in `tests/ut/op_host`,
/// unless that has it. Throws Error.
SavedCase save_test(const fs::path& root, const Finding& finding);

}  // namespace infercheck
