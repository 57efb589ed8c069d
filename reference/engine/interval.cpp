#include "reference/engine/interval.h"

namespace infercheck::reference {
namespace {

constexpr Wide kInfinity = Interval::kInfinity;

bool is_open(Wide end) { return end == kInfinity || end == -kInfinity; }

/// An end too large to hold moves outwards, so the interval never loses a value.
Interval saturate(Wide min, Wide max) {
  return {std::clamp(min, -kInfinity, kInfinity - 1), std::clamp(max, -kInfinity + 1, kInfinity)};
}

Wide plus(Wide a, Wide b) {
  if (is_open(a)) return a;
  return is_open(b) ? b : a + b;
}

Wide times(Wide a, Wide b) {
  Wide product = 0;
  if (!__builtin_mul_overflow(a, b, &product)) return product;
  return (a < 0) == (b < 0) ? kInfinity : -kInfinity;
}

Wide over(Wide a, Wide b) { return is_open(a) ? a : floor_quotient(a, b); }

/// For an operation that takes its extremes at the ends of its operands.
Interval corners(Wide (*operation)(Wide, Wide), Interval a, Interval b) {
  const auto [min, max] = std::minmax(
      {operation(a.min, b.min), operation(a.min, b.max), operation(a.max, b.min), operation(a.max, b.max)});
  return saturate(min, max);
}

}  // namespace

Interval apply(Dim::Operation operation, Interval a, Interval b) {
  switch (operation) {
    case Dim::Operation::add:
      return saturate(plus(a.min, b.min), plus(a.max, b.max));
    case Dim::Operation::subtract:
      return saturate(plus(a.min, -b.max), plus(a.max, -b.min));
    case Dim::Operation::multiply:
      return corners(times, a, b);
    case Dim::Operation::divide:
      return corners(over, a, intersect(b, {.min = 1}));
    case Dim::Operation::max:
      return {std::max(a.min, b.min), std::max(a.max, b.max)};
  }
  return {};
}

Interval cofactors(Interval products, Wide factor) {
  return {-over(-products.min, factor), over(products.max, factor)};
}

}  // namespace infercheck::reference
