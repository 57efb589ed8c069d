#include "tool/worker/isolation.h"

#include <execinfo.h>
#include <sanitizer/asan_interface.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <utility>

#include "core/codec.h"
#include "core/error.h"
#include "host/runtime/guard.h"
#include "host/runtime/site.h"
#include "tool/worker/own_model.h"

// The timer has no sanitizer.
#pragma weak __asan_get_report_description

// The child keeps the running case in shared memory, and on a sanitizer's report adds its kind and stack. The
// parent watches the child's time and memory, and turns that record into a Death.
namespace infercheck::worker {
namespace {

constexpr int kStallTicks = host::kStallSeconds * host::kTicksPerSecond;
constexpr std::size_t kMostResidentBytes = std::size_t{2} << 30;

struct CrashRecord {
  bool finished;
  bool needs_restart;
  std::array<char, 200> kind;
  std::array<void*, 32> stack;
  int depth;
  host::Journal journal;
};

CrashRecord* crash_record = nullptr;
bool disturbed = false;
volatile std::sig_atomic_t stopping = 0;
volatile std::sig_atomic_t out_of_time = 0;

void leave_kind(const char* kind) {
  std::snprintf(crash_record->kind.data(), crash_record->kind.size(), "%s", kind);
}

[[noreturn]] void live_as_child(const std::function<void()>& body) {
  // In a group of its own it hears no Ctrl-C, which is for the parent to act on, and can signal nobody
  // else's.
  setpgid(0, 0);
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
  host::arm_guard();
  try {
    body();
  } catch (const std::exception& error) {
    leave_kind(error.what());
    _exit(1);
  }
  finish_child();
}

std::size_t resident_bytes(pid_t process) {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> mapped >> resident;
  return resident * getpagesize();
}

/// Waits for the child's end, and brings it about where the child's own guard cannot: a call may block the
/// clock's signal, stop its process, or leak a little each time. Returns the reason if it did so.
std::string_view supervise(pid_t process, const sigset_t& child_ended) {
  std::uint64_t call = 0;
  int ticks_in_call = 0;
  int ticks_of_grace = -1;
  while (stopping == 0) {
    siginfo_t info{};
    if (waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0) return {};
    // This process's guard ticks too, and each tick ends the wait.
    if (sigtimedwait(&child_ended, nullptr, &host::kTick) == SIGCHLD) continue;
    const std::uint64_t before = std::exchange(call, host::number_of_running_call());
    ticks_in_call = call != 0 && call == before ? ticks_in_call + 1 : 0;
    if (ticks_in_call > 2 * kStallTicks) return crash::kStall;
    if (resident_bytes(process) > kMostResidentBytes) return crash::kOutOfMemory;
    // Ending a call that may be stuck would let it pass.
    if (out_of_time != 0 && ticks_of_grace < 0) ticks_of_grace = ticks_in_call > 1 ? 2 * kStallTicks : 0;
    if (ticks_of_grace == 0) stopping = 1;
    if (ticks_of_grace > 0) --ticks_of_grace;
  }
  return {};
}

bool may_come_from_outside(const Death& death) {
  return std::ranges::any_of(std::initializer_list{"SIGKILL", "SIGTERM", "SIGHUP", "SIGXCPU"},
                             [&](const char* kind) { return death.kind == kind; });
}

Death read_crash_record(const Signature& signature, const std::string& end) {
  Death death{crash_record->kind[0] != '\0' ? crash_record->kind.data() : end};
  for (int i = 0; i < crash_record->depth; ++i)
    death.stack.push_back(reinterpret_cast<std::uintptr_t>(crash_record->stack[i]) - 1);
  const host::Journal& journal = crash_record->journal;
  Case c;
  if (journal.size <= journal.bytes.size() && decode({journal.bytes.data(), journal.size}, signature, c))
    death.c = c;
  return death;
}

}  // namespace

extern "C" void __asan_on_error() {
  if (crash_record != nullptr) {
    leave_kind(__asan_get_report_description());
    crash_record->depth = backtrace(crash_record->stack.data(), static_cast<int>(crash_record->stack.size()));
  } else if (host::in_guarded_call()) {
    // The library is being loaded, and this process will only say why it cannot be.
    host::abandon_call(__asan_get_report_description());
  }
  _exit(1);
}

pid_t start_child() {
  const pid_t parent = getpid();
  // Without the fork handlers, which a process of one thread does not need. AddressSanitizer's take
  // milliseconds.
  const pid_t child = _Fork();
  if (child < 0) throw MachineError(std::string("cannot start a process: ") + std::strerror(errno));
  if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)) _exit(1);
  return child;
}

std::string wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFSIGNALED(status) ? std::string("SIG") + sigabbrev_np(WTERMSIG(status)) : crash::kExit;
}

void finish_child() {
  crash_record->needs_restart = host::guard_needs_restart();
  crash_record->finished = true;
  _exit(0);
}

std::optional<Death> run_isolated(host::Subject& subject, const std::function<void()>& body) {
  if (crash_record == nullptr) crash_record = &make_shared_with_children<CrashRecord>();
  crash_record->finished = false;
  crash_record->kind[0] = '\0';
  crash_record->depth = 0;
  crash_record->journal.size = 0;
  subject.keep_journal(&crash_record->journal);

  if (out_of_time != 0) stopping = 1;
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_ended, nullptr);
  const pid_t started = start_child();
  if (started == 0) live_as_child(body);
  const std::string_view reason = supervise(started, child_ended);
  for (const pid_t victims : {started, -started}) kill(victims, SIGKILL);
  const std::string end = wait_for(started);
  if (crash_record->finished || stopping != 0) return std::nullopt;
  Death death = read_crash_record(subject.signature(), end);
  if (!reason.empty()) {
    death.kind = reason;
    death.is_costly = true;
  }
  disturbed |= death.kind == crash::kStall || may_come_from_outside(death);
  blame_running_model(subject.signature(), death.kind);
  return death;
}

bool recurs(host::Subject& subject, const Death& death) {
  const auto run_again = [&] {
    Outcome outcome;
    subject.run(*death.c, host::kExplainingRun, outcome);
  };
  return death.c && run_isolated(subject, run_again);
}

bool run_with_restarts(host::Subject& subject, const std::function<void(int)>& body,
                       const std::function<void(const Death&)>& on_death, const Backlog& backlog) {
  constexpr int kMostRestarts = 24;
  constexpr int kMostCostlyEnds = 2;
  for (int restarts = 0, costly_ends = 0;
       restarts <= kMostRestarts && costly_ends < kMostCostlyEnds && !told_to_stop();) {
    const std::size_t before = backlog.next;
    const std::optional<Death> death = run_isolated(subject, [&] { body(restarts); });
    if (!death && crash_record->finished && !crash_record->needs_restart) return true;
    if (death && may_come_from_outside(*death) && !recurs(subject, *death) && !told_to_stop())
      throw MachineError("its process got " + death->kind +
                         " from outside; the machine may be short of memory");
    if (death) on_death(*death);
    if (backlog.next > before && backlog.next < backlog.size) continue;
    ++restarts;
    costly_ends += !death ? 1 : death->is_costly ? kMostCostlyEnds : 0;
  }
  return false;
}

bool was_disturbed() { return disturbed || host::has_stalled(); }

bool told_to_stop() { return stopping != 0 || out_of_time != 0; }

void stop_children_on_signal() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = [](int /*signal*/, siginfo_t* info, void*) {
    // A static initialiser may raise it.
    if (info->si_code != SI_TIMER && info->si_pid == getpid()) _exit(1);
    (info->si_code == SI_TIMER ? out_of_time : stopping) = 1;
  };
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

}  // namespace infercheck::worker
