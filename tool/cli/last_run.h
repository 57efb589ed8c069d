#pragma once

#include <string>

#include "core/run_result.h"
#include "tool/system/filesystem.h"

// In each function an empty cache folder stands for the default one, and failure throws Error.
namespace infercheck::cli {

struct LastRun {
  RunResult run;
  /// As in TerminalStyle.
  std::string replay_options;
};

/// Keeps one run for each folder that the tool is started in.
void keep_last_run(const fs::path& cache_dir, const LastRun& last);

/// The last run started in the current folder, or else in the nearest folder above it.
LastRun find_last_run(const fs::path& cache_dir);

/// Reads a `--json` report.
RunResult read_report(const fs::path& file);

}  // namespace infercheck::cli
