#include "host/runtime/frames.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/crash.h"
#include "host/runtime/guard.h"
#include "host/runtime/site.h"

// Present when the process has the AddressSanitizer runtime.
extern "C" [[gnu::weak]] void __asan_poison_memory_region(const volatile void* begin, std::size_t size);
extern "C" [[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* begin, std::size_t size);
extern "C" [[gnu::weak]] int __asan_address_is_poisoned(const volatile void* address);

namespace infercheck::host {
namespace {

constexpr std::size_t kSmallestFrame = 64;

alignas(4096) std::array<std::byte, std::size_t{1} << 20> frames;
std::size_t used = 0;

/// Null, for the real stack, once all are taken.
void* take_frame(std::size_t size) {
  const std::size_t start = (used + size - 1) / size * size;
  if (start + size > frames.size() || !in_guarded_call()) return nullptr;
  used = start + size;
  // On return the function clears the flag that the frame's last word points to.
  static char flag = 0;
  const char* const address = &flag;
  __builtin_memcpy(&frames[used - sizeof address], static_cast<const void*>(&address), sizeof address);
  return &frames[start];
}

}  // namespace

void watch_frames(bool is_on) {
  __wrap___asan_option_detect_stack_use_after_return = is_on ? 1 : 0;
  if (used != 0) __asan_unpoison_memory_region(frames.data(), used);
  used = 0;
}

bool is_in_watched_frame(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(frames.data()) < used;
}

void require_live_frame(const void* address) {
  if (is_in_watched_frame(address) && __asan_address_is_poisoned(address) != 0)
    abandon_call(crash::kUseAfterReturn);
}

// host/intercept.rsp sends the code under test here. Each class of frame is twice the size of the last.
extern "C" {

int __wrap___asan_option_detect_stack_use_after_return = 0;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument ends a name
#define INFERCHECK_FRAME_CLASS(n)                                                                 \
  void* __wrap___asan_stack_malloc_##n(std::size_t) { return take_frame(kSmallestFrame << (n)); } \
  void __wrap___asan_stack_free_##n(void* frame, std::size_t size) {                              \
    __asan_poison_memory_region(frame, size);                                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)
INFERCHECK_FRAME_CLASS(0)
INFERCHECK_FRAME_CLASS(1)
INFERCHECK_FRAME_CLASS(2)
INFERCHECK_FRAME_CLASS(3)
INFERCHECK_FRAME_CLASS(4)
INFERCHECK_FRAME_CLASS(5)
INFERCHECK_FRAME_CLASS(6)
INFERCHECK_FRAME_CLASS(7)
INFERCHECK_FRAME_CLASS(8)
INFERCHECK_FRAME_CLASS(9)
INFERCHECK_FRAME_CLASS(10)

}  // extern "C"

}  // namespace infercheck::host
