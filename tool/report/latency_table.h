#pragma once

#include <string>

#include "tool/report/terminal.h"

namespace infercheck::report {

/// What `bench` prints: a row for each timed case, the findings, then a summary.
std::string render_bench(const RunResult& run, const TerminalStyle& style);

}  // namespace infercheck::report
