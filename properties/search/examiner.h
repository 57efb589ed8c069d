#pragma once

#include <optional>
#include <span>
#include <vector>

#include "properties/search/recorder.h"

namespace infercheck::properties {

struct Tally {
  /// Static cases; their variants are not counted.
  std::uint64_t cases = 0;
  std::uint64_t accepted = 0;
  std::array<std::uint64_t, 64> constraints_met{};
  std::array<std::uint64_t, 64> constraints_broken{};
};

/// Puts one static case and some of its variants through the laws, and says whether it showed anything new.
/// Every engine's inner loop is this.
class Examiner {
 public:
  struct Effort {
    /// Random variants of an ordinary accepted case. A novel case gets every variant and every law.
    std::size_t variants = 2;
    /// One ordinary case in this many also gets the costly laws.
    std::size_t thorough_one_in = 32;
    /// Whether to notice an edge that runs a new number of times.
    bool counts_hits = false;
  };

  /// The tally is the caller's, so that it can outlive this process.
  Examiner(const Target& target, Random& random, Tally& tally, EvidenceSink sink);

  void set_effort(Effort effort) { effort_ = effort; }

  /// True if the case reached an edge or a verdict for the first time, or more believably than before.
  bool examine(const Case& c, bool vouched = false);

  /// Judges one given sample, without counting it.
  void examine(const Sample& sample);

  /// Of the last static case.
  const Outcome& answer() const { return trial_.answer; }
  const reference::Verdict& verdict() const { return trial_.verdict; }
  int oddness() { return trial_.oddness(); }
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
  void finish() { recorder_.promote_universal_faults(accepted_here_); }

 private:
  std::uint8_t level_of_case();
  bool absorb_edges(std::uint8_t level, bool of_variant);
  bool absorb_features(const Case& c, std::uint8_t level);
  void count();
  bool try_variant(const Hiding& hiding, std::uint8_t level);

  Random& random_;
  Effort effort_;
  Trial trial_;
  Recorder recorder_;
  Tally& tally_;
  std::uint64_t accepted_here_ = 0;
  /// The best level at which each edge, and each hashed feature, has been seen.
  std::vector<std::uint8_t> edge_levels_;
  std::vector<std::uint8_t> feature_levels_;
  std::vector<std::uint8_t> buckets_seen_;
  List<NewCount> new_counts_;
  std::pair<std::uint32_t, std::uint64_t> progress_;
  List<host::Comparison> comparisons_;
  Hiding hiding_;
  Hiding ranged_;
};

}  // namespace infercheck::properties
