#pragma once

#include "properties/trial/trial.h"

// Each law is written once, against a Trial. The search, RapidCheck and libFuzzer all come through here.
namespace infercheck::properties {

/// Whether generated cases can break the law on this target.
bool applies_to(const Target& target, Law law);

/// Applies every law about one static case. The trial must be open.
void judge_static(Trial& trial);

/// Applies every law about the variant that has just run.
void judge_variant(Trial& trial);

}  // namespace infercheck::properties
