#include <fmt/core.h>

#include "core/text/print.h"
#include "properties/laws/laws.h"

namespace infercheck::properties {
namespace {

using reference::Identity;

/// Tests one identity that a model claims, on output 0 of a case that is plainly valid and accepted.
class IdentityCheck {
 public:
  IdentityCheck(Trial& trial, const Identity& identity)
      : trial_(trial),
        identity_(identity),
        twin_(*trial.twin),
        other_(trial.scratch),
        result_(trial.answer.outputs[0].shape) {
    other_ = twin_;
  }

  void commutative() {
    std::swap(operand(0), operand(1));
    expect(result_, "swapping the operands");
  }

  void identity() {
    const Shape left = operand(0);
    operand(1) = {};
    expect(left, "a scalar second operand");
  }

  /// (a . b) . c against a . (b . c), for a c that broadcasts with both and adds an axis.
  void associative() {
    if (!result_.is_static() || result_.rank() == kMaxRank) return;
    const Shape a = operand(0);
    const Shape b = operand(1);
    Shape c = result_;
    for (std::size_t axis = 0; axis < c.rank(); axis += 2) c[axis] = 1;
    c.insert(0, 2);
    const std::optional<Shape> left_first = combine(result_, c);
    const std::optional<Shape> right_pair = combine(b, c);
    if (!left_first || !right_pair) return;
    operand(0) = a;
    operand(1) = *right_pair;
    expect(*left_first, "regrouping three operands");
  }

  void concat_sum() {
    const List<Tensor>& parts = twin_.inputs[identity_.ports[0]];
    if (axes() == nullptr || parts.empty() || parts[0].shape.rank() == 0) return;
    Shape sum = parts[0].shape;
    const std::int64_t given = (*axes())[0];
    const std::size_t axis = given < 0 ? given + sum.rank() : given;
    for (std::size_t i = 1; i < parts.size(); ++i) sum[axis] += parts[i].shape[axis];
    expect(sum, "summing the joined dim");
  }

  void concat_order() {
    List<Tensor>& parts = other_.inputs[identity_.ports[0]];
    if (parts.size() < 2) return;
    std::rotate(parts.begin(), parts.begin() + 1, parts.end());
    expect(result_, "reordering the inputs");
  }

  void axis_alias() {
    if (axes() == nullptr || twin_.inputs[identity_.ports[0]].empty()) return;
    const std::int64_t rank = static_cast<std::int64_t>(operand(0).rank()) + identity_.extra_axes;
    for (std::int64_t& axis : *axes()) axis += axis < 0 ? rank : -rank;
    expect(result_, "counting the axis from the other end");
  }

  void unknown_rank() {
    for (const std::size_t port : identity_.ports) {
      for (Tensor& tensor : other_.inputs[port]) {
        tensor.drop_values();
        tensor.shape = {kUnknownRank};
      }
    }
    // Refusing, crashing and malformed answers have their own laws.
    const Outcome& answer = trial_.probe(other_);
    if (!answer.accepted() || is_malformed(answer.outputs[0]) || answer.outputs[0].shape.has_unknown_rank())
      return;
    report(answer, {kUnknownRank}, "hiding the rank");
  }

 private:
  Shape& operand(std::size_t which) { return other_.inputs[identity_.ports[which]][0].shape; }

  List<std::int64_t>* axes() {
    const reference::AxisSource& source = identity_.axis;
    if (!source.is_attribute && other_.inputs[source.index].empty()) return nullptr;
    List<std::int64_t>& values =
        source.is_attribute ? other_.attributes[source.index].ints : other_.inputs[source.index][0].ints;
    return values.empty() ? nullptr : &values;
  }

  std::optional<Shape> combine(const Shape& left, const Shape& right) {
    operand(0) = left;
    operand(1) = right;
    const Outcome& answer = trial_.probe(other_);
    if (!answer.accepted() || !answer.outputs[0].shape.is_static()) return std::nullopt;
    return answer.outputs[0].shape;
  }

  void expect(const Shape& expected, std::string_view change) {
    if (!Trial::is_plainly_valid(trial_.consult(other_))) return;
    const Outcome& answer = trial_.probe(other_);
    if (answer.status == Status::crashed) return;
    if (!answer.accepted() || find_conflict(answer.outputs[0].shape, expected))
      report(answer, expected, change);
  }

  void report(const Outcome& answer, const Shape& expected, std::string_view change) {
    trial_.report({identity_.law}, [&] {
      const std::string& name = trial_.signature.outputs[0].name;
      return Account{name,
                     fmt::format("{} should give {} for {}, but gives {}", change, to_text(expected), name,
                                 answer.accepted() ? to_text(answer.outputs[0].shape) : "a rejection"),
                     to_text(expected), other_, other_ == twin_ ? std::nullopt : std::optional(twin_)};
    });
  }

  Trial& trial_;
  const Identity& identity_;
  const Case& twin_;
  Case& other_;
  const Shape& result_;
};

}  // namespace

void check_identities(Trial& trial) {
  if (trial.answer.outputs.empty() || is_malformed(trial.answer.outputs[0])) return;
  for (const Identity& identity : trial.model->identities()) {
    if (!trial.wants(identity.law)) continue;
    IdentityCheck check(trial, identity);
    switch (identity.law) {
      case Law::commutative:
        check.commutative();
        break;
      case Law::associative:
        check.associative();
        break;
      case Law::identity:
        check.identity();
        break;
      case Law::concat_sum:
        check.concat_sum();
        break;
      case Law::concat_order:
        check.concat_order();
        break;
      case Law::axis_alias:
        check.axis_alias();
        break;
      default:
        check.unknown_rank();
    }
  }
}

}  // namespace infercheck::properties
