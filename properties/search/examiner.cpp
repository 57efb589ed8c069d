#include "properties/search/examiner.h"

#include <bit>

#include "properties/generate/plausibility.h"
#include "properties/search/counterexample.h"

namespace infercheck::properties {
namespace {

constexpr std::size_t kFeatureSlots = 1 << 14;

// How believable a case is. Reaching a known edge at a higher level counts as new, so that every path gets
// the best witness that can take it.
enum Level : std::uint8_t { kRefused = 1, kDoubtful, kOdd, kOrdinary, kValid };

bool fits(const Hiding& hiding, const Case& twin) {
  return std::ranges::all_of(hiding, [&](const HiddenInput& hidden) {
    const List<Tensor>& instances = twin.inputs[hidden.port];
    return hidden.instance < instances.size() && hidden.ranges.empty() &&
           hidden.dims >> instances[hidden.instance].shape.rank() == 0 &&
           (hidden.kind != HiddenInput::Kind::values || instances[hidden.instance].constant);
  });
}

bool raise(std::uint8_t& known, std::uint8_t level) { return level > known && (known = level, true); }

}  // namespace

Examiner::Examiner(const Target& target, Random& random, Tally& tally, Judge* judge)
    : random_(random),
      trial_(target),
      judge_(judge),
      tally_(tally),
      edge_levels_(2 * (std::size_t{host::edge_count()} + 1)),
      feature_levels_(kFeatureSlots),
      buckets_seen_(std::size_t{host::edge_count()} + 1) {}

std::uint8_t Examiner::level_of_case() {
  if (!trial_.answer.accepted()) return kRefused;
  if (trial_.verdict.validity == reference::Validity::invalid || trial_.implausibility() >= kImplausible)
    return kDoubtful;
  const List<Output>& outputs = trial_.answer.outputs;
  if (std::ranges::any_of(outputs, is_malformed)) return kDoubtful;
  if (trial_.implausibility() > 0 || trial_.answer.notes.overread != kNoSite) return kOdd;
  return trial_.is_plainly_valid() ? kValid : kOrdinary;
}

bool Examiner::absorb_edges(std::uint8_t level, bool of_variant) {
  bool novel = false;
  std::uint8_t* const levels = edge_levels_.data() + (of_variant ? 1 : 0);
  const host::Trace trace = host::last_trace();
  for (const std::uint32_t edge : trace.edges) {
    novel |= raise(levels[std::size_t{2} * edge], level);
    if (!effort.counts_hits) continue;
    const auto bucket = static_cast<std::uint8_t>(std::bit_floor(std::min(trace.states[edge].hits, 128U)));
    if ((buckets_seen_[edge] & bucket) != 0) continue;
    buckets_seen_[edge] |= bucket;
    new_counts_.push_back({edge, bucket});
  }
  return novel;
}

/// What edges cannot tell apart: the model's verdict, and which ranks and counts have been accepted.
bool Examiner::absorb_features(const Case& c, std::uint8_t level) {
  constexpr std::size_t kRanksToldApart = 6;
  bool novel = false;
  const auto absorb = [&](std::uint64_t kind, std::uint64_t value) {
    novel |= raise(feature_levels_[mix(kind, value) % kFeatureSlots], level);
  };
  if (trial_.model != nullptr && std::popcount(trial_.verdict.broken) <= 1)
    absorb(0, mix(trial_.verdict.broken, trial_.verdict.met));
  if (level == kRefused) return novel;
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    const List<Tensor>& instances = c.inputs[port];
    const std::size_t rank = instances.empty() ? 0 : std::min(instances[0].shape.rank(), kRanksToldApart);
    absorb(1 + port, rank * 4 + std::min<std::size_t>(instances.size(), 3));
  }
  return novel;
}

void Examiner::count() {
  ++tally_.cases;
  tally_.work += progress_.second;
  tally_.accepted += trial_.answer.accepted() ? 1 : 0;
  for (const Output& output : trial_.answer.outputs) {
    if (output.dtype && output.port < tally_.dtypes_given.size())
      tally_.dtypes_given[output.port].insert(*output.dtype);
  }
  for (std::uint64_t rest = trial_.verdict.met; rest != 0; rest &= rest - 1)
    ++tally_.constraints_met[std::countr_zero(rest)];
  for (std::uint64_t rest = trial_.verdict.broken; rest != 0; rest &= rest - 1)
    ++tally_.constraints_broken[std::countr_zero(rest)];
}

bool Examiner::try_variant(const Hiding& hiding, std::uint8_t level) {
  if (hiding.empty()) return false;
  trial_.run_variant(hiding);
  bool novel = absorb_edges(level, true);
  if (effort.steers_accepted) host::copy_last_comparisons(variant_comparisons_);
  if (effort.steers_accepted && novel)
    new_variants_.push_back({*trial_.twin, variant_comparisons_, progress_, hiding});
  if (judge_ != nullptr) judge_->judge(trial_);

  if (&hiding == &ranged_) return novel;
  // Derived ranges take two more calls, and reach no edge that static cases do not. They follow from the
  // shapes, so two versions need no comparing by them.
  const bool derives = trial_.functions.range == nullptr;
  if (derives && (!trial_.options.thorough || effort.steers_accepted || judge_ == nullptr ||
                  !trial_.answer.accepted() || !trial_.variant_answer.accepted()))
    return novel;
  ranged_ = hiding;
  if (!add_ranges(*trial_.twin, random_, ranged_)) return novel;
  if (!derives) return try_variant(ranged_, level) || novel;
  trial_.run_variant(ranged_);
  judge_->judge(trial_);
  return novel;
}

bool Examiner::examine(const Case& c, Evidence evidence, const Hiding& inherited) {
  trial_.open(c, {.evidence = evidence});
  const host::Trace trace = host::last_trace();
  progress_ = {trace.depth, trace.work};
  new_counts_.clear();
  new_variants_.clear();
  const std::uint8_t level = level_of_case();
  bool novel = absorb_edges(level, false);
  novel |= !effort.steers_accepted && absorb_features(c, level);
  // Most accepted cases are never steered, and copying is a fair part of their cost.
  if (novel || trial_.has_evidence() || level == kRefused || effort.steers_accepted || random_.one_in(8)) {
    host::copy_last_comparisons(comparisons_);
  } else {
    comparisons_.clear();
  }
  count();

  // A thorough run watches more, so the case is run again.
  if (novel || trial_.has_evidence() || random_.one_in(effort.thorough_one_in))
    trial_.open(c, {.thorough = true, .evidence = evidence});
  if (judge_ != nullptr) judge_->judge(trial_);

  if (c.is_tiled()) return novel;
  if (fits(inherited, c)) novel |= try_variant(inherited, level);
  // Unknowns often skip the check that refused the static case, and go on to crash.
  const std::size_t variants = level != kRefused ? effort.variants : random_.one_in(4) ? 1 : 0;
  for (std::size_t i = 0; i < variants && trial_.answer.status != Status::crashed; ++i) {
    draw_hiding(c, random_, hiding_);
    novel |= try_variant(hiding_, level);
  }
  if ((novel || trial_.has_evidence() || effort.every_variant) && trial_.answer.status != Status::crashed) {
    for_each_hiding(
        c, [&](const Hiding& hiding) { novel |= try_variant(hiding, level) && effort.every_variant; });
  }
  return novel;
}

void Examiner::examine(const Sample& sample) {
  if (judge_ == nullptr) return;
  run_sample(trial_, sample, {.thorough = true});
  judge_->judge(trial_);
}

}  // namespace infercheck::properties
