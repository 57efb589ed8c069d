#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

using TensorRange = Range<Tensor>;

/// An input's shape range and its tensor range are one object.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const TensorRange* GetInputTensorRange(size_t index) const;
  const TensorRange* GetDynamicInputTensorRange(size_t port, size_t nth) const;
  const TensorRange* GetOptionalInputTensorRange(size_t port) const;
  const TensorRange* GetRequiredInputTensorRange(size_t port) const;

  const Range<Shape>* GetInputShapeRange(size_t index) const;
  const Range<Shape>* GetDynamicInputShapeRange(size_t port, size_t nth) const;
  const Range<Shape>* GetOptionalInputShapeRange(size_t port) const;
  const Range<Shape>* GetRequiredInputShapeRange(size_t port) const;

  Range<Shape>* GetOutputShapeRange(size_t index);
};

}  // namespace gert
