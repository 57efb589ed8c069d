#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "require.h"

namespace ops::rules {

inline constexpr int64_t kUnknownDim = -1;
/// The only dim of a shape whose rank is unknown.
inline constexpr int64_t kUnknownRank = -2;
inline constexpr size_t kMaxRank = gert::Shape::kMaxDimNum;

/// An input's shape with its declared name. A message shows both: `x [2, 8]`.
class Input {
 public:
  Input(const char* name, const gert::Shape* shape) : name_(name), shape_(shape) {}

  const char* Name() const { return name_; }
  const gert::Shape* Shape() const { return shape_; }
  bool IsPresent() const { return shape_ != nullptr; }
  bool HasRank() const { return __builtin_expect(Rank() != 1 || (*this)[0] != kUnknownRank, 1); }
  size_t Rank() const { return shape_->GetDimNum(); }
  int64_t operator[](size_t axis) const { return (*shape_)[axis]; }

  /// The dim on an axis that the input is required to have, even if its rank is unknown.
  int64_t DimOrUnknown(size_t axis) const { return HasRank() ? (*this)[axis] : kUnknownDim; }
  bool MayHaveRank(size_t rank) const { return Rank() == rank || !HasRank(); }

 private:
  const char* name_;
  const gert::Shape* shape_;
};

inline std::string ToText(Input input) { return input.Name() + (" " + ToText(input.Shape())); }

/// Requires the input to be connected, and to be [-2] or have no dim below -1. The same pass copies it to
/// any shapes given, which is faster than a check followed by assignments.
template <typename... Shapes>
[[gnu::always_inline]] inline ge::graphStatus ReadInput(const gert::InferShapeContext* context, Input input,
                                                        Shapes&... copies) {
  OPS_REQUIRE(context, input.IsPresent(), "input %s is missing", input.Name());
  const size_t rank = input.Rank();
  (copies.SetDimNum(rank), ...);
  for (size_t axis = 0; axis < rank; ++axis) {
    const int64_t dim = input[axis];
    OPS_REQUIRE(context, __builtin_expect(dim >= kUnknownDim, 1) || !input.HasRank(),
                "%s is malformed: dim %s is neither a size nor -1", input, axis);
    ((copies[axis] = dim), ...);
  }
  return ge::GRAPH_SUCCESS;
}

/// For two dims that have to be equal: refines `dim` by `other`, or returns false if they cannot be. A
/// malformed `other` equals nothing, so an input whose dims all pass through here needs no other check.
inline bool Unify(int64_t& dim, int64_t other) {
  if (__builtin_expect(dim == other, 1) || other == kUnknownDim) return true;
  if (dim != kUnknownDim || other < 0) return false;
  dim = other;
  return true;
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
