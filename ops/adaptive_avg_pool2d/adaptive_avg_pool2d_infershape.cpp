#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/shapes.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kOutputSize = 0;
constexpr size_t kY = 0;

constexpr size_t kSpatialRank = 2;

ge::graphStatus InferAdaptiveAvgPoolShape(gert::InferShapeContext* context) {
  const List sizes(context, kOutputSize, "output_size");
  OPS_TRY(CheckList(context, sizes, kSpatialRank, 0));
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");
  const Input x("x", context->GetInputShape(kX));
  OPS_TRY(ReadInput(context, x, *y));
  if (!x.HasRank()) return ge::GRAPH_SUCCESS;

  OPS_REQUIRE(context, x.Rank() == 3 || x.Rank() == 4, "%s must be [C, H, W] or [N, C, H, W]", x);
  for (size_t i = 0; i < kSpatialRank; ++i) {
    const size_t axis = x.Rank() - kSpatialRank + i;
    OPS_REQUIRE(context, x[axis] != 0, "dim %s of %s is 0, and an empty window has no mean", axis, x);
    (*y)[axis] = sizes[i];
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferAdaptiveAvgPoolRange(gert::InferShapeRangeContext* context) {
  const List sizes(context, kOutputSize, "output_size");
  Box y(context->GetInputShapeRange(kX));
  for (size_t i = 0; i < kSpatialRank; ++i) y[y.Rank() - kSpatialRank + i] = Exactly(sizes[i]);
  return SetRange(context, kY, "y", y);
}

}  // namespace

IMPL_OP_INFERSHAPE(AdaptiveAvgPool2d)
    .InferShape(InferAdaptiveAvgPoolShape)
    .InferShapeRange(InferAdaptiveAvgPoolRange)
    .InferDataType(InferDtypeOfX);

}  // namespace ops::rules
