#include "properties/search/unchanged.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text/print.h"
#include "properties/laws/laws.h"
#include "properties/laws/report.h"
#include "properties/search/replay.h"
#include "properties/verdict/severity.h"

// Both versions are held to the laws on the very case on which they differ. Those verdicts tell a fix from a
// regression, and a fault that has spread from one that was there.
namespace infercheck::properties {
namespace {

bool faults_answer(const Violation& violation) { return has_trait(violation.cause.law, kFaultsAnswer); }

bool has_like(const List<Violation>& violations, const Violation& wanted) {
  return std::ranges::any_of(violations, [&](const Violation& it) { return it.cause == wanted.cause; });
}

/// Applies the laws that judge one answer, whatever the trial was opened for.
void judge_answer(Trial& trial, void (*judge)(Trial&)) {
  const JudgeOptions options = trial.options;
  trial.options.thorough = true;
  trial.options.only = Law::in_bounds;
  trial.violations.clear();
  judge(trial);
  trial.options = options;
}

/// Whether a violation is about the part of the answer that changed. On a variant, and against a model, the
/// first wrong output stands for the rest.
bool bears_on(const Violation& violation, const Departure& departure, const Trial& trial) {
  const Cause& cause = violation.cause;
  if (!faults_answer(violation)) return false;
  if (!departure.port || cause.law == Law::in_bounds) return true;
  const bool is_of_dtype = cause.law == Law::dtype || cause.aspect == Aspect::wrong_dtype;
  if (is_of_dtype != (departure.kind == DifferenceKind::changed_dtype)) return false;
  if (cause.law == Law::range) return departure.kind == DifferenceKind::changed_range;
  if (trial.hiding != nullptr) return true;
  const std::size_t port = trial.answer.outputs[violation.output].port;
  const bool stands_for_rest = cause.law == Law::reference || cause.law == Law::static_shape;
  return stands_for_rest ? port <= *departure.port : port == *departure.port;
}

/// The first instance of the departure's port on which the answers differ.
std::size_t changed_output(const Departure& departure, const Outcome& before, const Outcome& after) {
  for (std::size_t index = 0; departure.port && index < std::min(before.outputs.size(), after.outputs.size());
       ++index) {
    if (after.outputs[index].port == departure.port && after.outputs[index] != before.outputs[index])
      return index;
  }
  return 0;
}

/// Whether an output of an accepted variant is malformed, or excludes its twin's.
bool contradicts_twin(const Trial& trial, std::size_t index) {
  const Outcome& whole = trial.answer;
  const Outcome& partial = trial.variant_answer;
  if (trial.hiding == nullptr || !whole.accepted() || !partial.accepted() ||
      index >= std::min(whole.outputs.size(), partial.outputs.size()) || !is_written(whole, index) ||
      is_malformed(whole.outputs[index]))
    return false;
  return !is_written(partial, index) || is_malformed(partial.outputs[index]) ||
         find_conflict(partial.outputs[index].shape, whole.outputs[index].shape);
}

/// The first input whose rank is hidden, if any.
Culprit hidden_rank(const Trial& trial) {
  if (trial.hiding == nullptr) return {};
  for (const HiddenInput& input : *trial.hiding) {
    if (input.kind == HiddenInput::Kind::rank)
      return {Culprit::Kind::rank, trial.signature.inputs[input.port].name};
  }
  return {};
}

bool narrows_ranges(const Output& before, const Output& after) {
  return before.ranges.empty() ||
         std::ranges::equal(before.ranges, after.ranges, [](const Range& wide, const Range& narrow) {
           return wide.contains(narrow.min) &&
                  (narrow.max == Range::kUnbounded ? wide.max == narrow.max : wide.contains(narrow.max));
         });
}

std::string describe_change(const Trial& trial, const Outcome& before, const Departure& departure) {
  const Outcome& after = trial.current_answer();
  const std::string hidden = trial.hiding == nullptr ? "" : " with " + what_is_hidden(trial);
  if (departure.kind == DifferenceKind::changed_tiling)
    return "tiling gives another answer than on the base revision";
  if (!departure.port) {
    // By Status.
    constexpr std::array kVerbs{"accepts", "rejects", "crashes on"};
    if (before.status == after.status)
      return "gives another number of outputs than the base revision" + hidden;
    return fmt::format("{} a case{} that the base revision {}", kVerbs[static_cast<int>(after.status)],
                       hidden, kVerbs[static_cast<int>(before.status)]);
  }
  const std::size_t index = changed_output(departure, before, after);
  return fmt::format("{} is {}{}, but {} on the base revision", trial.output_name(after, index),
                     to_text(after.outputs[index]), hidden, to_text(before.outputs[index]));
}

}  // namespace

UnchangedLaw::UnchangedLaw(const Target& old_version, const Target& new_version)
    : pair_(old_version, new_version), old_(old_version), other_twin_(old_version) {}

bool UnchangedLaw::run_old(const Trial& trial) {
  std::optional<Case> twin = pair_.carry(*trial.twin, pair_.new_version);
  if (!twin) return false;
  old_twin_ = std::move(*twin);
  JudgeOptions options = trial.options;
  if (trial.is_plainly_valid() && trial.namesake.empty()) options.evidence = Evidence::valid;
  old_.open(old_twin_, options);
  if (trial.hiding == nullptr) return true;
  const std::optional<Case> variant = pair_.carry(trial.variant, pair_.new_version);
  if (!variant || !find_hiding(old_twin_, *variant, old_hiding_)) return false;
  old_.run_variant(old_hiding_);
  return true;
}

/// Then its variants change too, and say nothing more.
bool UnchangedLaw::has_mended_twin(Trial& trial) {
  if (same_answer(old_.answer, trial.answer)) return false;
  const Hiding* const hiding = std::exchange(trial.hiding, nullptr);
  old_.hiding = nullptr;
  judge_answer(old_, judge_static);
  judge_answer(trial, judge_static);
  trial.hiding = hiding;
  old_.hiding = &old_hiding_;
  return std::ranges::any_of(old_.violations, [&](const Violation& it) {
    return faults_answer(it) && it.cause.law != Law::dtype && !has_like(trial.violations, it);
  });
}

/// A wrong answer to unknowns fits some of the cases that they stand for, by luck. Looking for the others is
/// slow. So a site that has often shown a fix is taken at its word, and a search does not ask about a witness
/// that would not be kept.
bool UnchangedLaw::old_fails_with_another_twin(const Trial& trial, const Violation& violation) {
  constexpr std::size_t kTwins = 16;
  constexpr int kEnoughFixes = 100;
  if (trial.hiding == nullptr || !old_.variant_answer.accepted()) return false;
  Experience& known = experience_[{violation.site, violation.cause.law, violation.cause.subject}];
  if (!trial.options.only && known.regression >= violation.weight()) return false;
  if (known.fixes >= kEnoughFixes && !known.regression) return true;
  bool fails = false;
  for_each_twin(pair_.old_version, old_.variant, std::nullopt, kTwins, [&](const Sample& sample) {
    if (fails) return;
    judge_sample(other_twin_, sample, {});
    fails = std::ranges::any_of(other_twin_.violations, faults_answer) ||
            contradicts_twin(other_twin_, violation.output);
  });
  known.fixes += fails ? 1 : 0;
  if (!fails) known.regression = std::max(known.regression, std::optional(violation.weight()));
  return fails;
}

bool UnchangedLaw::is_fix(const Trial& trial, const Departure& departure, const Violation& change) {
  if (std::ranges::any_of(broken_, [&](const Violation& it) {
        return bears_on(it, departure, trial) && !has_like(old_.violations, it);
      }))
    return false;
  if (std::ranges::any_of(old_.violations, [&](const Violation& it) {
        return bears_on(it, departure, old_) && !has_like(broken_, it);
      }))
    return true;
  // The laws stop at the first wrong output, which may be wrong in both versions.
  if (!departure.port || trial.hiding == nullptr || contradicts_twin(trial, change.output)) return false;
  return contradicts_twin(old_, change.output) || old_fails_with_another_twin(trial, change);
}

/// Nothing where a whole function is gone, which is reported once.
std::optional<DifferenceKind> UnchangedLaw::kind_of(const Departure& departure, const Outcome& before,
                                                    const Outcome& after) const {
  if (!departure.port) return departure.kind;
  const host::Functions& functions = pair_.new_version.subject.functions();
  const std::size_t index = changed_output(departure, before, after);
  if (departure.kind == DifferenceKind::changed_dtype) {
    if (functions.dtype == nullptr && !after.outputs[index].dtype) return std::nullopt;
    if (!before.outputs[index].dtype) return DifferenceKind::more_precise;
  } else if (departure.kind == DifferenceKind::changed_range) {
    if (functions.range == nullptr) return std::nullopt;
    if (pair_.old_version.subject.functions().range == nullptr ||
        narrows_ranges(before.outputs[index], after.outputs[index]))
      return DifferenceKind::more_precise;
  } else if (before.writes[index].rank == kNoSite) {
    return DifferenceKind::more_precise;
  }
  return departure.kind;
}

/// Whether the case can be believed is for the version that accepts it to say, or the better of the two.
std::optional<Violation> UnchangedLaw::judge_change(Trial& trial, const Departure& departure) {
  const Outcome& before = old_.current_answer();
  const std::optional<DifferenceKind> kind = kind_of(departure, before, trial.current_answer());
  // A variant is run without the dtype function.
  if (!kind || (trial.hiding != nullptr && departure.kind == DifferenceKind::changed_dtype))
    return std::nullopt;
  Violation violation{{.law = Law::unchanged, .subject = std::string(name_of(*kind))},
                      departure.new_site,
                      changed_output(departure, before, trial.current_answer())};
  assess(trial.current_answer().accepted() && trial.trust() > old_.trust() ? trial : old_, violation);
  Culprit& culprit = violation.cause.culprit;
  if (kind == DifferenceKind::less_precise) culprit = hidden_rank(trial);
  if (is_fix(trial, departure, violation)) {
    if (culprit.kind == Culprit::Kind::rank && trial.hiding->size() == 1) mended_ranks_.insert(culprit.input);
    return std::nullopt;
  }
  if (trial.options.explain) {
    violation.explanation = {
        describe_change(trial, before, departure), {to_text(before)}, trial.current_case()};
    if (trial.hiding != nullptr) violation.explanation.twin = *trial.twin;
  }
  return violation;
}

void UnchangedLaw::apply(Trial& trial) {
  const bool is_variant = trial.hiding != nullptr;
  const bool is_comparable = run_old(trial);
  // What became of the twin is reported for the twin.
  const bool follows_twin =
      is_comparable && is_variant && (old_.answer.status != trial.answer.status || has_mended_twin(trial));
  trial.violations.clear();
  if (!is_comparable || follows_twin) return;
  find_departures(old_.current_answer(), trial.current_answer(), departures_);
  if (departures_.empty() && same_answer(old_.answer, trial.answer)) return;

  judge_answer(old_, apply_laws);
  judge_answer(trial, apply_laws);
  broken_ = trial.violations;
  trial.violations.clear();
  for (const Violation& violation : broken_) {
    const bool failed_then = std::ranges::any_of(old_.violations, [&](const Violation& it) {
      return it.cause.law == violation.cause.law || (faults_answer(it) && it.severity >= violation.severity);
    });
    if (faults_answer(violation) && !failed_then && !old_fails_with_another_twin(trial, violation))
      trial.violations.push_back(violation);
  }
  for (const Departure& departure : departures_) {
    if (const std::optional<Violation> change = judge_change(trial, departure))
      trial.violations.push_back(*change);
  }
}

std::vector<TracedFinding> UnchangedLaw::find_intended(const Case& c, const Expectation& expectation) {
  const auto intent = [](DifferenceKind kind, Site site) {
    return TracedFinding{{.cause = {.law = Law::unchanged, .subject = std::string(name_of(kind))}},
                         host::stack_of(site)};
  };
  host::forget_stacks();
  const bool is_comparable = pair_.compare({c, {}}, {.probes = {.patient = true, .stacks = true}});
  if (!meets(pair_.new_answer, expectation)) return {};
  if (!is_comparable) return {intent(DifferenceKind::signature, kNoSite)};
  std::vector<TracedFinding> intended;
  for (const Departure& departure : pair_.departures) {
    // The case must fail with this one part of the answer put back.
    Outcome undone = departure.port ? pair_.new_answer : pair_.old_answer;
    for (std::size_t index = 0; departure.port && index < undone.outputs.size(); ++index) {
      Output& output = undone.outputs[index];
      if (output.port != departure.port || index >= pair_.old_answer.outputs.size()) continue;
      const Output& before = pair_.old_answer.outputs[index];
      const bool is_of_dtype = departure.kind == DifferenceKind::changed_dtype;
      const std::optional<DType> dtype = is_of_dtype ? before.dtype : output.dtype;
      if (!is_of_dtype) output = before;
      output.dtype = dtype;
    }
    const std::optional<DifferenceKind> kind = kind_of(departure, pair_.old_answer, pair_.new_answer);
    // `0..` claims nothing of an answer, but is the only way to ask for a range that has lost its bounds.
    const std::size_t index = changed_output(departure, pair_.old_answer, pair_.new_answer);
    const bool repeats_range = kind == DifferenceKind::changed_range && expectation.outputs[index] &&
                               expectation.outputs[index]->ranges == pair_.new_answer.outputs[index].ranges;
    if (kind && (repeats_range || !meets(undone, expectation)))
      intended.push_back(intent(*kind, departure.new_site));
  }
  return intended;
}

}  // namespace infercheck::properties
