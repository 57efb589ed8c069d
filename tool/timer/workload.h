#pragma once

#include <memory>
#include <span>
#include <vector>

#include "host/runtime/node.h"

namespace benchmark {
class State;
}

namespace infercheck::timer {

/// Cases of one operator, each laid out on a node of its own, so that only the shape function is timed, or
/// for tiled cases the tiling function.
class Workload {
 public:
  Workload(const host::RegisteredOperator& op, std::span<const Case> cases);

  /// The body of a benchmark. An iteration is one call; the counter `allocations` is for each.
  void measure(benchmark::State& state);
  bool has_allocated() const { return allocated_; }

 private:
  std::size_t call_shape_function(benchmark::State& state);
  std::size_t call_tiling_function(benchmark::State& state);

  std::vector<std::unique_ptr<host::Node>> nodes_;
  std::vector<Case> cases_;
  bool allocated_ = false;
};

}  // namespace infercheck::timer
