#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

/// A missing input or output has DT_UNDEFINED.
class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const;
  ge::DataType GetDynamicInputDataType(size_t port, size_t nth) const;
  ge::DataType GetOptionalInputDataType(size_t port) const;
  ge::DataType GetRequiredInputDataType(size_t port) const;

  ge::DataType GetOutputDataType(size_t index) const;
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType dtype);
};

}  // namespace gert
