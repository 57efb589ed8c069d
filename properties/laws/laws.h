#pragma once

#include "properties/laws/trial.h"

// Each law is written once, against a Trial, and serves every operator and every engine.
namespace infercheck::properties {

/// Applies every law about one static case. The trial must be open.
void judge_static(Trial& trial);

/// Applies every law about the variant that has just run.
void judge_variant(Trial& trial);

// The laws by what they compare. The two functions above decide when each applies.

// One answer, static or not.
void check_no_crash(Trial& trial, const Case& c, const Outcome& outcome);
bool check_well_formed(Trial& trial, const Outcome& outcome, std::size_t index);
void check_in_bounds(Trial& trial, const Case& c, const Outcome& outcome);
void check_declared_data(Trial& trial);
void check_dtype(Trial& trial);

// The static answer against reruns.
void check_narrowing(Trial& trial);
void check_deterministic(Trial& trial);

// The variant's answer against the static one.
void check_accepts_unknown(Trial& trial);
bool check_sound(Trial& trial, std::size_t index);
void check_range(Trial& trial, std::size_t index);

// An answer against the model.
void check_reference(Trial& trial);
void check_rejects_invalid(Trial& trial);
void check_precise(Trial& trial);
void check_identities(Trial& trial);

}  // namespace infercheck::properties
