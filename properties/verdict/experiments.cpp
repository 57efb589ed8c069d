#include "properties/verdict/experiments.h"

#include <utility>

#include "core/presets.h"
#include "properties/generate/fields.h"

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
  for (const HiddenInput& hidden : *trial.hiding) {
    Shape& shape = trial.scratch.inputs[hidden.port][hidden.instance].shape;
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
      if (hidden.hides(axis)) shape[axis] = size;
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
  if (std::ranges::none_of(shape, [](std::int64_t dim) { return dim > 0; }) && shape.rank() < kMaxRank) {
    shape.push_back(11);
    trial.scratch.inputs[port][instance].ranges.clear();
  }
  const Outcome& other = trial.probe(trial.scratch);
  if (!other.accepted() || index >= other.outputs.size()) return std::nullopt;
  return other.outputs[index].shape;
}

/// Whether the function turns to the input just as well when each unknown rank is an ordinary vector. It has
/// then taken [-2] for one.
bool is_used_beside_vectors(Trial& trial, std::size_t index, std::size_t port, std::size_t instance) {
  Case with_vectors = trial.variant;
  for (const HiddenInput& hidden : *trial.hiding) {
    if (hidden.kind != HiddenInput::Kind::rank) return false;
    with_vectors.inputs[hidden.port][hidden.instance].shape = {1};
  }
  const std::optional<Shape> changed = answer_with_other_dims(trial, with_vectors, index, port, instance);
  const Outcome& plain = trial.probe(with_vectors);
  return changed && plain.accepted() && index < plain.outputs.size() && changed != plain.outputs[index].shape;
}

/// Whether the function turns to an input only when something else is hidden.
bool is_stand_in(Trial& trial, std::size_t index, std::size_t port, std::size_t instance) {
  return answer_with_other_dims(trial, *trial.twin, index, port, instance) ==
             trial.answer.outputs[index].shape &&
         answer_with_other_dims(trial, trial.variant, index, port, instance) !=
             trial.variant_answer.outputs[index].shape &&
         !is_used_beside_vectors(trial, index, port, instance);
}

/// Whether the function passes some input's dtype straight to this output.
bool copies_an_input(Trial& trial, std::size_t index) {
  constexpr DType kMarker = DType::dual_sub_uint8;
  for (std::size_t port = 0; port < trial.twin->inputs.size(); ++port) {
    if (trial.twin->inputs[port].empty() || trial.twin->inputs[port][0].constant) continue;
    trial.scratch = *trial.twin;
    for (Tensor& tensor : trial.scratch.inputs[port]) tensor.dtype = kMarker;
    const Outcome& other = trial.probe(trial.scratch, true);
    if (other.accepted() && other.outputs[index].dtype == kMarker) return true;
  }
  return false;
}

/// Whether an attribute may be what asks for this output's dtype. Any setting of a flag is legal.
bool is_chosen_by(Trial& trial, std::size_t index, std::size_t attribute) {
  const AttributeType type = trial.signature.attributes[attribute].type;
  if (type != AttributeType::integer && type != AttributeType::dtype) return type != AttributeType::boolean;
  bool ever_accepted = false;
  for (const DType dtype :
       {DType::float32, DType::float16, DType::int8, DType::int32, DType::int64, DType::bfloat16}) {
    trial.scratch = *trial.twin;
    if (std::exchange(trial.scratch.attributes[attribute].ints[0], static_cast<std::int64_t>(dtype)) ==
        static_cast<std::int64_t>(dtype))
      continue;
    const Outcome& other = trial.probe(trial.scratch, true);
    if (!other.accepted() || index >= other.outputs.size()) continue;
    if (other.outputs[index].dtype != trial.answer.outputs[index].dtype) return true;
    ever_accepted = true;
  }
  return !ever_accepted;
}

}  // namespace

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

bool needs_missing_broadcast(Trial& trial) {
  const Shape& first = trial.twin->inputs[0][0].shape;
  if (!has_tensor(*trial.twin, [&](const Tensor& it) { return it.shape != first; })) return false;
  trial.scratch = *trial.twin;
  const Shape stretched = reference::cross_operands(trial.scratch);
  const Outcome& answer = trial.probe(trial.scratch);
  return !answer.accepted() || answer.outputs.empty() || answer.outputs[0].shape != stretched;
}

bool refuses_shapes(Trial& trial) {
  trial.scratch = *trial.twin;
  for (const HiddenInput& hidden : *trial.hiding)
    trial.scratch.inputs[hidden.port][hidden.instance].drop_values();
  return trial.scratch == *trial.twin || trial.probe(trial.scratch).accepted();
}

bool needs_empty_list(Trial& trial) {
  Case filled = trial.current_case();
  for (std::size_t port = 0; port < filled.inputs.size(); ++port) {
    const Port& declared = trial.signature.inputs[port];
    if (declared.presence == Presence::dynamic && filled.inputs[port].empty())
      filled.inputs[port].push_back(placeholder_for(declared));
  }
  if (filled == trial.current_case()) return false;
  const Site site = trial.current_answer().site;
  // A crash that ended its process is not brought about again.
  return site == kNoSite || trial.probe(filled, true).status != Status::crashed;
}

bool assumes_an_unchecked_rank(Trial& trial, std::size_t index) {
  const std::size_t assumed = trial.variant_answer.outputs[index].shape.rank();
  const auto hides_rank_of_data = [&](const HiddenInput& hidden) {
    return hidden.kind == HiddenInput::Kind::rank && !trial.signature.inputs[hidden.port].data_dependent;
  };
  const auto with_hidden_ranks_at = [&](const Case& c, std::size_t rank, std::int64_t dim) -> const Outcome& {
    trial.scratch = c;
    for (const HiddenInput& hidden : *trial.hiding) {
      if (!hides_rank_of_data(hidden)) continue;
      Shape& shape = trial.scratch.inputs[hidden.port][hidden.instance].shape;
      shape.set_rank(rank);
      std::fill(shape.begin(), shape.end(), dim);
    }
    return trial.probe(trial.scratch);
  };
  if (assumed < 2 || std::ranges::none_of(*trial.hiding, hides_rank_of_data)) return false;
  // One that merely mistakes [-2] for one dim answers the same rank for [-1].
  const Outcome& one_dim = with_hidden_ranks_at(trial.variant, 1, kUnknownDim);
  if (one_dim.accepted() && one_dim.outputs[index].shape.rank() == assumed) return false;
  return with_hidden_ranks_at(*trial.twin, 1, 2).accepted() &&
         with_hidden_ranks_at(*trial.twin, 7, 2).accepted();
}

bool declaration_covers_dtype(Trial& trial, std::size_t index) {
  const Signature& signature = trial.signature;
  const Case& c = *trial.twin;
  const Output& output = trial.answer.outputs[index];
  const Notes& notes = trial.answer.notes;
  for (std::size_t i = 0; i < c.attributes.size(); ++i) {
    const bool is_read = (notes.attributes_read_for_dtype & mask_bit(i)) != 0;
    if (is_read && signature.attributes[i].default_value != c.attributes[i] && is_chosen_by(trial, index, i))
      return false;
  }
  const auto is_preset = [](const OutputPreset& preset) { return preset.dtype.has_value(); };
  if (std::ranges::any_of(c.outputs, is_preset)) return false;

  const std::vector<std::string>& chips = signature.chips;
  const std::string& chip = chip_of(signature, c);
  if (notes.read_chip && !chips.empty() && std::find(chips.begin(), chips.end(), chip) == chips.end())
    return false;

  bool has_optional = false;
  bool has_absent = false;
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    has_optional |= signature.inputs[port].presence == Presence::optional;
    has_absent |= c.inputs[port].empty();
  }
  // An output that follows an absent input is itself unused.
  if (output.dtype == DType::undefined && has_absent) return false;
  if (!has_optional || !signature.outputs[output.port].dtypes.contains(*output.dtype)) return true;
  return !has_absent && copies_an_input(trial, index);
}

}  // namespace infercheck::properties
