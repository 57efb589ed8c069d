#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "require.h"

namespace ops::rules {

inline constexpr int64_t kUnknownDim = -1;
/// The only dim of a shape whose rank is unknown.
inline constexpr int64_t kUnknownRank = -2;
inline constexpr size_t kMaxRank = gert::Shape::kMaxDimNum;
inline constexpr int64_t kMaxDim = std::numeric_limits<int64_t>::max();

/// An input's shape with its declared name. A message shows both: `x [2, 8]`.
class Input {
 public:
  Input(const char* name, const gert::Shape* shape) : name_(name), shape_(shape) {}

  const char* Name() const { return name_; }
  const gert::Shape* Shape() const { return shape_; }
  bool IsPresent() const { return shape_ != nullptr; }
  bool HasRank() const { return __builtin_expect(Rank() != 1, 1) || (*this)[0] != kUnknownRank; }
  size_t Rank() const { return shape_->GetDimNum(); }
  int64_t operator[](size_t axis) const { return (*shape_)[axis]; }

  /// The dim on an axis that the input is required to have, even if its rank is unknown.
  int64_t DimOrUnknown(size_t axis) const { return HasRank() ? (*this)[axis] : kUnknownDim; }
  bool MayHaveRank(size_t rank) const { return Rank() == rank || !HasRank(); }

 private:
  const char* name_;
  const gert::Shape* shape_;
};

inline std::string ToText(Input input) {
  if (!input.IsPresent()) return std::string("no ") + input.Name();
  return input.Name() + (" " + ToText(input.Shape()));
}

/// Returns `kRule(rank, arguments...)`. The rule is inlined once more for each of two common ranks, where its
/// loops over the axes unroll.
template <auto kRule, size_t kCommonRank, size_t kOtherRank, typename... Arguments>
[[gnu::always_inline]] inline ge::graphStatus Unrolled(size_t rank, Arguments&&... arguments) {
  if (__builtin_expect(rank == kCommonRank, 1)) return kRule(kCommonRank, arguments...);
  if (rank == kOtherRank) return kRule(kOtherRank, arguments...);
  return kRule(rank, arguments...);
}

/// Requires an input of `rank` dims to be [-2] or have no dim below -1. The same pass copies it to any shapes
/// given, which is faster than a check followed by assignments.
template <typename... Shapes>
[[gnu::always_inline]] inline ge::graphStatus ReadDims(Log log, Input input, size_t rank, Shapes&... copies) {
  (copies.SetDimNum(rank), ...);
  for (size_t axis = 0; axis < rank; ++axis) {
    const int64_t dim = input[axis];
    OPS_REQUIRE(log, __builtin_expect(dim >= kUnknownDim, 1) || (rank == 1 && dim == kUnknownRank),
                "%s is malformed: dim %s is neither a size nor -1", input, axis);
    ((copies[axis] = dim), ...);
  }
  return ge::GRAPH_SUCCESS;
}

/// Requires the input to be connected, and reads its dims.
template <typename... Shapes>
[[gnu::always_inline]] inline ge::graphStatus ReadInput(Log log, Input input, Shapes&... copies) {
  OPS_REQUIRE(log, input.IsPresent(), "input %s is missing", input.Name());
  return ReadDims(log, input, input.Rank(), copies...);
}

/// For two dims that have to be equal: refines `dim` by `other`, or returns false if they cannot be. A
/// malformed `other` equals nothing, so an input whose dims all pass through here needs no other check.
inline bool Unify(int64_t& dim, int64_t other) {
  if (__builtin_expect(dim == other, 1)) return true;
  if (other == kUnknownDim) return true;
  if (dim != kUnknownDim || other < 0) return false;
  dim = other;
  return true;
}

/// Stretches `dim` by `other`. An unknown dim is 1 or equal to its partner, so it yields to all but 1.
inline bool Broadcast(int64_t& dim, int64_t other) {
  if (other == 1) return true;
  if (dim != 1) return Unify(dim, other);
  dim = other;
  return true;
}

/// Divides `dim` into a positive number of equal parts, or returns false if it has a remainder.
inline bool Divide(int64_t& dim, int64_t parts) {
  if (dim == kUnknownDim) return true;
  if (dim % parts != 0) return false;
  dim /= parts;
  return true;
}

/// Holds a sum or a product of a few dims, before it is compared with kMaxDim.
using Wide = __int128_t;

/// The bounds on a dim that may be unknown.
inline int64_t Least(int64_t dim) { return dim == kUnknownDim ? 0 : dim; }
inline int64_t Most(int64_t dim) { return dim == kUnknownDim ? kMaxDim : dim; }

/// Sets `dim` to what is known of a size from `least` to `most`, or returns false if there is no such size.
inline bool SetBetween(int64_t& dim, Wide least, Wide most) {
  if (least < 0) least = 0;
  if (most > kMaxDim) most = kMaxDim;
  dim = least == most ? static_cast<int64_t>(least) : kUnknownDim;
  return least <= most;
}

/// kUnknownDim unless the shape fixes it. A count past int64 reads as kMaxDim.
inline int64_t CountElements(Input input) {
  int64_t count = 1;
  bool is_known = true;
  for (size_t axis = 0; axis < input.Rank(); ++axis) {
    if (input[axis] == 0) return 0;
    is_known = is_known && input[axis] > 0;
    if (__builtin_mul_overflow(count, input[axis], &count)) count = kMaxDim;
  }
  return is_known ? count : kUnknownDim;
}

inline bool IsAxisOf(int64_t axis, size_t rank) {
  return axis >= -static_cast<int64_t>(rank) && axis < static_cast<int64_t>(rank);
}

/// A negative axis counts from the end.
inline size_t FromStart(int64_t axis, size_t rank) {
  return static_cast<size_t>(axis < 0 ? axis + static_cast<int64_t>(rank) : axis);
}

/// Appends the dims of `input` from axis `begin` up to `end`. The caller has checked that they fit.
inline void AppendDims(gert::Shape& shape, Input input, size_t begin, size_t end) {
  for (size_t axis = begin; axis < end; ++axis) shape.AppendDim(input[axis]);
}

inline void SetRankUnknown(gert::Shape& shape) {
  shape.SetDimNum(1);
  shape[0] = kUnknownRank;
}

inline void SetDimsUnknown(gert::Shape& shape, size_t rank) {
  shape.SetDimNum(rank);
  for (size_t axis = 0; axis < rank; ++axis) shape[axis] = kUnknownDim;
}

}  // namespace ops::rules
