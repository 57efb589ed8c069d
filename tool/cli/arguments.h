#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/law.h"
#include "tool/runner/search.h"

namespace infercheck::cli {

namespace fs = std::filesystem;

/// Exit statuses.
inline constexpr int kPassed = 0;
inline constexpr int kFailed = 1;
inline constexpr int kNotDone = 2;

struct Arguments {
  /// The command to run. Null if there is none, as after `--help`; `status` is then the exit status.
  int (*command)(const Arguments&) = nullptr;
  int status = kPassed;

  runner::WorkspaceOptions workspace;
  runner::SearchOptions search;
  runner::FuzzOptions fuzzing;
  Severity fail_on = Severity::error;
  fs::path json;

  /// For `infer` and `replay`.
  bool reference = false;
  std::string case_text;
  std::vector<fs::path> files;
};

/// Prints help and usage errors itself.
Arguments parse_arguments(int argc, const char* const* argv);

}  // namespace infercheck::cli
