#pragma once

#include "tool/runner/operator_search.h"

namespace infercheck::gate {

/// Marks the findings that `infercheck.toml` allows.
void apply_allowances(const Workspace& workspace, std::vector<runner::OperatorResult>& results);

/// Whether a search with the full budget would have shown what the operator's allowances are for.
bool can_judge_allowances(const runner::OperatorResult& result);

/// Adds a warning for each allowance that no finding or witness needs. Call it only after a full search.
void report_unused_allowances(const Workspace& workspace, std::vector<runner::OperatorResult>& results);

}  // namespace infercheck::gate
