#include "properties/laws/laws.h"

#include "properties/laws/checks.h"
#include "properties/laws/identity_trial.h"

namespace infercheck::properties {
namespace {

bool has(const host::Functions& functions, const reference::Model* model, Needs needs) {
  return needs == Needs::nothing || (needs == Needs::model && model != nullptr) ||
         (needs == Needs::dtype_function && functions.dtype != nullptr);
}

/// Unrolled, this is a few direct calls.
template <Stage kStage>
void apply_checks(Trial& trial) {
#pragma GCC unroll 64
  for (const auto& check : kChecks) {
    if ((check.stages & kStage) != 0 && (info(check.law).needs == Needs::tiling_function ||
                                         has(trial.functions, trial.model, info(check.law).needs)))
      check.function(trial);
  }
}

void check_identities(Trial& trial) {
  if (trial.answer.outputs.empty() || is_malformed(trial.answer.outputs[0])) return;
  for (const reference::Identity& identity : trial.model->identities()) {
    for (const auto& check : kIdentities) {
      if (check.law != identity.law || !trial.wants(check.law)) continue;
      IdentityTrial op(trial, identity);
      check.function(op);
    }
  }
}

}  // namespace

bool applies_to(const Target& target, Law law) {
  return has(target.subject.functions(), target.model, info(law).needs) ||
         (target.model != nullptr &&
          std::ranges::contains(target.model->identities(), law, &reference::Identity::law));
}

void judge_static(Trial& trial) {
  // What inference makes of a tiled case is judged where it is searched by itself.
  if (trial.twin->is_tiled() && !trial.answer.tiling.was_called()) return;
  if (trial.twin->is_tiled() && trial.answer.status != Status::crashed)
    return trial.answer.accepted() ? apply_checks<kTilingAccepted>(trial)
                                   : apply_checks<kTilingRefused>(trial);
  if (trial.answer.status == Status::crashed) return apply_checks<kCrashed>(trial);
  if (!trial.answer.accepted()) return apply_checks<kStaticRefused>(trial);
  apply_checks<kStaticAccepted>(trial);
  if (trial.options.thorough && trial.is_plainly_valid()) check_identities(trial);
}

void judge_variant(Trial& trial) {
  const Outcome& whole = trial.answer;
  const Outcome& answer = trial.variant_answer;
  // A crash that the twin shares has nothing to do with hiding.
  if (whole.status == Status::crashed || trial.twin->is_tiled()) return;
  if (answer.status == Status::crashed) return apply_checks<kCrashed>(trial);
  if (!whole.accepted() && answer.accepted()) return apply_checks<kOnlyVariantAccepted>(trial);
  if (!whole.accepted() || trial.verdict.validity == reference::Validity::invalid) return;
  if (!answer.accepted()) return apply_checks<kVariantRefused>(trial);
  for (std::size_t index = 0; index < answer.outputs.size(); ++index) {
    if (!is_written(whole, index) || is_malformed(whole.outputs[index])) continue;
    for (const auto& check : kOutputChecks) {
      if (!check.function(trial, index)) return;
    }
  }
  apply_checks<kVariantAccepted>(trial);
}

}  // namespace infercheck::properties
