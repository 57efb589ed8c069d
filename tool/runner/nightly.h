#pragma once

#include "tool/runner/search.h"

namespace infercheck::runner {

struct FuzzOptions {
  /// By the clock, for the whole run.
  double seconds = 60;
  /// Empty to keep none.
  fs::path corpus;
};

/// The engine of `fuzz`.
Engine fuzzing_engine(const FuzzOptions& fuzzing);

}  // namespace infercheck::runner
