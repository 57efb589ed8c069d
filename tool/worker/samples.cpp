#include <algorithm>
#include <bit>
#include <map>

#include "core/text/print.h"
#include "properties/generate/plausibility.h"
#include "properties/search/explorer.h"
#include "tool/worker/channel.h"
#include "tool/worker/isolation.h"
#include "tool/worker/tasks.h"

namespace infercheck::worker {
namespace {

using properties::Explorer;

constexpr std::size_t kStoredOfEachKind = 3;

/// What outlives the child that is sampling. It starts as zeros.
struct SamplingState {
  bool has_sent;
  /// Stored cases that were tried by now. The next child goes on after them.
  std::size_t stored_tried;
  /// The first crash, in words.
  std::array<char, 1024> crash;

  void note_crash(const Signature& signature, const std::string& kind, const Case& c) {
    if (crash[0] != '\0') return;
    ("crashes (" + kind + ") on " + to_text(signature, c)).copy(crash.data(), crash.size() - 1);
  }
};

/// Sends accepted cases as seeds, static and dynamic.
class Sampler {
 public:
  Sampler(const Loaded& loaded, SamplingState& state) : loaded_(loaded), job_(loaded.job()), state_(state) {}

  void pick_for_timing(std::uint64_t seed) {
    for (const StoredCase& stored : loaded_.read_cases()) {
      if (stored.index < state_.stored_tried) continue;
      state_.stored_tried = stored.index + 1;
      const auto& expectation = stored.parsed.expectation;
      if (!expectation || !expectation->reject) offer(stored.parsed.call, kStoredOfEachKind);
    }
    if (taken_[0].empty()) pick_from_search(seed);
    if (!taken_[1].empty() || job_.tiles) return;
    for (const Case& twin : taken_[0]) offer_variant(twin);
  }

  void cover(std::uint64_t seed) {
    Explorer explorer(loaded_.target(), seed);
    search(explorer);
    for (const Case& c : explorer.kept_cases()) send(protocol::Seed{to_text(loaded_.signature(), c)});
  }

 private:
  bool offer(const Case& c, std::size_t limit = SIZE_MAX) {
    const std::size_t kind = is_static(loaded_.signature(), c) ? 0 : 1;
    if (c.is_tiled() != job_.tiles || taken_[kind].size() >= limit || std::ranges::contains(taken_[kind], c))
      return false;
    Outcome outcome;
    loaded_.target().subject.run(c, {}, outcome);
    if (outcome.status == Status::crashed) state_.note_crash(loaded_.signature(), outcome.reason, c);
    if (!outcome.accepted()) return false;
    state_.has_sent = true;
    taken_[kind].push_back(c);
    send(protocol::Seed{to_text(loaded_.signature(), c), kind == 1});
    return true;
  }

  /// The variant that hides the most dims and keeps its ranks, which usually runs the most code.
  void offer_variant(const Case& twin) {
    std::multimap<int, Case, std::greater<>> variants;
    properties::for_each_hiding(twin, [&](const properties::Hiding& hiding) {
      int dims = 0;
      for (const properties::HiddenInput& hidden : hiding) dims += std::popcount(hidden.dims);
      properties::hide(twin, hiding, variants.emplace(dims, Case())->second);
    });
    for (const auto& [dims, variant] : variants) {
      if (offer(variant)) return;
    }
  }

  void search(Explorer& explorer) const {
    for (const StoredCase& stored : loaded_.read_cases())
      explorer.start_from(stored.parsed.call, stored.twin, properties::Evidence::none);
    explorer.run({job_.budget, job_.most_cases, true, most_work(job_)});
  }

  /// The most ordinary case, and the believable one that runs the most edges.
  void pick_from_search(std::uint64_t seed) {
    Explorer explorer(loaded_.target(), seed);
    search(explorer);
    if (!explorer.example()) return;
    offer(*explorer.example());
    const auto& accepted = explorer.accepted().entries();
    const auto deepest =
        std::ranges::max_element(accepted, {}, [&](const properties::CasePool::Entry& entry) {
          return std::pair(properties::implausibility(loaded_.target().domain, entry.c) < properties::kRare,
                           entry.progress.first);
        });
    if (deepest != accepted.end()) offer(deepest->c);
  }

  const Loaded& loaded_;
  const protocol::Job& job_;
  SamplingState& state_;
  /// Static, then dynamic.
  std::array<std::vector<Case>, 2> taken_;
};

}  // namespace

OperatorSummary sample_cases(const Loaded& loaded) {
  const protocol::Job& job = loaded.job();
  SamplingState& state = make_shared_with_children<SamplingState>();
  run_with_restarts(
      loaded.target().subject,
      [&](int restarts) {
        Sampler sampler(loaded, state);
        const std::uint64_t seed = mix(job.seed, restarts);
        job.task == protocol::Task::cover ? sampler.cover(seed) : sampler.pick_for_timing(seed);
      },
      [&](const Death& death) {
        if (death.c) state.note_crash(loaded.signature(), death.kind, *death.c);
      });
  OperatorSummary summary{.signature = to_text(loaded.signature()),
                          .model = loaded.target().model != nullptr};
  const std::string crash = state.crash.data();
  if (crash.empty() || job.task == protocol::Task::cover) return summary;
  if (!state.has_sent) throw Error("was not timed: it " + crash);
  // Whether the fault gates is for `check` and its baseline to say.
  summary.remarks.push_back(crash + ", which was not timed");
  return summary;
}

}  // namespace infercheck::worker
