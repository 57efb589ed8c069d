#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/run_result.h"

// The parts of a terminal report that follow the findings. Each is empty if it has nothing to say.
namespace infercheck::report {

/// Why a finding does not gate.
std::string_view explain_status(FindingStatus status);

/// The same with its reason; empty for a new finding.
std::string status_text(const Finding& finding);

/// `2.10x slower: 42 ns, was 20 ns`.
std::string describe_slowdown(const Latency& latency);

/// Whether there are few enough operators for a row each.
bool is_small(const RunResult& run);

/// The operators that are not fully checked, by cause, whatever the baseline says of them.
std::string render_gaps(const RunResult& run);

/// A row for each declaration or function that yields no checked operator, with its cause and its place.
std::string render_unchecked(const RunResult& run);

/// In place of the rows of a large run: how far the cases got, and how many errors are urgent.
std::string render_overview(const RunResult& run);

/// Counts by law and by operator, and how to see more. `findings` come weightiest first.
std::string render_left_out(const std::vector<const Finding*>& findings, const std::string& program);

/// A row for each operator, then their remarks.
std::string render_operators(const RunResult& run);

/// The fixed findings one to a line, and how many are known, old or allowed.
std::string render_settled(const RunResult& run);

/// How many tiling functions ran, or were left out; empty if there is none.
std::string render_tiling(const RunResult& run);

/// One line, without its line break.

std::string render_totals(const RunResult& run);

}  // namespace infercheck::report
