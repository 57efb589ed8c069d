#pragma once

#include <algorithm>
#include <cstdint>

#include "reference/dim.h"

namespace infercheck::reference {

using Wide = __int128;

/// The integers from `min` to `max`. An end at plus or minus kInfinity is open.
struct Interval {
  static constexpr Wide kInfinity = Wide{1} << 100;

  Wide min = -kInfinity;
  Wide max = kInfinity;

  bool empty() const { return min > max; }
  bool single() const { return min == max; }
  bool operator==(const Interval&) const = default;
};

inline Interval intersect(Interval a, Interval b) { return {std::max(a.min, b.min), std::min(a.max, b.max)}; }

/// For a positive divisor.
inline Wide floor_quotient(Wide a, Wide b) { return a / b - (a % b < 0 ? 1 : 0); }

/// Holds every result of the operation. Divisors below 1 are left out, and `b` must have another.
Interval apply(Dim::Operation operation, Interval a, Interval b);

/// The whole numbers whose product with a positive factor lies in `products`.
Interval cofactors(Interval products, Wide factor);

}  // namespace infercheck::reference
