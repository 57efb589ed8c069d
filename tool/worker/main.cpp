#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <exception>

#include "host/runtime/sanitizer_options.h"
#include "tool/worker/channel.h"
#include "tool/worker/isolation.h"
#include "tool/worker/library.h"
#include "tool/worker/tasks.h"

extern "C" const char* __asan_default_options() { return INFERCHECK_WORKER_ASAN_OPTIONS; }

namespace infercheck::worker {
namespace {

using protocol::Task;

void stop_after(double seconds) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGTERM;
  timer_t timer{};
  const auto whole = static_cast<std::time_t>(seconds);
  const itimerspec once{{}, {whole, static_cast<long>((seconds - static_cast<double>(whole)) * 1e9)}};
  timer_create(CLOCK_MONOTONIC, &event, &timer);
  timer_settime(timer, 0, &once, nullptr);
}

/// The usual size, so that `ulimit -s unlimited` changes no finding.
void limit_stack() {
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::min(rlim_t{8} << 20, stack.rlim_max);
  setrlimit(RLIMIT_STACK, &stack);
}

OperatorSummary carry_out(const protocol::Job& job) {
  if (job.task == Task::diff || job.task == Task::regress) return compare_versions(job);
  if (job.task == Task::census) {
    send_census(job.library);
    return {};
  }
  Loaded loaded(job);
  switch (job.task) {
    case Task::infer:
    case Task::replay:
      answer_cases(loaded);
      return {};
    case Task::consult:
      consult_model(loaded);
      return {};
    case Task::retry:
    case Task::delimit:
      replay_witnesses(loaded);
      return {};
    case Task::sample:
    case Task::cover:
      return sample_cases(loaded);
    default:
      replay_witnesses(loaded);
      sift_seeds(loaded);
      return search(loaded);
  }
}

}  // namespace
}  // namespace infercheck::worker

int main() {
  namespace worker = infercheck::worker;
  namespace protocol = infercheck::protocol;
  try {
    const protocol::Job job = worker::open_channel();
    worker::limit_stack();
    worker::stop_children_on_signal();
    if (job.most_seconds > 0) worker::stop_after(job.most_seconds);
    worker::send(protocol::Done{worker::carry_out(job), worker::told_to_stop(), worker::was_disturbed()});
  } catch (const worker::ConfigError& error) {
    worker::send(protocol::Failure{error.what(), protocol::Failure::Blame::config});
  } catch (const worker::OldVersionError& error) {
    worker::send(protocol::Failure{error.what(), protocol::Failure::Blame::old_version});
  } catch (const std::exception& error) {
    worker::send_failure(error);
  }
  // The library's destructors are none of our business.
  _exit(worker::told_to_stop() ? 128 + SIGTERM : 0);
}
