#include "graph/operator_reg.h"
#include "register/op_impl_registry.h"

namespace ge {
REG_OP(Shrink)
    .INPUT(x, TensorType({DT_FLOAT16, DT_FLOAT}))
    .OUTPUT(y, TensorType({DT_FLOAT16, DT_FLOAT}))
    .ATTR(by, Int, 2)
    .OP_END_FACTORY_REG(Shrink);
}

static ge::graphStatus Infer(gert::InferShapeContext* context) {
  const gert::Shape& x = *context->GetInputShape(0);
  gert::Shape& y = *context->GetOutputShape(0);
  if (x.GetDimNum() == 0) return ge::GRAPH_FAILED;
  y = x;
  y.SetDim(0, x.GetDim(0) / *context->GetAttrs()->GetInt(0));
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(Shrink).InferShape(Infer);
