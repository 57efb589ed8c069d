#include <fmt/core.h>

#include "core/text/print.h"
#include "properties/laws/checks.h"

// The laws that compare a variant's answer with its twin's.
namespace infercheck::properties {

void check_accepts_unknown(Trial& trial) {
  if (trial.variant_answer.notes.failed_at_bounds) {
    report(trial, {Law::range, Aspect::bounds}, [&] {
      return Explanation{
          "has no range function, and its inputs' minima and maxima give no range, which fails the "
          "compilation",
          {covering(trial.answer).text}};
    });
    return;
  }
  report(trial, {.law = Law::accepts_unknown, .site = trial.variant_answer.site}, [&] {
    return Explanation{"rejects " + what_is_hidden(trial) + ", although the static case is accepted",
                       covering(trial.answer)};
  });
}

bool check_sound(Trial& trial, std::size_t index) {
  const Output& whole = trial.answer.outputs[index];
  const Output& partial = trial.variant_answer.outputs[index];
  const std::optional<std::size_t> axis = find_conflict(partial.shape, whole.shape);
  if (!axis || !is_written(trial.variant_answer, index)) return true;
  const std::string& name = trial.signature.outputs[whole.port].name;
  return !report(
      trial, {Law::sound, Aspect::none, name, site_of(trial.variant_answer, index, *axis), index}, [&] {
        return Explanation{
            fmt::format("with {}, {} is {}, but it is {} for a static case that fits", what_is_hidden(trial),
                        trial.output_name(trial.answer, index), to_text(partial.shape), to_text(whole.shape)),
            covering(trial.answer)};
      });
}

bool check_range(Trial& trial, std::size_t index) {
  const Shape& whole = trial.answer.outputs[index].shape;
  const Output& partial = trial.variant_answer.outputs[index];
  const Site site = trial.variant_answer.writes[index].range;
  const std::string& name = trial.signature.outputs[partial.port].name;
  const bool is_inferred = trial.variant_answer.notes.inferred_ranges;
  if (partial.shape.has_unknown_rank() || (!is_inferred && site == kNoSite)) return true;
  if (partial.ranges.size() != whole.rank()) {
    if (!is_inferred || partial.shape.is_static() || partial.shape.rank() != whole.rank()) return true;
    report(trial, {Law::range, Aspect::other_rank, name, site, index}, [&] {
      return Explanation{
          fmt::format("{} is {}, but the range function gives it {} dims",
                      trial.output_name(trial.answer, index), to_text(partial.shape), partial.ranges.size()),
          {"a range for each dim"}};
    });
    return true;
  }
  // An unknown dim comes first, since the engine takes a known one from the shape.
  for (std::size_t step = 0; step < (is_inferred ? 2 : 1) * whole.rank(); ++step) {
    const std::size_t axis = step % whole.rank();
    const bool is_known = partial.shape[axis] != kUnknownDim;
    const Range& range = partial.ranges[axis];
    if (whole[axis] < 0 || is_known != (step != axis) || range.contains(whole[axis])) continue;
    report(trial, {Law::range, is_known ? Aspect::known_dim : Aspect::none, name, site, index}, [&] {
      return Explanation{
          fmt::format(
              "the {}range of dim {} of {} is {}..{}, but a static case inside the input ranges gives {}",
              trial.functions.range == nullptr ? "derived " : "", axis,
              trial.output_name(trial.answer, index), range.min,
              range.max == Range::kUnbounded ? "" : std::to_string(range.max), whole[axis]),
          {covering(trial.answer).text}};
    });
    break;
  }
  // The shapes may be right all the same.
  return true;
}

}  // namespace infercheck::properties
