#include <fmt/core.h>

#include "core/text/print.h"
#include "properties/generate/fields.h"
#include "properties/laws/laws.h"

namespace infercheck::properties {
namespace {

/// Whether the scratch case, another completion of the variant, is accepted and covered by its answer.
bool scratch_is_covered(Trial& trial, std::size_t index) {
  settle(trial.signature, trial.scratch);
  const Outcome& other = trial.probe(trial.scratch);
  return other.accepted() && index < other.outputs.size() &&
         covers(trial.variant_answer.outputs[index].shape, other.outputs[index].shape);
}

bool covered_with_hidden_dims_at(Trial& trial, std::size_t index, std::int64_t size) {
  trial.scratch = *trial.twin;
  for (const Veil& veil : *trial.hiding) {
    Shape& shape = trial.scratch.inputs[veil.port][veil.instance].shape;
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
      if (veil.hides(axis)) shape[axis] = size;
    }
  }
  return trial.scratch != *trial.twin && scratch_is_covered(trial, index);
}

/// An output's shape for a case in which one input has other dims; nothing if that is refused.
std::optional<Shape> answer_with_other_dims(Trial& trial, const Case& c, std::size_t index, std::size_t port,
                                            std::size_t instance) {
  trial.scratch = c;
  Shape& shape = trial.scratch.inputs[port][instance].shape;
  for (std::int64_t& dim : shape) dim = dim < 0 ? dim : dim % 1000 + 11;
  if (std::none_of(shape.begin(), shape.end(), [](std::int64_t dim) { return dim > 0; }) &&
      shape.rank() < kMaxRank) {
    shape.push_back(11);
    trial.scratch.inputs[port][instance].ranges.clear();
  }
  const Outcome& other = trial.probe(trial.scratch);
  if (!other.accepted() || index >= other.outputs.size()) return std::nullopt;
  return other.outputs[index].shape;
}

/// Whether the function turns to an input only when something else is hidden.
bool is_stand_in(Trial& trial, std::size_t index, std::size_t port, std::size_t instance) {
  return answer_with_other_dims(trial, *trial.twin, index, port, instance) ==
             trial.answer.outputs[index].shape &&
         answer_with_other_dims(trial, trial.variant, index, port, instance) !=
             trial.variant_answer.outputs[index].shape;
}

/// Many functions fill an unknown from another input that has to agree with it, without checking that it
/// does. The twin was then invalid, and the variant's answer is right.
bool fills_from_unchecked_input(Trial& trial, std::size_t index, std::size_t axis) {
  const Shape& answer = trial.variant_answer.outputs[index].shape;
  bool fills = false;
  bool is_visible_dim = false;
  for_each_tensor(trial.variant, [&](const Tensor& tensor, std::size_t port, std::size_t instance) {
    if (axis < kMaxRank)
      is_visible_dim |=
          std::find(tensor.shape.begin(), tensor.shape.end(), answer[axis]) != tensor.shape.end();
    if (fills || trial.signature.inputs[port].data_dependent || tensor.shape.has_unknown_rank()) return;
    fills = is_stand_in(trial, index, port, instance);
  });
  return fills ||
         (is_visible_dim && answer[axis] != 1 && covered_with_hidden_dims_at(trial, index, answer[axis]));
}

/// A function written for one rank may give that rank for [-2], and never check it on a static case. The
/// twin, of another rank, was then invalid.
bool assumes_an_unchecked_rank(Trial& trial, std::size_t index) {
  const std::size_t assumed = trial.variant_answer.outputs[index].shape.rank();
  const auto hides_rank_of_data = [&](const Veil& veil) {
    return veil.kind == Veil::Kind::rank && !trial.signature.inputs[veil.port].data_dependent;
  };
  const auto with_hidden_ranks_at = [&](const Case& c, std::size_t rank, std::int64_t dim) -> const Outcome& {
    trial.scratch = c;
    for (const Veil& veil : *trial.hiding) {
      if (!hides_rank_of_data(veil)) continue;
      Shape& shape = trial.scratch.inputs[veil.port][veil.instance].shape;
      shape.set_rank(rank);
      std::fill(shape.begin(), shape.end(), dim);
    }
    return trial.probe(trial.scratch);
  };
  if (assumed < 2 || std::none_of(trial.hiding->begin(), trial.hiding->end(), hides_rank_of_data))
    return false;
  // One that merely mistakes [-2] for one dim answers the same rank for [-1].
  const Outcome& one_dim = with_hidden_ranks_at(trial.variant, 1, kUnknownDim);
  if (one_dim.accepted() && one_dim.outputs[index].shape.rank() == assumed) return false;
  return with_hidden_ranks_at(*trial.twin, 1, 2).accepted() &&
         with_hidden_ranks_at(*trial.twin, 7, 2).accepted();
}

/// The specification tolerates an answer that is right only where the device limits hold.
bool breaks_only_device_limits(const Trial& trial) {
  return trial.verdict.validity == reference::Validity::valid && trial.verdict.broken != 0 &&
         !trial.options.vouched;
}

}  // namespace

void check_accepts_unknown(Trial& trial) {
  if (breaks_only_device_limits(trial)) return;
  const Severity severity = trial.is_plainly_valid() ? Severity::error : Severity::warning;
  trial.report({Law::accepts_unknown, 0, trial.variant_answer.site, severity}, [&] {
    const std::string hidden = describe(trial.signature, *trial.hiding);
    return Account{hidden, fmt::format("rejects {}, although the static case is accepted", hidden),
                   "covers " + to_text(trial.answer)};
  });
}

bool check_sound(Trial& trial, std::size_t index) {
  const Output& whole = trial.answer.outputs[index];
  const Output& partial = trial.variant_answer.outputs[index];
  const std::optional<std::size_t> axis = find_conflict(partial.shape, whole.shape);
  if (!axis || !is_written(trial.variant_answer, index)) return true;
  const bool tolerated = breaks_only_device_limits(trial);
  if (!tolerated && trial.trust() != Trust::trusted && fills_from_unchecked_input(trial, index, *axis))
    return true;
  Severity severity = tolerated ? Severity::note : Severity::error;
  if (trial.trust() == Trust::plausible && *axis == kMaxRank && assumes_an_unchecked_rank(trial, index))
    severity = Severity::warning;

  trial.report({Law::sound, whole.port, site_of(trial.variant_answer, index, *axis), severity}, [&] {
    const std::string hidden = describe(trial.signature, *trial.hiding);
    return Account{
        fmt::format("{}, {}", trial.signature.outputs[whole.port].name, hidden),
        fmt::format("with {}, {} is {}, but it is {} for a static case that fits", hidden,
                    trial.output_name(trial.answer, index), to_text(partial.shape), to_text(whole.shape)),
        "covers " + to_text(trial.answer)};
  });
  return false;
}

void check_range(Trial& trial, std::size_t index) {
  const Shape& whole = trial.answer.outputs[index].shape;
  const Output& partial = trial.variant_answer.outputs[index];
  const Site site = trial.variant_answer.writes[index].range;
  if (site == kNoSite || partial.ranges.size() != whole.rank() || partial.shape.has_unknown_rank()) return;
  for (std::size_t axis = 0; axis < whole.rank(); ++axis) {
    const Range& range = partial.ranges[axis];
    // The engine takes a known dim from the shape, whatever its range says.
    if (whole[axis] < 0 || partial.shape[axis] != kUnknownDim || range.contains(whole[axis])) continue;
    trial.report({Law::range, partial.port, site}, [&] {
      return Account{
          trial.signature.outputs[partial.port].name,
          fmt::format(
              "the range of dim {} of {} is {}..{}, but a static case inside the input ranges gives {}", axis,
              trial.output_name(trial.answer, index), range.min,
              range.max == Range::kUnbounded ? "" : std::to_string(range.max), whole[axis]),
          "covers " + to_text(trial.answer)};
    });
    return;
  }
}

}  // namespace infercheck::properties
