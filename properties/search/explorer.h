#pragma once

#include <deque>
#include <optional>

#include "properties/generate/mutator.h"
#include "properties/search/examiner.h"

namespace infercheck::properties {

/// A deterministic search for one operator: known cases, then every small shape, then mutations of whatever
/// showed something new, steered by the comparisons that refused them.
class Explorer {
 public:
  struct Budget {
    std::uint64_t cases = 0;
    /// The search goes on past `cases`, up to this, while it still finds new edges or has accepted nothing.
    std::uint64_t most_cases = 0;
    /// The opening is the same for every seed, so a search that resumes another skips it.
    bool with_opening = true;
  };

  /// A case that showed something new.
  struct Entry {
    Case c;
    List<host::Comparison> comparisons;
    std::pair<std::uint32_t, std::uint64_t> progress;
  };

  Explorer(const Target& target, std::uint64_t seed, Tally& tally, EvidenceSink sink);

  /// Examines a stored case. One with unknowns is tried against its twin, if that is known, and against
  /// drawn completions. True if it showed something new.
  bool start_from(const Case& c, const std::optional<Case>& twin, bool vouched);
  void run(const Budget& budget);

  Examiner& examiner() { return examiner_; }
  const std::deque<Entry>& accepted() const { return accepted_; }
  /// Those that showed something new, the accepted first.
  std::vector<Case> kept_cases() const;
  /// The most ordinary accepted case so far.
  const std::optional<Case>& example() const { return example_; }

 private:
  bool attempt(const Case& c, bool vouched = false);
  void try_examples();
  void enumerate_small_shapes(std::uint64_t most_cases);
  void step();
  void climb();
  bool should_go_on(const Budget& budget) const;

  const Target& target_;
  Random random_;
  Generator generator_;
  Mutator mutator_;
  Examiner examiner_;
  std::deque<Entry> accepted_;
  std::deque<Entry> refused_;
  /// The refused case that got furthest, and how many steps ago it last got further.
  Entry frontier_;
  std::uint64_t frontier_age_ = 0;
  std::optional<Case> example_;
  int example_oddness_ = 0;
  std::uint64_t last_novelty_ = 0;
  Case current_;
};

}  // namespace infercheck::properties
