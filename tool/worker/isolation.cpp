#include "tool/worker/isolation.h"

#include <execinfo.h>
#include <sanitizer/asan_interface.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include "core/codec.h"
#include "core/error.h"
#include "host/runtime/guard.h"
#include "tool/worker/own_model.h"

namespace infercheck::worker {
namespace {

struct LastWords {
  bool finished;
  std::array<char, 200> kind;
  std::array<void*, 32> stack;
  int depth;
  host::Journal journal;
};

LastWords* last_words = nullptr;
volatile std::sig_atomic_t stopping = 0;
volatile pid_t child = 0;

void leave_kind(const char* kind) {
  std::snprintf(last_words->kind.data(), last_words->kind.size(), "%s", kind);
}

[[noreturn]] void live_as_child(pid_t parent, const std::function<void()>& body) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  // A terminal sends SIGINT to the whole group, and the parent decides what follows.
  std::signal(SIGINT, SIG_IGN);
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

  const pid_t parent = getpid();
  const pid_t started = fork();
  if (started < 0) throw Error(std::string("cannot start a process: ") + std::strerror(errno));
  if (started == 0) live_as_child(parent, body);
  child = started;
  if (stopping != 0) kill(started, SIGKILL);
  int status = 0;
  while (waitpid(started, &status, 0) < 0 && errno == EINTR) continue;
  child = 0;
  if (last_words->finished || stopping != 0) return std::nullopt;
  Death death = read_last_words(subject.signature(), status);
  blame_running_model(subject.signature(), death.kind);
  return death;
}

bool told_to_stop() { return stopping != 0; }

void stop_children_on_signal() {
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int) {
      stopping = 1;
      if (child > 0) kill(child, SIGKILL);
    });
  }
}

}  // namespace infercheck::worker
