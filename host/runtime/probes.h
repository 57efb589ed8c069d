#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/outcome.h"

// What instrumented code reports as it runs: its edges and its comparisons. Code that was built without
// host/instrument.rsp reports nothing, and everything here is then empty.
namespace infercheck::host {

struct Comparison {
  std::int64_t value = 0;
  std::int64_t other = 0;
  /// Whether `other` is a constant of the source.
  bool constant = false;
};

struct EdgeState {
  std::uint32_t last_call;
  /// In that call.
  std::uint32_t hits;
};

/// What the last call did. Depth and comparisons stop at its first logged error.
struct Trace {
  /// Each edge that ran, once.
  std::span<const std::uint32_t> edges;
  /// By edge.
  const EdgeState* states = nullptr;
  /// How many different edges ran, and how many in all.
  std::uint32_t depth = 0;
  std::uint64_t work = 0;
  /// Whether one of them had never run in this process.
  bool has_new_edge = false;
};
Trace last_trace();

/// The last call's final comparisons, oldest first.
void copy_last_comparisons(List<Comparison>& comparisons);

/// Edges are numbered from 1 to edge_count().
std::uint32_t edge_count();
std::uintptr_t edge_address(std::uint32_t edge);
bool edge_ever_ran(std::uint32_t edge);

/// Code addresses, innermost first, of a site taken by a call that recorded stacks. They last until
/// forget_stacks().
std::vector<std::uintptr_t> stack_of(Site site);
void forget_stacks();

struct ProbeOptions {
  /// Allow the whole work limit even to a loop that has been seen to hang.
  bool patient = false;
  /// Make sites that stack_of can expand. Slow.
  bool stacks = false;
  /// Catch any use of a function's variables after it has returned.
  bool frames = false;
};

/// For the guard, around each call.
void start_probes(const ProbeOptions& options);
void stop_probes();

/// 0 if the call has run none.
std::uint32_t last_edge();

/// The site of the last edges that ran, for a rejection that logged nothing.
Site last_edges_site();

/// The site of the loop that made the probes abandon a call as a hang; else kNoSite.
Site endless_loop_site();

}  // namespace infercheck::host
