#pragma once

#include <string>
#include <vector>

#include "tool/protocol/job.h"

namespace infercheck::runner {

/// A name for a finding's cause. It uses the site's text and function rather than its line number, which
/// moves.
std::string identify(const Finding& finding);

/// Drops the events that merge_findings would pass over, which are most of a search's memory.
void keep_best_findings(std::vector<protocol::Event>& events);

/// One finding for each cause, with the best witness that the events have for it, in a fixed order.
std::vector<Finding> merge_findings(const std::vector<protocol::Event>& events);

}  // namespace infercheck::runner
