#include "host/runtime/probes.h"

#include <unwind.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>

#include "core/crash.h"
#include "core/fill.h"
#include "host/runtime/site.h"

namespace infercheck::host {
namespace {

constexpr int kEdgeBits = 21;
constexpr std::uint32_t kMaxEdges = 1 << kEdgeBits;
constexpr std::size_t kComparisonsKept = 64;
constexpr std::size_t kMaxFrames = 32;
/// Enough to see past the destructors that run while an exception leaves.
constexpr std::size_t kEdgesKept = 256;
/// A site is this bit and the index of a stack, or else an edge below a tag.
constexpr Site kStackSite = Site{1} << 31;

// A hang is judged by work, so that every machine agrees. Some functions hang on whole classes of input:
// once a loop has used the full limit, later calls are stopped as soon as they are seen to circle in it.
constexpr std::uint64_t kSuspectWork = 4'000;
constexpr std::uint64_t kLoopWindow = 1'000;
constexpr std::uint64_t kWorkLimit = 4'000'000;
constexpr std::uint64_t kNever = std::numeric_limits<std::uint64_t>::max();

/// The outermost loop that is running: the lowest edge of the shallowest frame in a window of edges.
struct Loop {
  std::uintptr_t frame = 0;
  std::uint32_t edge = 0;
};

struct CallTrace {
  std::uint64_t work = 0;
  std::uint64_t next_inspection = kNever;
  std::uint32_t number = 1;
  std::uint32_t last_edge = 0;
  std::uint32_t distinct_edges = 0;
  std::uint32_t comparisons = 0;
  /// The return address of the last one, not counting switches, which also steer a function's way out.
  const void* last_comparison = nullptr;
  bool refused = false;
  bool has_new_edge = false;
  std::uint32_t depth_at_refusal = 0;
  std::uint64_t work_at_refusal = 0;
  std::uint64_t window_end = 0;
  Loop loop;
  Site endless = kNoSite;
  ProbeOptions options;
};

struct PcTableEntry {
  std::uintptr_t address;
  std::uintptr_t flags;
};

// Zero-initialised and touched only as far as there are edges, so their size costs nothing.
std::array<EdgeState, kMaxEdges> edge_states;
std::array<std::uint32_t, kMaxEdges> edges_of_call;
std::array<std::uintptr_t, kMaxEdges> edge_addresses;
std::array<bool, kMaxEdges> hung_before;
std::uint32_t edges_loaded = 0;
std::uint32_t addresses_loaded = 0;

CallTrace call;
std::array<Comparison, kComparisonsKept> recent_comparisons;
std::array<std::uint32_t, kEdgesKept> recent_edges;
std::vector<std::vector<std::uintptr_t>> stacks;

Site keep_stack(std::vector<std::uintptr_t> frames) {
  stacks.push_back(std::move(frames));
  return kStackSite | static_cast<Site>(stacks.size() - 1);
}

Site unwind_after(std::vector<std::uintptr_t> frames) {
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        auto& found = *static_cast<std::vector<std::uintptr_t>*>(data);
        int interrupted = 0;
        const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
        // A return address belongs to the instruction after the call, which may be on another line.
        found.push_back(interrupted != 0 ? address : address - 1);
        return found.size() < kMaxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &frames);
  return keep_stack(std::move(frames));
}

void watch_for_hang(std::uint32_t edge, std::uintptr_t frame) {
  if (frame > call.loop.frame || (frame == call.loop.frame && edge < call.loop.edge))
    call.loop = {frame, edge};
  if (call.work < call.window_end) return;

  const std::uint32_t loop = call.loop.edge;
  if (call.work >= kWorkLimit || (hung_before[loop] && !call.options.patient)) {
    hung_before[loop] = true;
    call.endless = call.options.stacks ? unwind_after({edge_addresses[loop]}) : loop;
    abandon_call(crash::kHang);
  }
  call.loop = {};
  call.window_end = kWorkLimit;
  if (!call.options.stacks) call.next_inspection = kWorkLimit - kLoopWindow;
}

[[gnu::noinline]] void inspect(std::uint32_t edge, std::uintptr_t frame) {
  recent_edges[call.work % kEdgesKept] = edge;
  if (call.work + kLoopWindow >= call.window_end) watch_for_hang(edge, frame);
}

void note_comparison(std::int64_t value, std::int64_t other, bool constant) {
  if (call.refused) return;
  recent_comparisons[call.comparisons++ % kComparisonsKept] = {value, other, constant};
}

/// A loop's counter passes through the narrow forms.
[[gnu::cold]] void suspect_fill(std::int64_t value) {
  constexpr std::uint32_t kFewTurns = 8;
  if (!is_narrow_fill(value) || edge_states[call.last_edge].hits < kFewTurns) note_fill(value);
}

[[gnu::always_inline]] inline void note_test(std::int64_t value, std::int64_t other, bool constant) {
  call.last_comparison = __builtin_return_address(0);
  note_comparison(value, other, constant);
  if (static_cast<std::uint8_t>(value) == kFillByte) suspect_fill(value);
  if (!constant && static_cast<std::uint8_t>(other) == kFillByte) suspect_fill(other);
}

/// Only an address's low bits are the same wherever its library is loaded, and only those reach the tag.
Site tag_last_edge(const void* address, const void* another = nullptr) {
  const std::uintptr_t tag =
      reinterpret_cast<std::uintptr_t>(address) + reinterpret_cast<std::uintptr_t>(another);
  return (static_cast<Site>(tag) << kEdgeBits & ~kStackSite) | call.last_edge;
}

}  // namespace

Site current_site(const void* accessor_caller, const void* hook_caller) {
  // A loop that writes on every turn must not unwind on every turn.
  constexpr std::size_t kMaxStacks = 20'000;
  if (call.options.stacks && stacks.size() < kMaxStacks) return unwind_after({});
  return tag_last_edge(accessor_caller, hook_caller);
}

void mark_refusal() {
  if (call.refused) return;
  call.refused = true;
  call.depth_at_refusal = call.distinct_edges;
  call.work_at_refusal = call.work;
}

void start_probes(const ProbeOptions& options) {
  const std::uint32_t number = call.number == UINT32_MAX ? 1 : call.number + 1;
  call = {.next_inspection = options.stacks ? 0 : kSuspectWork,
          .number = number,
          .window_end = kSuspectWork + kLoopWindow,
          .options = options};
}

void stop_probes() {
  call.next_inspection = kNever;
  mark_refusal();
}

std::uint32_t last_edge() { return call.last_edge; }

Site endless_loop_site() { return call.endless; }

Site last_edges_site() {
  // Several returns may leave by the same edges.
  if (!call.options.stacks) return tag_last_edge(call.last_comparison);
  std::vector<std::uintptr_t> frames;
  for (std::uint64_t work = call.work; work > 0 && frames.size() < kEdgesKept; --work) {
    frames.push_back(edge_addresses[recent_edges[work % kEdgesKept]]);
  }
  return keep_stack(std::move(frames));
}

Trace last_trace() {
  return {{edges_of_call.data(), call.distinct_edges},
          edge_states.data(),
          call.depth_at_refusal,
          call.work_at_refusal,
          call.has_new_edge};
}

void copy_last_comparisons(List<Comparison>& comparisons) {
  const std::size_t count = std::min<std::size_t>(call.comparisons, kComparisonsKept);
  comparisons.resize_for_overwrite(count);
  for (std::size_t i = 0; i < count; ++i) {
    comparisons[i] = recent_comparisons[(call.comparisons - count + i) % kComparisonsKept];
  }
}

std::uint32_t edge_count() { return edges_loaded; }
std::uintptr_t edge_address(std::uint32_t edge) { return edge_addresses[edge]; }
bool edge_ever_ran(std::uint32_t edge) { return edge_states[edge].last_call != 0; }

std::vector<std::uintptr_t> stack_of(Site site) {
  if (site == kNoSite) return {};
  if ((site & kStackSite) != 0) return stacks.at(site & ~kStackSite);
  const std::uint32_t edge = site % kMaxEdges;
  return edge == 0 ? std::vector<std::uintptr_t>() : std::vector{edge_addresses[edge]};
}

void forget_stacks() { stacks.clear(); }

// SanitizerCoverage's callbacks. host/intercept.rsp sends the code under test here rather than to
// libFuzzer, which defines the same names.
extern "C" {

void __wrap___sanitizer_cov_trace_pc_guard_init(std::uint32_t* begin, const std::uint32_t* end) {
  if (begin == end || *begin != 0) return;
  if (edges_loaded + (end - begin) >= kMaxEdges) std::abort();
  for (std::uint32_t* guard = begin; guard != end; ++guard) *guard = ++edges_loaded;
}

void __wrap___sanitizer_cov_pcs_init(const PcTableEntry* begin, const PcTableEntry* end) {
  for (; begin != end && addresses_loaded < edges_loaded; ++begin) {
    edge_addresses[++addresses_loaded] = begin->address;
  }
}

void __wrap___sanitizer_cov_trace_pc_guard(const std::uint32_t* guard) {
  const std::uint32_t edge = *guard;
  call.last_edge = edge;
  EdgeState& state = edge_states[edge];
  ++state.hits;
  if (state.last_call != call.number) {
    call.has_new_edge |= state.last_call == 0;
    state = {call.number, 1};
    edges_of_call[call.distinct_edges++] = edge;
  }
  if (++call.work >= call.next_inspection) [[unlikely]] {
    inspect(edge, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
  }
}

// Narrower comparisons are of flags and characters, which no integer of a case holds.
void __wrap___sanitizer_cov_trace_cmp1(std::uint8_t, std::uint8_t) {}
void __wrap___sanitizer_cov_trace_cmp2(std::uint16_t, std::uint16_t) {}
void __wrap___sanitizer_cov_trace_const_cmp1(std::uint8_t, std::uint8_t) {}
void __wrap___sanitizer_cov_trace_const_cmp2(std::uint16_t, std::uint16_t) {}

void __wrap___sanitizer_cov_trace_cmp4(std::int32_t left, std::int32_t right) {
  note_test(left, right, false);
}
void __wrap___sanitizer_cov_trace_cmp8(std::int64_t left, std::int64_t right) {
  note_test(left, right, false);
}
void __wrap___sanitizer_cov_trace_const_cmp4(std::int32_t constant, std::int32_t value) {
  note_test(value, constant, true);
}
void __wrap___sanitizer_cov_trace_const_cmp8(std::int64_t constant, std::int64_t value) {
  note_test(value, constant, true);
}

/// `cases` holds their number, their width, then the values.
void __wrap___sanitizer_cov_trace_switch(std::int64_t value, const std::int64_t* cases) {
  const std::int64_t count = std::min<std::int64_t>(cases[0], kComparisonsKept / 4);
  for (std::int64_t i = 0; i < count; ++i) note_comparison(value, cases[2 + i], true);
  if (static_cast<std::uint8_t>(value) == kFillByte) suspect_fill(value);
}

/// A bool that is neither true nor false. No comparison would show it.
void __wrap___ubsan_handle_load_invalid_value(const void* /*where*/, std::uintptr_t value) {
  if (value == kFillByte) note_fill(kFill32);
}

}  // extern "C"

}  // namespace infercheck::host
