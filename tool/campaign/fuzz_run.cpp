#include "tool/campaign/fuzz_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <thread>

#include "core/random.h"
#include "tool/campaign/schedule.h"
#include "tool/system/parallel.h"
#include "tool/system/process.h"

namespace infercheck::campaign {
namespace {

using Clock = std::chrono::steady_clock;

/// Those that build, the most urgent first, in case the budget does not reach them all.
std::vector<Campaign*> build_all(std::deque<Campaign>& campaigns, const runner::SearchOptions& options) {
  std::vector<Campaign*> built(campaigns.size());
  system::parallel_for(campaigns.size(), options.jobs, [&](std::size_t i) {
    if (system::interrupted()) return;
    options.on_progress(0,
                        fmt::format("building {} of {}: {}", i + 1, campaigns.size(), campaigns[i].name()));
    if (campaigns[i].build()) built[i] = &campaigns[i];
  });
  std::erase(built, nullptr);
  std::ranges::sort(built, {}, [](const Campaign* campaign) {
    return std::tuple(!campaign->has_saved_findings(), campaign->is_resumed(),
                      std::string_view(campaign->name()));
  });
  return built;
}

class FuzzRun {
 public:
  FuzzRun(std::vector<Campaign*> campaigns, double seconds, const runner::SearchOptions& options)
      : campaigns_(std::move(campaigns)),
        seconds_(seconds),
        options_(options),
        lanes_(options.jobs == 0 ? system::processor_count() : options.jobs),
        schedule_(campaigns_.size(), seconds, lanes_) {}

  void run() {
    const std::jthread ticker([this](const std::stop_token& stop) { show_progress(stop); });
    system::parallel_for(lanes_, lanes_, [this](std::size_t) {
      while (const std::optional<Schedule::Turn> turn = next_turn()) take(*turn);
    });
  }

 private:
  double elapsed() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  void show_progress(const std::stop_token& stop) {
    std::condition_variable_any never;
    std::unique_lock lock(mutex_);
    while (!stop.stop_requested()) {
      options_.on_progress(std::min(1.0, elapsed() / seconds_), latest_);
      never.wait_for(lock, stop, std::chrono::milliseconds(200), [] { return false; });
    }
  }

  std::optional<Schedule::Turn> next_turn() {
    const std::scoped_lock lock(mutex_);
    if (system::interrupted()) return std::nullopt;
    std::optional<Schedule::Turn> turn = schedule_.next(elapsed());
    if (turn) latest_ = campaigns_[turn->op]->name();
    return turn;
  }

  void take(const Schedule::Turn& turn) {
    Campaign& campaign = *campaigns_[turn.op];
    Slice slice = turn.slice;
    // Tonight must not repeat last night's choices.
    slice.seed = mix(mix(options_.seed, turn.number), campaign.is_resumed() ? salt_ : 0);
    const double begin = elapsed();
    const Campaign::Standing standing = campaign.fuzz(slice, [this] { return elapsed(); });
    const std::scoped_lock lock(mutex_);
    schedule_.report(turn, standing, elapsed() - begin);
  }

  const std::vector<Campaign*> campaigns_;
  const double seconds_;
  const runner::SearchOptions& options_;
  const unsigned lanes_;
  const std::uint64_t salt_ = std::chrono::system_clock::now().time_since_epoch().count();
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  Schedule schedule_;
  std::string latest_;
};

/// A problem as well as their findings, since a baseline could excuse those.
void report_unfuzzed(std::vector<runner::WorkerRun>& runs, double seconds) {
  constexpr std::size_t kNamed = 5;
  std::string names;
  std::size_t count = 0;
  for (const runner::WorkerRun& run : runs) {
    if (!run.failure || run.failure->cause.aspect != Aspect::not_fuzzed) continue;
    if (++count <= kNamed) names += (names.empty() ? "" : ", ") + run.summary.op;
  }
  if (count == 0) return;
  runs.front().problems.push_back(
      fmt::format("a budget of {:g} s is too small: {} of {} operators were not fuzzed ({}{}); raise "
                  "--time, or narrow the run with --op",
                  seconds, count, runs.size(), names, count > kNamed ? "..." : ""));
}

}  // namespace

runner::Searcher fuzz_searcher(const FuzzOptions& fuzzing) {
  return [=](Workspace& workspace, const std::vector<runner::Assignment>& assignments,
             const runner::SearchOptions& options) {
    std::deque<Campaign> campaigns;
    for (const runner::Assignment& assignment : assignments)
      campaigns.emplace_back(workspace, assignment, fuzzing.corpus);
    FuzzRun(build_all(campaigns, options), fuzzing.seconds, options).run();

    std::vector<runner::WorkerRun> runs(campaigns.size());
    system::parallel_for(runs.size(), options.jobs, [&](std::size_t i) { runs[i] = campaigns[i].finish(); });
    report_unfuzzed(runs, fuzzing.seconds);
    return runs;
  };
}

}  // namespace infercheck::campaign
