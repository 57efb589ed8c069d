#include "tool/worker/isolation.h"

#include <execinfo.h>
#include <sanitizer/asan_interface.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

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

namespace infercheck::worker {
namespace {

constexpr int kStallTicks = host::kStallSeconds * host::kTicksPerSecond;
constexpr std::size_t kMostResidentBytes = std::size_t{2} << 30;

struct LastWords {
  bool finished;
  std::array<char, 200> kind;
  std::array<void*, 32> stack;
  int depth;
  host::Journal journal;
};

LastWords* last_words = nullptr;
volatile std::sig_atomic_t stopping = 0;
volatile std::sig_atomic_t out_of_time = 0;

void leave_kind(const char* kind) {
  std::snprintf(last_words->kind.data(), last_words->kind.size(), "%s", kind);
}

[[noreturn]] void live_as_child(pid_t parent, const std::function<void()>& body) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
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
    if (ticks_in_call > 2 * kStallTicks) return host::kStall;
    if (resident_bytes(process) > kMostResidentBytes) return host::kOutOfMemory;
    // Ending a call that may be stuck would let it pass.
    if (out_of_time != 0 && ticks_of_grace < 0) ticks_of_grace = ticks_in_call > 1 ? 2 * kStallTicks : 0;
    if (ticks_of_grace == 0) stopping = 1;
    if (ticks_of_grace > 0) --ticks_of_grace;
  }
  return {};
}

Death read_last_words(const Signature& signature, int status) {
  Death death{last_words->kind.data(), {}, {}};
  if (death.kind.empty())
    death.kind = WIFSIGNALED(status) ? std::string("SIG") + sigabbrev_np(WTERMSIG(status)) : "exit";
  for (int i = 0; i < last_words->depth; ++i)
    death.stack.push_back(reinterpret_cast<std::uintptr_t>(last_words->stack[i]) - 1);
  const host::Journal& journal = last_words->journal;
  Case c;
  if (journal.size <= journal.bytes.size() && decode({journal.bytes.data(), journal.size}, signature, c))
    death.c = c;
  return death;
}

}  // namespace

extern "C" void __asan_on_error() {
  if (last_words != nullptr) {
    leave_kind(__asan_get_report_description());
    last_words->depth = backtrace(last_words->stack.data(), static_cast<int>(last_words->stack.size()));
  } else if (host::in_guarded_call()) {
    // The library is being loaded, and this process will only say why it cannot be.
    host::abandon_call(__asan_get_report_description());
  }
  _exit(1);
}

void finish_child() {
  last_words->finished = true;
  _exit(0);
}

std::optional<Death> run_isolated(host::Subject& subject, const std::function<void()>& body) {
  if (last_words == nullptr) last_words = &make_shared_with_children<LastWords>();
  last_words->finished = false;
  last_words->kind[0] = '\0';
  last_words->depth = 0;
  last_words->journal.size = 0;
  subject.keep_journal(&last_words->journal);

  if (out_of_time != 0) stopping = 1;
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_ended, nullptr);
  const pid_t parent = getpid();
  const pid_t started = fork();
  if (started < 0) throw Error(std::string("cannot start a process: ") + std::strerror(errno));
  if (started == 0) live_as_child(parent, body);
  const std::string_view reason = supervise(started, child_ended);
  for (const pid_t victims : {started, -started}) kill(victims, SIGKILL);
  int status = 0;
  while (waitpid(started, &status, 0) < 0 && errno == EINTR) continue;
  if (last_words->finished || stopping != 0) return std::nullopt;
  Death death = read_last_words(subject.signature(), status);
  if (!reason.empty()) {
    death.kind = reason;
    death.is_costly = true;
  }
  blame_running_model(subject.signature(), death.kind);
  return death;
}

bool told_to_stop() { return stopping != 0 || out_of_time != 0; }

void stop_children_on_signal() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = [](int signal, siginfo_t* info, void*) {
    // A static initialiser may raise it.
    if (info->si_code != SI_TIMER && info->si_pid == getpid()) _exit(128 + signal);
    (info->si_code == SI_TIMER ? out_of_time : stopping) = 1;
  };
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

}  // namespace infercheck::worker
