#pragma once

#include <fmt/core.h>

#include "core/text/print.h"
#include "properties/laws/report.h"

namespace infercheck::properties {

/// A copy of a trial's static case for one identity to change. Only output 0 is compared.
class IdentityTrial {
 public:
  IdentityTrial(Trial& trial, const reference::Identity& claimed)
      : identity(claimed), result(trial.answer.outputs[0].shape), trial_(trial), changed_(trial.scratch) {
    changed_ = *trial.twin;
  }

  /// `which` counts the inputs that the identity names.
  List<Tensor>& instances(std::size_t which) { return changed_.inputs[identity.ports[which]]; }
  Shape& operand(std::size_t which) { return instances(which)[0].shape; }

  std::span<std::int64_t> axes() {
    const auto [is_attribute, index] = identity.axis;
    if (!is_attribute && changed_.inputs[index].empty()) return {};
    return is_attribute ? changed_.attributes[index].ints : changed_.inputs[index][0].ints;
  }

  /// The function's answer for these operands, if it is static.
  std::optional<Shape> combine(const Shape& left, const Shape& right) {
    operand(0) = left;
    operand(1) = right;
    const Outcome& answer = trial_.probe(changed_);
    if (!answer.accepted() || !answer.outputs[0].shape.is_static()) return std::nullopt;
    return answer.outputs[0].shape;
  }

  /// Holds if the changed case is no longer valid.
  void expect(const Shape& expected, std::string_view change) {
    if (!Trial::is_plainly_valid(trial_.consult(changed_))) return;
    const Outcome& answer = trial_.probe(changed_);
    if (answer.status == Status::crashed) return;
    if (!answer.accepted() || find_conflict(answer.outputs[0].shape, expected))
      fail(answer, expected, change);
  }

  /// Refusing, crashing and malformed answers have their own laws.
  void expect_unknown_rank(std::string_view change) {
    // An output that is switched off may be a placeholder.
    if (!is_modelled(trial_.verdict, 0)) return;
    const Outcome& answer = trial_.probe(changed_);
    if (answer.accepted() && !is_malformed(answer.outputs[0]) && !answer.outputs[0].shape.has_unknown_rank())
      fail(answer, {kUnknownRank}, change);
  }

  const reference::Identity& identity;
  /// The answer before any change.
  const Shape& result;

 private:
  void fail(const Outcome& answer, const Shape& expected, std::string_view change) {
    const std::string& name = trial_.signature.outputs[0].name;
    report(trial_, {identity.law, Aspect::none, name}, [&] {
      return Explanation{
          fmt::format("{} should give {} for {}, but gives {}", change, to_text(expected), name,
                      answer.accepted() ? to_text(answer.outputs[0].shape) : "a rejection"),
          exactly({.outputs = {Output{.shape = expected}}}), changed_,
          changed_ == *trial_.twin ? std::nullopt : std::optional(*trial_.twin)};
    });
  }

  Trial& trial_;
  Case& changed_;
};

}  // namespace infercheck::properties
