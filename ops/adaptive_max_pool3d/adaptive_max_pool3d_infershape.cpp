#include <array>

#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/shapes.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kOutputSize = 0;
constexpr size_t kIndicesDtype = 1;
constexpr size_t kY = 0;
constexpr size_t kIndices = 1;

constexpr size_t kSpatialRank = 3;

using Sizes = gert::TypedContinuousVector<int64_t>;

using Target = std::array<int64_t, kSpatialRank>;

/// One entry of output_size serves all three axes. With none, the target is left alone.
ge::graphStatus ReadTarget(const gert::InferShapeContext* context, const Sizes& sizes, Target& target) {
  const size_t count = sizes.GetSize();
  if (count == 0) return ge::GRAPH_SUCCESS;
  OPS_REQUIRE(context, count == kSpatialRank || count == 1, "output_size has %s entries, but needs 0, 1 or 3",
              count);
  for (size_t i = 0; i < kSpatialRank; ++i) {
    target[i] = sizes.GetData()[count == 1 ? 0 : i];
    OPS_REQUIRE(context, target[i] >= 0, "output_size[%s] is %s, but must not be negative", i, target[i]);
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferPoolShape(gert::InferShapeContext* context) {
  const auto* sizes = FindAttribute<Sizes>(context, kOutputSize);
  OPS_REQUIRE_PRESENT(context, sizes, "attribute output_size");
  Target target{};
  OPS_TRY(ReadTarget(context, *sizes, target));
  const bool keeps_size = sizes->GetSize() == 0;
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");
  gert::Shape* indices = context->GetOutputShape(kIndices);
  OPS_REQUIRE_PRESENT(context, indices, "output indices");
  const Input x("x", context->GetInputShape(kX));
  OPS_TRY(ReadInput(context, x, *y, *indices));
  if (!x.HasRank()) return ge::GRAPH_SUCCESS;

  const size_t rank = x.Rank();
  OPS_REQUIRE(context, rank == 4 || rank == 5, "%s must be [C, D, H, W] or [N, C, D, H, W]", x);
  for (size_t spatial_axis = 0; spatial_axis < kSpatialRank; ++spatial_axis) {
    const size_t axis = rank - kSpatialRank + spatial_axis;
    OPS_REQUIRE(context, x[axis] != 0, "dim %s of %s is 0, and an empty window has no maximum", axis, x);
    if (!keeps_size) (*y)[axis] = (*indices)[axis] = target[spatial_axis];
  }
  return ge::GRAPH_SUCCESS;
}

/// The launcher for older chips leaves the attribute out.
int64_t IndicesDtype(const gert::InferDataTypeContext* context) {
  const gert::RuntimeAttrs* attributes = context->GetAttrs();
  if (attributes == nullptr || attributes->GetAttrNum() <= kIndicesDtype) return ge::DT_INT32;
  return *attributes->GetInt(kIndicesDtype);
}

ge::graphStatus InferPoolDtype(gert::InferDataTypeContext* context) {
  const int64_t indices = IndicesDtype(context);
  OPS_REQUIRE(context, indices == ge::DT_INT32 || indices == ge::DT_INT64,
              "indices_dtype is %s, but must be 3 (int32) or 9 (int64)", indices);
  OPS_TRY(CopyDtype(context, kX, "x", kY, "y"));
  return SetDtype(context, kIndices, "indices", static_cast<ge::DataType>(indices));
}

}  // namespace

IMPL_OP_INFERSHAPE(AdaptiveMaxPool3d).InferShape(InferPoolShape).InferDataType(InferPoolDtype);

}  // namespace ops::rules
