// What plain and quantised matrix products share.
#pragma once

#include "reference/family.h"

namespace infercheck::reference {

inline constexpr Clause kBatchedFactors =
    semantic("C2", "After the transposes, x1 is [...,M,K] and x2 is [...,K,N], and the batches broadcast");
inline constexpr Clause kBias = semantic("C3", "bias broadcasts to y without enlarging it");

/// A batch of matrices, which may be stored transposed.
struct Factor {
  Dims shape;
  bool transposed = false;

  std::int64_t row_axis() const { return transposed ? -1 : -2; }
  std::int64_t column_axis() const { return transposed ? -2 : -1; }
  Dim rows() const { return shape[row_axis()]; }
  Dim columns() const { return shape[column_axis()]; }
};

/// Requires that the factors fit each other, and gives the product's shape.
inline Dims matrix_product(Call& call, Name label, Factor left, Factor right) {
  call.require(label, left.columns() == right.rows());
  const Dims batch = call.broadcast(label, left.shape.before(-2), right.shape.before(-2));
  return batch + Dims{left.rows(), right.columns()};
}

/// Whether `bias` broadcasts to `y` without enlarging it.
inline Condition stretches_to(Dims bias, Dims y) {
  Condition fits = true;
  for (std::int64_t back = 1; back <= bias.size(); ++back) {
    fits = both(fits, either(bias[-back] == y[-back], bias[-back] == 1));
  }
  return fits;
}

}  // namespace infercheck::reference
