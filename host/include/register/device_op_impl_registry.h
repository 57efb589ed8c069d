#pragma once

#include "exe_graph/runtime/tiling_context.h"

namespace optiling {

/// Tiling on the device, which does not bear on inference.
class DeviceOpImplRegister {
 public:
  DeviceOpImplRegister(const char*) {}

  template <typename Function>
  DeviceOpImplRegister& Tiling(Function) {
    return *this;
  }
};

}  // namespace optiling

#define DEVICE_IMPL_OP_OPTILING(op)                                               \
  [[maybe_unused]] static optiling::DeviceOpImplRegister infercheck_device_##op = \
      optiling::DeviceOpImplRegister(#op)
