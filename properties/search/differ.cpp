#include "properties/search/differ.h"

#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/generate/plausibility.h"

namespace infercheck::properties {
namespace {

constexpr std::size_t kMostCauses = 200;
constexpr std::size_t kDifferenceShrinkBudget = 3'000;

/// Any regrouping of a formula moves the point at which it overflows, and no tensor is that large.
bool overflows_on_absurd_sizes(const Case& twin, const std::array<Outcome, 2>& answers) {
  const auto overflows = [](const Outcome& answer) {
    return answer.status == Status::crashed && crash::is_overflow(answer.reason);
  };
  return std::ranges::any_of(answers, overflows) && magnitude(twin) > kHuge;
}

}  // namespace

Differ::Differ(const Target& old_version, const Target& new_version, Sink sink)
    : versions_{&old_version, &new_version},
      same_layout_(have_same_layout(old_version.subject.signature(), new_version.subject.signature())),
      sink_(std::move(sink)) {}

/// False if the other version cannot be given the case.
bool Differ::compare(const Case& twin, const Case& c, const host::RunOptions& options,
                     const Outcome* lead_answer) {
  host::Subject& lead = versions_[lead_]->subject;
  host::Subject& other = versions_[1 - lead_]->subject;
  departures_.clear();
  const std::optional<Case> carried =
      same_layout_ ? std::nullopt : carry_by_name(c, lead.signature(), other.signature());
  if (!same_layout_ && !carried) return false;
  if (lead_answer != nullptr) {
    answers_[lead_] = *lead_answer;
  } else {
    lead.run(c, options, answers_[lead_]);
  }
  other.run(carried ? *carried : c, options, answers_[1 - lead_]);
  if (!overflows_on_absurd_sizes(twin, answers_)) find_departures(answers_[0], answers_[1], departures_);
  return true;
}

bool Differ::compare(const Sample& sample, const host::RunOptions& options) {
  hide(sample.twin, sample.hiding, variant_);
  return compare(sample.twin, variant_, options, nullptr);
}

void Differ::judge(Trial& trial) {
  lead_ = &trial.domain == &versions_[0]->domain ? 0 : 1;
  const bool is_variant = trial.hiding != nullptr;
  if (host::guard_needs_restart() ||
      !compare(*trial.twin, trial.current_case(), {.call = {.dtypes = trial.ran_dtypes()}},
               &trial.current_answer()))
    return;
  if (!is_variant) is_twin_accepted_ = is_accepted();
  for (const Departure& departure : List<Departure>(departures_)) {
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
  const bool ran = compare({sample.twin, {}}, {});
  return score + static_cast<int>(sample.hiding.size()) + (ran && is_accepted() ? 0 : kImplausible);
}

void Differ::investigate(Sample sample, const Departure& seen) {
  const Domain& domain = versions_[lead_]->domain;
  int weight = weigh(sample, implausibility(domain, sample.twin));
  shrink(domain.signature, sample, kDifferenceShrinkBudget, [&](const Sample& candidate) {
    const int score = implausibility(domain, candidate.twin);
    if (score > weight || host::guard_needs_restart() || !compare(candidate, {})) return false;
    if (std::ranges::count(departures_, seen) == 0) return false;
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
  compare(sample, {.call = {.message = true}, .probes = {.patient = true, .stacks = true}});
  const Departure* found = std::ranges::find_if(
      departures_, [&](const Departure& now) { return now.kind == seen.kind && now.port == seen.port; });
  if (found == departures_.end()) return;
  const Signature& signature = versions_[1]->subject.signature();
  sink_({{.op = signature.op,
          .kind = seen.kind,
          .output = seen.port ? signature.outputs[*seen.port].name : "",
          .witness = to_text(versions_[lead_]->subject.signature(), variant_),
          .old_answer = to_text(answers_[0]),
          .new_answer = to_text(answers_[1]),
          .plausible = weight < kImplausible},
         host::stack_of(found->new_site),
         weight});
}

}  // namespace infercheck::properties
