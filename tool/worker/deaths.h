#pragma once

#include "properties/search/counterexample.h"
#include "tool/worker/isolation.h"

// Findings that only a fresh process can establish.
namespace infercheck::worker {

/// Throws Error if the death has no case.
properties::Counterexample explain_death(const properties::Target& target, const Death& death);

/// Shrinks the case that killed a child, with one child for each attempt.
Death shrink_death(const properties::Target& target, Death death);

/// Runs the cases in two orders, each in a new child. This shows state that is set once, by the first call,
/// which no rerun within a process can.
std::optional<properties::Counterexample> compare_call_orders(const properties::Target& target,
                                                              const std::vector<Case>& cases);

}  // namespace infercheck::worker
