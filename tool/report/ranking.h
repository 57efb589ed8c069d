#pragma once

#include <cstddef>
#include <vector>

#include "core/run_result.h"

namespace infercheck::report {

/// An error that is a wrong answer, a refusal or a crash on an ordinary input.
bool hits_real_networks(const Finding& finding);

/// Whether `a` is likelier to hit a real network: by the above, then severity, then trust, then law. Ties are
/// broken by content, so the order does not depend on which worker finished first.
bool outweighs(const Finding& a, const Finding& b);

/// The findings at one line under one law, weightiest first.
using FindingGroup = std::vector<const Finding*>;

struct Selection {
  /// Weightiest first.
  std::vector<FindingGroup> shown;
  std::vector<const Finding*> left_out;
};

/// Picks up to `limit` groups of the new findings. Operators take turns, so that one with many faults
/// cannot crowd out the others. With `every_severity`, errors cannot crowd out warnings and notes either.
Selection select_findings(const RunResult& run, std::size_t limit, bool every_severity);

}  // namespace infercheck::report
