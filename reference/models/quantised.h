// The narrow dtypes and the scale layouts that quantisers and their consumers share.
#pragma once

#include <cstdint>

#include "reference/family.h"
#include "reference/models/choices.h"

namespace infercheck::reference {

inline constexpr DTypeSet kFloat8{DType::float8_e5m2, DType::float8_e4m3fn};
inline constexpr DTypeSet kFloat4{DType::float4_e2m1, DType::float4_e1m2};

/// How many elements share a scale in the microscaling (MX) formats.
inline constexpr std::int64_t kMicroBlock = 32;

inline bool is_microscaled(DType dtype) { return kFloat8.contains(dtype) || kFloat4.contains(dtype); }

/// Whether x has format ND and holds data in at most so many dims. An unknown rank forks.
inline Condition is_plain(const Operand& x, std::int64_t highest_rank) {
  return both(x.format() == Format::nd && x.size() <= highest_rank, x.all_positive());
}

/// Whether a `dst_type_max` is one of those that the hifloat8 kernels take.
inline bool is_hifloat8_peak(double peak) { return peak == 15 || peak == 56 || peak == 224 || peak == 32768; }

/// Whether a `dst_type_max` is unset, or one that float4_e2m1 takes.
inline bool is_unset_or_float4_peak(double peak, DType dtype) {
  return peak == 0 || (dtype == DType::float4_e2m1 && 6 <= peak && peak <= 12);
}

/// One scale for each block along an axis. The last block may be short.
inline Dims block_scales(Dims x, std::int64_t axis, Dim block) {
  return x.with(axis, ceil_div(x[axis], block));
}

/// One scale for each tile of the last two axes.
inline Dims tile_scales(Dims x, Dim rows, Dim columns) {
  return block_scales(block_scales(x, -2, rows), -1, columns);
}

/// MX scales are stored in pairs, along a new last axis.
inline Dims paired_scales(Dims x, std::int64_t axis, Dim block = kMicroBlock) {
  return block_scales(block_scales(x, axis, block), axis, 2) + Dims{2};
}

}  // namespace infercheck::reference
