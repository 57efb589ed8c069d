#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/unknowns.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kOffsets = 1;
constexpr size_t kSize = 2;
constexpr size_t kY = 0;

/// The size that takes all that follows the offset.
constexpr int64_t kToEnd = -1;

ge::graphStatus SliceAxis(Log log, Input x, const Values& offsets, const Values& size, size_t axis,
                          int64_t& dim) {
  const int64_t offset = offsets.IsKnown() ? offsets.Value(axis) : 0;
  OPS_REQUIRE(log, offset >= 0 && offset <= Most(x[axis]), "%s starts outside %s on axis %s", offsets, x,
              axis);
  const int64_t room = Most(x[axis]) - offset;
  if (size.IsKnown() && size.Value(axis) != kToEnd) {
    dim = size.Value(axis);
    OPS_REQUIRE(log, dim >= 0, "%s must have no value below -1", size);
    OPS_REQUIRE(log, dim <= room, "%s from %s ends outside %s on axis %s", size, offsets, x, axis);
    return ge::GRAPH_SUCCESS;
  }
  const bool is_exact = size.IsKnown() && offsets.IsKnown() && x[axis] != kUnknownDim;
  dim = is_exact || room == 0 ? room : kUnknownDim;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferSliceShape(gert::InferShapeContext* context) {
  const Input x("x", context->GetInputShape(kX));
  OPS_TRY(ReadInput(context, x));
  Values offsets("offsets");
  OPS_TRY(offsets.Read(context, kOffsets));
  Values size("size");
  OPS_TRY(size.Read(context, kSize));
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");

  return AtEveryRank(context, x, Together(offsets, size), *y, [&](Log log, Input ranked, gert::Shape& slice) {
    OPS_TRY(CheckOnePerAxis(log, offsets, ranked));
    OPS_TRY(CheckOnePerAxis(log, size, ranked));
    slice.SetDimNum(ranked.Rank());
    for (size_t axis = 0; axis < ranked.Rank(); ++axis)
      OPS_TRY(SliceAxis(log, ranked, offsets, size, axis, slice[axis]));
    return ge::GRAPH_SUCCESS;
  });
}

Interval SlicedRange(Interval dim, const Values& offsets, const Values& size, size_t axis) {
  if (size.IsKnown() && size.Value(axis) != kToEnd) return Exactly(size.Value(axis));
  if (!offsets.IsKnown()) return {0, dim.most};
  const Interval room = Map(dim, [&](int64_t extent) { return extent - offsets.Value(axis); });
  return {size.IsKnown() ? room.least : 0, room.most};
}

ge::graphStatus InferSliceRange(gert::InferShapeRangeContext* context) {
  Values offsets("offsets");
  OPS_TRY(ReadValues(context, kOffsets, offsets));
  Values size("size");
  OPS_TRY(ReadValues(context, kSize, size));
  Box y(context->GetInputShapeRange(kX));
  for (size_t axis = 0; axis < y.Rank(); ++axis) y[axis] = SlicedRange(y[axis], offsets, size, axis);
  return SetRange(context, kY, "y", y);
}

}  // namespace

IMPL_OP_INFERSHAPE(Slice)
    .InferShape(InferSliceShape)
    .InferShapeRange(InferSliceRange)
    .InferDataType(InferDtypeOfX)
    .InputsDataDependency({kOffsets, kSize});

}  // namespace ops::rules
