#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/signature.h"

namespace gert {
class InferShapeContext;
class InferDataTypeContext;
class InferShapeRangeContext;
}  // namespace gert

namespace infercheck::host {

struct Functions {
  std::uint32_t (*shape)(gert::InferShapeContext*) = nullptr;
  std::uint32_t (*dtype)(gert::InferDataTypeContext*) = nullptr;
  std::uint32_t (*range)(gert::InferShapeRangeContext*) = nullptr;
};

struct RegisteredOperator {
  Signature signature;
  Functions functions;
};

/// The operator as the loaded code registered it. Order, names and attribute types come from the proto if
/// there is one; dtype rows, formats and chips from running its OpDefs; data dependencies and private
/// attributes from its registrations. Throws Error if it has no shape function or no signature.
RegisteredOperator describe_operator(std::string_view op, const std::optional<Signature>& proto);

/// The operators that have a shape function, sorted.
std::vector<std::string> registered_operators();

/// Empties the registry, so that another library can register the same names.
void forget_registrations();

}  // namespace infercheck::host
