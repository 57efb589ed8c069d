#include "tool/timer/rounds.h"

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace infercheck::timer {
namespace {

/// Well below the time that the kernel lets a process run, so that most batches are not disturbed.
constexpr double kBatchNanoseconds = 100'000;
constexpr double kMostNanoseconds = 1e9;
constexpr double kFewestRounds = 5;
constexpr double kMostRounds = 61;

struct Batch {
  double nanoseconds = 0;
  double allocations = 0;
};

class Collector : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) batches.push_back({run.GetAdjustedCPUTime(), run.counters.at("allocations")});
  }

  std::vector<Batch> batches;
};

benchmark::internal::Benchmark* add_batch(Workload& workload) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it
  return benchmark::RegisterBenchmark("batch", [&workload](benchmark::State& state) {
    expect_progress();
    workload.measure(state);
  });
}

/// In the order in which they were added.
std::vector<Batch> run_batches() {
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector, "batch");
  benchmark::ClearRegisteredBenchmarks();
  return collector.batches;
}

struct Plan {
  Workload* workload = nullptr;
  benchmark::IterationCount calls = 1;
  double batch_nanoseconds = 0;
};

/// Doubles the calls until even the quickest of a few batches is long enough. The library's own calibration
/// stops at the first batch that is disturbed, and in batches that short the clock's cost hides a slowdown.
Plan plan_batches(Workload* workload) {
  constexpr int kTries = 3;
  constexpr benchmark::IterationCount kMostCalls = 1 << 20;
  Plan plan{workload};
  for (; workload != nullptr; plan.calls *= 2) {
    for (int i = 0; i < kTries; ++i) add_batch(*workload)->Iterations(plan.calls);
    const double quickest = std::ranges::min(run_batches(), {}, &Batch::nanoseconds).nanoseconds;
    plan.batch_nanoseconds = quickest * static_cast<double>(plan.calls);
    if (plan.batch_nanoseconds >= kBatchNanoseconds || plan.calls >= kMostCalls) break;
  }
  return plan;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

void expect_progress() {
  constexpr unsigned kHangSeconds = 5;
  alarm(kHangSeconds);
}

void time_in_rounds(Workload& now, Workload* before, Latency& latency) {
  std::array plans{plan_batches(&now), plan_batches(before)};
  const auto rounds = static_cast<std::size_t>(
      std::clamp(kMostNanoseconds / (plans[0].batch_nanoseconds + plans[1].batch_nanoseconds), kFewestRounds,
                 kMostRounds));
  std::vector<const Workload*> order;
  for (std::size_t round = 0; round < rounds; ++round) {
    for (const Plan& plan : plans) {
      if (plan.workload == nullptr) continue;
      add_batch(*plan.workload)->Iterations(plan.calls);
      order.push_back(plan.workload);
    }
    std::swap(plans[0], plans[1]);
  }

  const std::vector<Batch> batches = run_batches();
  std::vector<double> times;
  std::vector<double> old_times;
  for (std::size_t i = 0; i < order.size(); ++i) {
    (order[i] == &now ? times : old_times).push_back(batches.at(i).nanoseconds);
    if (order[i] == &now) latency.allocations = batches[i].allocations;
  }
  latency.nanoseconds = median(times);
  if (before == nullptr) return;
  latency.old_nanoseconds = median(old_times);
  for (std::size_t round = 0; round < rounds; ++round) times[round] /= old_times[round];
  latency.ratio = median(times);
}

}  // namespace infercheck::timer
