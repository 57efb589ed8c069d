#pragma once

#include "register/op_impl_registry.h"

namespace gert {

/// Where older toolkits name the types of the functions.
struct OpImplKernelRegistry : OpImplRegisterV2 {
  /// What a test gets for an operator.
  struct OpImplFunctions {
    InferShapeKernelFunc infer_shape = nullptr;
    InferDataTypeKernelFunc infer_datatype = nullptr;
    InferShapeRangeKernelFunc infer_shape_range = nullptr;
    TilingKernelFunc tiling = nullptr;
    KernelFunc tiling_parse = nullptr;
    UINT32 (*gen_simplifiedkey)(TilingContext*, ge::char_t*) = nullptr;
    uint64_t inputs_dependency = 0;
    void* (*compile_info_creator)() = nullptr;
    void (*compile_info_deleter)(void*) = nullptr;

    bool HasDataDependency() const { return inputs_dependency != 0; }
    bool IsInputDataDependency(size_t port) const {
      return port < 64 && (inputs_dependency >> port & 1) != 0;
    }
  };
  using OpImplFunctionsV2 = OpImplFunctions;
};

}  // namespace gert
