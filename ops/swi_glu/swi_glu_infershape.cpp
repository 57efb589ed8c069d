#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/shapes.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kDim = 0;
constexpr size_t kY = 0;

ge::graphStatus InferSwiGluShape(gert::InferShapeContext* context) {
  int64_t dim = 0;
  OPS_TRY(ReadAttribute(context, kDim, "dim", dim));
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");
  const Input x("x", context->GetInputShape(kX));
  OPS_TRY(ReadInput(context, x, *y));
  OPS_REQUIRE(context, IsAxisOf(dim, x.HasRank() ? x.Rank() : kMaxRank), "dim is %s, which is no axis of %s",
              dim, x);
  if (!x.HasRank()) return ge::GRAPH_SUCCESS;

  const size_t axis = FromStart(dim, x.Rank());
  OPS_REQUIRE(context, Divide((*y)[axis], 2), "dim %s of %s must be even, to split in halves", axis, x);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferSwiGluRange(gert::InferShapeRangeContext* context) {
  Box y(context->GetInputShapeRange(kX));
  const size_t axis = FromStart(*FindAttribute<int64_t>(context, kDim), y.Rank());
  y[axis] = PartOf(y[axis], 2);
  return SetRange(context, kY, "y", y);
}

}  // namespace

IMPL_OP_INFERSHAPE(SwiGlu)
    .InferShape(InferSwiGluShape)
    .InferShapeRange(InferSwiGluRange)
    .InferDataType(InferDtypeOfX);

}  // namespace ops::rules
