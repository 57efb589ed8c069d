#include "host/runtime/guard.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <new>
#include <utility>

#include "host/runtime/call_limits.h"
#include "host/runtime/frames.h"
#include "host/runtime/site.h"

// Present when the process has the AddressSanitizer runtime.
extern "C" [[gnu::weak]] void __asan_get_shadow_mapping(std::size_t* scale, std::size_t* offset);
extern "C" [[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* begin, std::size_t size);
extern "C" [[gnu::weak]] void* __asan_region_is_poisoned(void* begin, std::size_t size);

// Every way in which a call can fail ends in note_crash() and a jump back into guarded(): a fatal signal, a
// sanitizer's report or a call of exit (which the linker sends to the __wrap_ functions below), a limit
// passed, or a timer tick during a call that has stalled.
namespace infercheck::host {
namespace {

constexpr std::size_t kMaxBytesAbandoned = std::size_t{512} << 20;
/// For a call that stands where another has stalled.
constexpr int kTicksOfKnownStall = 2;
constexpr const char* kStackOverflow = "stack-overflow";
constexpr std::size_t kCostOfStackOverflow = std::size_t{8} << 20;
constexpr std::uintptr_t kStackReach = 1 << 30;

/// Shared with the processes that are forked from this one, which run one at a time.
struct SharedState {
  volatile std::uint64_t running_call;
  volatile std::uint32_t stalled_edge;
  volatile bool has_stalled;
  volatile bool was_slow;
};

SharedState unshared;
SharedState* shared = &unshared;
std::uint64_t calls = 0;
pthread_t guarded_thread;
sigjmp_buf landing;
void (*plain_siglongjmp)(sigjmp_buf, int) = nullptr;
volatile std::sig_atomic_t running = 0;
volatile std::sig_atomic_t ticks_in_call = 0;
std::uintptr_t guard_frame = 0;
Crash last_crash;
std::size_t bytes_abandoned = 0;
bool stalled = false;

/// The processor time of this process's calls, as the ticks sample it.
struct Pace {
  std::uint64_t first_call = 0;
  double last_tick = 0;
  double seconds = 0;
  volatile bool is_slow = false;
} pace;

void sample_pace() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  const double now = static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
  const double elapsed = now - std::exchange(pace.last_tick, now);
  // One long call is a stall.
  if (!in_guarded_call() || ticks_in_call > kTicksPerSecond) return;
  pace.seconds += elapsed;
  if (pace.seconds < kSlowSeconds ||
      pace.seconds < kSlowCallSeconds * static_cast<double>(calls - pace.first_call))
    return;
  pace.is_slow = true;
  shared->was_slow = true;
}

const char* kind_of_signal(int signal, std::uintptr_t address) {
  constexpr std::uintptr_t kNullPage = 1 << 16;
  switch (signal) {
    case SIGFPE:
      return "division-by-zero";
    case SIGABRT:
      return "abort";
    case SIGILL:
    case SIGTRAP:
      return "trap";
    default:

      if (address < kNullPage) return "null-dereference";
      return guard_frame - address < kStackReach ? kStackOverflow : "invalid-address";
  }
}

void note_crash(const char* kind) {
  running = 0;
  last_crash = {kind, endless_loop_site() != kNoSite ? endless_loop_site() : current_site()};
  if (std::strcmp(kind, crash::kStall) == 0) shared->has_stalled = true;
  // Filling the stack takes as long as allocating it would.
  bytes_abandoned +=
      bytes_held_by_call() + (std::strcmp(kind, kStackOverflow) == 0 ? kCostOfStackOverflow : 0);
}

/// AddressSanitizer's siglongjmp clears the abandoned frames' red zones, but from a signal stack it reads
/// /proc/self/maps to find them. That would be most of the cost of a crash.
[[noreturn]] void jump_from_signal([[maybe_unused]] const ucontext_t& context) {
#if defined(__x86_64__)
  const auto lowest = static_cast<std::uintptr_t>(context.uc_mcontext.gregs[REG_RSP]);
#elif defined(__aarch64__)
  const std::uintptr_t lowest = context.uc_mcontext.sp;
#else
  const std::uintptr_t lowest = 0;
#endif
  if (__asan_unpoison_memory_region != nullptr && guard_frame - lowest < kStackReach) {
    // NOLINTNEXTLINE(*-int-to-ptr)
    __asan_unpoison_memory_region(reinterpret_cast<const void*>(lowest), guard_frame - lowest);
    plain_siglongjmp(landing, 1);
  }
  siglongjmp(landing, 1);
}

void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  if (!in_guarded_call()) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
  // For a non-canonical address the kernel reports 0, which would read as a null pointer.
  const bool has_address = info->si_code != SI_KERNEL;
  note_crash(
      kind_of_signal(signal, has_address ? reinterpret_cast<std::uintptr_t>(info->si_addr) : UINTPTR_MAX));
  jump_from_signal(*static_cast<const ucontext_t*>(context));
}

void on_tick(int /*signal*/, siginfo_t* /*info*/, void* /*context*/) {
  sample_pace();
  if (!in_guarded_call()) return;
  // Ticks that come while the process waits for a processor count as one, so load makes no stall.
  ticks_in_call = ticks_in_call + 1;
  const bool is_known = last_edge() != 0 && last_edge() == shared->stalled_edge;
  if (ticks_in_call <= (is_known ? kTicksOfKnownStall : kStallSeconds * kTicksPerSecond)) return;
  shared->stalled_edge = last_edge();
  stalled = true;
  abandon_call(crash::kStall);
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  // The handlers leave by a jump that restores no signal mask.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  sigaction(signal, &action, nullptr);
}

const std::uint8_t* shadow_of(std::uintptr_t address) {
  static const auto mapping = [] {
    std::pair<std::size_t, std::size_t> scale_and_offset;
    __asan_get_shadow_mapping(&scale_and_offset.first, &scale_and_offset.second);
    return scale_and_offset;
  }();
  const std::uintptr_t shadow = (address >> mapping.first) + mapping.second;
  return reinterpret_cast<const std::uint8_t*>(shadow);  // NOLINT(*-int-to-ptr)
}

/// Reads AddressSanitizer's shadow byte, whose values its reports list.
const char* kind_of_bad_access(std::uintptr_t address) {
  const std::uint8_t* shadow = shadow_of(address);
  switch (shadow[0] < 0x80 ? shadow[1] : shadow[0]) {
    case 0xf5:
    case 0xf7:
      return crash::kUseAfterReturn;
    case 0xfa:
      return "heap-buffer-overflow";
    case 0xfd:
      return "use-after-free";
    case 0xf8:
      return "use-after-scope";
    case 0xf9:
      return "global-buffer-overflow";
    case 0xf1:
    case 0xf2:
    case 0xf3:
      return "stack-buffer-overflow";
    default:
      return "invalid-address";
  }
}

void check_region(const void* begin, std::size_t size) {
  // Nearly every copy is small and lies wholly in usable memory, which its few shadow bytes show at once.
  constexpr std::size_t kSmall = 512;
  const auto first = reinterpret_cast<std::uintptr_t>(begin);
  const auto is_usable = [](std::uint8_t shadow) { return shadow == 0; };
  if (size == 0 ||
      (size <= kSmall && std::all_of(shadow_of(first), shadow_of(first + size - 1) + 1, is_usable)))
    return;
  if (size > kMaxBytesAbandoned) abandon_call("invalid-address");
  const void* bad = __asan_region_is_poisoned(const_cast<void*>(begin), size);
  if (bad != nullptr) abandon_call(kind_of_bad_access(reinterpret_cast<std::uintptr_t>(bad)));
}

/// What UndefinedBehaviorSanitizer passes to its arithmetic handlers.
struct OverflowData {
  struct Type {
    std::uint16_t kind;
    /// The logarithm of the width, above one bit for the sign.
    std::uint16_t info;
  };
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const Type* type;
};

[[noreturn]] void on_overflow(const OverflowData& data) {
  abandon_call(1U << (data.type->info >> 1) < 64 ? crash::kInt32Overflow : crash::kInt64Overflow);
}

[[noreturn]] void on_exit_call(int status) {
  if (!in_guarded_call()) _exit(status);
  abandon_call(crash::kExit);
}

}  // namespace

bool in_guarded_call() { return running != 0 && pthread_equal(pthread_self(), guarded_thread) != 0; }

std::uint64_t number_of_running_call() { return shared->running_call; }

void abandon_call(const char* kind) {
  if (!in_guarded_call()) std::abort();
  note_crash(kind);
  siglongjmp(landing, 1);
}

void arm_guard() {
  static pid_t armed_in = 0;
  if (armed_in == getpid()) return;
  if (std::exchange(armed_in, getpid()) == 0) {
    void* memory =
        mmap(nullptr, sizeof(SharedState), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    shared = static_cast<SharedState*>(memory);
    watch_allocations();
  }
  shared->running_call = 0;
  pace.first_call = calls;
  pace.last_tick = pace.seconds = 0;
  pace.is_slow = false;

  plain_siglongjmp = reinterpret_cast<decltype(plain_siglongjmp)>(dlsym(RTLD_NEXT, "siglongjmp"));
  // AddressSanitizer clears its shadow on each jump, and insists on alignment.
  alignas(64) static std::array<char, 1 << 16> signal_stack;
  const stack_t stack{.ss_sp = signal_stack.data(), .ss_size = signal_stack.size()};
  sigaltstack(&stack, nullptr);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    handle(signal, on_fatal_signal);

  handle(SIGRTMIN, on_tick);
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGRTMIN;
  timer_t timer{};
  const itimerspec every_tick{kTick, kTick};
  timer_create(CLOCK_MONOTONIC, &event, &timer);
  timer_settime(timer, 0, &every_tick, nullptr);
}

Crash guarded(void (*body)(void*), void* data, const ProbeOptions& options) {
  last_crash = {};
  reset_call_limits();
  ticks_in_call = 0;
  guarded_thread = pthread_self();
  shared->running_call = ++calls;
  guard_frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  start_probes(options);
  if (options.frames) watch_frames(true);
  if (sigsetjmp(landing, 0) == 0) {
    running = 1;
    try {
      body(data);
    } catch (...) {
      last_crash = {crash::kException, last_edges_site()};
    }
    running = 0;
  }
  shared->running_call = 0;
  stop_probes();
  if (options.frames) watch_frames(false);
  return last_crash;
}

bool guard_needs_restart() { return stalled || pace.is_slow || bytes_abandoned > kMaxBytesAbandoned; }

bool has_stalled() { return shared->has_stalled; }

bool was_slow() { return shared->was_slow; }

// host/intercept.rsp sends the code under test here instead of to the sanitizers' reports, which would end
// the process.
extern "C" {

#define INFERCHECK_ASAN_REPORT(access)                                      \
  [[noreturn]] void __wrap___asan_report_##access(std::uintptr_t address) { \
    abandon_call(kind_of_bad_access(address));                              \
  }
INFERCHECK_ASAN_REPORT(load1)
INFERCHECK_ASAN_REPORT(load2)
INFERCHECK_ASAN_REPORT(load4)
INFERCHECK_ASAN_REPORT(load8)
INFERCHECK_ASAN_REPORT(load16)
INFERCHECK_ASAN_REPORT(load_n)
INFERCHECK_ASAN_REPORT(store1)
INFERCHECK_ASAN_REPORT(store2)
INFERCHECK_ASAN_REPORT(store4)
INFERCHECK_ASAN_REPORT(store8)
INFERCHECK_ASAN_REPORT(store16)
INFERCHECK_ASAN_REPORT(store_n)

[[noreturn]] void __wrap___ubsan_handle_add_overflow_abort(const OverflowData* data) { on_overflow(*data); }
[[noreturn]] void __wrap___ubsan_handle_sub_overflow_abort(const OverflowData* data) { on_overflow(*data); }
[[noreturn]] void __wrap___ubsan_handle_mul_overflow_abort(const OverflowData* data) { on_overflow(*data); }
[[noreturn]] void __wrap___ubsan_handle_negate_overflow_abort(const OverflowData* data) {
  on_overflow(*data);
}

#define INFERCHECK_UBSAN_REPORT(check, kind) \
  [[noreturn]] void __wrap___ubsan_handle_##check() { abandon_call(kind); }
INFERCHECK_UBSAN_REPORT(float_cast_overflow_abort, crash::kCastOverflow)
INFERCHECK_UBSAN_REPORT(shift_out_of_bounds_abort, "shift-overflow")
INFERCHECK_UBSAN_REPORT(out_of_bounds_abort, "index-out-of-bounds")
INFERCHECK_UBSAN_REPORT(vla_bound_not_positive_abort, "bad-array-size")
INFERCHECK_UBSAN_REPORT(missing_return, "missing-return")
INFERCHECK_UBSAN_REPORT(builtin_unreachable, "unreachable")

[[noreturn]] void __wrap___ubsan_handle_divrem_overflow_abort(void* /*where*/, std::uintptr_t /*dividend*/,
                                                              std::uintptr_t divisor) {
  abandon_call(divisor == 0 ? "division-by-zero" : crash::kInt64Overflow);
}

[[noreturn]] void __wrap_exit(int status) { on_exit_call(status); }
[[noreturn]] void __wrap__exit(int status) { on_exit_call(status); }
[[noreturn]] void __wrap__Exit(int status) { on_exit_call(status); }
[[noreturn]] void __wrap_quick_exit(int status) { on_exit_call(status); }

void* __wrap___asan_memmove(void* to, const void* from, std::size_t size) {
  check_region(from, size);
  check_region(to, size);
  return std::memmove(to, from, size);
}
void* __wrap___asan_memcpy(void* to, const void* from, std::size_t size) {
  return __wrap___asan_memmove(to, from, size);
}
void* __wrap___asan_memset(void* to, int byte, std::size_t size) {
  check_region(to, size);
  return std::memset(to, byte, size);
}

}  // extern "C"

}  // namespace infercheck::host
