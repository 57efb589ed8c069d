#pragma once

#include "register/op_impl_registry.h"

namespace gert {

/// Where older toolkits name the types of the functions.
using OpImplKernelRegistry = OpImplRegisterV2;

}  // namespace gert
