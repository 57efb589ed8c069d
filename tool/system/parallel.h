#pragma once

#include <cstddef>
#include <functional>

namespace infercheck::system {

/// How many processors this process may use.
unsigned processor_count();

/// Calls `work(0)` to `work(count - 1)`, started in that order, on up to `jobs` threads (0: one for each
/// processor). After an exception no more calls start, and the first is rethrown once the others end.
void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work);

}  // namespace infercheck::system
