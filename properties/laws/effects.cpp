#include "properties/generate/fields.h"
#include "properties/laws/checks.h"

// The laws about what a function does besides answering.
namespace infercheck::properties {

void check_read_only(Trial& trial) {
  const Notes& notes = trial.current_answer().notes;
  if (notes.input_write == kNoSite) return;
  const std::vector<Port>& inputs = trial.signature.inputs;
  const std::string name =
      notes.written_port < inputs.size() ? inputs[notes.written_port].name : "an attribute";
  report(trial, {Law::read_only, Aspect::none, name, notes.input_write}, [&] {
    return Explanation{"writes to " + name + circumstance(trial) + ", which is not its own",
                       {"inputs and attributes left as they were"}};
  });
}

void check_logged_error(Trial& trial) {
  const Outcome& answer = trial.current_answer();
  if (answer.site == kNoSite) return;
  // CANN's own helpers log an error when they are asked for values that are not there.
  const auto hides_values = [&](const HiddenInput& it) {
    return trial.signature.inputs[it.port].data_dependent;
  };
  if (trial.hiding != nullptr &&
      (trial.answer.site != kNoSite || std::ranges::any_of(*trial.hiding, hides_values)))
    return;
  if (!is_static(trial.signature, *trial.twin) ||
      has_tensor(*trial.twin, [](const Tensor& it) { return it.constant && it.shape.is_empty(); }))
    return;
  report(trial, {.law = Law::logged_error, .site = answer.site}, [&] {
    return Explanation{"succeeds after logging an error" + circumstance(trial) +
                           (answer.reason.empty() ? "" : ": " + answer.reason),
                       {"a rejection, or no error in the log"}};
  });
}

}  // namespace infercheck::properties
