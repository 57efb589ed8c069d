#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "core/text/print.h"
#include "tool/timer/rounds.h"
#include "tool/worker/channel.h"
#include "tool/worker/isolation.h"
#include "tool/worker/library.h"

namespace infercheck::timer {
namespace {

using protocol::Event;

constexpr rlim_t kMostBytes = rlim_t{2} << 30;

/// Nothing if the version cannot read the case, or rejects it.
std::optional<Workload> prepare(const host::Operator& op, const std::string& text) {
  try {
    const Case c = parse_case(text, op.signature).call;
    Outcome outcome;
    expect_progress();
    host::Node(op).call(c, {.dtypes = false}, outcome);
    if (outcome.accepted()) return Workload(op, {&c, 1});
  } catch (const TextError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

void time_case(const protocol::Job& job, std::size_t index, const host::Operator& op,
               const std::optional<host::Operator>& old_op) {
  const std::string& text = job.seeds[index];
  std::optional<Workload> now = prepare(op, text);
  if (!now) return;
  std::optional<Workload> before = old_op ? prepare(*old_op, text) : std::nullopt;
  Event event{.kind = Event::Kind::latency, .index = index, .latency = {.op = job.op, .call = text}};
  time_in_rounds(*now, before ? &*before : nullptr, event.latency);
  worker::send(event);
}

/// How the child died; empty if it did not. Uninstrumented code that has crashed cannot be trusted to go on.
std::string run_in_child(const std::function<void()>& body) {
  static bool& finished = worker::make_shared_with_children<bool>();
  finished = false;
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw Error(std::string("cannot start a process: ") + std::strerror(errno));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    // No sanitized worker has tried the old version on this case.
    const rlimit memory{kMostBytes, kMostBytes};
    setrlimit(RLIMIT_DATA, &memory);
    pthread_atfork([] { std::abort(); }, nullptr, nullptr);
    [&]() noexcept { body(); }();  // NOLINT(bugprone-exception-escape): it must end the child
    finished = true;
    _exit(0);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (finished) return "";
  if (!WIFSIGNALED(status)) return "exit";
  return WTERMSIG(status) == SIGALRM ? "hang" : std::string("SIG") + sigabbrev_np(WTERMSIG(status));
}

void time_cases(const protocol::Job& job) {
  // The seed's parity changes which version is loaded first, and so where each one's code lies.
  std::optional<host::Operator> old_op;
  const bool has_old = !job.old_library.empty();
  if (has_old && job.seed % 2 == 0) old_op = worker::load_old_version(job);
  const host::Operator op =
      worker::load_operator(worker::hold_in_memory(worker::read_binary(job.library)), job.op, job.proto);
  if (has_old && !old_op) old_op = worker::load_old_version(job);

  for (std::size_t index = 0; index < job.seeds.size(); ++index) {
    std::string death = run_in_child([&] { time_case(job, index, op, old_op); });
    // If it was the old version's doing, the new one is timed alone.
    if (!death.empty() && old_op) death = run_in_child([&] { time_case(job, index, op, std::nullopt); });
    if (death.empty()) continue;
    worker::send_finding(
        {.finding = {.op = job.op,
                     .law = Law::no_crash,
                     .detail = death,
                     .message = "crashes (" + death + ") when it is optimised and called repeatedly",
                     .witness = job.seeds[index],
                     .actual = "crash: " + death,
                     .expected = "the same answer each time"}});
    if (death == "hang") break;
  }
}

}  // namespace
}  // namespace infercheck::timer

int main() {
  namespace worker = infercheck::worker;
  using Kind = infercheck::protocol::Event::Kind;
  try {
    infercheck::timer::time_cases(worker::open_channel());
    worker::send({.kind = Kind::summary});
  } catch (const std::exception& error) {
    worker::send({.kind = Kind::failure, .text = error.what()});
  }
  _exit(0);
}
