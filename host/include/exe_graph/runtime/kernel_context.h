#pragma once

#include "exe_graph/runtime/kernel_run_context.h"
#include "infercheck/hooks.h"

namespace gert {

struct Chain {
  INFERCHECK_DECLARED(void, Set)
};

/// For parse functions of the older form. It compiles and links, and never runs.
class KernelContext {
 public:
  INFERCHECK_DECLARED(size_t, GetInputNum)
  INFERCHECK_DECLARED(size_t, GetOutputNum)
  INFERCHECK_DECLARED(Chain*, GetInput)
  INFERCHECK_DECLARED(Chain*, MutableInput)
  INFERCHECK_DECLARED(Chain*, GetOutput)
  INFERCHECK_DECLARED(const char*, GetInputStrPointer)
  INFERCHECK_DECLARED(const void*, GetComputeNodeExtend)
  INFERCHECK_DECLARED(const void*, GetKernelExtend)
  INFERCHECK_DECLARED(KernelRunContext*, GetContext)
  template <typename T>
  static T GetInputValue(size_t) {
    infercheck::host::unsupported();
  }
  template <typename T>
  static T* GetInputPointer(size_t) {
    infercheck::host::unsupported();
  }
  template <typename T>
  static T* MutableInputPointer(size_t) {
    infercheck::host::unsupported();
  }
  template <typename T>
  static T* GetOutputPointer(size_t) {
    infercheck::host::unsupported();
  }
};

}  // namespace gert
