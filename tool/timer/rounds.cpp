#include "tool/timer/rounds.h"

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>

namespace infercheck::timer {
namespace {

/// Well below the time that the kernel lets a process run, so that most batches are not disturbed.
constexpr double kBatchNanoseconds = 150'000;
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

double estimate_nanoseconds(Workload& workload) {
  add_batch(workload)->MinTime(kBatchNanoseconds * 1e-9);
  return std::max(run_batches().at(0).nanoseconds, 1.0);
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
  const double estimate =
      std::max(estimate_nanoseconds(now), before != nullptr ? estimate_nanoseconds(*before) : 0);
  const auto calls = static_cast<benchmark::IterationCount>(std::max(kBatchNanoseconds / estimate, 1.0));
  const auto rounds =
      static_cast<std::size_t>(std::clamp(kMostNanoseconds / estimate, kFewestRounds, kMostRounds));
  std::vector<const Workload*> order;
  for (std::size_t round = 0; round < rounds; ++round) {
    for (Workload* workload : round % 2 == 0 ? std::array{&now, before} : std::array{before, &now}) {
      if (workload == nullptr) continue;
      add_batch(*workload)->Iterations(calls);
      order.push_back(workload);
    }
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
