#pragma once

#include <map>
#include <vector>

#include "tool/gate/baseline.h"
#include "tool/workspace/workspace.h"

namespace infercheck::gate {

/// With `may_be_new`, a file that is absent or empty has no entries. Throws Error.
Baseline read_baseline(const fs::path& file, bool may_be_new);

/// Amends the file as it is now, one process at a time. Returns a line that says what changed.
std::string amend_baseline(const fs::path& file, const Amendment& amendment);

/// Whom a baseline's entries are for.
struct Placement {
  /// An operator that has moved keeps its entries, if no other could be meant.
  std::map<const tree::Operator*, std::vector<const Finding*>> by_operator;
  /// Entries from under the searched paths whose operator is nowhere in the tree.
  std::vector<const Finding*> gone;
};

Placement place_entries(const Workspace& workspace, const Baseline& baseline);

}  // namespace infercheck::gate
