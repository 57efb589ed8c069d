#include <algorithm>
#include <vector>

#include "graph/operator_reg.h"
#include "infershape_broadcast_util.h"
#include "register/op_impl_registry.h"
#include "util/shape_util.h"

namespace ge {
REG_OP(Add)
    .INPUT(x1, TensorType({DT_FLOAT16}))
    .INPUT(x2, TensorType({DT_FLOAT16}))
    .OUTPUT(y, TensorType({DT_FLOAT16}))
    .OP_END_FACTORY_REG(Add);
REG_OP(Mul)
    .INPUT(x1, TensorType({DT_FLOAT16}))
    .INPUT(x2, TensorType({DT_FLOAT16}))
    .OUTPUT(y, TensorType({DT_FLOAT16}))
    .OP_END_FACTORY_REG(Mul);
REG_OP(Scratch)
    .INPUT(x1, TensorType({DT_FLOAT16}))
    .INPUT(x2, TensorType({DT_FLOAT16}))
    .OUTPUT(y, TensorType({DT_FLOAT16}))
    .OP_END_FACTORY_REG(Scratch);
REG_OP(ConcatD)
    .DYNAMIC_INPUT(x, TensorType({DT_FLOAT16}))
    .OUTPUT(y, TensorType({DT_FLOAT16}))
    .REQUIRED_ATTR(concat_dim, Int)
    .ATTR(N, Int, 1)
    .OP_END_FACTORY_REG(ConcatD);
}  // namespace ge

namespace {

ge::graphStatus TakeFirstOperand(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TakeUnknownRankForOneDim(gert::InferShapeContext* context) {
  gert::Shape& y = *context->GetOutputShape(0);
  if (!Ops::Base::BroadcastShape(context->GetInputShape(0), context->GetInputShape(1), &y))
    return ge::GRAPH_FAILED;
  if (Ops::Base::IsUnknownRank(y)) y = {-1};
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus TakeLargestPart(gert::InferShapeContext* context) {
  gert::Shape& y = *context->GetOutputShape(0) = *context->GetInputShape(0);
  const auto rank = static_cast<int64_t>(y.GetDimNum());
  const int64_t given = *context->GetAttrs()->GetInt(0);
  if (given < -rank || given >= rank) return ge::GRAPH_FAILED;
  const int64_t axis = given < 0 ? given + rank : given;
  for (size_t i = 1; i < context->GetComputeNodeInputNum(); ++i)
    y.SetDim(axis, std::max(y.GetDim(axis), context->GetInputShape(i)->GetDim(axis)));
  return ge::GRAPH_SUCCESS;
}

/// Only a sanitizer sees this.
ge::graphStatus ReadPastScratch(gert::InferShapeContext* context) {
  const std::vector<int64_t> scratch(3, 1);
  const volatile int64_t unused = scratch[context->GetInputShape(0)->GetDimNum()];
  static_cast<void>(unused);
  return TakeFirstOperand(context);
}

}  // namespace

IMPL_OP_INFERSHAPE(Add).InferShape(TakeFirstOperand);
IMPL_OP_INFERSHAPE(Mul).InferShape(TakeUnknownRankForOneDim);
IMPL_OP_INFERSHAPE(ConcatD).InferShape(TakeLargestPart);
IMPL_OP_INFERSHAPE(Scratch).InferShape(ReadPastScratch);
