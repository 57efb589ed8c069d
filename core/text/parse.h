#pragma once

#include <optional>
#include <string_view>

#include "core/case.h"
#include "core/expectation.h"
#include "core/signature.h"

// Each function throws TextError.
namespace infercheck {

struct ParsedCase {
  Case call;
  std::optional<Expectation> expectation;
};

/// The name that a case begins with.
std::string_view parse_operator_name(std::string_view line);

/// Whether a case says `with tiling`. It needs no signature, and never throws.
bool asks_for_tiling(std::string_view line);

/// A trailing `#` comment is ignored. An unknown port or attribute is told the nearest name.
ParsedCase parse_case(std::string_view line, const Signature& signature);

Attribute parse_attribute(std::string_view text, AttributeType type);

}  // namespace infercheck
