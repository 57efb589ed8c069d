#pragma once

#include "core/difference.h"
#include "tool/runner/operator_search.h"

// Two versions of a tree.
namespace infercheck::compare {

/// One of the two is null for an added or a removed operator.
struct Counterparts {
  const tree::Operator* before = nullptr;
  const tree::Operator* after = nullptr;
};

/// Pairs the operators whose names match a glob (all, if there is none). Of several with one name, those
/// whose paths end alike belong together. Either tree may be null. Throws Error if a glob matches nothing.
std::vector<Counterparts> pair_operators(const Workspace* before, const Workspace* after,
                                         const std::vector<std::string>& globs);

struct DiffOptions {
  runner::SearchOptions search;
  std::vector<std::string> ops;
  /// Exact, for each changed operator; by default it grows while coverage does.
  std::optional<std::uint64_t> cases;
};

/// A null tree has no operators.
DiffResult diff(Workspace* before, Workspace* after, const DiffOptions& options);

}  // namespace infercheck::compare
