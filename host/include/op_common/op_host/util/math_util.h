#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "infercheck/hooks.h"
#include "op_common/op_host/util/opbase_export.h"

// Dividing by 0 gives the dividend, and aligning to 0 gives 0.
namespace Ops::Base {

/// Truncates, in spite of its name.
template <typename T>
INFERCHECK_UNTRACED std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T value, T divisor) {
  if (divisor == 0) return value;
  return value / divisor;
}

template <typename T>
INFERCHECK_UNTRACED std::enable_if_t<std::is_integral_v<T>, T> CeilDiv(T value, T divisor) {
  if (divisor == 0) return value;
  const bool truncated_down = value % divisor != 0 && (value > 0) == (divisor > 0);
  return value / divisor + (truncated_down ? 1 : 0);
}

template <typename T>
INFERCHECK_UNTRACED std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T value, T step) {
  return FloorDiv(value, step) * step;
}

/// Saturates.
template <typename T>
INFERCHECK_UNTRACED std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T value, T step) {
  constexpr T kLargest = std::numeric_limits<T>::max();
  const T steps = CeilDiv(value, step);
  return step != 0 && steps > kLargest / step ? kLargest : steps * step;
}

template <typename T>
std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T left, T right) {
  if (std::isunordered(left, right)) return false;
  if (std::isinf(left) || std::isinf(right)) return std::signbit(left) == std::signbit(right);
  return std::abs(left - right) <= std::numeric_limits<T>::epsilon();
}

/// The largest power of two that is not above the value; 1 for 0.
uint64_t LastPow2(uint64_t value);

INFERCHECK_DECLARED(uint32_t, MurmurHash)

struct SplitResult {
  int32_t splitCount = 0;
  int64_t splitFactor = 0;
  int64_t splitTailFactor = 0;
};
bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result);
bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult& result);

}  // namespace Ops::Base
