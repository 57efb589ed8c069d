#include "properties/search/recorder.h"

#include <bit>
#include <bitset>

#include "host/runtime/guard.h"
#include "properties/generate/plausibility.h"
#include "properties/laws/laws.h"
#include "properties/laws/report.h"

namespace infercheck::properties {
namespace {

constexpr std::size_t kShrinkBudget = 1500;

std::uint64_t hash_of(const Violation& violation, bool is_variant) {
  const auto& [law, aspect, subject, culprit] = violation.cause;
  const std::hash<std::string> hash;
  std::uint64_t result = mix(mix(hash(subject), hash(culprit.input)), violation.site);
  for (const int part : {int(law), int(aspect), int(culprit.kind), int(is_variant)})
    result = mix(result, part);
  return result;
}

/// A violation that did not recur. A crash is a fault however seldom it comes; anything else shows kept
/// state.
Counterexample explain_flaky(const Target& target, const Sample& sample, const Violation& seen) {
  Violation flaky{.cause = {Law::deterministic, Aspect::earlier_calls},
                  .trust = seen.trust,
                  .implausibility = seen.implausibility,
                  .explanation = {kDependsOnEarlierCalls,
                                  {"one answer; the case broke " + std::string(name_of(seen.cause.law)) +
                                   " once, and not when run again"}}};
  hide(sample.twin, sample.hiding, flaky.explanation.witness.emplace());
  if (seen.cause.law != Law::no_crash) return to_counterexample(target, flaky);
  Counterexample found = explain_crash(target, *flaky.explanation.witness, seen.cause.subject, {});
  found.finding.message += " once, but not when run again: it depends on what memory held";
  return found;
}

}  // namespace

Recorder::Recorder(const Target& target, CounterexampleSink sink, Laws laws)
    : target_(target), sink_(std::move(sink)), laws_(std::move(laws)), retrial_(target) {}

void Recorder::count_accepted(const Trial& trial) {
  ++accepted_;
  std::bitset<kLaws.size()> broken;
  for (const Violation& violation : trial.violations) {
    const auto law = static_cast<std::size_t>(violation.cause.law);
    accepted_breaking_[law] += broken[law] ? 0 : 1;
    broken.set(law);
  }
}

void Recorder::judge(Trial& trial) {
  const bool is_variant = trial.hiding != nullptr;
  laws_(trial);
  if (!is_variant && trial.answer.accepted() && trial.implausibility() < kRare) count_accepted(trial);
  for (const Violation& violation : trial.violations) {
    Sighting& sighting = sightings_[hash_of(violation, is_variant)];
    const bool is_better = ++sighting.count == 1 || violation.weight() > sighting.best;
    if (is_better) sighting.best = violation.weight();
    // Unknowns in several inputs may come down to a different one each time, so look again now and then.
    if (!is_better && !(is_variant && std::has_single_bit(sighting.count) && is_mixed(*trial.hiding)))
      continue;
    investigate({*trial.twin, is_variant ? *trial.hiding : Hiding{}}, violation,
                {.thorough = true,
                 .has_expected_answer = trial.options.has_expected_answer,
                 .only = violation.cause.law});
  }
}

/// The culprit may differ, as shrinking hides less.
const Violation* Recorder::find_again(const Sample& sample, const Violation& seen,
                                      const JudgeOptions& options, bool at_same_site) {
  if (host::guard_needs_restart() && !options.explain) return nullptr;
  run_sample(retrial_, sample, options);
  laws_(retrial_);
  for (const Violation& violation : retrial_.violations) {
    const Cause& cause = violation.cause;
    if (cause.law == seen.cause.law && cause.aspect == seen.cause.aspect &&
        cause.subject == seen.cause.subject && (!at_same_site || violation.site == seen.site))
      return &violation;
  }
  return nullptr;
}

std::optional<Counterexample> Recorder::explain(const Sample& sample, const Violation& seen,
                                                JudgeOptions options) {
  options.explain = true;
  host::forget_stacks();
  // Recording stacks renames sites.
  const Violation* violation = find_again(sample, seen, options, false);
  // Explaining formats log messages, which can itself crash.
  if (violation == nullptr && !retrial_.violations.empty() &&
      retrial_.violations[0].cause.law == Law::no_crash)
    violation = retrial_.violations.begin();
  if (violation == nullptr) return std::nullopt;
  return to_counterexample(target_, *violation);
}

void Recorder::investigate(Sample sample, Violation seen, const JudgeOptions& options) {
  // Logging runs other edges and so renames the site, which would keep shrinking from switching it off.
  if (std::exchange(sample.twin.debug_log, false)) {
    const Violation* quiet = find_again(sample, seen, options, false);
    if (quiet != nullptr) seen = *quiet;
    sample.twin.debug_log = quiet == nullptr;
  }
  shrink_hiding(sample, [&](const Sample& candidate) {
    const Violation* again = find_again(candidate, seen, options);
    return again != nullptr && again->weight() >= seen.weight();
  });
  if (has_trait(seen.cause.law, kBlamesInput))
    blame(target_.domain.signature, sample.hiding, seen.cause.culprit);
  const std::uint64_t hash = hash_of(seen, !sample.hiding.empty());
  const auto known = kept_.find(hash);
  if (known != kept_.end() && known->second.weight >= seen.weight()) return;

  // A stored answer is for one case, not for its neighbours: a smaller one must earn its severity alone.
  JudgeOptions alone = options;
  alone.has_expected_answer = false;
  Weight weight = seen.weight();
  if (options.has_expected_answer) std::get<Trust>(weight) = Trust::plausible;
  Sample small = sample;
  shrink(target_.domain.signature, small, kShrinkBudget, [&](const Sample& candidate) {
    const Violation* again = find_again(candidate, seen, alone);
    if (again == nullptr || again->weight() < weight) return false;
    weight = again->weight();
    return true;
  });
  const bool has_shrunk = small.twin != sample.twin;
  std::optional<Counterexample> found = explain(small, seen, has_shrunk ? alone : options);
  if (!found && has_shrunk) found = explain(small = sample, seen, options);
  // A long loop that ends, given the whole work limit, is no hang. One stall is the machine's.
  const bool took_long = seen.cause.subject == crash::kHang || seen.cause.subject == crash::kStall;
  if (!found && seen.cause.law == Law::no_crash && took_long) return;
  if (!found) found.emplace(explain_flaky(target_, sample, seen)).is_flaky = true;
  if (options.has_expected_answer) found->finding.trust = std::max(found->finding.trust, seen.trust);
  sink_(*found);
  kept_[hash] = {std::max(weight, seen.weight()), std::move(small), std::move(seen)};
}

void Recorder::finish() {
  for (const auto& [hash, kept] : kept_) {
    const Law law = kept.violation.cause.law;
    // The law may be broken in several ways, some of them rare.
    const bool is_usual = sightings_[hash].count * 2 >= accepted_;
    if (accepted_ == 0 || accepted_breaking_[static_cast<std::size_t>(law)] != accepted_ || !is_usual)
      continue;
    const auto found =
        explain(kept.sample, kept.violation, {.thorough = true, .breaks_on_every_case = true, .only = law});
    if (found && found->finding.severity > std::get<Severity>(kept.weight)) sink_(*found);
  }
}

}  // namespace infercheck::properties
