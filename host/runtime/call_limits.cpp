#include "host/runtime/call_limits.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <new>

#include <pthread.h>
#include <cstring>
#include "host/runtime/guard.h"
#include "host/runtime/site.h"
#include "infercheck/hooks.h"

// Present when the process has the AddressSanitizer runtime.
extern "C" [[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void*,
                                                                                         std::size_t),
                                                                       void (*on_free)(const volatile void*));
extern "C" [[gnu::weak]] int __sanitizer_get_ownership(const volatile void* block);
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_allocated_size(const volatile void* block);

namespace infercheck::host {
namespace {

constexpr std::size_t kMaxBytesPerCall = std::size_t{64} << 20;
/// Below this, looking up the size of a freed block is not worth its time.
constexpr std::size_t kBytesWorthRefunding = std::size_t{1} << 20;

std::size_t bytes_held = 0;
double seconds_slept = 0;
bool took_lock = false;

std::size_t require_room(std::size_t bytes) {
  if (in_guarded_call() && bytes > kMaxBytesPerCall - std::min(bytes_held, kMaxBytesPerCall))
    abandon_call(crash::kOutOfMemory);
  return bytes;
}

void charge(const volatile void* /*block*/, std::size_t bytes) {
  if (!in_guarded_call()) return;
  bytes_held += bytes;
  if (bytes_held > kMaxBytesPerCall) require_room(1);
}

void refund(const volatile void* block) {
  if (bytes_held > kBytesWorthRefunding && in_guarded_call() && __sanitizer_get_ownership(block) != 0)
    bytes_held -= std::min(bytes_held, __sanitizer_get_allocated_size(block));
}

/// A real sleep would be cut short by the guard's clock, and be paid again on each of many thousand cases.
int pretend_to_sleep(double seconds) {
  if (!in_guarded_call()) return 0;
  seconds_slept += seconds;
  if (seconds_slept > kStallSeconds) abandon_call(crash::kStall);
  return 0;
}

}  // namespace

void watch_allocations() {
  if (__sanitizer_install_malloc_and_free_hooks != nullptr)
    __sanitizer_install_malloc_and_free_hooks(charge, refund);
}

void reset_call_limits() {
  bytes_held = 0;
  seconds_slept = 0;
  took_lock = false;
}

std::size_t bytes_held_by_call() { return bytes_held; }

bool call_took_lock() { return took_lock; }

// host/intercept.rsp sends the code under test here.
extern "C" {

// The hook hears of a block only once it exists, which a huge one never does.
void* __wrap_malloc(std::size_t bytes) { return std::malloc(require_room(bytes)); }
void* __wrap_realloc(void* block, std::size_t bytes) { return std::realloc(block, require_room(bytes)); }
void* __wrap__Znwm(std::size_t bytes) { return ::operator new(require_room(bytes)); }
void* __wrap__Znam(std::size_t bytes) { return ::operator new[](require_room(bytes)); }
void* __wrap_calloc(std::size_t count, std::size_t size) {
  std::size_t bytes = 0;
  require_room(__builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
  return std::calloc(count, size);
}
void* __wrap_mmap(void* address, std::size_t bytes, int protection, int flags, int file, off_t offset) {
  charge(nullptr, require_room(bytes));
  return mmap(address, bytes, protection, flags, file, offset);
}

unsigned __wrap_sleep(unsigned seconds) { return pretend_to_sleep(seconds); }
int __wrap_usleep(unsigned microseconds) { return pretend_to_sleep(microseconds / 1e6); }
int __wrap_nanosleep(const timespec* time, timespec* /*left*/) {
  return pretend_to_sleep(static_cast<double>(time->tv_sec) + static_cast<double>(time->tv_nsec) / 1e9);
}
int __wrap_pause() { return pretend_to_sleep(kStallSeconds + 1); }

int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) {
  took_lock = true;
  return pthread_mutex_lock(mutex);
}
int __wrap_pthread_rwlock_wrlock(pthread_rwlock_t* lock) {
  took_lock = true;
  return pthread_rwlock_wrlock(lock);
}

// Each case would start more processes, and a copy of this one would go on with the search.
#define INFERCHECK_NO_PROCESS(function) \
  [[noreturn]] void __wrap_##function() { abandon_call("new-process"); }
INFERCHECK_NO_PROCESS(fork)
INFERCHECK_NO_PROCESS(vfork)
INFERCHECK_NO_PROCESS(daemon)
INFERCHECK_NO_PROCESS(system)
INFERCHECK_NO_PROCESS(popen)
INFERCHECK_NO_PROCESS(posix_spawn)
INFERCHECK_NO_PROCESS(posix_spawnp)

void* __wrap_dlopen(const char* name, int flags) {
  void* library = dlopen(name, flags);
  // Given no library, dlsym finds the host's own log functions.
  if (library == nullptr && name != nullptr && std::strstr(name, "log.so") == nullptr) note_missing(name);
  return library;
}

}  // extern "C"

}  // namespace infercheck::host
