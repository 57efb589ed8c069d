#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/finding.h"

// The parts of a terminal report that follow the findings. Each is empty if it has nothing to say.
namespace infercheck::report {

/// Why a finding does not gate.
std::string_view explain_status(FindingStatus status);

/// Counts by law and by operator, and how to see more. `findings` come weightiest first.
std::string render_left_out(const std::vector<const Finding*>& findings, const std::string& program);

/// A row for each operator, then their remarks.
std::string render_operators(const RunResult& run);

/// The fixed findings one to a line, and how many are known, old or allowed.
std::string render_settled(const RunResult& run);

/// One line, without its line break.
std::string render_totals(const RunResult& run);

}  // namespace infercheck::report
