#pragma once

#include <vector>

#include "tool/protocol/job.h"
#include "tool/runner/workspace.h"

namespace infercheck::runner {

/// Gives each event's finding its source, its id and its site: the innermost frame of its stack that lies in
/// the user's own files, or else the operator's registration.
void locate_findings(const Workspace& workspace, const tree::Operator& op, const tree::Plugin& plugin,
                     std::vector<protocol::Event>& events);

}  // namespace infercheck::runner
