#include "reference/call.h"

#include <string>

#include "core/error.h"
#include "core/presets.h"
#include "reference/engine/solver.h"

namespace infercheck::reference {
namespace {

/// For dims that are equal or of which one is 1.
Dim stretch(Dim a, Dim b) {
  if ((a != 1).certain() || (b == 1).certain()) return a;
  if ((b != 1).certain() || (a == 1).certain()) return b;
  return Dims{a, b}.any();
}

}  // namespace

void Name::undeclared(const char* text, std::uint64_t position) {
  const std::string what = text ? "'" + std::string(text) + "'" : "position " + std::to_string(position);
  throw Error("a model's rule uses " + what + ", which the model does not declare");
}

void Call::wrong_type(Name name) const {
  throw Error("a model's rule reads attribute " + std::to_string(name.find(attribute_keys_)) +
              " as a type that it does not have");
}

DType Call::dtype(Name name) const {
  const std::int64_t value = integer(name);
  return can_hold(DType::int32, value) ? static_cast<DType>(value) : DType::undefined;
}

bool Call::require_doubtful(std::size_t index, Condition condition) {
  if (stopped()) return false;
  const std::uint64_t mask = masks_[index];
  const bool semantic = (mask & semantic_) != 0;
  reached_ |= mask;
  if (!condition.possible()) {
    broken_ |= mask;
    if (!solver_->has_forked()) broken_before_forks_ |= mask;
    // A static case goes on to show what else it breaks; with unknowns that would only cost forks.
    if (semantic && solver_->has_unknowns()) solver_->stop();
    return mask == 0;
  }
  if (semantic) {
    solver_->assume(condition, mask);
  } else {
    undecided_ |= mask;
  }
  return !stopped();
}

std::int64_t Call::axis(Name label, Dim axis, Dim rank) {
  if (!require(label, -rank <= axis, axis < rank)) {
    solver_->stop();
    return 0;
  }
  if (const auto value = axis.known(); value >= 0) return *value;
  const std::int64_t count = rank.each();
  // An axis and its negative form mean the same, so a free axis needs one path for both.
  if (const Interval values = solver_->interval(axis); values.min <= 0 && values.max >= count - 1) {
    return solver_->choose(count);
  }
  const std::int64_t value = axis.each();
  return value < 0 ? value + count : value;
}

Dims Call::broadcast(Name label, Dims a, Dims b) {
  require(label, true);
  solver_->propagate();
  if (!a.rank().known() || !b.rank().known()) return Dims::unknown_rank();
  const std::span<Dim> result = solver_->allocate(std::max(a.size(), b.size()));
  for (std::int64_t back = 1; back <= std::ssize(result); ++back) {
    const Dim left = back <= a.size() ? a[-back] : 1;
    const Dim right = back <= b.size() ? b[-back] : 1;
    require(label, either(left == right, either(left == 1, right == 1)));
    result[result.size() - back] = stretch(left, right);
  }
  return Solver::list(result);
}

std::int64_t Call::instances(Name port) const {
  return static_cast<std::int64_t>(output_count(*signature_, *case_, port.find(output_keys_)));
}

DType Call::preset(Name port) const { return preset_dtype(*signature_, *case_, port.find(output_keys_)); }

void Call::unspecified() { solver_->stop(); }

}  // namespace infercheck::reference
