#pragma once

#include "tool/gate/baseline.h"
#include "tool/runner/operator_search.h"

// How far a baseline's faults go.
namespace infercheck::gate {

/// An entry's `passes`, as findings whose witnesses can be replayed.
std::vector<Finding> passes_of(const Finding& entry);

/// Gives `passes` to the findings of an operator that are about to enter a baseline, and to its entries that
/// stay. With `settle`, whatever else those witnesses show becomes a finding too, as it would in the next
/// run.
void delimit_faults(Workspace& workspace, const tree::Operator& op, const std::vector<CaseLine>& cases,
                    const std::vector<Finding*>& entries, bool settle, runner::OperatorResult& result);

/// Whether an update of the baseline adds it.
bool is_unlisted(const Finding& finding);

}  // namespace infercheck::gate
