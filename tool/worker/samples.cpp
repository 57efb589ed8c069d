#include <algorithm>
#include <bit>
#include <map>

#include "core/text/print.h"
#include "properties/laws/oddness.h"
#include "properties/search/explorer.h"
#include "tool/worker/channel.h"
#include "tool/worker/isolation.h"
#include "tool/worker/tasks.h"

namespace infercheck::worker {
namespace {

using properties::Explorer;

constexpr int kAttempts = 4;
constexpr std::size_t kStoredOfEachKind = 3;

/// What outlives the child that is sampling. It starts as zeros.
struct Progress {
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

/// Sends accepted cases as seeds, with index 1 for the dynamic ones.
class Sampler {
 public:
  Sampler(const Loaded& loaded, Progress& progress)
      : loaded_(loaded), job_(loaded.job()), progress_(progress) {}

  void pick_for_timing(std::uint64_t seed) {
    for (const StoredCase& stored : read_stored()) {
      if (stored.index < progress_.stored_tried) continue;
      progress_.stored_tried = stored.index + 1;
      const auto& expectation = stored.parsed.expectation;
      if (!expectation || !expectation->reject) offer(stored.parsed.call, kStoredOfEachKind);
    }
    if (taken_[0].empty()) pick_from_search(seed);
    if (!taken_[1].empty()) return;
    for (const Case& twin : taken_[0]) offer_variant(twin);
  }

  void cover(std::uint64_t seed) {
    Explorer explorer(loaded_.target(), seed, tally_, [](const properties::Evidence&) {});
    search(explorer);
    for (const Case& c : explorer.kept_cases()) send_case(c, 0);
  }

 private:
  std::vector<StoredCase> read_stored() const {
    std::vector<StoredCase> cases;
    for (std::size_t index = 0; index < job_.cases.size(); ++index) {
      if (std::optional<StoredCase> stored = loaded_.read_case(index)) cases.push_back(std::move(*stored));
    }
    return cases;
  }

  void send_case(const Case& c, std::size_t kind) const {
    send({.kind = protocol::Event::Kind::seed, .index = kind, .text = to_text(loaded_.signature(), c)});
  }

  bool offer(const Case& c, std::size_t limit = SIZE_MAX) {
    const std::size_t kind = is_static(loaded_.signature(), c) ? 0 : 1;
    if (taken_[kind].size() >= limit || std::ranges::count(taken_[kind], c) != 0) return false;
    Outcome outcome;
    loaded_.target().subject.run(c, {}, outcome);
    if (outcome.status == Status::crashed) progress_.note_crash(loaded_.signature(), outcome.reason, c);
    if (!outcome.accepted()) return false;
    progress_.has_sent = true;
    taken_[kind].push_back(c);
    send_case(c, kind);
    return true;
  }

  /// The variant that hides the most dims and keeps its ranks, which usually runs the most code.
  void offer_variant(const Case& twin) {
    std::multimap<int, Case, std::greater<>> variants;
    properties::for_each_hiding(twin, [&](const properties::Hiding& hiding) {
      int dims = 0;
      for (const properties::Veil& veil : hiding) dims += std::popcount(veil.dims);
      properties::hide(twin, hiding, variants.emplace(dims, Case())->second);
    });
    for (const auto& [dims, variant] : variants) {
      if (offer(variant)) return;
    }
  }

  void search(Explorer& explorer) const {
    for (const StoredCase& stored : read_stored())
      explorer.start_from(stored.parsed.call, stored.twin, false);
    explorer.run({job_.budget, job_.most_cases});
  }

  /// The most ordinary case, and the believable one that runs the most edges.
  void pick_from_search(std::uint64_t seed) {
    Explorer explorer(loaded_.target(), seed, tally_, [](const properties::Evidence&) {});
    search(explorer);
    if (!explorer.example()) return;
    offer(*explorer.example());
    const auto deepest = std::ranges::max_element(explorer.accepted(), {}, [&](const Explorer::Entry& entry) {
      return std::pair(properties::oddness(loaded_.target().domain, entry.c) < properties::kRare,
                       entry.progress.first);
    });
    if (deepest != explorer.accepted().end()) offer(deepest->c);
  }

  const Loaded& loaded_;
  const protocol::Job& job_;
  Progress& progress_;
  properties::Tally tally_;
  /// Static, then dynamic.
  std::array<std::vector<Case>, 2> taken_;
};

}  // namespace

OperatorSummary sample_cases(const Loaded& loaded) {
  const protocol::Job& job = loaded.job();
  Progress& progress = make_shared_with_children<Progress>();
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const std::optional<Death> death = run_isolated(loaded.target().subject, [&] {
      Sampler sampler(loaded, progress);
      const std::uint64_t seed = mix(job.seed, attempt);
      job.task == protocol::Task::cover ? sampler.cover(seed) : sampler.pick_for_timing(seed);
    });
    if (death && death->c) progress.note_crash(loaded.signature(), death->kind, *death->c);
    if (!death || death->is_costly) break;
  }
  OperatorSummary summary{.signature = to_text(loaded.signature()),
                          .model = loaded.target().model != nullptr};
  const std::string crash = progress.crash.data();
  if (crash.empty() || job.task == protocol::Task::cover) return summary;
  if (!progress.has_sent) throw Error("was not timed: it " + crash);
  // Whether the fault gates is for `check` and its baseline to say.
  summary.remarks.push_back(crash + ", which was not timed");
  return summary;
}

}  // namespace infercheck::worker
