#pragma once

#include <cstdint>
#include <ctime>
#include <string_view>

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

/// The kind of a hang that did no measurable work, and was stopped by the clock.
inline constexpr std::string_view kStall = "stall";
inline constexpr std::string_view kOutOfMemory = "out-of-memory";

inline constexpr int kStallSeconds = 5;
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

/// Whether abandoned calls have cost this process so much time or memory that it should make way for another.
bool guard_is_worn_out();

}  // namespace infercheck::host
