#include <optional>

#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/unknowns.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kDepth = 1;
constexpr size_t kOnValue = 2;
constexpr size_t kOffValue = 3;
constexpr size_t kAxis = 0;
constexpr size_t kY = 0;

constexpr int64_t kLastAxis = -1;

/// depth, on_value and off_value may have any shape, and only their first elements count.
ge::graphStatus ReadFirstElement(const gert::InferShapeContext* context, Input input) {
  OPS_TRY(ReadInput(context, input));
  OPS_REQUIRE(context, CountElements(input) != 0, "%s must hold a value", input);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InsertAxis(Log log, Input x, int64_t axis, int64_t depth, gert::Shape& y) {
  OPS_REQUIRE(log, x.Rank() < kMaxRank, "%s would give y a rank above %s", x, kMaxRank);
  OPS_REQUIRE(log, axis >= kLastAxis && axis <= static_cast<int64_t>(x.Rank()),
              "axis is %s, but must be from -1 to %s for %s", axis, x.Rank(), x);
  const size_t index = FromStart(axis, x.Rank() + 1);
  y.SetDimNum(0);
  AppendDims(y, x, 0, index);
  y.AppendDim(depth);
  AppendDims(y, x, index, x.Rank());
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferOneHotShape(gert::InferShapeContext* context) {
  const Input x("x", context->GetInputShape(kX));
  OPS_TRY(ReadInput(context, x));
  Values depth("depth");
  OPS_TRY(depth.Read(context, kDepth));
  OPS_TRY(ReadFirstElement(context, depth));
  OPS_TRY(ReadFirstElement(context, {"on_value", context->GetInputShape(kOnValue)}));
  OPS_TRY(ReadFirstElement(context, {"off_value", context->GetInputShape(kOffValue)}));
  OPS_REQUIRE(context, !depth.IsKnown() || depth.Value(0) >= 0, "%s must not be negative", depth);
  int64_t axis = 0;
  OPS_TRY(ReadAttribute(context, kAxis, "axis", axis));
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");

  const int64_t classes = depth.IsKnown() ? depth.Value(0) : kUnknownDim;
  return AtEveryRank(context, x, Named{"axis", axis}, *y, [=](Log log, Input ranked, gert::Shape& result) {
    return InsertAxis(log, ranked, axis, classes, result);
  });
}

ge::graphStatus InferOneHotRange(gert::InferShapeRangeContext* context) {
  const Box x(context->GetInputShapeRange(kX));
  std::optional<int64_t> depth;
  OPS_TRY(ReadFirstValue(context, kDepth, "depth", depth));
  const size_t index = FromStart(*FindAttribute<int64_t>(context, kAxis), x.Rank() + 1);
  return SetRange(context, kY, "y", x.Replaced(index, index, Box(depth ? Exactly(*depth) : kAnySize)));
}

ge::graphStatus InferOneHotDtype(gert::InferDataTypeContext* context) {
  OPS_TRY(CheckSameDtype(context, kOnValue, "on_value", kOffValue, "off_value"));
  return CopyDtype(context, kOnValue, "on_value", kY, "y");
}

}  // namespace

IMPL_OP_INFERSHAPE(OneHot)
    .InferShape(InferOneHotShape)
    .InferShapeRange(InferOneHotRange)
    .InferDataType(InferOneHotDtype)
    .InputsDataDependency({kDepth});

}  // namespace ops::rules
