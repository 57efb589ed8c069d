#include "properties/search/recorder.h"

#include <bit>
#include <bitset>

#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/laws/laws.h"
#include "properties/laws/oddness.h"

namespace infercheck::properties {
namespace {

constexpr std::size_t kShrinkBudget = 1500;

/// For these laws the same line can be wrong about one input and right about another.
bool depends_on_culprit(Law law) {
  return law == Law::sound || law == Law::well_formed || law == Law::accepts_unknown || law == Law::in_bounds;
}

std::uint64_t cause_of(const Violation& violation, const Hiding* hiding) {
  const std::size_t hidden = hiding == nullptr                   ? 0
                             : depends_on_culprit(violation.law) ? culprit(*hiding)
                                                                 : !hiding->empty();
  return mix(mix(mix(static_cast<std::uint64_t>(violation.law), violation.key), violation.site), hidden);
}

/// A violation that did not recur. A crash is a fault however seldom it comes; anything else shows kept
/// state.
Evidence evidence_of_flaky(const Target& target, const Sample& sample, const Violation& seen) {
  const std::string& crash = seen.account.detail;

  Violation flaky = seen;
  flaky.site = kNoSite;
  if (seen.law == Law::no_crash) {
    flaky.account = {crash,
                     "crashed once (" + crash + "), but not when run again: it depends on what memory held",
                     "an answer or a rejection"};
  } else {
    flaky.law = Law::deterministic;
    flaky.severity = Severity::error;
    flaky.account = {
        "earlier calls", "the answer depends on earlier calls",
        "one answer; the case broke " + std::string(name_of(seen.law)) + " once, and not when run again"};
  }
  hide(sample.twin, sample.hiding, flaky.account.witness.emplace());
  return to_evidence(target, flaky);
}

}  // namespace

void judge_sample(Trial& trial, const Sample& sample, const JudgeOptions& options) {
  trial.open(sample.twin, options);
  if (sample.hiding.empty()) {
    judge_static(trial);
  } else {
    trial.run_variant(sample.hiding);
    judge_variant(trial);
  }
}

Evidence to_evidence(const Target& target, const Violation& violation) {
  const Signature& signature = target.domain.signature;
  const Account& account = violation.account;
  Evidence evidence{.finding = {.op = signature.op,
                                .law = violation.law,
                                .detail = account.detail,
                                .severity = violation.severity,
                                .trust = violation.trust,
                                .message = account.message,
                                .witness = to_text(signature, *account.witness),
                                .twin = account.twin ? to_text(signature, *account.twin) : "",
                                .expected = account.expected},
                    .stack = host::stack_of(violation.site),
                    .oddness = violation.oddness};
  if (host::guard_is_worn_out() && violation.law == Law::no_crash) {
    evidence.finding.actual = "crash: " + account.detail;
  } else {
    Outcome outcome;
    target.subject.run(*account.witness, {.call = {.message = true}, .probes = {.patient = true}}, outcome);
    evidence.finding.actual = to_text(outcome);
  }
  return evidence;
}

Recorder::Recorder(const Target& target, EvidenceSink sink)
    : target_(target), sink_(std::move(sink)), retrial_(target) {}

void Recorder::record(const Trial& trial) {
  std::bitset<kLaws.size()> broken;
  for (const Violation& violation : trial.violations) {
    const auto law = static_cast<std::size_t>(violation.law);
    if (trial.hiding == nullptr && trial.answer.accepted() && violation.oddness < kRare && !broken.test(law))
      ++accepted_breaking_[law];
    broken.set(law);

    Sighting& sighting = sightings_[cause_of(violation, trial.hiding)];
    // Unknowns in several inputs may come down to a different one each time, so look again now and then.
    const bool is_mixed = trial.hiding != nullptr && culprit(*trial.hiding) == kSeveralInputs;
    ++sighting.count;
    const bool is_better = sighting.count == 1 || violation.weight() > sighting.best;
    if (is_better) sighting.best = violation.weight();
    if (!is_better && !(is_mixed && std::has_single_bit(sighting.count))) continue;
    investigate({*trial.twin, trial.hiding == nullptr ? Hiding{} : *trial.hiding}, violation,

                {.thorough = true, .vouched = trial.options.vouched, .only = violation.law});
  }
}

const Violation* Recorder::find_again(const Sample& sample, const Violation& seen,
                                      const JudgeOptions& options, bool at_same_site) {
  if (host::guard_is_worn_out() && !options.explain) return nullptr;
  judge_sample(retrial_, sample, options);
  for (const Violation& violation : retrial_.violations) {
    if (violation.law == seen.law && violation.key == seen.key &&
        (!at_same_site || violation.site == seen.site))
      return &violation;
  }
  return nullptr;
}

std::optional<Evidence> Recorder::explain(const Sample& sample, const Violation& seen, JudgeOptions options) {
  options.explain = true;
  host::forget_stacks();
  // Recording stacks renames sites.
  const Violation* violation = find_again(sample, seen, options, false);
  // Explaining formats log messages, which can itself crash.
  if (violation == nullptr && !retrial_.violations.empty() && retrial_.violations[0].law == Law::no_crash) {
    violation = retrial_.violations.begin();
  }
  if (violation == nullptr) return std::nullopt;
  return to_evidence(target_, *violation);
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
  const std::uint64_t cause = cause_of(seen, &sample.hiding);
  const auto known = causes_.find(cause);
  if (known != causes_.end() && known->second.weight >= seen.weight()) return;

  // The tree vouches for one case, not for its neighbours: a smaller one must earn its severity alone.
  JudgeOptions alone = options;
  alone.vouched = false;
  Weight weight = seen.weight();
  if (options.vouched) std::get<Trust>(weight) = Trust::plausible;
  Sample small = sample;
  shrink(target_.domain.signature, small, kShrinkBudget, [&](const Sample& candidate) {
    const Violation* again = find_again(candidate, seen, alone);
    if (again == nullptr || again->weight() < weight) return false;
    weight = again->weight();
    return true;
  });
  const bool has_shrunk = small.twin != sample.twin;
  std::optional<Evidence> evidence = explain(small, seen, has_shrunk ? alone : options);
  if (!evidence && has_shrunk) evidence = explain(sample, seen, options);
  if (!evidence) {
    // A long loop that ends, given the whole work limit, is no hang.
    if (seen.law == Law::no_crash && seen.account.detail == "hang") return;
    evidence = evidence_of_flaky(target_, sample, seen);
  }
  if (options.vouched) evidence->finding.trust = std::max(evidence->finding.trust, seen.trust);
  sink_(*evidence);
  causes_[cause] = {std::max(weight, seen.weight()), std::move(*evidence), sample.hiding.empty()};
}

void Recorder::promote_universal_faults(std::uint64_t accepted_cases) {
  for (auto& [key, cause] : causes_) {
    Finding& finding = cause.evidence.finding;
    const bool is_starred = finding.law == Law::well_formed || finding.law == Law::in_bounds;
    const bool is_universal =
        accepted_cases > 0 && accepted_breaking_[static_cast<std::size_t>(finding.law)] == accepted_cases;
    // The law may be broken in several ways, some of them rare.
    const bool is_usual = sightings_[key].count * 2 >= accepted_cases;
    const bool is_refusal = finding.actual.starts_with("reject");
    if (!is_starred || is_refusal || !is_universal || !is_usual || !cause.is_static ||
        finding.severity == Severity::error)
      continue;
    finding.severity = Severity::error;
    finding.message += ", as on every accepted case";
    sink_(cause.evidence);
  }
}

}  // namespace infercheck::properties
