#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tool/gate/baseline.h"
#include "tool/gate/shards.h"
#include "tool/runner/operator_search.h"

namespace infercheck::gate {

struct GateOptions {
  /// Empty for none.
  fs::path baseline;
  bool update_baseline = false;
  /// At most one of these two is not empty.
  std::string changed_since;
  fs::path changed_files;
  std::optional<Shard> shard;
  /// Empty for all. `checked` is always reported.
  std::set<Law> laws;
  /// The searcher's exact budget, if it has one.
  std::optional<std::uint64_t> cases;
  /// Whether the searcher searches as long as `check` does by default, so that finding nothing means
  /// something.
  bool thorough = false;
};

struct GatedRun {
  RunResult result;
  /// What the user should know that is no finding and no problem.
  std::vector<std::string> notes;
};

/// Searches the operators that the options choose, and gives each finding its status. Throws Error.
GatedRun run_gated(Workspace& workspace, const GateOptions& gating, const runner::SearchOptions& options,
                   const runner::Searcher& searcher);

/// Puts a run's new findings into the baseline file along with the amendment, and marks them as known. A
/// file that cannot be written becomes one of the run's problems.
void update_baseline(const fs::path& file, Amendment amendment, GatedRun& run);

}  // namespace infercheck::gate
