#pragma once

#include "core/outcome.h"

namespace infercheck::host {

/// Where the code under test is now. Costs a load, unless stacks are being recorded.
Site current_site();

/// Tells the probes that the running call has logged its first error.
void mark_refusal();

/// Ends the running call as a crash of this kind, for misuse that would corrupt the real host's memory.
/// Outside a guarded call it aborts.
[[noreturn]] void abandon_call(const char* kind);

}  // namespace infercheck::host
