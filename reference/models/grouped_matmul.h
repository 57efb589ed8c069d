// What GroupedMatmul's shapes and its quantisation share.
#pragma once

#include <span>

#include "reference/models/moe.h"

namespace infercheck::reference::moe::grouped_matmul {

using Tensors = std::span<const Operand>;

constexpr std::int64_t kUngrouped = -1;
constexpr std::int64_t kAlongM = 0;
constexpr std::int64_t kAlongK = 2;

inline Dim depth_of(Call& call, const Operand& weight) {
  return weight[call.integer("transpose_weight") != 0 ? -1 : -2];
}
inline Dim width_of(Call& call, const Operand& weight) {
  return weight[call.integer("transpose_weight") != 0 ? -2 : -1];
}

/// Whether the dtypes are modelled and the weights are ND. Packed or blocked ones have other dims than the
/// product's.
bool is_plainly_stored(Call& call);

/// For int8 the dtype attribute names the output's dtype, and the tables tie that to the scale's. It is open
/// where they differ.
std::optional<DType> output_dtype(Call& call);

/// States the limits on the bias and the quantisation's inputs. `stacked` is for one weight of [groups, K,
/// N].
void limit_side_inputs(Call& call, bool stacked);

}  // namespace infercheck::reference::moe::grouped_matmul
