#pragma once

#include <vector>

#include "tool/protocol/job.h"
#include "tool/runner/workspace.h"

namespace infercheck::runner {

/// Gives each event's finding its source, its id and its site: the innermost frame of its stack that lies in
/// the user's own files, or else the operator's registration. Coverage events fill the summary's lines.
void locate_findings(const Workspace& workspace, const tree::Operator& op, const tree::Plugin& plugin,
                     std::vector<protocol::Event>& events, OperatorSummary& summary);

/// A name for a finding's cause. It uses the site's text and function rather than its line number, which
/// moves.
std::string identify(const Finding& finding);

/// Drops the events that merge_findings would pass over, which are most of a search's memory.
void keep_best_findings(std::vector<protocol::Event>& events);

/// One finding for each cause, with the best witness that the events have for it, in a fixed order.
std::vector<Finding> merge_findings(const std::vector<protocol::Event>& events);

}  // namespace infercheck::runner
