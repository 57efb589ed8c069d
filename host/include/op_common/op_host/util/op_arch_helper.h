#pragma once

#include "op_common/op_host/util/op_const_def.h"
#include "register/op_def_registry.h"

namespace opbase {

/// Configures every chip of an architecture.
struct ArchConfigHelper {
  static void AddConfigByArch(ops::OpAICoreDef& cores, NpuArch architecture,
                              const ops::OpAICoreConfig& config = ops::OpAICoreConfig(""));
};

}  // namespace opbase
