#include <algorithm>

#include "graph/tensor.h"

namespace ge {

Shape::Shape() = default;
Shape::Shape(const std::vector<int64_t>& dims) { *dims_ = dims; }

std::vector<int64_t> Shape::GetDims() const { return *dims_; }

size_t Shape::GetDimNum() const { return std::ranges::contains(*dims_, UNKNOWN_DIM_NUM) ? 0 : dims_->size(); }

int64_t Shape::GetDim(size_t axis) const { return axis < dims_->size() ? (*dims_)[axis] : 0; }

graphStatus Shape::SetDim(size_t axis, int64_t dim) {
  if (axis >= dims_->size()) return GRAPH_FAILED;
  (*dims_)[axis] = dim;
  return GRAPH_SUCCESS;
}

int64_t Shape::GetShapeSize() const {
  int64_t size = dims_->empty() ? 0 : 1;
  for (const int64_t dim : *dims_) {
    if (dim == UNKNOWN_DIM || dim == UNKNOWN_DIM_NUM) return UNKNOWN_DIM;
    if (__builtin_mul_overflow(size, dim, &size)) return 0;
  }
  return size;
}

TensorDesc::TensorDesc() = default;
TensorDesc::TensorDesc(const Shape& shape, Format format, DataType dtype) { Update(shape, format, dtype); }

void TensorDesc::Update(const Shape& shape, Format format, DataType dtype) {
  shape_ = shape;
  format_ = format;
  dtype_ = dtype;
}

graphStatus TensorDesc::GetShapeRange(Ranges& ranges) const {
  ranges.insert(ranges.end(), ranges_->begin(), ranges_->end());
  return GRAPH_SUCCESS;
}

graphStatus TensorDesc::SetShapeRange(const Ranges& ranges) {
  *ranges_ = ranges;
  return GRAPH_SUCCESS;
}

}  // namespace ge
