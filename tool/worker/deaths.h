#pragma once

#include "properties/search/counterexample.h"
#include "tool/worker/isolation.h"

// Crashes that end their process.
namespace infercheck::worker {

/// Throws Error if the death has no case.
properties::Counterexample explain_death(const properties::Target& target, const Death& death);

/// Shrinks the case that killed a child, with one child for each attempt.
Death shrink_death(const properties::Target& target, Death death);

}  // namespace infercheck::worker
