#pragma once

#include "tool/runner/operator_search.h"

namespace infercheck::compare {

struct BenchOptions {
  runner::SearchOptions search;
  /// The ratio of new time to old above which a case is slower.
  double threshold = 1.3;
};

/// Times the selected operators, and their counterparts in the old tree if there is one. An operator that
/// could not be timed or compared has a finding.
RunResult bench(Workspace& workspace, Workspace* old_tree, const BenchOptions& options);

}  // namespace infercheck::compare
