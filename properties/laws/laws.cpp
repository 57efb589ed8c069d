#include "properties/laws/laws.h"

namespace infercheck::properties {
namespace {

bool is_usable(const Outcome& outcome, std::size_t index) {
  return is_written(outcome, index) && !is_malformed(outcome.outputs[index]);
}

/// A read past the rank is noted, so it is always followed up. Raw data is merely handed out.
bool should_refill(const Trial& trial, const Outcome& outcome) {
  return outcome.notes.overread != kNoSite || trial.wants(Law::in_bounds);
}

}  // namespace

void judge_static(Trial& trial) {
  const Outcome& answer = trial.answer;
  if (answer.status == Status::crashed) {
    check_no_crash(trial, *trial.twin, answer);
    return;
  }
  check_declared_data(trial);
  if (should_refill(trial, answer)) check_in_bounds(trial, *trial.twin, answer);
  // The rerun with the debug log on is also where a bad log message crashes.
  if (trial.wants(Law::deterministic) || trial.wants(Law::no_crash)) check_deterministic(trial);
  if (trial.model != nullptr) check_reference(trial);
  if (!answer.accepted()) return;

  for (std::size_t index = 0; index < answer.outputs.size(); ++index) check_well_formed(trial, answer, index);
  if (trial.functions.dtype != nullptr) check_dtype(trial);
  if (trial.wants(Law::narrowing)) check_narrowing(trial);
  if (trial.model == nullptr) return;
  check_rejects_invalid(trial);
  check_precise(trial);
  if (trial.options.thorough && trial.is_plainly_valid()) check_identities(trial);
}

void judge_variant(Trial& trial) {
  const Outcome& whole = trial.answer;
  const Outcome& answer = trial.variant_answer;
  if (answer.status == Status::crashed) {
    // A crash that the twin shares has nothing to do with hiding.
    if (whole.status != Status::crashed) check_no_crash(trial, trial.variant, answer);
    return;
  }
  const bool twin_counts = whole.accepted() && trial.verdict.validity != reference::Validity::invalid;
  if (!twin_counts) {
    if (answer.accepted() && whole.status == Status::rejected && trial.model != nullptr) check_precise(trial);
    return;
  }
  if (!answer.accepted()) {
    check_accepts_unknown(trial);
    return;
  }
  // Outputs usually share their dims and their fault, so the first that is wrong stands for the rest.
  for (std::size_t index = 0; index < answer.outputs.size(); ++index) {
    if (!is_usable(whole, index)) continue;
    if (!check_well_formed(trial, answer, index) || !check_sound(trial, index)) return;
    check_range(trial, index);
  }
  if (should_refill(trial, answer)) check_in_bounds(trial, trial.variant, answer);
  if (trial.model != nullptr) check_precise(trial);
}

}  // namespace infercheck::properties
