#pragma once

#include <cstdint>
#include <ctime>

#include "core/crash.h"
#include "core/outcome.h"
#include "host/runtime/probes.h"

// Turns a crash of the code under test into a value. Operators crash on whole classes of input, and
// jumping back takes microseconds where a new process takes milliseconds.
namespace infercheck::host {

struct Crash {
  /// Null if the call returned.
  const char* kind = nullptr;
  Site site = kNoSite;
};

inline constexpr int kStallSeconds = 5;
/// Calls are slow once they have taken this much processor time together, and this much each on average.
inline constexpr double kSlowSeconds = 4;
inline constexpr double kSlowCallSeconds = 250e-6;
inline constexpr int kTicksPerSecond = 10;
inline constexpr timespec kTick{0, 1'000'000'000 / kTicksPerSecond};

/// Takes over the fatal signals and starts the clock. Needed once in each process, forked ones too.
void arm_guard();

/// Not reentrant, and for one thread.
Crash guarded(void (*body)(void*), void* data, const ProbeOptions& options);

/// False on any thread that the call has started.
bool in_guarded_call();

/// Tells apart the calls of this process, or of the child that it waits for; 0 between calls.
std::uint64_t number_of_running_call();

/// Whether slow or abandoned calls have cost this process so much time or memory that it should make way for
/// another.
bool guard_needs_restart();

/// Whether a call has stalled, here or in a child. A busy machine can cause that.
bool has_stalled();

/// Whether the calls of this process or of a child were slow.
bool was_slow();

}  // namespace infercheck::host
