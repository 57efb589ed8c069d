#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/shapes.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kOutputSize = 0;
constexpr size_t kIndicesDtype = 1;
constexpr size_t kY = 0;
constexpr size_t kIndices = 1;

constexpr size_t kSpatialRank = 3;

/// One entry of output_size serves all three axes. With none, they keep their sizes.
[[gnu::always_inline]] inline ge::graphStatus Pool(size_t rank, Log log, Input x, List sizes, gert::Shape& y,
                                                   gert::Shape& indices) {
  const size_t count = sizes.Count();
  OPS_REQUIRE(log, count == kSpatialRank || count <= 1, "%s must have 0, 1 or 3 entries", sizes);
  OPS_TRY(ReadDims(log, x, rank, y, indices));
  if (rank != 4 && rank != 5) {
    OPS_REQUIRE(log, !x.HasRank(), "%s must be [C, D, H, W] or [N, C, D, H, W]", x);
    return CheckList(log, sizes, count, 0);
  }
#pragma GCC unroll 3
  for (size_t i = 0; i < kSpatialRank; ++i) {
    const size_t axis = rank - kSpatialRank + i;
    OPS_REQUIRE(log, x[axis] != 0, "dim %s of %s is 0, and an empty window has no maximum", axis, x);
    if (__builtin_expect(count == 0, 0)) continue;
    const int64_t size = sizes[count == 1 ? 0 : i];
    OPS_REQUIRE(log, size >= 0, "%s must have no entry below 0", sizes);
    y[axis] = indices[axis] = size;
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferPoolShape(gert::InferShapeContext* context) {
  const List sizes(context, kOutputSize, "output_size");
  OPS_REQUIRE(context, sizes.IsPresent(), "attribute %s is missing", sizes.Name());
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");
  gert::Shape* indices = context->GetOutputShape(kIndices);
  OPS_REQUIRE_PRESENT(context, indices, "output indices");
  const Input x("x", context->GetInputShape(kX));
  OPS_REQUIRE_PRESENT(context, x.Shape(), "input x");
  return Unrolled<Pool, 5, 4>(x.Rank(), context, x, sizes, *y, *indices);
}

ge::graphStatus InferPoolRange(gert::InferShapeRangeContext* context) {
  const List sizes(context, kOutputSize, "output_size");
  const size_t count = sizes.Count();
  Box y(context->GetInputShapeRange(kX));
  for (size_t i = 0; i < kSpatialRank; ++i) {
    Interval& dim = y[y.Rank() - kSpatialRank + i];
    dim = count == 0 ? Intersect(dim, AtLeast(1)) : Exactly(sizes[count == 1 ? 0 : i]);
  }
  OPS_TRY(SetRange(context, kY, "y", y));
  return SetRange(context, kIndices, "indices", y);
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

IMPL_OP_INFERSHAPE(AdaptiveMaxPool3d)
    .InferShape(InferPoolShape)
    .InferShapeRange(InferPoolRange)
    .InferDataType(InferPoolDtype);

}  // namespace ops::rules
