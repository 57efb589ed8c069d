#include "../common/dtypes.h"
#include "../common/shapes.h"

namespace ops::rules {
namespace {

constexpr size_t kX = 0;
constexpr size_t kY = 0;

ge::graphStatus InferAbsShape(gert::InferShapeContext* context) {
  gert::Shape* y = context->GetOutputShape(kY);
  OPS_REQUIRE_PRESENT(context, y, "output y");
  return ReadInput(context, {"x", context->GetInputShape(kX)}, *y);
}

/// The magnitude of a complex number is real.
ge::graphStatus InferAbsDtype(gert::InferDataTypeContext* context) {
  const ge::DataType x = context->GetInputDataType(kX);
  if (x == ge::DT_COMPLEX32) return SetDtype(context, kY, "y", ge::DT_FLOAT16);
  if (x == ge::DT_COMPLEX64) return SetDtype(context, kY, "y", ge::DT_FLOAT);
  return InferDtypeOfX(context);
}

}  // namespace

IMPL_OP_INFERSHAPE(Abs).InferShape(InferAbsShape).InferDataType(InferAbsDtype);

}  // namespace ops::rules
