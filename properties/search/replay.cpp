#include "properties/search/replay.h"

#include "properties/laws/laws.h"

namespace infercheck::properties {
std::vector<Evidence> explain_sample(const Target& target, const Sample& sample, std::optional<Law> only) {
  Trial trial(target);
  host::forget_stacks();
  judge_sample(trial, sample, {.thorough = true, .explain = true, .only = only});
  std::vector<Evidence> found;
  for (const Violation& violation : trial.violations) {
    if (only.value_or(violation.law) == violation.law) found.push_back(to_evidence(target, violation));
  }
  return found;
}

void for_each_twin(const Target& target, const Case& variant, const std::optional<Case>& twin,
                   std::size_t count, const std::function<void(const Sample&)>& visit) {
  constexpr std::size_t kDrawsPerTwin = 16;
  Sample sample;
  Outcome outcome;
  std::size_t visited = 0;
  const auto consider = [&] {
    if (!find_hiding(sample.twin, variant, sample.hiding)) return;
    target.subject.run(sample.twin, {}, outcome);
    reference::Verdict verdict;
    if (target.model != nullptr) target.model->evaluate(sample.twin, verdict);
    if (!outcome.accepted() && (outcome.status == Status::crashed || !Trial::is_plainly_valid(verdict)))
      return;
    ++visited;
    visit(sample);
  };
  if (twin) {
    sample.twin = *twin;
    consider();
  }
  Random random(0);
  for (std::size_t draw = 0; draw < count * kDrawsPerTwin && visited < count; ++draw) {
    complete(target.domain, variant, random, sample.twin);
    consider();
  }
  if (visited > 0) return;
  target.subject.run(variant, {}, outcome);
  if (outcome.status == Status::crashed) visit({variant, {}});
}

std::optional<Evidence> replay_case(const Target& target, const Case& c, const std::optional<Case>& twin) {
  constexpr std::size_t kCompletions = 128;
  Trial trial(target);
  std::optional<Violation> worst;
  Sample worst_sample;
  const auto keep_worst = [&] {
    for (const Violation& violation : trial.violations) {
      if (worst && violation.weight() <= worst->weight()) continue;
      worst = violation;
      worst_sample = {*trial.twin, trial.hiding == nullptr ? Hiding{} : *trial.hiding};
    }
  };
  if (can_be_twin(target.domain.signature, c)) {
    trial.open(c, {.thorough = true});
    judge_static(trial);
    keep_worst();
    for_each_hiding(c, [&](const Hiding& hiding) {
      if (!trial.answer.accepted()) return;
      trial.run_variant(hiding);
      judge_variant(trial);
      keep_worst();
    });
  } else {
    for_each_twin(target, c, twin, kCompletions, [&](const Sample& sample) {
      judge_sample(trial, sample, {.thorough = true});
      keep_worst();
    });
  }
  if (!worst) return std::nullopt;
  std::vector<Evidence> found = explain_sample(target, worst_sample, worst->law);
  const auto by_severity = [](const Evidence& a, const Evidence& b) {
    return a.finding.severity < b.finding.severity;
  };
  if (found.empty()) return std::nullopt;
  return std::move(*std::max_element(found.begin(), found.end(), by_severity));
}

std::vector<Evidence> replay_witness(const Target& target, Law law, const Case& witness,
                                     const std::optional<Case>& twin) {
  Sample pair;
  if (twin && find_hiding(*twin, witness, pair.hiding) && law != Law::unknown_rank) {
    pair.twin = *twin;
    std::vector<Evidence> found = explain_sample(target, pair, law);
    // A crash that has spread to the twin is no longer blamed on hiding, but it is not fixed.
    if (!found.empty() || law != Law::no_crash) return found;
  }
  // Other laws derive their witness from the twin.
  std::vector<Evidence> found = explain_sample(target, {witness, {}}, law);
  return found.empty() && twin ? explain_sample(target, {*twin, {}}, law) : found;
}

}  // namespace infercheck::properties
