#pragma once

#include <vector>

#include "core/finding.h"

// One finding for each fix. A missing guard breaks several laws, in several outputs and at several lines, and
// its owner should read of it once. Baselines and the base revision are matched before this, cause by cause.
namespace infercheck {

/// Of the findings that one edit would remove, the gravest with the best witness stays, and the others become
/// its parts. Only findings of one operator and one status fold. Each gets its `fix`. The order is kept.
void fold_findings(std::vector<Finding>& findings);

/// Puts each part back after the finding that holds it.
void unfold_findings(std::vector<Finding>& findings);

/// Whether it is a warning that only a rare, huge or implausible input shows. All of an operator's fold into
/// one.
bool needs_absurd_input(const Finding& finding);

}  // namespace infercheck
