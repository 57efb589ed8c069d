#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/crash.h"
#include "tool/timer/rounds.h"
#include "tool/worker/channel.h"
#include "tool/worker/isolation.h"
#include "tool/worker/library.h"

namespace infercheck::timer {
namespace {

constexpr rlim_t kMostBytes = rlim_t{2} << 30;

/// Nothing if the version cannot read the case, or rejects it.
std::optional<Workload> prepare(const host::RegisteredOperator& op, const std::string& text) {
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

void time_case(const protocol::Job& job, std::size_t index, const host::RegisteredOperator& op,
               const std::optional<host::RegisteredOperator>& old_op) {
  const std::string& text = job.seeds[index];
  std::optional<Workload> now = prepare(op, text);
  if (!now) return;
  std::optional<Workload> before = old_op ? prepare(*old_op, text) : std::nullopt;
  Latency latency{.op = job.op, .call = text};
  time_in_rounds(*now, before ? &*before : nullptr, latency);
  worker::send(latency);
}

/// How the child died; empty if it did not. Uninstrumented code that has crashed cannot be trusted to go on.
std::string run_in_child(const std::function<void()>& body) {
  static bool& finished = worker::make_shared_with_children<bool>();
  finished = false;
  const pid_t child = worker::start_child();
  if (child == 0) {
    // No sanitized worker has tried the old version on this case.
    const rlimit memory{kMostBytes, kMostBytes};
    setrlimit(RLIMIT_DATA, &memory);
    pthread_atfork([] { std::abort(); }, nullptr, nullptr);
    [&]() noexcept { body(); }();  // NOLINT(bugprone-exception-escape): it must end the child
    finished = true;
    _exit(0);
  }
  const std::string end = worker::wait_for(child);
  return finished ? "" : end == "SIGALRM" ? crash::kHang : end;
}

void time_cases(const protocol::Job& job) {
  // The seed's parity changes which version is loaded first, and so where each one's code lies.
  std::optional<host::RegisteredOperator> old_op;
  const bool has_old = !job.old_library.empty();
  if (has_old && job.seed % 2 == 0) old_op = worker::load_old_version(job);
  const host::RegisteredOperator op = worker::load_operator(
      job, worker::hold_in_memory(worker::read_binary(job.library)), job.proto, job.tiling);
  if (has_old && !old_op) old_op = worker::load_old_version(job);

  for (std::size_t index = 0; index < job.seeds.size(); ++index) {
    std::string death = run_in_child([&] { time_case(job, index, op, old_op); });
    // If it was the old version's doing, the new one is timed alone.
    if (!death.empty() && old_op) death = run_in_child([&] { time_case(job, index, op, std::nullopt); });
    if (death.empty()) continue;
    worker::send(
        TracedFinding{{.op = job.op,
                       .cause = {.law = Law::no_crash, .subject = death},
                       .message = "crashes (" + death + ") when it is optimised and called repeatedly",
                       .witness = job.seeds[index],
                       .actual = "crash: " + death,
                       .expected = "the same answer each time"}});
    if (death == crash::kHang) break;
  }
}

}  // namespace
}  // namespace infercheck::timer

int main() {
  namespace worker = infercheck::worker;
  try {
    infercheck::timer::time_cases(worker::open_channel());
    worker::send(infercheck::protocol::Done{});
  } catch (const worker::OldVersionError& error) {
    worker::send(infercheck::protocol::Failure{std::string("the old version: ") + error.what()});
  } catch (const std::exception& error) {
    worker::send_failure(error);
  }
  _exit(0);
}
