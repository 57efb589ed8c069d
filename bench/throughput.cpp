#include <benchmark/benchmark.h>

#include <chrono>

#include "properties/laws/laws.h"
#include "properties/search/recorder.h"
#include "properties/suite/generators.h"
#include "tool/protocol/json.h"
#include "tool/system/process.h"

// Cases per second on Concat, through each engine.
namespace infercheck {
namespace {

properties::LinkedOperator& concat() {
  static properties::LinkedOperator op("Concat", {INFERCHECK_SOURCE_DIR "/ops/concat/concat_proto.h"});
  return op;
}

/// Draws a case, runs it, and judges the answer against the model.
void sample_and_judge(benchmark::State& state) {
  const properties::Target& target = concat().target();
  properties::Explorer explorer(target, 1);
  explorer.run({2'000, 2'000});
  const std::vector<Case> pool = explorer.kept_cases();
  Random random(1);
  properties::Mutator mutator(target.domain, random);
  properties::Trial trial(target);
  Case c;
  for ([[maybe_unused]] auto iteration : state) {
    c = random.pick(pool);
    mutator.mutate(c);
    trial.open(c, {});
    properties::judge_static(trial);
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(sample_and_judge);

/// The whole of `check`'s search: variants, costly laws and bookkeeping too.
void search(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    properties::Tally tally;
    properties::Recorder recorder(concat().target(), [](const properties::Counterexample&) {});
    properties::Explorer(concat().target(), 1, tally, &recorder).run({kDefaultBudget, kDefaultBudget});
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(kDefaultBudget));
}
BENCHMARK(search)->Unit(benchmark::kMillisecond);

void rapidcheck_property(benchmark::State& state) {
  const rc::Gen<properties::Sample> samples = concat().samples();
  properties::Trial trial(concat().target());
  std::uint64_t seed = 0;
  for ([[maybe_unused]] auto iteration : state)
    properties::judge_sample(trial, samples(rc::Random(++seed), 50).value(), {});
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(rapidcheck_property);

double empty_harness_rate() {
  constexpr int kRuns = 4'000'000;
  const auto start = std::chrono::steady_clock::now();
  system::run({.arguments = {INFERCHECK_EMPTY_HARNESS, "-verbosity=0", "-runs=" + std::to_string(kRuns)}});
  return kRuns / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The `fuzz` command, with ASan and UBSan, beside an empty harness with the same.
void fuzz(benchmark::State& state) {
  constexpr int kSeconds = 5;
  for ([[maybe_unused]] auto iteration : state) {
    const system::Completion completion =
        system::run({.arguments = {INFERCHECK_PROGRAM, "fuzz", "--op", "Concat", "-j", "1", "--time",
                                   std::to_string(kSeconds), "--json", "/dev/stderr"}});
    const double rate =
        static_cast<double>(protocol::parse_run(completion.errors).operators.at(0).cases) / kSeconds;
    const double limit = empty_harness_rate();
    state.counters["executions_per_second"] = rate;
    state.counters["empty_harness_per_second"] = limit;
    state.counters["share_of_empty"] = rate / limit;
  }
}
BENCHMARK(fuzz)->Iterations(1)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace infercheck

BENCHMARK_MAIN();
