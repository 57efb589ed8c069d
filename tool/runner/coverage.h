#pragma once

#include <map>
#include <vector>

#include "tool/protocol/job.h"
#include "tool/runner/workspace.h"

namespace infercheck::runner {

/// Whether each block ran, by the address at which it starts.
using Blocks = std::map<std::uint64_t, bool>;

/// Takes in an event, if it is about coverage. A block has run if any event says so.
void add_blocks(const protocol::Event& event, Blocks& blocks);

/// Fills the summary's lines from the coverage events, if there are any. The plugin must be of the `check`
/// flavour, which lists every block and keeps its code in one piece.
void find_lines_never_run(const Workspace& workspace, const tree::Plugin& plugin,
                          const std::vector<protocol::Event>& events, OperatorSummary& summary);

}  // namespace infercheck::runner
