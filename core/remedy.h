#pragma once

#include <string>

#include "core/finding.h"

namespace infercheck {

/// How such a fault is fixed, in a sentence or two, with CANN's idiom.
std::string remedy_for(const Finding& finding);

}  // namespace infercheck
