// The solver's reasoning: intervals, equality classes, and the statements that narrow them.
#include "reference/engine/solver.h"

namespace infercheck::reference {
namespace {

using Operation = Dim::Operation;
using Relation = Dim::Relation;

/// Cyclic inequalities narrow by one step a round. Stopping early only leaves the intervals wider.
constexpr int kMaxRounds = 16;

std::optional<std::int64_t> single_value(Interval interval) {
  if (!interval.single() || interval.min < INT64_MIN || interval.min > INT64_MAX) return std::nullopt;
  return static_cast<std::int64_t>(interval.min);
}

bool is_positive_number(Interval interval) { return interval.single() && interval.min > 0; }

}  // namespace

Dim Solver::unknown(Interval interval) {
  if (const auto value = single_value(interval)) return *value;
  Dim dim;
  dim.unknown_ = unknowns_.size();
  unknowns_.push_back({interval, dim.unknown_});
  return dim;
}

Dim Solver::compute(Operation operation, Dim a, Dim b) {
  const Interval left = interval(a);
  const Interval right = interval(b);
  if (operation == Operation::divide && right.max < 1) {
    stop();
    return 0;
  }
  // A neutral operand keeps the other one's equality class.
  if (operation != Operation::max) {
    const Wide neutral = operation == Operation::add || operation == Operation::subtract ? 0 : 1;
    const bool commutes = operation == Operation::add || operation == Operation::multiply;
    if (right == Interval{neutral, neutral}) return a;
    if (commutes && left == Interval{neutral, neutral}) return b;
  }
  const Dim result = unknown(apply(operation, left, right));
  if (!result.is_literal()) definitions_.push_back({operation, result, a, b});
  return result;
}

Condition Solver::record(const Statement& statement) {
  statements_.push_back(statement);
  return Condition::from_code(2 * (statements_.size() - 1));
}

Condition Solver::relate(Relation relation, Dim a, Dim b) {
  if (proves(relation, a, b)) return true;
  if (refutes(relation, a, b)) return false;
  return record({.relation = relation, .a = a, .b = b});
}

Condition Solver::conjoin(Condition a, Condition b) { return record({.left = a, .right = b}); }

bool Solver::proves(Relation relation, Dim a, Dim b) const {
  const Interval left = interval(a);
  const Interval right = interval(b);
  const bool same = !a.is_literal() && root(a) == root(b);
  switch (relation) {
    case Relation::equal:
      return same || (left.single() && left == right);
    case Relation::at_most:
      return same || left.max <= right.min;
    case Relation::multiple:
      if (right.min < 1) return false;
      return same || right.max == 1 || (left.single() && right.single() && left.min % right.min == 0);
  }
  return false;
}

bool Solver::refutes(Relation relation, Dim a, Dim b) const {
  const Interval left = interval(a);
  const Interval right = interval(b);
  switch (relation) {
    case Relation::equal:
      return intersect(left, right).empty();
    case Relation::at_most:
      return left.min > right.max;
    case Relation::multiple:
      if (right.max < 1) return true;
      return right.single() && left.max - left.min < right.min && cofactors(left, right.min).empty();
  }
  return false;
}

bool Solver::proves(Condition condition) const {
  const bool negated = (condition.code_ & 1) != 0;
  if (condition.is_literal()) return negated;
  const Statement& statement = statements_[condition.code_ / 2];
  if (statement.relation) {
    return negated ? refutes(*statement.relation, statement.a, statement.b)
                   : proves(*statement.relation, statement.a, statement.b);
  }
  return negated ? proves(!statement.right) || proves(!statement.left)
                 : proves(statement.right) && proves(statement.left);
}

void Solver::contradict() {
  if (!stopped_) contradicted_ = true;
  stop();
}

void Solver::narrow(Dim dim, Interval bounds) {
  const Interval old = interval(dim);
  const Interval narrowed = intersect(old, bounds);
  if (narrowed.empty()) {
    contradict();
  } else if (narrowed != old) {
    unknowns_[root(dim)].interval = narrowed;
    changed_ = true;
  }
}

void Solver::unify(Dim a, Dim b) {
  narrow(a, interval(b));
  narrow(b, interval(a));
  if (a.is_literal() || b.is_literal() || root(a) == root(b)) return;
  std::uint32_t large = root(a);
  std::uint32_t small = root(b);
  if (unknowns_[large].members < unknowns_[small].members) std::swap(large, small);
  unknowns_[small].parent = large;
  unknowns_[large].members += unknowns_[small].members;
  changed_ = true;
}

/// An interval has no holes, so it can lose a value only at one of its ends.
void Solver::exclude(Dim dim, Interval other) {
  if (!other.single()) return;
  if (interval(dim).min == other.min) narrow(dim, {.min = other.min + 1});
  if (interval(dim).max == other.min) narrow(dim, {.max = other.min - 1});
}

void Solver::order(Dim low, Dim high, Wide gap) {
  narrow(low, {.max = apply(Operation::subtract, interval(high), {gap, gap}).max});
  narrow(high, {.min = apply(Operation::add, interval(low), {gap, gap}).min});
}

void Solver::enforce(Condition condition) {
  if (proves(condition)) return;
  if (proves(!condition)) return contradict();
  const bool negated = (condition.code_ & 1) != 0;
  const auto& [relation, a, b, left, right] = statements_[condition.code_ / 2];
  if (!relation) {
    if (!negated || proves(right)) enforce(negated ? !left : left);
    if (!negated || proves(left)) enforce(negated ? !right : right);
  } else if (relation == Relation::at_most) {
    negated ? order(b, a, 1) : order(a, b, 0);
  } else if (relation == Relation::equal && negated) {
    exclude(a, interval(b));
    exclude(b, interval(a));
  } else if (relation == Relation::equal) {
    unify(a, b);
  } else if (!negated) {
    narrow(b, {.min = 1});
    const Interval factor = interval(b);
    if (!is_positive_number(factor)) return;
    narrow(a, apply(Operation::multiply, cofactors(interval(a), factor.min), factor));
  }
}

void Solver::enforce(const Definition& definition) {
  const auto& [operation, result, a, b] = definition;
  if (operation == Operation::divide && interval(b).max < 1) return stop();
  narrow(result, apply(operation, interval(a), interval(b)));
  if (operation == Operation::add) {
    narrow(a, apply(Operation::subtract, interval(result), interval(b)));
    narrow(b, apply(Operation::subtract, interval(result), interval(a)));
  } else if (operation == Operation::subtract) {
    narrow(a, apply(Operation::add, interval(result), interval(b)));
    narrow(b, apply(Operation::subtract, interval(a), interval(result)));
  } else if (operation == Operation::multiply) {
    if (is_positive_number(interval(b))) narrow(a, cofactors(interval(result), interval(b).min));
    if (is_positive_number(interval(a))) narrow(b, cofactors(interval(result), interval(a).min));
  }
}

void Solver::assume(Condition condition, std::uint64_t constraint) {
  if (stopped_) return;
  if (constraint != 0) blame_ = constraint;
  const Statement& statement = statements_[condition.code_ / 2];
  if (!condition.is_literal() && !statement.relation && (condition.code_ & 1) == 0) {
    assume(statement.left, constraint);
    assume(statement.right, constraint);
    return;
  }
  enforce(condition);
  if (!proves(condition)) assumptions_.push_back({condition, constraint});
}

void Solver::propagate_changes() {
  for (int round = 0; changed_ && !stopped_ && round < kMaxRounds; ++round) {
    changed_ = false;
    for (const Definition& definition : definitions_) enforce(definition);
    for (const Assumption& assumption : assumptions_) {
      if (stopped_) return;
      enforce(assumption.condition);
      if (stopped_ && assumption.constraint != 0) blame_ = assumption.constraint;
    }
  }
}

Condition Condition::conjoin(Condition a, Condition b) { return Solver::current().conjoin(a, b); }
bool Condition::decide() const { return Solver::current().decide(*this); }
bool Condition::proven() const { return Solver::current().proves(*this); }

Dim Dim::unknown(std::int64_t min, std::int64_t max) { return Solver::current().unknown({min, max}); }
Dim Dim::compute(Operation operation, Dim a, Dim b) { return Solver::current().compute(operation, a, b); }
Condition Dim::relate(Relation relation, Dim a, Dim b) { return Solver::current().relate(relation, a, b); }
std::optional<std::int64_t> Dim::look_up() const { return single_value(Solver::current().interval(*this)); }
std::int64_t Dim::enumerate() const { return Solver::current().enumerate(*this); }

}  // namespace infercheck::reference
