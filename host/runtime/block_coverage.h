#pragma once

#include <cstdint>
#include <vector>

namespace infercheck::host {

/// The addresses at which the blocks of the code under test start.
struct BlockCoverage {
  std::vector<std::uintptr_t> ran;
  std::vector<std::uintptr_t> never_ran;
};

/// Over all calls so far. Empty unless the code was built with -fsanitize-coverage=control-flow.
BlockCoverage block_coverage();

}  // namespace infercheck::host
