#include <algorithm>

#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/unknowns.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kPaddings = 1;
constexpr size_t kY = 0;

bool MayEqual(int64_t dim, size_t size) { return Unify(dim, static_cast<int64_t>(size)); }

/// How much the negative margins take from an axis.
Wide Cropped(Wide before, Wide after) { return -std::min<Wide>(before, 0) - std::min<Wide>(after, 0); }

ge::graphStatus AddMargins(Log log, Input x, const Values& paddings, gert::Shape& y) {
  OPS_REQUIRE(log,
              paddings.MayHaveRank(2) && MayEqual(paddings.DimOrUnknown(0), x.Rank()) &&
                  MayEqual(paddings.DimOrUnknown(1), 2),
              "%s must be [%s, 2] for %s", paddings, x.Rank(), x);
  SetDimsUnknown(y, x.Rank());
  if (!paddings.IsKnown()) return ge::GRAPH_SUCCESS;
  for (size_t axis = 0; axis < x.Rank(); ++axis) {
    const Wide before = paddings.Value(2 * axis);
    const Wide after = paddings.Value((2 * axis) + 1);
    const Wide cropped = Cropped(before, after);
    OPS_REQUIRE(log, cropped <= Most(x[axis]), "%s crops more than dim %s of %s has", paddings, axis, x);
    const Wide least = std::max<Wide>(Least(x[axis]), cropped);
    OPS_REQUIRE(log, SetBetween(y[axis], least + before + after, Most(x[axis]) + before + after),
                "%s takes dim %s of %s past int64", paddings, axis, x);
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferPadShape(gert::InferShapeContext* context) {
  return InferFromValues<kPaddings>(context, "paddings", AddMargins);
}

Interval PaddedRange(Interval dim, const Values& paddings, size_t axis) {
  if (!paddings.IsKnown()) return kAnySize;
  const Wide before = paddings.Value(2 * axis);
  const Wide after = paddings.Value((2 * axis) + 1);
  return Map(Intersect(dim, Between(Cropped(before, after), kMaxDim)),
             [&](int64_t size) { return size + before + after; });
}

ge::graphStatus InferPadRange(gert::InferShapeRangeContext* context) {
  Values paddings("paddings");
  OPS_TRY(ReadValues(context, kPaddings, paddings));
  Box y(context->GetInputShapeRange(kX));
  for (size_t axis = 0; axis < y.Rank(); ++axis) y[axis] = PaddedRange(y[axis], paddings, axis);
  return SetRange(context, kY, "y", y);
}

}  // namespace

IMPL_OP_INFERSHAPE(Pad)
    .InferShape(InferPadShape)
    .InferShapeRange(InferPadRange)
    .InferDataType(InferDtypeOfX)
    .InputsDataDependency({kPaddings});

}  // namespace ops::rules
