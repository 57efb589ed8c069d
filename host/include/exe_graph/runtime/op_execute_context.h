#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

// For functions that run an operator through aclnn, and share a file with inference. They never run.
namespace gert {

using rtStream = void*;

class OpExecuteContext : public ExtendedKernelContext {
 public:
  INFERCHECK_DECLARED(const Tensor*, GetInputTensor)
  INFERCHECK_DECLARED(const Tensor*, GetOptionalInputTensor)
  INFERCHECK_DECLARED(const Tensor*, GetRequiredInputTensor)
  INFERCHECK_DECLARED(const Tensor*, GetDynamicInputTensor)
  INFERCHECK_DECLARED(const Tensor*, GetOutputTensor)
  INFERCHECK_DECLARED(const Tensor*, GetRequiredOutputTensor)
  INFERCHECK_DECLARED(const Tensor*, GetDynamicOutputTensor)
  INFERCHECK_DECLARED(void*, GetStream)
  INFERCHECK_DECLARED(void*, GetOpExecuteFunc)
  INFERCHECK_DECLARED(void*, MallocWorkspace)
  INFERCHECK_DECLARED(void, FreeWorkspace)
  INFERCHECK_DECLARED(bool, GetDeterministic)
  INFERCHECK_DECLARED(const char*, GetAllowHf32)
  INFERCHECK_DECLARED(int32_t, GetPrecisionMode)
};

class OpExecutePrepareContext : public OpExecuteContext {};
class OpExecuteLaunchContext : public OpExecuteContext {};

}  // namespace gert
