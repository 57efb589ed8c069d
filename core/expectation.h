#pragma once

#include <optional>
#include <string>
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

/// The text of what is expected where any outputs would do. No expectation can say that.
inline constexpr const char* kAnyOutputs = "accepted";

/// What a law asks of the answer to a witness.
struct Expected {
  enum class Relation {
    other,  ///< It is about something other than shapes.
    returns,
    well_formed,
    differs,  ///< Any answer but the one given.
    equals,
    covers,
  };

  std::string text;
  Relation relation = Relation::other;
  /// For `equals` and `covers`.
  Expectation answer;
};

/// Shapes must be equal. A dtype or a range is compared only where both sides have one.
bool meets(const Outcome& outcome, const Expectation& expectation);

/// Whether the expectation names a dtype that the outcome gives nothing to compare with.
bool leaves_dtype_unchecked(const Outcome& outcome, const Expectation& expectation);

}  // namespace infercheck
