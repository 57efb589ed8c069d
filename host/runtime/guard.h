#pragma once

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

/// Takes over the fatal signals and starts the clock. Needed once in each process, forked ones too.
void arm_guard();

/// Not reentrant, and for one thread.
Crash guarded(void (*body)(void*), void* data, const ProbeOptions& options);

/// Whether abandoned calls have cost this process so much time or memory that it should make way for another.
bool guard_is_worn_out();

}  // namespace infercheck::host
