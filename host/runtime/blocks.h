#pragma once

#include <cstdint>
#include <vector>

namespace infercheck::host {

/// The address of each block of the code under test that has run so far, or else of each that has not. Empty
/// unless it was built with -fsanitize-coverage=control-flow.
std::vector<std::uintptr_t> blocks_that(bool ran);

}  // namespace infercheck::host
