// What the rules share whose inputs hold axes, sizes and other small lists of integers.
#pragma once

#include <bitset>

#include "reference/family.h"

namespace infercheck::reference {

/// The highest rank that kernels take.
inline constexpr std::int64_t kKernelRank = 8;
inline constexpr std::int64_t kHighestRank = kMaxRank;
inline constexpr DTypeSet kIndexDTypes{DType::int32, DType::int64};

/// As `require`, but nothing that the rule goes on to do counts if the constraint is broken.
inline void insist(Call& call, Name label, Condition condition) {
  if (!call.require(label, condition)) call.unspecified();
}

/// The value of an input that has to be [] or [1].
inline Dim single_value(Call& call, Name label, const Operand& input) {
  insist(call, label, input.rank() <= 1);
  insist(call, label, input.product() == 1);
  return input.values()[0];
}

/// The values of an input that has to be a vector. Whether a scalar passes for one is unspecified.
inline Dims vector_values(Call& call, Name label, const Operand& input) {
  insist(call, label, input.rank() <= 1);
  if (input.rank() == 0) call.unspecified();
  return input.values();
}

/// A vector that holds a shape. A -1 in it means "keep" or "unknown" to some frameworks, so is unspecified.
inline Dims shape_values(Call& call, Name label, const Operand& input) {
  const Dims shape = vector_values(call, label, input);
  if (shape.rank() > kHighestRank) call.unspecified();
  insist(call, label, shape.all_within(-1, kMaxSize));
  if (!shape.all_within(0, kMaxSize).possible()) call.unspecified();
  call.require(label, shape.all_within(0, kMaxSize));
  return shape;
}

/// PyTorch and NumPy let 0 and -1 name an axis of a scalar and TensorFlow does not, so that is unspecified.
inline void excuse_scalar(Call& call, Dims x, Dims axes) {
  if ((x.rank() == 0).certain() && axes.size() > 0 && axes.all_within(-1, 0).possible()) call.unspecified();
}

struct AxisSet {
  std::bitset<2 * kMaxRank> members;
  bool has_repeats = false;
};

/// Requires each of the axes to be in range. They should be known, since an unknown one forks.
inline AxisSet axis_set(Call& call, Name label, Dims axes, Dim rank) {
  AxisSet set;
  call.require(label, true);
  for (const Dim listed : axes) {
    const std::int64_t axis = call.axis(label, listed, rank);
    set.has_repeats = set.has_repeats || set.members[axis];
    set.members.set(axis);
  }
  return set;
}

inline Dims with_inserted(Dims shape, std::int64_t axis, Dim dim) {
  return shape.before(axis) + Dims{dim} + shape.from(axis);
}

}  // namespace infercheck::reference
