#include "properties/search/replay.h"

#include "properties/generate/fields.h"
#include "properties/laws/laws.h"

namespace infercheck::properties {

std::vector<Counterexample> explain_sample(const Target& target, const Sample& sample, JudgeOptions options) {
  Trial trial(target);
  host::forget_stacks();
  options.thorough = options.explain = true;
  judge_sample(trial, sample, options);
  std::vector<Counterexample> found;
  for (const Violation& violation : trial.violations) {
    if (violation.cause.law == options.only) found.push_back(to_counterexample(target, violation));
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

std::optional<Counterexample> replay_case(const Target& target, const Case& c,
                                          const std::optional<Case>& twin) {
  constexpr std::size_t kCompletions = 128;
  if (const Case plain = at_compile_time(c); plain != c) return replay_case(target, plain, twin);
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
      if (!trial.answer.accepted() || c.is_tiled()) return;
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
  std::vector<Counterexample> found = explain_sample(target, worst_sample, {.only = worst->cause.law});
  if (found.empty()) return std::nullopt;
  return std::move(*std::ranges::min_element(found, is_better_witness));
}

static std::vector<Counterexample> replay_law(const Target& target, const Case& witness,
                                              const std::optional<Case>& twin, const JudgeOptions& options) {
  const Law law = *options.only;
  Sample pair;
  if (twin && find_hiding(*twin, witness, pair.hiding) && info(law).needs != Needs::claim) {
    pair.twin = *twin;
    std::vector<Counterexample> found = explain_sample(target, pair, options);
    // A crash that has spread to the twin is no longer blamed on hiding, but it is not fixed.
    if (!found.empty() || law != Law::no_crash) return found;
  }
  // Other laws derive their witness from the twin.
  std::vector<Counterexample> found = explain_sample(target, {at_compile_time(witness), {}}, options);
  return found.empty() && twin ? explain_sample(target, {*twin, {}}, options) : found;
}

std::vector<Counterexample> replay_witness(const Target& target, const Case& witness,
                                           const std::optional<Case>& twin, const JudgeOptions& options) {
  std::vector<Counterexample> found = replay_law(target, witness, twin, options);
  if (!found.empty()) return found;
  Sample sample{twin.value_or(witness), {}};
  found = explain_sample(target, sample, {.only = Law::static_shape});
  if (!found.empty() || !twin || !find_hiding(*twin, witness, sample.hiding)) return found;
  return explain_sample(target, sample, {.only = Law::accepts_unknown});
}

}  // namespace infercheck::properties
