#include "reference/answer.h"

#include "core/text/print.h"

namespace infercheck::reference {
namespace {

Outcome outcome_of(const Model& model, const Verdict& verdict) {
  Outcome outcome{.status = verdict.validity == Validity::valid ? Status::accepted : Status::rejected,
                  .outputs = verdict.outputs};
  for (std::size_t index = 0; index < model.constraints().size(); ++index) {
    const Constraint& constraint = model.constraints()[index];
    if (!constraint.semantic || (verdict.broken & mask_bit(index)) == 0) continue;
    outcome.reason +=
        (outcome.reason.empty() ? "breaks " : "; ") + constraint.label + ": " + constraint.statement;
  }
  if (outcome.reason.empty()) outcome.reason = "no valid case fits these unknowns";
  return outcome;
}

}  // namespace

ModelAnswer ask_model(Model& model, const ParsedCase& parsed) {
  Verdict verdict;
  model.evaluate(parsed.call, verdict);
  const Outcome outcome = outcome_of(model, verdict);

  // An output that the model leaves open is printed as `_`, and is not compared.
  const Expectation stated = outcome.accepted() ? expectation_of(verdict) : Expectation();
  Expectation compared = parsed.expectation.value_or(Expectation());
  bool expects_open_output = false;
  for (std::size_t index = 0; index < std::min(stated.outputs.size(), compared.outputs.size()); ++index) {
    if (stated.outputs[index] || !compared.outputs[index]) continue;
    compared.outputs[index].reset();
    expects_open_output = true;
  }
  const bool unspecified = verdict.validity == Validity::unspecified;
  ModelAnswer answer{unspecified              ? "unspecified"
                     : !outcome.accepted()    ? to_text(outcome)
                     : stated.outputs.empty() ? "valid"
                                              : to_text(stated)};
  if (parsed.expectation && !unspecified && !meets(outcome, compared)) {
    answer.fault = Finding{.cause = {Law::expectation},
                           .witness = to_text(model.signature(), parsed.call),
                           .actual = answer.text,
                           .expected = to_text(*parsed.expectation)};
  }
  answer.unchecked = !answer.fault && (!parsed.expectation || unspecified || expects_open_output);
  answer.dtype_unchecked = !answer.unchecked && leaves_dtype_unchecked(outcome, compared);
  return answer;
}

}  // namespace infercheck::reference
