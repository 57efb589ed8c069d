#pragma once

#include <vector>

#include "tool/protocol/job.h"
#include "tool/runner/workspace.h"

namespace infercheck::runner {

/// Fills the summary's lines from the coverage events, if there are any. The plugin must be of the `check`
/// flavour, which lists every block and keeps its code in one piece.
void find_lines_never_run(const Workspace& workspace, const tree::Plugin& plugin,
                          const std::vector<protocol::Event>& events, OperatorSummary& summary);

}  // namespace infercheck::runner
