#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/shapes.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kSmoothScales = 1;
constexpr size_t kGroupIndex = 2;
constexpr size_t kDstType = 0;
constexpr size_t kQuantMode = 2;
constexpr size_t kY = 0;
constexpr size_t kScale = 1;
constexpr size_t kOffset = 2;

enum class Mode { kPerToken, kPerChannel, kPerTensor, kInvalid };

Mode ParseMode(const char* text) {
  if (__builtin_expect(Equals(text, "pertoken"), 1)) return Mode::kPerToken;
  if (Equals(text, "perchannel")) return Mode::kPerChannel;
  if (Equals(text, "pertensor")) return Mode::kPerTensor;
  return Mode::kInvalid;
}

/// With x = [..., M, H], the axis that is smoothed and reduced, counted from the end: M or H.
size_t AxisFromEnd(Mode mode) { return mode == Mode::kPerChannel ? 2 : 1; }

/// With groups, smooth_scales is [E, H] and group_index is [E].
ge::graphStatus CheckGroups(const gert::InferShapeContext* context, Mode mode, Input smooth, Input groups) {
  OPS_REQUIRE(context, mode != Mode::kPerChannel, "quant_mode \"perchannel\" cannot take both %s and %s",
              smooth, groups);
  OPS_REQUIRE(context, smooth.MayHaveRank(2) && groups.MayHaveRank(1), "%s and %s must be [E, H] and [E]",
              smooth, groups);
  int64_t experts = smooth.DimOrUnknown(0);
  OPS_REQUIRE(context, Unify(experts, groups.DimOrUnknown(0)), "%s and %s must have the same first dim",
              smooth, groups);
  return ge::GRAPH_SUCCESS;
}

/// Checks the optional inputs, and refines y, which holds x's shape, by the length of smooth_scales.
ge::graphStatus ApplySmoothing(const gert::InferShapeContext* context, Mode mode, Input x, gert::Shape& y) {
  const Input smooth("smooth_scales", context->GetOptionalInputShape(kSmoothScales));
  const Input groups("group_index", context->GetOptionalInputShape(kGroupIndex));
  if (groups.IsPresent()) OPS_TRY(ReadInput(context, groups));
  if (!smooth.IsPresent()) return ge::GRAPH_SUCCESS;

  OPS_TRY(ReadInput(context, smooth));
  if (groups.IsPresent()) {
    OPS_TRY(CheckGroups(context, mode, smooth, groups));
  } else {
    OPS_REQUIRE(context, smooth.MayHaveRank(1), "%s must have rank 1 when there is no group_index", smooth);
  }
  if (!x.HasRank()) return ge::GRAPH_SUCCESS;

  OPS_REQUIRE(context, x.Rank() >= AxisFromEnd(mode), "%s has no axis for %s to smooth", x, smooth);
  const size_t axis = x.Rank() - AxisFromEnd(mode);
  OPS_REQUIRE(context, Unify(y[axis], smooth.DimOrUnknown(smooth.Rank() - 1)),
              "the last dim of %s must equal dim %s of %s", smooth, axis, x);
  return ge::GRAPH_SUCCESS;
}

/// Turns x's shape into that of scale or offset, by taking out what the mode reduces.
[[gnu::always_inline]] inline void Reduce(gert::Shape& shape, Mode mode, size_t rank) {
  if (mode == Mode::kPerTensor) {
    shape.SetDimNum(1);
    shape[0] = 1;
    return;
  }
  if (mode == Mode::kPerChannel) shape[rank - 2] = shape[rank - 1];
  shape.SetDimNum(rank - 1);
}

ge::graphStatus InferDynamicQuantShape(gert::InferShapeContext* context) {
  const char* mode_name = FindAttribute<char>(context, kQuantMode);
  OPS_REQUIRE_PRESENT(context, mode_name, "attribute quant_mode");
  const Mode mode = ParseMode(mode_name);
  OPS_REQUIRE(context, mode != Mode::kInvalid,
              "quant_mode is \"%s\", but must be pertoken, pertensor or perchannel", mode_name);

  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");
  gert::Shape* scale = context->GetOutputShape(kScale);
  OPS_REQUIRE_PRESENT(context, scale, "output scale");
  gert::Shape* offset = context->GetOutputShape(kOffset);
  OPS_REQUIRE_PRESENT(context, offset, "output offset");
  const Input x("x", context->GetInputShape(kX));
  OPS_TRY(ReadInput(context, x, *y, *scale, *offset));
  if (x.HasRank() || mode == Mode::kPerTensor) {
    const size_t rank = x.Rank();
    OPS_REQUIRE(context, rank >= AxisFromEnd(mode) || mode == Mode::kPerTensor,
                "%s must have rank %s or more for quant_mode \"%s\"", x, AxisFromEnd(mode), mode_name);
    Reduce(*scale, mode, rank);
    Reduce(*offset, mode, rank);
  }
  const bool has_optional_inputs = context->GetComputeNodeInputNum() > 1;
  return has_optional_inputs ? ApplySmoothing(context, mode, x, *y) : ge::GRAPH_SUCCESS;
}

ge::graphStatus InferDynamicQuantRange(gert::InferShapeRangeContext* context) {
  const Mode mode = ParseMode(FindAttribute<char>(context, kQuantMode));
  Box y(context->GetInputShapeRange(kX));
  const Box smooth(context->GetOptionalInputShapeRange(kSmoothScales));
  if (smooth.Rank() > 0) Match(y, y.Rank() - AxisFromEnd(mode), Box(smooth.FromEnd(1)));
  const Box scale = mode == Mode::kPerTensor ? Box(Exactly(1)) : y.Without(y.Rank() - AxisFromEnd(mode));
  OPS_TRY(SetRange(context, kY, "y", y));
  OPS_TRY(SetRange(context, kScale, "scale", scale));
  return SetRange(context, kOffset, "offset", scale);
}

bool IsQuantizedType(int64_t dtype) {
  return dtype == ge::DT_INT8 || dtype == ge::DT_INT4 || dtype == ge::DT_HIFLOAT8 ||
         dtype == ge::DT_FLOAT8_E5M2 || dtype == ge::DT_FLOAT8_E4M3FN;
}

ge::graphStatus InferDynamicQuantDtype(gert::InferDataTypeContext* context) {
  const auto* dst_type = FindAttribute<int64_t>(context, kDstType);
  OPS_REQUIRE_PRESENT(context, dst_type, "attribute dst_type");
  OPS_REQUIRE(context, IsQuantizedType(*dst_type),
              "dst_type is %s, but must be 2 (int8), 29 (int4), 34 (hifloat8), 35 (float8_e5m2) or 36 "
              "(float8_e4m3fn)",
              *dst_type);
  OPS_TRY(SetDtype(context, kY, "y", static_cast<ge::DataType>(*dst_type)));
  OPS_TRY(SetDtype(context, kScale, "scale", ge::DT_FLOAT));
  return SetDtype(context, kOffset, "offset", ge::DT_FLOAT);
}

}  // namespace

IMPL_OP_INFERSHAPE(DynamicQuantV2)
    .InferShape(InferDynamicQuantShape)
    .InferShapeRange(InferDynamicQuantRange)
    .InferDataType(InferDynamicQuantDtype);

}  // namespace ops::rules
