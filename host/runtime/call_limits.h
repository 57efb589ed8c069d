#pragma once

#include <cstddef>

// The memory and the sleep that one call may take. Like its work they are counted, not timed, so every
// machine agrees.
namespace infercheck::host {

/// Starts to see the allocations that libraries make for the code under test. Needed once.
void watch_allocations();

/// For the guard, before each call.
void reset_call_limits();

/// What the last call allocated and did not free.
std::size_t bytes_held_by_call();

/// Whether the last call locked a mutex.
bool call_took_lock();

}  // namespace infercheck::host
