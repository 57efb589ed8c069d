#include "log/log.h"
#include "register/op_impl_registry.h"
#include "util/shape_util.h"

namespace {

ge::graphStatus infer_shape(gert::InferShapeContext* context) {
  const gert::Shape& x = *context->GetInputShape(0);
  gert::Shape& y = *context->GetOutputShape(0);
  y = x;
  if (Ops::Base::IsUnknownRank(x)) return ge::GRAPH_SUCCESS;

  const auto rank = static_cast<int64_t>(x.GetDimNum());
  const int64_t dim = *context->GetAttrs()->GetInt(0);
  if (dim < -rank || dim >= rank) {
    OP_LOGE(context->GetNodeName(), "dim %ld is not an axis of x", dim);
    return ge::GRAPH_FAILED;
  }
  const int64_t axis = dim < 0 ? dim + rank : dim;
  const int64_t size = x.GetDim(axis);
  if (size == ge::UNKNOWN_DIM) return ge::GRAPH_SUCCESS;
  if (size % 2 != 0) {
    OP_LOGE(context->GetNodeName(), "axis %ld of x has the odd size %ld", dim, size);
    return ge::GRAPH_FAILED;
  }
  y.SetDim(axis, size / 2);
  return ge::GRAPH_SUCCESS;
}

// Without this, the engine would call infer_shape on the ends of a range, which may be odd.
ge::graphStatus infer_range(gert::InferShapeRangeContext* context) {
  gert::Shape& least = *context->GetOutputShapeRange(0)->GetMin() = *context->GetInputShapeRange(0)->GetMin();
  gert::Shape& most = *context->GetOutputShapeRange(0)->GetMax() = *context->GetInputShapeRange(0)->GetMax();
  const int64_t dim = *context->GetAttrs()->GetInt(0);
  const size_t axis = dim < 0 ? dim + least.GetDimNum() : dim;
  least[axis] /= 2;
  if (most[axis] != ge::UNKNOWN_DIM) most[axis] /= 2;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus infer_dtype(gert::InferDataTypeContext* context) {
  return context->SetOutputDataType(0, context->GetInputDataType(0));
}

}  // namespace

IMPL_OP_INFERSHAPE(Halve).InferShape(infer_shape).InferShapeRange(infer_range).InferDataType(infer_dtype);
