#pragma once

#include <string>
#include <vector>

#include "core/finding.h"

namespace infercheck::runner {

/// A name for a finding's cause. It uses the site's text and function rather than its line number, which
/// moves.
std::string identify(const Finding& finding);

/// Leaves the best witness of each cause and site, in a fixed order. The rest are most of a search's memory.
void keep_best_findings(std::vector<TracedFinding>& findings);

/// The same as plain findings, without one that blames several inputs where a single input shows as much.
std::vector<Finding> merge_findings(std::vector<TracedFinding> findings);

}  // namespace infercheck::runner
