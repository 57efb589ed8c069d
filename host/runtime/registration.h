#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/runtime/registry.h"

namespace infercheck::host {

/// What one IMPL_OP chain says, or all the chains of an operator together.
struct Registration {
  std::string op;
  Functions functions;
  TilingFunctions tiling;
  /// By declared index.
  std::uint64_t data_dependencies = 0;
  std::vector<AttributeSpec> private_attributes;
  /// The outputs of OutputShapeDependOnCompute.
  std::vector<std::size_t> computed_shapes;
};

/// Lasts until forget_registrations().
Registration& start_registration(const char* op);

/// Each field that the chain has set replaces what earlier chains said.
void commit_registration(const Registration& chain);

}  // namespace infercheck::host
