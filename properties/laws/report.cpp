#include "properties/laws/report.h"

#include "core/text/print.h"
#include "properties/verdict/severity.h"

namespace infercheck::properties {

Violation* add_violation(Trial& trial, const Breach& breach) {
  static const Hiding kNothing;
  const std::size_t count = trial.violations.size();
  trial.violations.resize_for_overwrite(count + 1);
  Violation& violation = trial.violations.back();
  violation.cause.law = breach.law;
  violation.cause.aspect = breach.aspect;
  violation.cause.subject = breach.subject;
  const bool blames = trial.hiding != nullptr && has_trait(breach.law, kBlamesInput);
  blame(trial.signature, blames ? *trial.hiding : kNothing, violation.cause.culprit);
  violation.site = breach.site;
  violation.output = breach.output;
  if (assess(trial, violation)) return &violation;
  trial.violations.resize_for_overwrite(count);
  return nullptr;
}

std::string what_is_hidden(const Trial& trial) {
  Culprit culprit;
  if (trial.hiding != nullptr) blame(trial.signature, *trial.hiding, culprit);
  return to_text(culprit);
}

std::string circumstance(const Trial& trial) {
  return trial.hiding == nullptr ? "" : " with " + what_is_hidden(trial);
}

Expected exactly(Expectation answer) {
  return {to_text(answer), Expected::Relation::equals, std::move(answer)};
}

Expected covering(const Outcome& answer) {
  return {"covers " + to_text(answer),
          Expected::Relation::covers,
          {.outputs = {answer.outputs.begin(), answer.outputs.end()}}};
}

}  // namespace infercheck::properties
