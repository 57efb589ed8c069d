#include "graph/operator_reg.h"
#include "register/op_impl_registry.h"

namespace ge {
REG_OP(Add)
    .INPUT(x1, TensorType({DT_FLOAT16}))
    .INPUT(x2, TensorType({DT_FLOAT16}))
    .OUTPUT(y, TensorType({DT_FLOAT16}))
    .OP_END_FACTORY_REG(Add);
}

static ge::graphStatus Infer(gert::InferShapeContext* context) {
  const gert::Shape& x = *context->GetInputShape(0);
  gert::Shape& y = *context->GetOutputShape(0);
  if (x != *context->GetInputShape(1)) return ge::GRAPH_FAILED;
  y = x;
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(Add).InferShape(Infer);
