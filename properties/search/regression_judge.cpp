#include "properties/search/regression_judge.h"

#include <climits>

#include "properties/generate/plausibility.h"

namespace infercheck::properties {

RegressionJudge::RegressionJudge(VersionPair& searched, const Target& old_judged, const Target& new_judged,
                                 VersionTally& tally, CounterexampleSink sink)
    : pair_(searched),
      new_version_(new_judged),
      tally_(tally),
      sink_(std::move(sink)),
      law_(old_judged, new_judged),
      recorder_(
          new_judged,
          // A difference that does not recur may be the old version's doing.
          [this](const Counterexample& found) {
            if (found.is_flaky) return;
            const Cause& cause = found.finding.cause;
            if (cause.law == Law::unchanged && cause.culprit.kind == Culprit::Kind::rank)
              vaguer_on_unknown_rank_.push_back(found);
            else
              sink_(found);
          },
          [this](Trial& trial) { law_.apply(trial); }),
      trial_(new_judged) {}

/// A changed formula shows on every case, and judging costs several calls. So a way of differing that has
/// often been seen is judged only on a better witness, and now and then.
bool RegressionJudge::is_worth_judging(Trial& trial) {
  constexpr std::uint64_t kAlways = 64;
  constexpr std::uint64_t kOneIn = 16;
  std::uint64_t hash = trial.hiding == nullptr ? 0 : 1 + static_cast<std::uint64_t>((*trial.hiding)[0].kind);
  for (const Departure& it : pair_.departures) hash = mix(mix(hash, it.old_site), it.new_site);
  auto& [count, least_implausibility] = seen_.try_emplace(hash, 0, INT_MAX).first->second;
  const bool is_better = trial.implausibility() < least_implausibility;
  if (is_better) least_implausibility = trial.implausibility();
  ++count;
  return count <= kAlways || count % kOneIn == 0 || is_better || trial.has_evidence();
}

void RegressionJudge::judge(Trial& trial) {
  const bool is_variant = trial.hiding != nullptr;
  if (!pair_.compare(trial)) return;
  const bool is_ordinary = !is_variant && pair_.old_answer.accepted() && trial.implausibility() < kRare;
  if (!is_variant) {
    ++tally_.compared;
    tally_.still_accepted += is_ordinary && pair_.new_answer.accepted() ? 1 : 0;
    has_twin_changed_ = !pair_.departures.empty();
  }
  if ((pair_.departures.empty() && !has_twin_changed_) || !is_worth_judging(trial)) return;

  if (&pair_.lead() == &pair_.new_version) {
    sample_ = {*trial.twin, is_variant ? *trial.hiding : Hiding()};
  } else {
    const std::optional<Case> twin = pair_.carry(*trial.twin, pair_.lead());
    const std::optional<Case> variant = pair_.carry(trial.current_case(), pair_.lead());
    sample_ = {twin.value_or(Case()), {}};
    if (!twin || !variant || (is_variant && !find_hiding(*twin, *variant, sample_.hiding))) return;
  }
  if (is_ordinary && pair_.new_answer.status == Status::rejected &&
      (!rejected_ || trial.implausibility() < rejected_->first))
    rejected_ = {trial.implausibility(), sample_.twin};
  run_sample(trial_, sample_, {.evidence = trial.options.evidence});
  recorder_.judge(trial_);
}

void RegressionJudge::finish() {
  for (Counterexample& found : vaguer_on_unknown_rank_) {
    if (!law_.mends_unknown_rank(std::exchange(found.finding.cause.culprit, {}).input)) sink_(found);
  }
  if (&pair_.lead() != &pair_.old_version || !rejected_ || tally_.still_accepted > 0) return;
  host::forget_stacks();
  trial_.open(rejected_->second, {.breaks_on_every_case = true, .explain = true});
  law_.apply(trial_);
  for (Violation& violation : trial_.violations) {
    if (violation.cause.law != Law::unchanged) continue;
    violation.explanation.message = "rejects every ordinary case that the base revision accepts";
    sink_(to_counterexample(new_version_, violation));
  }
}

}  // namespace infercheck::properties
