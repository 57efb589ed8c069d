#include "properties/search/differ.h"

#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/generate/plausibility.h"

namespace infercheck::properties {
namespace {

constexpr std::size_t kMostCauses = 200;
constexpr std::size_t kDifferenceShrinkBudget = 3'000;

}  // namespace

Differ::Differ(const Target& old_version, const Target& new_version, Sink sink)
    : pair_(old_version, new_version), sink_(std::move(sink)) {}

void Differ::judge(Trial& trial) {
  const bool is_variant = trial.hiding != nullptr;
  if (!pair_.compare(trial)) return;
  if (!is_variant) is_twin_accepted_ = pair_.is_accepted();
  for (const Departure& departure : List<Departure>(pair_.departures)) {
    const int weight = trial.implausibility() +
                       (is_variant ? std::ssize(*trial.hiding) + (is_twin_accepted_ ? 0 : kImplausible) : 0);
    const auto cause = causes_.find(departure);
    if (cause == causes_.end() ? causes_.size() >= kMostCauses : weight >= cause->second) continue;
    causes_[departure] = weight;
    investigate({*trial.twin, is_variant ? *trial.hiding : Hiding()}, departure);
  }
}

/// Fewer unknowns make a better witness, and those that stand for no accepted case a poor one.
int Differ::weigh(const Sample& sample, int score) {
  if (sample.hiding.empty()) return score;
  const bool ran = pair_.compare({sample.twin, {}}, {});
  return score + static_cast<int>(sample.hiding.size()) + (ran && pair_.is_accepted() ? 0 : kImplausible);
}

void Differ::investigate(Sample sample, const Departure& seen) {
  const Domain& domain = pair_.lead().domain;
  int weight = weigh(sample, implausibility(domain, sample.twin));
  shrink(domain.signature, sample, kDifferenceShrinkBudget, [&](const Sample& candidate) {
    const int score = implausibility(domain, candidate.twin);
    if (score > weight || host::guard_needs_restart() || !pair_.compare(candidate, {})) return false;
    if (!std::ranges::contains(pair_.departures, seen)) return false;
    const int now = weigh(candidate, score);
    if (now > weight) return false;
    weight = now;
    return true;
  });
  int& best = causes_[seen];
  best = std::min(best, weight);
  explain(sample, seen, weight);
}

/// The rerun is patient, so a long loop that was taken for a hang is not reported.
void Differ::explain(const Sample& sample, const Departure& seen, int weight) {
  host::forget_stacks();
  pair_.compare(sample, {.call = {.message = true}, .probes = {.patient = true, .stacks = true}});
  const Departure* found = std::ranges::find_if(
      pair_.departures, [&](const Departure& now) { return now.kind == seen.kind && now.port == seen.port; });
  if (found == pair_.departures.end()) return;
  const Signature& signature = pair_.new_version.subject.signature();
  sink_({{.op = signature.op,
          .kind = seen.kind,
          .output = seen.port ? signature.outputs[*seen.port].name : "",
          .witness = to_text(pair_.lead().subject.signature(), pair_.variant),
          .old_answer = to_text(pair_.old_answer),
          .new_answer = to_text(pair_.new_answer),
          .plausible = weight < kImplausible},
         host::stack_of(found->new_site),
         weight});
}

}  // namespace infercheck::properties
