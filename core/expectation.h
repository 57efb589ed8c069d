#pragma once

#include <optional>
#include <vector>

#include "core/outcome.h"

namespace infercheck {

/// What follows `->` in a case.
struct Expectation {
  bool reject = false;
  /// One per output instance; absent for `_`.
  std::vector<std::optional<Output>> outputs;

  bool operator==(const Expectation&) const = default;
};

/// Shapes must be equal. A dtype or a range is compared only where both sides have one.
bool meets(const Outcome& outcome, const Expectation& expectation);

/// Whether the expectation names a dtype that the outcome gives nothing to compare with.
bool leaves_dtype_unchecked(const Outcome& outcome, const Expectation& expectation);

}  // namespace infercheck
