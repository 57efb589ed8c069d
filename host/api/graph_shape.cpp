#include <algorithm>

#include "graph/tensor.h"

namespace ge {

size_t Shape::GetDimNum() const { return std::ranges::count(dims_, UNKNOWN_DIM_NUM) > 0 ? 0 : dims_.size(); }

int64_t Shape::GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }

graphStatus Shape::SetDim(size_t axis, int64_t dim) {
  if (axis >= dims_.size()) return GRAPH_FAILED;
  dims_[axis] = dim;
  return GRAPH_SUCCESS;
}

int64_t Shape::GetShapeSize() const {
  int64_t size = dims_.empty() ? 0 : 1;
  for (const int64_t dim : dims_) {
    if (dim == UNKNOWN_DIM || dim == UNKNOWN_DIM_NUM) return UNKNOWN_DIM;
    if (__builtin_mul_overflow(size, dim, &size)) return 0;
  }
  return size;
}

}  // namespace ge
