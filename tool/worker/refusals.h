#pragma once

#include "properties/search/counterexample.h"

namespace infercheck::worker {

/// Says why an operator accepts no case. It runs a short search of its own, so call it in a child.
TracedFinding explain_refusals(const properties::Target& target, std::uint64_t seed);

}  // namespace infercheck::worker
