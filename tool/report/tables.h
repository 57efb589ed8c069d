#pragma once

#include <string>

#include "core/run_result.h"

// Text about each operator that is printed only on request.
namespace infercheck::report {

/// The lines that never ran, capped. Empty unless the run measured lines.
std::string render_coverage(const RunResult& run);

/// Each modelled operator's verdict, and every constraint of its model.
std::string render_conformance(const RunResult& run);

}  // namespace infercheck::report
