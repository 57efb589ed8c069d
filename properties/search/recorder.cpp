#include "properties/search/recorder.h"

#include <bit>
#include <bitset>

#include "host/runtime/guard.h"
#include "properties/generate/plausibility.h"
#include "properties/laws/laws.h"
#include "properties/laws/report.h"
#include "properties/search/presentation.h"

namespace infercheck::properties {
namespace {

constexpr std::size_t kShrinkBudget = 1500;
constexpr std::size_t kMostValidCalls = 12;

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
                  .trust = std::min(seen.trust, Trust::plausible),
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

void Recorder::keep_valid_call(const Trial& trial) {
  const auto is_like = [&](const Case& kept) {
    const auto same_ranks = [](const List<Tensor>& a, const List<Tensor>& b) {
      return std::ranges::equal(
          a, b, [](const Tensor& x, const Tensor& y) { return x.shape.rank() == y.shape.rank(); });
    };
    return kept.attributes == trial.twin->attributes &&
           std::ranges::equal(kept.inputs, trial.twin->inputs, same_ranks);
  };
  if (valid_calls_.size() < kMostValidCalls && trial.answer.accepted() &&
      std::ranges::none_of(valid_calls_, is_like))
    valid_calls_.push_back(*trial.twin);
}

void Recorder::judge(Trial& trial) {
  const bool is_variant = trial.hiding != nullptr;
  laws_(trial);
  if (!is_variant && trial.answer.accepted() && trial.implausibility() < kRare) count_accepted(trial);
  for (std::size_t index = 0; !is_variant && index < trial.answer.outputs.size(); ++index)
    written_outputs_ |=
        trial.answer.writes[index].rank != kNoSite ? mask_bit(trial.answer.outputs[index].port) : 0;
  if (!is_variant && trial.has_evidence()) keep_valid_call(trial);
  for (const Violation& violation : trial.violations) {
    Sighting& sighting = sightings_[hash_of(violation, is_variant)];
    const bool is_better = ++sighting.count == 1 || violation.weight() > sighting.best;
    if (is_better) sighting.best = violation.weight();
    // Unknowns in several inputs may come down to a different one each time, so look again now and then.
    if (!is_better && !(is_variant && std::has_single_bit(sighting.count) && is_mixed(*trial.hiding)))
      continue;
    investigate({*trial.twin, is_variant ? *trial.hiding : Hiding{}}, violation,
                {.thorough = true, .evidence = trial.options.evidence, .only = violation.cause.law});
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

std::optional<Counterexample> Recorder::explain(const Kept& kept, JudgeOptions options) {
  options.explain = true;
  host::forget_stacks();
  // Recording stacks renames sites.
  const Violation* violation = find_again(kept.sample, kept.violation, options, false);
  // Explaining formats log messages, which can itself crash.
  if (violation == nullptr && !retrial_.violations.empty() &&
      retrial_.violations[0].cause.law == Law::no_crash)
    violation = retrial_.violations.begin();
  if (violation == nullptr) return std::nullopt;
  return to_counterexample(target_, *violation, std::nullopt, kept.unread);
}

/// Evidence is for one case, and would not hold of a smaller one, so such a case is shown as it is.
void Recorder::present(Kept& kept, const JudgeOptions& options) {
  const auto with_weight = [&](const auto& is_enough) -> TakeSample {
    return [&, is_enough](const Sample& candidate) {
      const Violation* again = find_again(candidate, kept.violation, options);
      if (again == nullptr || !is_enough(*again)) return false;
      kept.weight = std::max(kept.weight, again->weight());
      return true;
    };
  };
  const TakeSample is_as_good = with_weight([&](const Violation& it) { return it.weight() >= kept.weight; });
  const TakeSample is_as_grave = with_weight([&](const Violation& it) {
    return it.severity >= std::get<Severity>(kept.weight) && it.trust >= std::get<Trust>(kept.weight);
  });
  const Signature& signature = target_.domain.signature;
  const bool has_evidence = options.evidence != Evidence::none;
  if (!has_evidence) shrink(signature, kept.sample, kShrinkBudget, is_as_good);
  // Each further run of such a case costs as much as a whole search.
  const std::string& kind = kept.violation.cause.subject;
  if (host::guard_needs_restart() || kind == crash::kHang || kind == crash::kStall ||
      kind == crash::kOutOfMemory)
    return;
  const bool is_whole = has_evidence || move_to_valid_call(signature, valid_calls_, kept.sample, is_as_grave);
  const bool is_described = std::get<Trust>(kept.weight) == Trust::trusted && !has_evidence;
  if (!is_described && !has_trait(kept.violation.cause.law, kRestsOnModel) &&
      kept.violation.cause.law != Law::rejects_invalid)
    kept.unread = blank_unread_inputs(target_, is_whole, kept.sample, is_as_good);
  if (!is_whole) use_telling_sizes(target_, kept.unread, kept.sample, is_as_good);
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

  Kept kept{seen.weight(), sample, seen, options.evidence};
  present(kept, options);
  std::optional<Counterexample> found = explain(kept, options);
  if (!found && kept.sample.twin != sample.twin)
    found = explain(kept = {kept.weight, sample, seen, options.evidence}, options);
  // A long loop that ends, given the whole work limit, is no hang. One stall is the machine's.
  const bool took_long = seen.cause.subject == crash::kHang || seen.cause.subject == crash::kStall;
  if (!found && seen.cause.law == Law::no_crash && took_long) return;
  if (!found) found.emplace(explain_flaky(target_, sample, seen)).is_flaky = true;
  sink_(*found);
  kept_[hash] = std::move(kept);
}

bool Recorder::is_broken_on_every_case(const Cause& cause, std::uint64_t hash) {
  if (cause.aspect == Aspect::unwritten) {
    const std::vector<Port>& outputs = target_.domain.signature.outputs;
    return (written_outputs_ &
            mask_bit(std::ranges::find(outputs, cause.subject, &Port::name) - outputs.begin())) == 0;
  }
  // The law may be broken in several ways, some of them rare.
  return accepted_ > 0 && accepted_breaking_[static_cast<std::size_t>(cause.law)] == accepted_ &&
         sightings_[hash].count * 2 >= accepted_;
}

void Recorder::finish() {
  for (const auto& [hash, kept] : kept_) {
    const Law law = kept.violation.cause.law;
    if (!is_broken_on_every_case(kept.violation.cause, hash)) continue;
    const auto found = explain(
        kept, {.thorough = true, .evidence = kept.evidence, .breaks_on_every_case = true, .only = law});
    if (found && found->finding.severity > std::get<Severity>(kept.weight)) sink_(*found);
  }
}

}  // namespace infercheck::properties
