#include <algorithm>
#include <cstring>

#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_range_context.h"

namespace gert {
namespace {

// A tensor starts with its shape, so a range of tensors is a range of shapes.
const Range<Shape>* as_shapes(const TensorRange* range) {
  return reinterpret_cast<const Range<Shape>*>(range);
}

}  // namespace

ExpandDimsType::ExpandDimsType(const ge::char_t* axes) {
  const size_t count = axes == nullptr ? 0 : std::strlen(axes);
  if (count > kMaxExpandSize) return;
  bits_ = count << kMaxExpandSize;
  for (size_t axis = 0; axis < count; ++axis) {
    if (axes[axis] == '1') SetExpandIndex(axis);
  }
}

ge::graphStatus ExpandDimsType::Expand(const Shape& shape, Shape& expanded) const {
  const size_t marked = shape.GetDimNum() == GetFullSize() ? 0 : GetFullSize();
  expanded.SetScalar();
  for (size_t axis = 0, next = 0; axis < marked || next < shape.GetDimNum(); ++axis) {
    const bool added = axis < marked && IsExpandIndex(axis);
    if (!added && next == shape.GetDimNum()) return ge::GRAPH_FAILED;
    expanded.AppendDim(added ? 1 : shape.GetDim(next++));
  }
  return ge::GRAPH_SUCCESS;
}

Tensor::Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement,
               ge::DataType dtype, TensorAddress address)
    : Tensor(shape, format, dtype) {
  data_.address_ = address;
  data_.size_ = ge::GetSizeInBytes(GetShapeSize(), dtype);
  data_.placement_ = placement;
}

std::unique_ptr<uint8_t[]> Tensor::CreateFollowing(int64_t elements, ge::DataType dtype, size_t& total_size) {
  return CreateFollowing(dtype, std::max<int64_t>(ge::GetSizeInBytes(elements, dtype), 0), total_size);
}

std::unique_ptr<uint8_t[]> Tensor::CreateFollowing(ge::DataType dtype, size_t bytes, size_t& total_size) {
  total_size = sizeof(Tensor) + bytes;
  auto block = std::make_unique<uint8_t[]>(total_size);
  (new (block.get()) Tensor({}, {}, kFollowing, dtype, nullptr))->SetSize(bytes);
  return block;
}

CompileTimeTensorDesc* ComputeNodeInfo::MutableOutputTdInfo(size_t index) const {
  return index < view_->output_count ? &view_->outputs->desc(index) : nullptr;
}

ge::DataType InferDataTypeContext::GetInputDataType(size_t index) const {
  return index < node_.view_->input_count ? node_.view_->input_descs[index].GetDataType() : ge::DT_UNDEFINED;
}
ge::DataType InferDataTypeContext::GetDynamicInputDataType(size_t port, size_t nth) const {
  return GetInputDataType(IndexOf(port, nth));
}
ge::DataType InferDataTypeContext::GetOptionalInputDataType(size_t port) const {
  return GetDynamicInputDataType(port, 0);
}
ge::DataType InferDataTypeContext::GetRequiredInputDataType(size_t port) const {
  return GetDynamicInputDataType(port, 0);
}

ge::DataType InferDataTypeContext::GetOutputDataType(size_t index) const {
  return index < node_.view_->output_count ? node_.view_->outputs->dtype(index) : ge::DT_UNDEFINED;
}

ge::graphStatus InferDataTypeContext::SetOutputDataType(size_t index, ge::DataType dtype) {
  if (index >= node_.view_->output_count) return ge::GRAPH_FAILED;
  node_.view_->outputs->set_dtype(index, dtype);
  return ge::GRAPH_SUCCESS;
}

const TensorRange* InferShapeRangeContext::GetInputTensorRange(size_t index) const {
  return index < node_.view_->tensor_count ? node_.view_->input_ranges + index : nullptr;
}
const TensorRange* InferShapeRangeContext::GetDynamicInputTensorRange(size_t port, size_t nth) const {
  return GetInputTensorRange(IndexOf(port, nth));
}
const TensorRange* InferShapeRangeContext::GetOptionalInputTensorRange(size_t port) const {
  return GetDynamicInputTensorRange(port, 0);
}
const TensorRange* InferShapeRangeContext::GetRequiredInputTensorRange(size_t port) const {
  return GetDynamicInputTensorRange(port, 0);
}

const Range<Shape>* InferShapeRangeContext::GetInputShapeRange(size_t index) const {
  return as_shapes(GetInputTensorRange(index));
}
const Range<Shape>* InferShapeRangeContext::GetDynamicInputShapeRange(size_t port, size_t nth) const {
  return as_shapes(GetDynamicInputTensorRange(port, nth));
}
const Range<Shape>* InferShapeRangeContext::GetOptionalInputShapeRange(size_t port) const {
  return GetDynamicInputShapeRange(port, 0);
}
const Range<Shape>* InferShapeRangeContext::GetRequiredInputShapeRange(size_t port) const {
  return GetDynamicInputShapeRange(port, 0);
}

Range<Shape>* InferShapeRangeContext::GetOutputShapeRange(size_t index) {
  return index < node_.view_->output_count ? node_.view_->output_ranges + index : nullptr;
}

}  // namespace gert
