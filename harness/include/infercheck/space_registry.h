#pragma once

#include <memory>
#include <string>

#include "register/op_impl_kernel_registry.h"

// Where a test looks up an operator's functions. All of these share the operators that the runner has loaded.
namespace gert {

class OpImplSpaceRegistryV2 {
 public:
  /// Null if the tree registers nothing under the name.
  const OpImplKernelRegistry::OpImplFunctions* GetOpImpl(const char* op) const;
};

class DefaultOpImplSpaceRegistryV2 {
 public:
  static DefaultOpImplSpaceRegistryV2& GetInstance();
  std::shared_ptr<OpImplSpaceRegistryV2> GetSpaceRegistry() const;
  ge::graphStatus SetSpaceRegistry(const std::shared_ptr<OpImplSpaceRegistryV2>&) {
    return ge::GRAPH_SUCCESS;
  }
};

}  // namespace gert
