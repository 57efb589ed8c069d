#pragma once

#include <string>
#include <string_view>

#include "core/random.h"
#include "properties/generate/domain.h"

namespace infercheck::properties {

/// A value for a string attribute: one that the source names, a near miss, several joined by the source's
/// separators, or an equation over the case's inputs.
std::string draw_string(const Domain& domain, const Case& c, Random& random);

/// As in `ab,bc->ac`.
bool is_equation(std::string_view text);

}  // namespace infercheck::properties
