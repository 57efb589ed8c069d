#pragma once

#include "properties/search/counterexample.h"

// What a function keeps between calls. State that the first call sets shows only in a fresh process.
namespace infercheck::worker {

/// Whether either case answers differently after the other.
std::optional<properties::Counterexample> compare_call_orders(const properties::Target& target,
                                                              const Case& one, const Case& other);

/// Runs accepted cases and their neighbours in several orders. Gives a pair of them whose order matters, and
/// the static variables that they write.
std::vector<properties::Counterexample> find_kept_state(const properties::Target& target,
                                                        const std::vector<Case>& accepted);

}  // namespace infercheck::worker
