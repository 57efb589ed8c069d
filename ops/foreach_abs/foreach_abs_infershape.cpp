#include "../common/dtypes.h"
#include "../common/shapes.h"

namespace ops::rules {
namespace {

ge::graphStatus CheckCounts(const gert::ExtendedKernelContext* context) {
  const size_t inputs = context->GetComputeNodeInputNum();
  const size_t outputs = context->GetComputeNodeOutputNum();
  OPS_REQUIRE(context, inputs == outputs, "x has %s tensors and y has %s, but they must pair up", inputs,
              outputs);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferForeachAbsShape(gert::InferShapeContext* context) {
  OPS_TRY(CheckCounts(context));
  for (size_t i = 0; i < context->GetComputeNodeInputNum(); ++i) {
    gert::Shape* y = context->GetOutputShape(i);
    OPS_REQUIRE(context, y != nullptr, "output y[%s] is missing", i);
    OPS_TRY(ReadInput(context, {"x", context->GetInputShape(i)}, *y));
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferForeachAbsDtype(gert::InferDataTypeContext* context) {
  OPS_TRY(CheckCounts(context));
  for (size_t i = 0; i < context->GetComputeNodeInputNum(); ++i) {
    OPS_TRY(SetDtype(context, i, "y", context->GetInputDataType(i)));
  }
  return ge::GRAPH_SUCCESS;
}

}  // namespace

IMPL_OP_INFERSHAPE(ForeachAbs).InferShape(InferForeachAbsShape).InferDataType(InferForeachAbsDtype);

}  // namespace ops::rules
