#pragma once

#include <optional>

#include "properties/search/case_pool.h"
#include "properties/search/examiner.h"

namespace infercheck::properties {

/// A deterministic search for one operator: known cases, then every small shape, then mutations of whatever
/// showed something new, steered by the comparisons that refused them.
class Explorer {
 public:
  struct Budget {
    std::uint64_t cases = kDefaultBudget;
    /// The search goes on past `cases`, up to this, while it still finds new edges or has accepted nothing.
    std::uint64_t most_cases = kDefaultMostCases;
    /// The opening is the same for every seed, so a search that resumes another skips it.
    bool with_opening = true;
    /// It also ends once its static cases have run so many edges.
    std::uint64_t most_work = UINT64_MAX;
  };

  Explorer(const Target& target, std::uint64_t seed, Tally& tally, Judge* judge);
  /// Only finds cases.
  Explorer(const Target& target, std::uint64_t seed) : Explorer(target, seed, own_tally_, nullptr) {}

  /// Examines a stored case. One with unknowns is tried against its twin, if that is known, and against
  /// drawn completions, and a valid one with other sizes too. True if it showed something new.
  bool start_from(const Case& c, const std::optional<Case>& twin, Evidence evidence);
  void run(const Budget& budget);

  Examiner& examiner() { return examiner_; }
  const CasePool& accepted() const { return accepted_; }
  /// Those that showed something new, the accepted first.
  std::vector<Case> kept_cases() const;
  /// The most ordinary accepted case so far.
  const std::optional<Case>& example() const { return example_; }

 private:
  bool attempt(const Case& c, Evidence evidence = Evidence::none, const Hiding& inherited = {});
  void try_examples();
  void enumerate_small_shapes(std::uint64_t most_cases);
  void step();
  void climb();
  bool should_go_on(const Budget& budget) const;

  const Target& target_;
  Judge* const judge_;
  Tally own_tally_;
  Random random_;
  Generator generator_;
  Mutator mutator_;
  Examiner examiner_;
  CasePool accepted_;
  CasePool refused_;
  /// The refused case that got furthest, and how many steps ago it last got further.
  CasePool::Entry frontier_;
  std::uint64_t frontier_age_ = 0;
  std::optional<Case> example_;
  int example_implausibility_ = 0;
  std::uint64_t last_novelty_ = 0;
  /// Valid cases that showed nothing new.
  std::size_t repeated_evidence_ = 0;
  Case current_;
};

}  // namespace infercheck::properties
