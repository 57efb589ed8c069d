#pragma once

#include <deque>
#include <map>

#include "properties/generate/mutator.h"
#include "properties/search/recorder.h"
#include "properties/search/versions.h"

namespace infercheck::properties {

/// A deterministic search for cases that two versions answer differently. Edges of both guide it, and the
/// comparisons of both steer it, so a condition that only one version has is met too.
class Differ {
 public:
  struct Counts {
    /// Static cases: those drawn, those that both versions could be given, and those that either accepted.
    std::uint64_t drawn = 0;
    std::uint64_t compared = 0;
    std::uint64_t accepted = 0;
  };
  /// The evidence has only the site in the new version, and the oddness.
  using Sink = std::function<void(const Difference&, const Evidence&)>;

  /// Cases are drawn from the domain of `lead`, which is one of the two.
  Differ(const Target& old_version, const Target& new_version, const Target& lead, std::uint64_t seed,
         Counts& counts, Sink sink);

  /// A case of the lead's, static or not.
  void start_from(const Case& c);
  /// Until `cases` have been drawn, and on up to `most_cases` while coverage grows.
  void run(std::uint64_t cases, std::uint64_t most_cases);

 private:
  struct Entry {
    Sample sample;
    std::array<List<host::Comparison>, 2> comparisons;
  };

  bool run_both(const Sample& sample, const host::RunOptions& options, int level = 0);
  void absorb_edges(const Outcome& answer, bool of_variant, int level);
  bool attempt(const Hiding& hiding, int odd);
  void examine(const Hiding& inherited);
  void step();
  int weigh(const Sample& sample, int odd);
  void investigate(Sample sample, const Departure& seen);
  void explain(const Sample& sample, const Departure& seen, int weight);

  /// The old, then the new.
  std::array<const Target*, 2> versions_;
  const Target& lead_;
  const bool same_layout_;
  Counts& counts_;
  Sink sink_;
  Random random_;
  Generator generator_;
  Mutator mutator_;

  std::deque<Entry> entries_;
  std::vector<std::uint8_t> edge_levels_;
  std::uint64_t last_novelty_ = 0;
  /// The oddness of each cause's best witness.
  std::map<Departure, int> causes_;

  Entry current_;
  Case variant_;
  Hiding drawn_;
  bool novel_ = false;
  std::array<Outcome, 2> answers_;
  List<Departure> departures_;
};

}  // namespace infercheck::properties
