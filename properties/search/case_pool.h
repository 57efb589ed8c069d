#pragma once

#include <deque>

#include "properties/generate/hiding.h"
#include "properties/generate/mutator.h"

namespace infercheck::properties {

/// Static cases that showed something new, from which others are bred. Entries never move.
class CasePool {
 public:
  struct Entry {
    Case c;
    /// The last that its run made.
    List<host::Comparison> comparisons;
    /// How many different edges it ran, and how many in all.
    std::pair<std::uint32_t, std::uint64_t> progress;
    /// Set if a variant showed something new. The comparisons are then the variant's.
    Hiding hiding;
  };

  void add(Entry entry) { entries_.push_back(std::move(entry)); }
  const std::deque<Entry>& entries() const { return entries_; }
  bool empty() const { return entries_.empty(); }

  const Entry& pick(Random& random) const { return random.pick(entries_); }
  /// Favours later entries, which went further and are the least explored.
  const Entry& pick_recent(Random& random) const {
    const std::size_t reach = random.one_in(3) ? std::min<std::size_t>(entries_.size(), 4) : entries_.size();
    return entries_[entries_.size() - 1 - random.below(reach)];
  }

  /// One time in `steer_one_in` the child is steered by its parent's comparisons. Otherwise it is mutated,
  /// now and then after taking a part from a case of this pool.
  void breed(const Entry& parent, std::size_t steer_one_in, Mutator& mutator, Random& random,
             Case& child) const {
    child = parent.c;
    if (random.one_in(steer_one_in) && mutator.steer(child, parent.comparisons)) return;
    if (!empty() && random.one_in(12)) mutator.cross(child, pick(random).c);
    mutator.mutate(child);
  }

 private:
  std::deque<Entry> entries_;
};

}  // namespace infercheck::properties
