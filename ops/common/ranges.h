#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "shapes.h"
#include "values.h"

// The engine calls a range function only on a case that the shape function has accepted, with known ranks and
// with static shapes for the inputs whose values count. So nothing here checks again what that one has.
namespace ops::rules {

/// The sizes that a dim can have, both ends included. An upper end of kMaxDim means that there is none.
struct Interval {
  int64_t least;
  int64_t most;

  bool IsEmpty() const { return least > most; }
  bool IsBounded() const { return most != kMaxDim; }
  bool Holds(int64_t size) const { return least <= size && size <= most; }
};

inline constexpr Interval kAnySize{0, kMaxDim};

inline Interval Exactly(int64_t size) { return {size, size}; }
inline Interval AtLeast(int64_t size) { return {size, kMaxDim}; }

/// Drops what is below 0, and saturates at kMaxDim.
inline Interval Between(Wide least, Wide most) {
  return {static_cast<int64_t>(std::clamp<Wide>(least, 0, kMaxDim)),
          static_cast<int64_t>(std::clamp<Wide>(most, -1, kMaxDim))};
}

inline Interval Intersect(Interval a, Interval b) {
  return {std::max(a.least, b.least), std::min(a.most, b.most)};
}

/// Neither may be empty.
inline Interval Hull(Interval a, Interval b) {
  return {std::min(a.least, b.least), std::max(a.most, b.most)};
}

inline Interval operator+(Interval a, Interval b) {
  return Between(Wide{a.least} + b.least, Wide{a.most} + b.most);
}

inline Interval operator*(Interval a, Interval b) {
  return Between(Wide{a.least} * b.least, Wide{a.most} * b.most);
}

/// Applies a function that never decreases. An unbounded dim stays unbounded.
template <typename Function>
Interval Map(Interval dim, Function function) {
  return Between(function(dim.least), dim.IsBounded() ? function(dim.most) : kMaxDim);
}

/// The size of one part, where `dim` divides into a positive number of equal ones.
inline Interval PartOf(Interval dim, int64_t parts) {
  return Between((Wide{dim.least} + parts - 1) / parts, dim.IsBounded() ? dim.most / parts : kMaxDim);
}

/// The range of a shape: an interval on each axis.
class Box {
 public:
  Box() = default;
  explicit Box(Interval dim) { Append(dim); }

  /// An absent input reads as a scalar, which restricts no dim.
  explicit Box(const gert::Range<gert::Shape>* range) {
    if (range == nullptr) return;
    const gert::Shape& least = *range->GetMin();
    const gert::Shape& most = *range->GetMax();
    for (size_t axis = 0; axis < most.GetDimNum(); ++axis) Append({Least(least[axis]), Most(most[axis])});
  }

  size_t Rank() const { return rank_; }
  Interval operator[](size_t axis) const { return dims_[axis]; }
  Interval& operator[](size_t axis) { return dims_[axis]; }
  /// Counted from the end, with 1 where it has no such axis.
  Interval FromEnd(size_t i) const { return i <= rank_ ? dims_[rank_ - i] : Exactly(1); }

  bool IsEmpty() const {
    return std::any_of(dims_.begin(), dims_.begin() + rank_, [](Interval dim) { return dim.IsEmpty(); });
  }

  void Append(Interval dim) { dims_[rank_++] = dim; }

  /// A copy with `middle` in place of the axes from `begin` up to `end`.
  Box Replaced(size_t begin, size_t end, const Box& middle) const {
    Box result;
    for (size_t axis = 0; axis < begin; ++axis) result.Append(dims_[axis]);
    for (size_t axis = 0; axis < middle.rank_; ++axis) result.Append(middle[axis]);
    for (size_t axis = end; axis < rank_; ++axis) result.Append(dims_[axis]);
    return result;
  }

  Box Without(size_t axis) const { return Replaced(axis, axis + 1, Box()); }

 private:
  size_t rank_ = 0;
  std::array<Interval, kMaxRank> dims_{};
};

/// Narrows y by `other`, which has to equal its dims from axis `first` on.
inline void Match(Box& y, size_t first, const Box& other) {
  for (size_t axis = 0; axis < other.Rank(); ++axis)
    y[first + axis] = Intersect(y[first + axis], other[axis]);
}

/// What is left of `dim` when `other` has to equal it or be 1.
inline Interval Stretched(Interval dim, Interval other) {
  return other.Holds(1) ? dim : Intersect(dim, other);
}

/// Narrows y by `other`, which stretches to it from the right and never enlarges it.
inline void MatchStretched(Box& y, const Box& other) {
  for (size_t i = 1; i <= other.Rank(); ++i) y[y.Rank() - i] = Stretched(y.FromEnd(i), other.FromEnd(i));
}

inline Interval Broadcast(Interval a, Interval b) {
  if (!a.Holds(1)) return Stretched(a, b);
  return b.Holds(1) ? Hull(a, b) : b;
}

inline Box Broadcast(const Box& a, const Box& b) {
  Box y;
  for (size_t i = std::max(a.Rank(), b.Rank()); i > 0; --i) y.Append(Broadcast(a.FromEnd(i), b.FromEnd(i)));
  return y;
}

/// Returns `rule(index)` for the axis of that rank that `axis` names. If it is not known, the result covers
/// every axis that fits.
template <typename Rule>
Box CoverAxes(std::optional<int64_t> axis, size_t rank, Rule rule) {
  if (axis) return rule(FromStart(*axis, rank));
  Box y = rule(0);
  for (size_t index = 1; index < rank; ++index) {
    const Box other = rule(index);
    if (other.IsEmpty()) continue;
    if (y.IsEmpty()) y = other;
    for (size_t i = 0; i < y.Rank(); ++i) y[i] = Hull(y[i], other[i]);
  }
  return y;
}

/// Takes the required input of a declared index. Its shape is static, so either end of its range will do.
inline ge::graphStatus ReadValues(const gert::InferShapeRangeContext* context, size_t index, Values& values) {
  return values.ReadTensor(context, context->GetRequiredInputTensorRange(index)->GetMax());
}

/// Leaves `value` empty unless the input is a constant.
inline ge::graphStatus ReadFirstValue(const gert::InferShapeRangeContext* context, size_t index,
                                      const char* name, std::optional<int64_t>& value) {
  Values values(name);
  OPS_TRY(ReadValues(context, index, values));
  if (values.IsKnown()) value = values.Value(0);
  return ge::GRAPH_SUCCESS;
}

/// Rejects an empty range: the shape function saw only -1 where the inputs' ranges contradict each other.
inline ge::graphStatus SetRange(gert::InferShapeRangeContext* context, size_t output, const char* name,
                                const Box& box) {
  gert::Range<gert::Shape>* range = context->GetOutputShapeRange(output);
  for (size_t axis = 0; axis < box.Rank(); ++axis) {
    const Interval dim = box[axis];
    OPS_REQUIRE(context, !dim.IsEmpty(), "the inputs' ranges leave no size for dim %s of output %s", axis,
                name);
    range->GetMin()->AppendDim(dim.least);
    range->GetMax()->AppendDim(dim.IsBounded() ? dim.most : kUnknownDim);
  }
  return ge::GRAPH_SUCCESS;
}

}  // namespace ops::rules
