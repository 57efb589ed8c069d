#pragma once

#include "tool/runner/operator_search.h"

namespace infercheck::campaign {

struct FuzzOptions {
  /// By the clock, for the whole run.
  double seconds = 60;
  /// Empty to keep none.
  fs::path corpus;
};

/// The searcher of `fuzz`.
runner::Searcher fuzz_searcher(const FuzzOptions& fuzzing);

}  // namespace infercheck::campaign
