#include "properties/laws/checks.h"
#include "properties/laws/identity_trial.h"

// Properties that a model claims for its operator. Each gets a valid case that the function has accepted,
// changes it, and says what the function must answer then. The GoogleTest suite runs each as a RapidCheck
// property, such as `Add.commutative`; `check` and `fuzz` run them on their own cases.
namespace infercheck::properties {

void broadcast_is_commutative(IdentityTrial& op) {
  std::swap(op.operand(0), op.operand(1));
  op.expect(op.result, "swapping the operands");
}

/// (a . b) . c against a . (b . c), for a c that broadcasts with both and adds an axis.
void broadcast_is_associative(IdentityTrial& op) {
  if (!op.result.is_static() || op.result.rank() == kMaxRank) return;
  const Shape a = op.operand(0);
  const Shape b = op.operand(1);
  Shape c = op.result;
  for (std::size_t axis = 0; axis < c.rank(); axis += 2) c[axis] = 1;
  c.insert(0, 2);
  const std::optional<Shape> left_first = op.combine(op.result, c);
  const std::optional<Shape> right_pair = op.combine(b, c);
  if (!left_first || !right_pair) return;
  op.operand(0) = a;
  op.operand(1) = *right_pair;
  op.expect(*left_first, "regrouping three operands");
}

void broadcast_with_scalar_keeps_shape(IdentityTrial& op) {
  op.operand(1) = {};
  op.expect(op.operand(0), "a scalar second operand");
}

void concat_sums_joined_dim(IdentityTrial& op) {
  const List<Tensor>& parts = op.instances(0);
  if (op.axes().empty() || parts.empty() || parts[0].shape.rank() == 0) return;
  Shape sum = parts[0].shape;
  const std::size_t axis = op.axes()[0] < 0 ? op.axes()[0] + sum.rank() : op.axes()[0];
  for (std::size_t i = 1; i < parts.size(); ++i) sum[axis] += parts[i].shape[axis];
  op.expect(sum, "summing the joined dim");
}

void concat_ignores_order(IdentityTrial& op) {
  List<Tensor>& parts = op.instances(0);
  if (parts.size() < 2) return;
  std::rotate(parts.begin(), parts.begin() + 1, parts.end());
  op.expect(op.result, "reordering the inputs");
}

void negative_axis_is_alias(IdentityTrial& op) {
  if (op.axes().empty() || op.instances(0).empty()) return;
  const std::int64_t rank = static_cast<std::int64_t>(op.operand(0).rank()) + op.identity.extra_axes;
  for (std::int64_t& axis : op.axes()) axis += axis < 0 ? rank : -rank;
  op.expect(op.result, "counting the axis from the other end");
}

void unknown_rank_propagates(IdentityTrial& op) {
  for (std::size_t which = 0; which < op.identity.ports.size(); ++which) {
    for (Tensor& tensor : op.instances(which)) {
      tensor.drop_values();
      tensor.shape = {kUnknownRank};
    }
  }
  op.expect_unknown_rank("hiding the rank");
}

}  // namespace infercheck::properties
