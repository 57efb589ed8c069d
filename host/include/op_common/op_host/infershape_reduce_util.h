#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "op_common/log/log.h"
#include "op_common/op_host/util/shape_util.h"

namespace infercheck::host {

/// The non-negative form of an axis, or -1 and an error if the rank has no such axis.
int64_t reduced_axis(int64_t axis, int64_t rank);

}  // namespace infercheck::host

namespace Ops::Base {

/// A scalar has the axes 0 and -1.
template <typename T>
INFERCHECK_UNTRACED ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes,
                                                           int32_t count, gert::Shape* result) {
  *result = *shape;
  if (IsUnknownRank(*shape)) return ge::GRAPH_SUCCESS;
  for (int32_t index = 0; index < count; ++index) {
    const int64_t axis =
        infercheck::host::reduced_axis(axes[index], shape->IsScalar() ? 1 : shape->GetDimNum());
    if (axis < 0) return ge::GRAPH_FAILED;
    if (!shape->IsScalar()) result->SetDim(axis, 1);
  }
  return ge::GRAPH_SUCCESS;
}

/// Each dim checks the axes only as far as the one that names it, so a scalar checks none.
template <typename T>
INFERCHECK_UNTRACED ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes,
                                                              int32_t count, gert::Shape* result) {
  if (IsUnknownRank(*shape)) {
    SetUnknownRank(*result);
    return ge::GRAPH_SUCCESS;
  }
  const auto rank = static_cast<int64_t>(shape->GetDimNum());
  result->SetScalar();
  for (int64_t dim = 0; dim < rank; ++dim) {
    int64_t axis = -1;
    for (int32_t index = 0; index < count && axis != dim; ++index) {
      axis = infercheck::host::reduced_axis(axes[index], rank);
      if (axis < 0) return ge::GRAPH_FAILED;
    }
    if (axis != dim) result->AppendDim(shape->GetDim(dim));
  }
  return ge::GRAPH_SUCCESS;
}

/// As in CANN, axes that are not constant are read through a null pointer.
template <typename T>
INFERCHECK_UNTRACED ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes,
                                               int32_t count, bool keep_dims, gert::Shape* result) {
  return keep_dims ? ReduceDimsWithKeepDims<T>(shape, axes->GetData<T>(), count, result)
                   : ReduceDimsWithoutKeepDims<T>(shape, axes->GetData<T>(), count, result);
}

/// Reduces input 0 over the axes in input 1, with keep_dims in attribute 0. No axes mean no change.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

}  // namespace Ops::Base
