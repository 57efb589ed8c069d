#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "core/finding.h"
#include "tool/runner/workspace.h"

namespace infercheck::runner {

/// How far a run has got, from 0 to 1, and what it is doing. Called from any thread.
using OnProgress = std::function<void(double, std::string_view)>;

struct SearchOptions {
  /// 0 for one on each processor.
  unsigned jobs = 0;
  std::uint64_t seed = 1;
  /// An exact budget for each operator. By default it grows while coverage does.
  std::optional<std::uint64_t> cases;
  OnProgress on_progress = [](double, std::string_view) {};
};

struct FuzzOptions {
  /// By the clock, for the whole run.
  double seconds = 60;
  /// Empty to keep none.
  fs::path corpus;
};

struct SearchResult {
  RunResult run;
  /// Malformed lines of the tree's case files. The run went on without them, but its job is not done.
  std::vector<std::string> unreadable;
};

SearchResult check(Workspace& workspace, const SearchOptions& options);
SearchResult fuzz(Workspace& workspace, const SearchOptions& options, const FuzzOptions& fuzzing);

}  // namespace infercheck::runner
