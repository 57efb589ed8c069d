#include <optional>

#include "../common/attributes.h"
#include "../common/dtypes.h"
#include "../common/ranges.h"
#include "../common/unknowns.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kDimension = 1;
constexpr size_t kDtype = 0;
constexpr size_t kY = 0;

ge::graphStatus DropAxis(Log log, Input x, size_t axis, gert::Shape& y) {
  OPS_REQUIRE(log, x[axis] != 0, "dim %s of %s is 0, and an empty axis has no maximum", axis, x);
  y.SetDimNum(0);
  AppendDims(y, x, 0, axis);
  AppendDims(y, x, axis + 1, x.Rank());
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferArgMaxShape(gert::InferShapeContext* context) {
  return InferFromValues<kDimension>(context, "dimension",
                                     [](Log log, Input x, const Values& axis, gert::Shape& y) {
                                       return OnEveryAxis(log, x, axis, y, DropAxis);
                                     });
}

ge::graphStatus InferArgMaxRange(gert::InferShapeRangeContext* context) {
  const Box x(context->GetInputShapeRange(kX));
  std::optional<int64_t> axis;
  OPS_TRY(ReadFirstValue(context, kDimension, "dimension", axis));
  return SetRange(context, kY, "y",
                  CoverAxes(axis, x.Rank(), [&](size_t index) { return x.Without(index); }));
}

ge::graphStatus InferArgMaxDtype(gert::InferDataTypeContext* context) {
  // A Type attribute is stored as a ge::DataType, which has 32 bits.
  int32_t dtype = 0;
  OPS_TRY(ReadAttribute(context, kDtype, "dtype", dtype));
  OPS_REQUIRE(context, dtype == ge::DT_INT32 || dtype == ge::DT_INT64,
              "dtype is %s, but must be 3 (int32) or 9 (int64)", dtype);
  return SetDtype(context, kY, "y", static_cast<ge::DataType>(dtype));
}

}  // namespace

IMPL_OP_INFERSHAPE(ArgMaxV2)
    .InferShape(InferArgMaxShape)
    .InferShapeRange(InferArgMaxRange)
    .InferDataType(InferArgMaxDtype)
    .InputsDataDependency({kDimension});

}  // namespace ops::rules
