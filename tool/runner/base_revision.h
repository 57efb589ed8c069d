#pragma once

#include "tool/runner/changes.h"
#include "tool/runner/search.h"

namespace infercheck::runner {

/// Marks as old each new finding that the base revision has too. `engine` searches that revision. Throws
/// Error if its tree cannot be read.
void mark_old_findings(const Workspace& workspace, const ChangeSet& changes,
                       std::vector<Examination>& examinations, const SearchOptions& options,
                       const Engine& engine);

}  // namespace infercheck::runner
