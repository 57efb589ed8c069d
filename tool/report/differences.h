#pragma once

#include <string>

#include "core/difference.h"

namespace infercheck::report {

/// The differences by kind, gravest first and capped, then a summary.
std::string render_diff(const DiffResult& diff);

}  // namespace infercheck::report
