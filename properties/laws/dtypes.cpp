#include <fmt/core.h>

#include "core/presets.h"
#include "core/text/print.h"
#include "properties/generate/fields.h"
#include "properties/laws/checks.h"

// The `dtype` law: what the dtype function gives, against what the declaration allows.
namespace infercheck::properties {
namespace {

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
    if (!fits_row(c, row)) continue;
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

/// An optional output may be unused, and a function that has looked at an output's dtype may mean to keep it.
void check_dtype_is_set(Trial& trial, std::size_t index) {
  const std::size_t port = trial.answer.outputs[index].port;
  const Port& declared = trial.signature.outputs[port];
  if (declared.presence == Presence::optional || trial.answer.notes.read_output_preset ||
      !is_written(trial.answer, index) || trial.trust() == Trust::implausible ||
      !has_legal_dtypes(trial.signature, *trial.twin)) {
    return;
  }
  report(trial, {Law::dtype, Aspect::dtype_unset, declared.name, kNoSite, index}, [&] {
    return Explanation{
        fmt::format("the dtype function succeeds without setting {}", trial.output_name(trial.answer, index)),
        {"a dtype for every output"}};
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

    report(trial, {Law::dtype, Aspect::none, port.name, answer.writes[index].dtype, index}, [&] {
      return Explanation{fmt::format("{} is {}, which the declaration does not allow for these inputs",
                                     trial.output_name(answer, index), to_text(*output.dtype)),
                         {port.name + " is " + to_text(allowed)}};
    });
  }
}

}  // namespace infercheck::properties
