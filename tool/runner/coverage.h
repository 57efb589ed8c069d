#pragma once

#include <map>

#include "core/run_result.h"
#include "tool/workspace/workspace.h"

namespace infercheck::runner {

/// Whether each block ran, by the address at which it starts.
using Blocks = std::map<std::uint64_t, bool>;

/// Fills the summary's lines from the blocks, if there are any. The plugin must be of the `check`
/// flavour, which lists every block and keeps its code in one piece.
void find_lines_never_run(const Workspace& workspace, const compile::Plugin& plugin, const Blocks& blocks,
                          OperatorSummary& summary);

}  // namespace infercheck::runner
