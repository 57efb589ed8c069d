#include "tool/timer/workload.h"

#include <benchmark/benchmark.h>

namespace {

std::size_t allocations = 0;

}  // namespace

// These replace glibc's for the whole program, and `new` calls them.
// NOLINTBEGIN(*-reserved-identifier,*-inconsistent-declaration-parameter-name,*-identifier-naming)
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* memory, std::size_t size);

void* malloc(std::size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}
void* calloc(std::size_t count, std::size_t size) noexcept {
  ++allocations;
  return __libc_calloc(count, size);
}
void* realloc(void* memory, std::size_t size) noexcept {
  ++allocations;
  return __libc_realloc(memory, size);
}
}
// NOLINTEND(*-reserved-identifier,*-inconsistent-declaration-parameter-name,*-identifier-naming)

namespace infercheck::timer {

/// Returns how often the calls allocated.
template <typename Item>
static std::size_t repeat(benchmark::State& state, const std::vector<Item>& items, auto call) {
  const std::size_t before = allocations;
  while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(items.size()))) {
    for (const Item& item : items) benchmark::DoNotOptimize(call(item));
  }
  return allocations - before;
}

Workload::Workload(const host::RegisteredOperator& op, std::span<const Case> cases)
    : cases_(cases.begin(), cases.end()) {
  while (nodes_.size() < cases.size()) nodes_.push_back(std::make_unique<host::Node>(op));
}

std::size_t Workload::call_shape_function(benchmark::State& state) {
  std::vector<gert::InferShapeContext*> contexts;
  contexts.reserve(cases_.size());
  for (std::size_t i = 0; i < cases_.size(); ++i)
    contexts.push_back(nodes_[i]->prepare_for_timing(cases_[i]));
  return repeat(state, contexts, nodes_[0]->op().functions.shape);
}

std::size_t Workload::call_tiling_function(benchmark::State& state) {
  std::vector<std::function<std::uint32_t()>> calls;
  calls.reserve(cases_.size());
  for (std::size_t i = 0; i < cases_.size(); ++i)
    calls.push_back(nodes_[i]->prepare_tiling_for_timing(cases_[i]));
  return repeat(state, calls, [](const auto& call) { return call(); });
}

void Workload::measure(benchmark::State& state) {
  const std::size_t count = cases_[0].is_tiled() ? call_tiling_function(state) : call_shape_function(state);
  allocated_ |= count > 0;
  state.counters["allocations"] = {static_cast<double>(count), benchmark::Counter::kAvgIterations};
  state.counters["cases"] = static_cast<double>(cases_.size());
}

}  // namespace infercheck::timer
