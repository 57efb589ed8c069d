#pragma once

#include "tool/runner/search.h"

namespace infercheck::runner {

/// Marks the findings that `infercheck.toml` allows.
void apply_allowances(const Workspace& workspace, std::vector<Examination>& examinations);

/// Whether a search with the full budget would have shown what the operator's allowances are for.
bool can_judge_allowances(const Examination& examination);

/// Adds a warning for each allowance that no finding or witness needs. Call it only after a full search.
void report_unused_allowances(const Workspace& workspace, std::vector<Examination>& examinations);

}  // namespace infercheck::runner
