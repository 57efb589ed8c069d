#include <fmt/core.h>

#include "core/presets.h"
#include "core/text/print.h"

#include "core/declared_dtypes.h"
#include "properties/laws/checks.h"

// The `dtype` law: what the dtype function gives, against what the declaration allows.
namespace infercheck::properties {
namespace {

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
    return Explanation{fmt::format("the dtype function succeeds without setting {}, which stays float32",
                                   trial.output_name(trial.answer, index)),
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
    if (!output.dtype ||
        (signature.dtype_rows.empty() && !port.dtype_symbol && port.dtypes.contains(*output.dtype)))
      continue;
    if (answer.notes.read_output_preset && output.dtype == fresh_dtype(c, output.port)) continue;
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
