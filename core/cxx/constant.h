#pragma once

#include <optional>
#include <string_view>

#include "core/signature.h"

namespace infercheck {

std::optional<std::uint64_t> parse_integer_literal(std::string text);

/// The value of a C++ initialiser made of literals, well-known names and arithmetic. Absent if it needs
/// anything else, overflows, or does not suit the type.
std::optional<Attribute> evaluate_initialiser(std::string_view code, AttributeType type);

}  // namespace infercheck
