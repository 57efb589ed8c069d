#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  INFERCHECK_UNTRACED const Tensor* GetInputTensor(size_t index) const {
    return index < node_.view_->tensor_count ? node_.view_->inputs[index] : nullptr;
  }
  INFERCHECK_UNTRACED const Tensor* GetDynamicInputTensor(size_t port, size_t nth) const {
    return GetInputTensor(IndexOf(port, nth));
  }
  INFERCHECK_UNTRACED const Tensor* GetOptionalInputTensor(size_t port) const {
    return GetInputTensor(IndexOf(port, 0));
  }
  INFERCHECK_UNTRACED const Tensor* GetRequiredInputTensor(size_t port) const {
    return GetInputTensor(IndexOf(port, 0));
  }

  INFERCHECK_UNTRACED const Shape* GetInputShape(size_t index) const {
    if (index >= node_.view_->tensor_count) return nullptr;
    return reinterpret_cast<const Shape*>(node_.view_->inputs[index]);
  }
  INFERCHECK_UNTRACED const Shape* GetDynamicInputShape(size_t port, size_t nth) const {
    return GetInputShape(IndexOf(port, nth));
  }
  INFERCHECK_UNTRACED const Shape* GetOptionalInputShape(size_t port) const {
    return GetInputShape(IndexOf(port, 0));
  }
  INFERCHECK_UNTRACED const Shape* GetRequiredInputShape(size_t port) const {
    return GetInputShape(IndexOf(port, 0));
  }

  INFERCHECK_UNTRACED Shape* GetOutputShape(size_t index) {
    return index < node_.view_->output_count ? node_.view_->output_shapes + index : nullptr;
  }
};

}  // namespace gert
