#pragma once

#include <functional>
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
};

/// Marks the findings that the entries know, adds those that only a witness showed, and lists the fixed.
/// `source` is where the operator is now. Returns the entries about which the run can say nothing.
std::vector<const Finding*> match_baseline(const std::string& source, const std::vector<Retrial>& retrials,
                                           std::vector<Finding>& findings, Amendment& amendment);

/// Whether a finding's site and a site on the base revision are the same place.
using SameSite = std::function<bool(const Finding& now, const Finding& before)>;

/// Whether the base revision has the fault too, given the replay there and what a search found there.
bool is_old(const Finding& finding, const Replay& replay, const std::vector<Finding>& searched,
            const SameSite& same_site);

}  // namespace infercheck::gate
