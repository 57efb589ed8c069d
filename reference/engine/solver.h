#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "reference/dims.h"
#include "reference/engine/interval.h"

namespace infercheck::reference {

/// What one run of a rule has learnt about its unknowns, and which runs are still to come.
///
/// A rule is ordinary code, so a fork is made by running it again: each run, or path, replays the recorded
/// choices and takes the next alternative at the last one that has any left.
class Solver {
 public:
  Solver() = default;
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// The solver whose rule is running on this thread, which lets dims be plain values with operators.
  static Solver& current() { return *current_; }

  void begin_case();
  void begin_path();
  /// False when every path has been run, or the budget is spent.
  bool next_path();
  /// Whether some path was left out, so that the others prove nothing about all completions.
  bool incomplete() const { return incomplete_; }
  bool has_forked() const { return depth_ > 0; }
  /// Chooses from 0 to `count - 1`, on a path each.
  std::int64_t choose(std::int64_t count);

  /// Nothing more on this path has a meaning. The rule runs on, with harmless values and without forks.
  void stop() { stopped_ = true; }
  const bool& stopped() const { return stopped_; }
  /// Whether what the path assumed cannot all hold, and the mask of the constraint to blame.
  bool contradicted() const { return contradicted_; }
  std::uint64_t blame() const { return blame_; }

  Dim unknown(Interval interval);
  bool has_unknowns() const { return unknowns_.size() > 1; }
  Interval interval(Dim dim) const {
    return dim.is_literal() ? Interval{dim.value_, dim.value_} : unknowns_[root(dim)].interval;
  }
  Dim compute(Dim::Operation operation, Dim a, Dim b);
  std::int64_t enumerate(Dim dim);

  Condition relate(Dim::Relation relation, Dim a, Dim b);
  Condition conjoin(Condition a, Condition b);
  bool proves(Condition condition) const;
  bool decide(Condition condition);
  /// Narrows the unknowns on behalf of the constraints in the mask.
  void assume(Condition condition, std::uint64_t constraint);
  /// Passes what was learnt late through the earlier arithmetic and assumptions.
  void propagate() {
    if (changed_) propagate_changes();
  }

  /// Room for dims that lasts as long as the path.
  std::span<Dim> allocate(std::size_t count) {
    if (count > free_.size()) next_block(count);
    const std::span<Dim> dims = free_.first(count);
    free_ = free_.subspan(count);
    work_ += count;
    return dims;
  }
  static Dims list(std::span<const Dim> dims) { return Dims(dims); }
  Dims hidden_list(Dim length, Interval elements);
  Dim length(Dims hidden) const { return hidden_lists_[hidden.hidden_].length; }
  std::span<const Dim> reveal(Dims hidden);

 private:
  struct Unknown {
    Interval interval;
    std::uint32_t parent = 0;
    std::uint32_t members = 1;
  };
  struct Definition {
    Dim::Operation operation;
    Dim result, a, b;
  };
  /// A relation between two dims, or else the conjunction of two conditions.
  struct Statement {
    std::optional<Dim::Relation> relation;
    Dim a, b;
    Condition left = true, right = true;
  };
  struct Assumption {
    Condition condition;
    std::uint64_t constraint;
  };
  struct HiddenList {
    Interval elements;
    Dim length;
    std::optional<std::span<const Dim>> dims;
  };
  struct Choice {
    std::int64_t taken, count;
  };

  std::uint32_t root(Dim dim) const {
    std::uint32_t index = dim.unknown_;
    while (unknowns_[index].parent != index) index = unknowns_[index].parent;
    return index;
  }
  bool proves(Dim::Relation relation, Dim a, Dim b) const;
  bool refutes(Dim::Relation relation, Dim a, Dim b) const;
  Condition record(const Statement& statement);

  void narrow(Dim dim, Interval bounds);
  void unify(Dim a, Dim b);
  void exclude(Dim dim, Interval other);
  void order(Dim low, Dim high, Wide gap);
  void enforce(Condition condition);
  void enforce(const Definition& definition);
  void contradict();
  void propagate_changes();
  void next_block(std::size_t count);

  static inline constinit thread_local Solver* current_ = nullptr;

  // Index 0 of these three is reserved, so that it can mean "none".
  std::vector<Unknown> unknowns_{1};
  std::vector<Statement> statements_{1};
  std::vector<HiddenList> hidden_lists_{1};
  std::vector<Definition> definitions_;
  /// Those that intervals and equality classes could not absorb.
  std::vector<Assumption> assumptions_;
  bool changed_ = false;
  bool stopped_ = false;
  bool contradicted_ = false;
  std::uint64_t blame_ = 0;

  std::vector<Choice> choices_;
  std::size_t depth_ = 0;
  std::size_t paths_ = 0;
  std::size_t work_ = 0;
  bool incomplete_ = false;

  std::vector<std::vector<Dim>> blocks_;
  std::size_t blocks_used_ = 0;
  std::span<Dim> free_;
};

}  // namespace infercheck::reference
