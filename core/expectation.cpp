#include "core/expectation.h"

namespace infercheck {
namespace {

bool ranges_agree(const Output& actual, const Output& expected) {
  const std::size_t count = std::min({actual.ranges.size(), expected.ranges.size(), expected.shape.rank()});
  for (std::size_t axis = 0; axis < count; ++axis) {
    // A plain -1 beside a ranged dim is stored as the full range, and claims nothing.
    const bool claimed = expected.shape[axis] == kUnknownDim && expected.ranges[axis] != Range{};
    if (claimed && actual.ranges[axis] != expected.ranges[axis]) return false;
  }
  return true;
}

bool agrees(const Output& actual, const Output& expected) {
  if (actual.dtype && expected.dtype && actual.dtype != expected.dtype) return false;
  if (actual.excess_rank != 0 || expected.excess_rank != 0) return actual.excess_rank == expected.excess_rank;
  return actual.shape == expected.shape && ranges_agree(actual, expected);
}

}  // namespace

bool meets(const Outcome& outcome, const Expectation& expectation) {
  if (expectation.reject) return outcome.status == Status::rejected;
  if (!outcome.accepted() || outcome.outputs.size() != expectation.outputs.size()) return false;
  for (std::size_t index = 0; index < outcome.outputs.size(); ++index) {
    const std::optional<Output>& expected = expectation.outputs[index];
    if (expected && !agrees(outcome.outputs[index], *expected)) return false;
  }
  return true;
}

bool leaves_dtype_unchecked(const Outcome& outcome, const Expectation& expectation) {
  if (!outcome.accepted()) return false;
  for (std::size_t index = 0; index < std::min(outcome.outputs.size(), expectation.outputs.size()); ++index) {
    const std::optional<Output>& expected = expectation.outputs[index];
    if (expected && expected->dtype && !outcome.outputs[index].dtype) return true;
  }
  return false;
}

}  // namespace infercheck
