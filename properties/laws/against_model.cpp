#include <fmt/core.h>

#include <bit>

#include "core/text/print.h"
#include "properties/generate/fields.h"
#include "properties/generate/plausibility.h"
#include "properties/laws/checks.h"

// The laws that compare an answer with the model's verdict.
namespace infercheck::properties {
namespace {

using reference::Validity;
using reference::Verdict;

Expected answer_of(const Verdict& verdict) {
  return verdict.outputs.empty() ? Expected{kAnyOutputs, Expected::Relation::equals}
                                 : exactly(expectation_of(verdict));
}

/// An axis of 24 leaves an unknown rank only one value, and 25 leaves it none. No maintainer wants to hear
/// so.
bool leans_on_rank_limit(const Trial& trial) {
  const auto reaches_limit = [](const List<std::int64_t>& axes) {
    constexpr auto kLimit = static_cast<std::int64_t>(kMaxRank);
    return std::ranges::any_of(axes, [](std::int64_t axis) { return axis >= kLimit - 1 || axis <= -kLimit; });
  };
  const Case& c = trial.variant;
  bool hides_rank = false;
  bool has_far_axis = false;
  for_each_tensor(c, [&](const Tensor& tensor, std::size_t port, std::size_t) {
    hides_rank |= tensor.shape.has_unknown_rank();
    has_far_axis |= trial.domain.input_roles[port] == Role::axis && reaches_limit(tensor.ints);
  });
  for (std::size_t index = 0; index < c.attributes.size(); ++index) {
    has_far_axis |=
        trial.domain.attribute_roles[index] == Role::axis && reaches_limit(c.attributes[index].ints);
  }
  return hides_rank && has_far_axis;
}

void report_contradiction(Trial& trial, std::size_t index, bool of_dtype, Site site) {
  const Output& actual = trial.answer.outputs[index];
  const Output& expected = trial.verdict.outputs[index];
  const Aspect aspect = of_dtype ? Aspect::wrong_dtype : Aspect::wrong_shape;
  report(trial, {Law::reference, aspect, trial.signature.outputs[actual.port].name, site, index}, [&] {
    const std::string name = trial.output_name(trial.answer, index);
    return Explanation{fmt::format("{} is {}, but the model gives {}", name,
                                   of_dtype ? to_text(*actual.dtype) : to_text(actual.shape),
                                   of_dtype ? to_text(*expected.dtype) : to_text(expected.shape)),
                       answer_of(trial.verdict)};
  });
}

void check_precise_ranges(Trial& trial) {
  const Outcome& answer = trial.variant_answer;
  // Few functions would try each value that a hidden axis may have.
  if (!answer.notes.inferred_ranges || !trial.is_plainly_valid() || !trial.answer.accepted() ||
      std::ranges::contains(*trial.hiding, HiddenInput::Kind::values, &HiddenInput::kind))
    return;
  const Verdict& verdict = trial.consult(trial.variant);
  for (std::size_t index = 0; verdict.validity == Validity::valid && index < answer.outputs.size(); ++index) {
    const Output& actual = answer.outputs[index];
    if (!is_modelled(verdict, index) || verdict.outputs[index].ranges.size() != actual.ranges.size() ||
        actual.ranges.size() != actual.shape.rank())
      continue;
    for (std::size_t axis = 0; axis < actual.ranges.size(); ++axis) {
      const Range& given = actual.ranges[axis];
      const Range& best = verdict.outputs[index].ranges[axis];
      // Memory is planned by the greatest size. No real dim comes near a bound that only overflow sets.
      if (actual.shape[axis] != kUnknownDim || best.max == Range::kUnbounded ||
          static_cast<double>(best.max) > kHuge || (given.max != Range::kUnbounded && given.max <= best.max))
        continue;
      const std::string& name = trial.signature.outputs[actual.port].name;
      report(trial, {Law::precise, Aspect::loose_range, name, answer.writes[index].range, index}, [&] {
        return Explanation{
            fmt::format(
                "the range of dim {} of {} allows more than {}, the most that the inputs' ranges can give",
                axis, trial.output_name(answer, index), best.max),
            {to_text(expectation_of(verdict))}};
      });
      return;
    }
  }
}

}  // namespace

void check_reference(Trial& trial) {
  const Verdict& verdict = trial.verdict;
  const Outcome& answer = trial.answer;
  if (verdict.validity != Validity::valid) return;
  if (!answer.accepted()) {
    if (verdict.broken != 0) return;
    report(trial, {Law::reference, Aspect::rejection, "", answer.site}, [&] {
      return Explanation{"rejects a case that meets every constraint of the model", answer_of(verdict)};
    });
    return;
  }
  for (std::size_t index = 0; index < answer.outputs.size(); ++index) {
    if (!is_modelled(verdict, index)) continue;
    const Output& actual = answer.outputs[index];
    const Output& expected = verdict.outputs[index];
    const std::optional<std::size_t> axis = find_conflict(actual.shape, expected.shape);
    if (axis && answer.writes[index].rank != kNoSite) {
      report_contradiction(trial, index, false, site_of(answer, index, *axis));
      return;
    }
    if (actual.dtype && expected.dtype && actual.dtype != expected.dtype) {
      report_contradiction(trial, index, true, answer.writes[index].dtype);
      return;
    }
  }
}

void check_rejects_invalid(Trial& trial) {
  // Only a case that breaks one constraint shows which check is missing.
  const std::uint64_t broken = broken_semantics(*trial.model, trial.verdict);
  if (trial.verdict.validity != Validity::invalid || !std::has_single_bit(broken)) return;
  const reference::Constraint& constraint = trial.model->constraints()[std::countr_zero(broken)];
  report(trial, {Law::rejects_invalid, Aspect::none, constraint.label}, [&] {
    return Explanation{
        fmt::format("accepts a case that breaks {}: {}", constraint.label, constraint.statement),
        exactly({.reject = true})};
  });
}

void check_precise(Trial& trial) {
  // A shape function does not see ranges.
  const auto has_ranges = [](const HiddenInput& hidden) { return !hidden.ranges.empty(); };
  if (std::ranges::any_of(*trial.hiding, has_ranges)) return check_precise_ranges(trial);
  const Outcome& answer = trial.variant_answer;
  // The model only has to be asked about a variant whose answer could be improved.
  const auto is_vague = [](const Output& output) { return !output.shape.is_static(); };
  if (trial.answer.accepted() ? std::ranges::none_of(answer.outputs, is_vague)
                              : trial.verdict.validity != Validity::invalid) {
    return;
  }
  const Verdict& verdict = trial.consult(trial.variant);
  if (verdict.validity == Validity::invalid && !leans_on_rank_limit(trial)) {
    report(trial, {Law::precise, Aspect::no_completion}, [&] {
      return Explanation{"accepts unknowns that no valid case fits, although it rejects the static case",
                         exactly({.reject = true})};
    });
  }
  if (verdict.validity != Validity::valid || !trial.is_plainly_valid() || !trial.answer.accepted()) return;
  for (std::size_t index = 0; index < answer.outputs.size(); ++index) {
    if (!is_modelled(verdict, index)) continue;
    const Shape& actual = answer.outputs[index].shape;
    const Shape& best = verdict.outputs[index].shape;
    if (actual == best || !covers(actual, best)) continue;
    if (actual.has_unknown_rank() && leans_on_rank_limit(trial)) continue;
    const std::string& name = trial.signature.outputs[answer.outputs[index].port].name;
    const std::size_t axis =
        actual.has_unknown_rank()
            ? kMaxRank
            : std::mismatch(actual.begin(), actual.end(), best.begin()).first - actual.begin();
    report(trial, {Law::precise, Aspect::none, name, site_of(answer, index, axis), index}, [&] {
      return Explanation{fmt::format("{} is {}, although the inputs fix it as {}",
                                     trial.output_name(answer, index), to_text(actual), to_text(best)),
                         answer_of(verdict)};
    });
    return;
  }
}

}  // namespace infercheck::properties
