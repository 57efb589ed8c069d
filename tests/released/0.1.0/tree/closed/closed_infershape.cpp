#include "graph/operator_reg.h"
#include "register/op_impl_registry.h"

namespace ge {
REG_OP(Closed)
    .INPUT(x, TensorType({DT_FLOAT16, DT_FLOAT}))
    .OUTPUT(y, TensorType({DT_FLOAT16, DT_FLOAT}))
    .OP_END_FACTORY_REG(Closed);
}

static ge::graphStatus Infer(gert::InferShapeContext* context) {
  const gert::Shape& x = *context->GetInputShape(0);
  gert::Shape& y = *context->GetOutputShape(0);
  y = x;
  if (x.GetDimNum() < 26) return ge::GRAPH_FAILED;
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(Closed).InferShape(Infer);
