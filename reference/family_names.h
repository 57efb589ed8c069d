#pragma once

#include <string_view>

namespace infercheck::reference {

/// Throws Error, with the nearest name, unless this names a family or a modelled operator.
void require_family(std::string_view family);

}  // namespace infercheck::reference
