#pragma once

#include "core/outcome.h"

namespace infercheck::host {

/// Where the code under test is now. It costs a few instructions, unless stacks are being recorded.
/// Many lines can follow one edge, so the return addresses tell them apart: that of an accessor, or where the
/// accessor is inlined, that of the hook that asks.
Site current_site(const void* accessor_caller = nullptr,
                  const void* hook_caller = __builtin_return_address(0));

/// Tells the probes that the running call has logged its first error.
void mark_refusal();

/// The code under test has compared a value whose lowest byte is that of an uninitialised variable.
[[gnu::cold]] void note_fill(std::int64_t value);

/// Ends the running call as a crash of this kind, for misuse that would corrupt the real host's memory.
/// Outside a guarded call it aborts.
[[noreturn]] void abandon_call(const char* kind);

}  // namespace infercheck::host
