#include "properties/search/counterexample.h"

#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/laws/laws.h"

namespace infercheck::properties {

void run_sample(Trial& trial, const Sample& sample, const JudgeOptions& options) {
  trial.open(sample.twin, options);
  if (!sample.hiding.empty()) trial.run_variant(sample.hiding);
}

void apply_laws(Trial& trial) { trial.hiding != nullptr ? judge_variant(trial) : judge_static(trial); }

void judge_sample(Trial& trial, const Sample& sample, const JudgeOptions& options) {
  run_sample(trial, sample, options);
  apply_laws(trial);
}

Counterexample to_counterexample(const Target& target, const Violation& violation,
                                 std::optional<Outcome> actual, std::uint64_t unread) {
  const Signature& signature = target.domain.signature;
  const auto& [message, expected, witness, twin] = violation.explanation;
  std::vector<std::uint64_t> stack = host::stack_of(violation.site);
  if (!actual && host::guard_needs_restart() && violation.cause.law == Law::no_crash)
    actual = {.status = Status::crashed, .reason = violation.cause.subject};
  if (!actual) target.subject.run(*witness, host::kExplainingRun, actual.emplace());
  Finding finding{.op = signature.op,
                  .cause = violation.cause,
                  .severity = violation.severity,
                  .why = violation.why,
                  .trust = violation.trust,
                  .is_ordinary = violation.is_ordinary,
                  .tiling_accepts = violation.tiling_accepts,
                  .hidden = violation.hidden,
                  .message = message,
                  .witness = to_text(signature, *witness, unread),
                  .actual = to_text(*actual),
                  .twin = twin ? to_text(signature, *twin, unread) : "",
                  .expected = expected.text};
  // Tiling data can fill pages, and matter only where two answers are compared. `infer` prints them all.
  constexpr std::size_t kMostData = 240;
  const std::size_t data = finding.actual.find(", data {");
  if (data != std::string::npos && finding.actual.size() > data + kMostData &&
      finding.cause.law != Law::unchanged && finding.cause.law != Law::deterministic)
    finding.actual = finding.actual.substr(0, finding.actual.rfind(", ", data + kMostData)) + ", ...}";
  return {{std::move(finding), std::move(stack), violation.implausibility}, *witness, *actual, expected};
}

Counterexample explain_crash(const Target& target, const Case& c, const std::string& kind,
                             std::vector<std::uint64_t> stack) {
  Trial trial(target);
  trial.open_crashed(c, kind);
  judge_static(trial);
  Counterexample found = to_counterexample(target, trial.violations[0], trial.answer);
  found.stack = std::move(stack);
  return found;
}

}  // namespace infercheck::properties
