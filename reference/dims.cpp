#include "reference/dims.h"

#include "reference/engine/solver.h"

namespace infercheck::reference {
namespace {

template <typename First, typename Second = std::span<const Dim>>
std::span<Dim> copy_of(const First& first, const Second& second = {}) {
  const std::span<Dim> dims = Solver::current().allocate(first.size() + second.size());
  std::size_t next = 0;
  for (const Dim dim : first) dims[next++] = dim;
  for (const Dim dim : second) dims[next++] = dim;
  return dims;
}

/// A position counted from the start, which must lie below `limit`.
std::optional<std::size_t> locate(std::int64_t position, std::size_t size, std::size_t limit) {
  const std::size_t index = position < 0 ? position + size : position;
  if (index < limit) return index;
  Solver::current().stop();
  return std::nullopt;
}

Condition equal_except(Dims a, Dims b, std::optional<std::int64_t> skipped) {
  if (!(a.rank() == b.rank())) return false;
  const std::int64_t size = a.size();
  if (size != b.size()) return false;
  if (skipped && *skipped < 0) *skipped += size;
  Condition equal = true;
  for (std::int64_t index = 0; index < size; ++index) {
    if (index != skipped) equal = both(equal, a.begin()[index] == b.begin()[index]);
  }
  return equal;
}

}  // namespace

Dims::Dims(std::initializer_list<Dim> dims) : Dims(std::span<const Dim>(copy_of(dims))) {}

Dims Dims::of(std::span<const std::int64_t> values) { return Solver::list(copy_of(values)); }

Dims Dims::repeat(Dim dim, std::int64_t count) {
  const std::span<Dim> dims = Solver::current().allocate(locate(count, 0, kMaxValues + 1).value_or(0));
  std::fill(dims.begin(), dims.end(), dim);
  return Solver::list(dims);
}

Dims Dims::unknown_rank() { return Solver::current().hidden_list(Dim::unknown(0, kMaxRank), {0, kMaxSize}); }

std::span<const Dim> Dims::reveal() const { return Solver::current().reveal(*this); }

Dim Dims::hidden_rank() const { return Solver::current().length(*this); }

Dim Dims::missing() {
  Solver::current().stop();
  return 1;
}

Dims Dims::before(std::int64_t end) const {
  const std::span<const Dim> dims = view();
  return Dims(dims.first(locate(end, dims.size(), dims.size() + 1).value_or(0)));
}

Dims Dims::from(std::int64_t start) const {
  const std::span<const Dim> dims = view();
  return Dims(dims.subspan(locate(start, dims.size(), dims.size() + 1).value_or(0)));
}

Dims Dims::without(std::int64_t position) const {
  const std::span<const Dim> dims = view();
  const auto index = locate(position, dims.size(), dims.size());
  return index ? Solver::list(copy_of(dims.first(*index), dims.subspan(*index + 1))) : *this;
}

Dims Dims::with(std::int64_t position, Dim dim) const {
  const std::span<Dim> dims = copy_of(view());
  if (const auto index = locate(position, dims.size(), dims.size())) dims[*index] = dim;
  return Solver::list(dims);
}

Dim Dims::product() const {
  Dim product = 1;
  for (const Dim dim : view()) product = product * dim;
  return product;
}

Dim Dims::any() const {
  Solver& solver = Solver::current();
  Interval hull = solver.interval((*this)[0]);
  for (const Dim dim : view()) {
    const Interval sizes = solver.interval(dim);
    hull = {std::min(hull.min, sizes.min), std::max(hull.max, sizes.max)};
  }
  return solver.unknown(hull);
}

Condition Dims::all_within(Dim low, Dim high) const {
  Condition all = true;
  for (const Dim dim : view()) all = both(all, dim.within(low, high));
  return all;
}

Dims operator+(Dims a, Dims b) {
  const std::span<const Dim> first = a.view();
  return Solver::list(copy_of(first, b.view()));
}

Condition operator==(Dims a, Dims b) { return equal_except(a, b, std::nullopt); }

Condition equal_off_axis(Dims a, Dims b, std::int64_t axis) { return equal_except(a, b, axis); }

Dims Operand::values() const {
  if (values_) return *values_;
  if (!kIntegerDTypes.contains(dtype())) {
    Solver::current().stop();
    return {};
  }
  values_ = tensor_->constant ? Dims::of(tensor_->ints)
                              : Solver::current().hidden_list(product(), {INT64_MIN, INT64_MAX});
  return *values_;
}

}  // namespace infercheck::reference
