#pragma once

#include "tool/runner/worker_run.h"

namespace infercheck::runner {

/// Gives each finding of the run its source, its id and its site: the innermost frame of its stack that lies
/// in the user's own files, or else the operator's registration. A difference gets its source and site.
void locate_findings(const Workspace& workspace, const tree::Operator& op, const compile::Plugin& plugin,
                     WorkerRun& run);

}  // namespace infercheck::runner
