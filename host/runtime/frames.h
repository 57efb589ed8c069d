#pragma once

// Catches the use of a variable after its function has returned. On request, AddressSanitizer's
// instrumentation takes each frame from here, and marks it dead on return.
namespace infercheck::host {

extern "C" int __wrap___asan_option_detect_stack_use_after_return;

/// Around a call. Frames are not reused within one, and an abandoned call leaks none.
void watch_frames(bool is_on);
inline bool watching_frames() { return __wrap___asan_option_detect_stack_use_after_return != 0; }

bool is_in_watched_frame(const void* address);

/// For the host's own reads, which are not instrumented.
void require_live_frame(const void* address);

}  // namespace infercheck::host
