#include <fmt/core.h>

#include "core/presets.h"
#include "core/random.h"
#include "core/text/print.h"
#include "properties/generate/fields.h"
#include "properties/laws/laws.h"

namespace infercheck::properties {
namespace {

bool row_matches(const DTypeRow& row, const Case& c) {
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    if (row.inputs[port].empty()) continue;
    for (const Tensor& tensor : c.inputs[port]) {
      if (!row.inputs[port].contains(tensor.dtype)) return false;
    }
  }
  return true;
}

/// Without rows, ports that declare the same dtypes are taken to need the same one.
bool has_legal_dtypes(const Signature& signature, const Case& c) {
  bool legal = true;
  for_each_tensor(c, [&](const Tensor& tensor, std::size_t port, std::size_t) {
    const DTypeSet declared = signature.inputs[port].dtypes;
    legal &= declared.contains(tensor.dtype) && tensor.dtype == c.inputs[port][0].dtype;
    for (std::size_t other = 0; other < port && signature.dtype_rows.empty(); ++other) {
      legal &= c.inputs[other].empty() || signature.inputs[other].dtypes != declared ||
               c.inputs[other][0].dtype == tensor.dtype;
    }
  });
  return legal;
}

/// What the declaration allows an output, given the inputs. Empty if it does not say.
DTypeSet allowed_dtypes(const Signature& signature, const Case& c, std::size_t port,
                        bool chosen_by_attribute) {
  if (signature.dtype_rows.empty()) return signature.outputs[port].dtypes;
  DTypeSet allowed;
  for (const DTypeRow& row : signature.dtype_rows) {
    if (!row_matches(row, c)) continue;
    // Rows say nothing of attributes, so they cannot say which inputs suit which setting.
    if (chosen_by_attribute || row.outputs[port].empty()) return signature.outputs[port].dtypes;
    allowed |= row.outputs[port];
  }
  return allowed;
}

std::string to_text(DTypeSet dtypes) {
  std::string text;
  for (std::size_t i = 0; i < dtypes.size(); ++i)
    text += (i == 0 ? "" : i + 1 == dtypes.size() ? " or " : ", ") + to_text(dtypes[i]);
  return text;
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

/// Whether the case is one that the declaration speaks of. Its rows know nothing of attributes, of other
/// chips or of which optional inputs are given, although each of those may choose a dtype.
bool is_described(Trial& trial, std::size_t index) {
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
  if (std::any_of(c.outputs.begin(), c.outputs.end(), is_preset)) return false;

  const std::vector<std::string>& chips = signature.chips;
  const std::string_view chip = c.chip.empty() ? kDefaultChip : c.chip;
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

/// An optional output may be unused, and a function that has looked at an output's dtype may mean to keep it.
void check_dtype_is_set(Trial& trial, std::size_t index) {
  const std::size_t port = trial.answer.outputs[index].port;
  const Port& declared = trial.signature.outputs[port];
  if (declared.presence == Presence::optional || trial.answer.notes.read_output_preset ||
      !is_written(trial.answer, index) || trial.trust() == Trust::implausible ||
      !has_legal_dtypes(trial.signature, *trial.twin)) {
    return;
  }
  trial.report({Law::dtype, mix(port, 1), kNoSite, Severity::warning}, [&] {
    return Account{
        declared.name + " is never set",
        fmt::format("the dtype function succeeds without setting {}", trial.output_name(trial.answer, index)),
        "a dtype for every output"};
  });
}

}  // namespace

void check_dtype(Trial& trial) {
  const Signature& signature = trial.signature;
  const Case& c = *trial.twin;
  const Outcome& answer = trial.answer;
  for (std::size_t index = 0; index < answer.outputs.size(); ++index) {
    const Output& output = answer.outputs[index];
    const Port& port = signature.outputs[output.port];
    if (!output.dtype) check_dtype_is_set(trial, index);
    if (!output.dtype || (signature.dtype_rows.empty() && port.dtypes.contains(*output.dtype))) continue;
    if (answer.notes.read_output_preset && output.dtype == preset_dtype(signature, c, output.port)) continue;
    const DTypeSet allowed =
        allowed_dtypes(signature, c, output.port, answer.notes.attributes_read_for_dtype != 0);
    if (allowed.empty() || allowed.contains(*output.dtype) || !has_legal_dtypes(signature, c)) continue;

    trial.report({Law::dtype, output.port, answer.writes[index].dtype,
                  is_described(trial, index) ? Severity::error : Severity::warning},
                 [&] {
                   return Account{
                       port.name,
                       fmt::format("{} is {}, which the declaration does not allow for these inputs",
                                   trial.output_name(answer, index), to_text(*output.dtype)),
                       fmt::format("{} is {}", port.name, to_text(allowed))};
                 });
  }
}

}  // namespace infercheck::properties
