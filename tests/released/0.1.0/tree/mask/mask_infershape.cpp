#include "graph/operator_reg.h"
#include "register/op_impl_registry.h"

namespace ge {
REG_OP(Mask)
    .INPUT(x, TensorType({DT_FLOAT16, DT_FLOAT}))
    .OUTPUT(y, TensorType({DT_FLOAT16, DT_FLOAT}))
    .OUTPUT(mask, TensorType({DT_INT8}))
    .OP_END_FACTORY_REG(Mask);
}

static ge::graphStatus Infer(gert::InferShapeContext* context) {
  const gert::Shape& x = *context->GetInputShape(0);
  gert::Shape& y = *context->GetOutputShape(0);
  y = x;
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(Mask).InferShape(Infer);
