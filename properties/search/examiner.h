#pragma once

#include <vector>

#include "properties/generate/shrink.h"
#include "properties/search/case_pool.h"
#include "properties/trial/trial.h"

namespace infercheck::properties {

struct Tally {
  /// Static cases; their variants are not counted.
  std::uint64_t cases = 0;
  std::uint64_t accepted = 0;
  std::uint64_t work = 0;
  std::array<std::uint64_t, 64> constraints_met{};
  std::array<std::uint64_t, 64> constraints_broken{};
  /// By output port.
  std::array<DTypeSet, 64> dtypes_given{};
};

/// What a search does with each case that it runs.
class Judge {
 public:
  virtual ~Judge() = default;
  /// The trial has just run a static case or a variant.
  virtual void judge(Trial& trial) = 0;
  virtual void finish() {}
};

/// Runs one static case and some of its variants, shows each to a judge, and says whether the case showed
/// anything new. It is the inner loop of `check`, `fuzz` and `diff`.
class Examiner {
 public:
  struct Effort {
    /// Random variants of an ordinary accepted case. A novel case gets every variant and every law.
    std::size_t variants = 2;
    /// One ordinary case in this many also gets the costly laws.
    std::size_t thorough_one_in = 32;
    /// Whether to notice an edge that runs a new number of times.
    bool counts_hits = false;
    /// For finding narrow conditions on accepted paths: only edges count as new, accepted cases are steered
    /// as eagerly as refused ones, and so are variants.
    bool steers_accepted = false;
    /// Whether every case gets every variant, so that its novelty does not depend on chance.
    bool every_variant = false;
  };

  /// The tally is the caller's, so that it can outlive this process. The judge may be null.
  Examiner(const Target& target, Random& random, Tally& tally, Judge* judge);

  Effort effort;

  /// True if the case reached an edge or a verdict for the first time, or more believably than before.
  /// `inherited` is tried too, if it fits.
  bool examine(const Case& c, Evidence evidence = Evidence::none, const Hiding& inherited = {});
  /// With Effort::steers_accepted: the last case once for each of its variants that was new, and its last
  /// variant's comparisons.
  const std::vector<CasePool::Entry>& new_variants() const { return new_variants_; }
  const List<host::Comparison>& variant_comparisons() const { return variant_comparisons_; }

  /// Judges one given sample, without counting it.
  void examine(const Sample& sample);

  /// Of the last static case.
  const Outcome& answer() const { return trial_.answer; }
  const reference::Verdict& verdict() const { return trial_.verdict; }
  int implausibility() { return trial_.implausibility(); }
  std::pair<std::uint32_t, std::uint64_t> progress() const { return progress_; }
  const List<host::Comparison>& comparisons() const { return comparisons_; }

  /// With Effort::counts_hits: the edges that the last case or its variants ran a new number of times, and
  /// the bit of that number's power of two.
  struct NewCount {
    std::uint32_t edge = 0;
    std::uint8_t bucket = 0;
  };
  const List<NewCount>& new_counts() const { return new_counts_; }

  const Tally& tally() const { return tally_; }

 private:
  std::uint8_t level_of_case();
  bool absorb_edges(std::uint8_t level, bool of_variant);
  bool absorb_features(const Case& c, std::uint8_t level);
  void count();
  bool try_variant(const Hiding& hiding, std::uint8_t level);

  Random& random_;
  Trial trial_;
  Judge* const judge_;
  Tally& tally_;
  /// The best level at which each edge, and each hashed feature, has been seen.
  std::vector<std::uint8_t> edge_levels_;
  std::vector<std::uint8_t> feature_levels_;
  std::vector<std::uint8_t> buckets_seen_;
  List<NewCount> new_counts_;
  std::vector<CasePool::Entry> new_variants_;
  std::pair<std::uint32_t, std::uint64_t> progress_;
  List<host::Comparison> comparisons_;
  List<host::Comparison> variant_comparisons_;
  Hiding hiding_;
  Hiding ranged_;
};

}  // namespace infercheck::properties
