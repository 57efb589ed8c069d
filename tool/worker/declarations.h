#pragma once

#include <vector>

#include "properties/search/examiner.h"

namespace infercheck::worker {

/// The law `declaration`, after a search. It runs the dtype function, so it belongs in a child process.
std::vector<Finding> check_declarations(const properties::Target& target, const properties::Tally& tally);

}  // namespace infercheck::worker
