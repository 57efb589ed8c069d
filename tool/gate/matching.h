#pragma once

#include <vector>

#include "tool/gate/baseline.h"

// Decides which of one operator's findings are new.
namespace infercheck::gate {

/// An entry, and what this run saw of it.
struct Retrial {
  const Finding* entry = nullptr;
  Replay replay;
  /// For an entry that its witness alone cannot show: whether the run would have found it again.
  bool looked_for = false;
  /// What the entry's `passes` show now.
  std::vector<Finding> spread;
};

/// Marks the findings that the entries know, adds those that only a witness showed, and lists the fixed.
/// `source` is where the operator is now. Returns the entries about which the run can say nothing.
std::vector<const Finding*> match_baseline(const std::string& source, const std::vector<Retrial>& retrials,
                                           std::vector<Finding>& findings, Amendment& amendment);

/// Makes a fault new, although it may be known or old, because this witness of it used to pass.
void mark_as_spread(Finding shown, std::string why, std::vector<Finding>& findings);

/// Whether the base revision has the fault too, given the replay there and what a search found there.
bool is_old(const Finding& finding, const Replay& replay, const std::vector<Finding>& searched);

}  // namespace infercheck::gate
