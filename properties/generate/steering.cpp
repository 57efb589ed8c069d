#include "properties/generate/mutator.h"

namespace infercheck::properties {
namespace {

/// Comparisons with these are tests for unknowns, statuses and pointers, which no static field can satisfy.
bool is_noise(const host::Comparison& comparison) {
  constexpr std::int64_t kLargest = std::int64_t{1} << 41;
  const auto is_wild = [](std::int64_t value) { return value < -kLargest || value > kLargest; };
  return is_wild(comparison.other) || is_wild(comparison.value) ||
         (comparison.constant && comparison.other == kUnknownRank);
}

}  // namespace

bool Mutator::steer(Case& c, std::span<const host::Comparison> comparisons) {
  if (comparisons.empty()) return false;
  list_fields(signature_, c, fields_);
  for (int attempt = 0; attempt < 6 && !fields_.empty(); ++attempt) {
    // The comparison that refused a case is among the last.
    const std::size_t reach = std::min<std::size_t>(comparisons.size(), std::size_t{1} << random_.below(7));
    const host::Comparison& comparison = comparisons[comparisons.size() - 1 - random_.below(reach)];
    if (is_noise(comparison)) continue;

    std::int64_t from = comparison.value;
    std::int64_t to = comparison.other;
    if (!comparison.constant && random_.one_in(2)) std::swap(from, to);
    if (from == to || random_.one_in(5)) to += random_.one_in(3) ? -1 : 1;
    if ((!random_.one_in(6) && steer_field(c, from, to)) ||
        (random_.one_in(2) && steer_derived(c, from, to))) {
      settle(signature_, c);
      return true;
    }
  }
  return false;
}

/// The operand is a field: sets one that holds it, or all of its kind that do.
bool Mutator::steer_field(Case& c, std::int64_t from, std::int64_t to) {
  matches_.clear();
  for (const Field& field : fields_) {
    if (field.value == from && (field.kind != Field::Kind::format || noticed_.read_format))
      matches_.push_back(field);
  }
  for (int attempt = 0; attempt < 3 && !matches_.empty(); ++attempt) {
    const Field chosen = random_.pick(matches_);
    if (!set_field(signature_, c, chosen, to)) continue;
    const std::size_t spread = random_.below(4);
    for (const Field& field : matches_) {
      const bool alike =
          field.kind == chosen.kind && (spread == 0 || (spread == 1 && field.index == chosen.index));
      if (alike) set_field(signature_, c, field, to);
    }
    return true;
  }
  return false;
}

/// The operand was computed: moves some field as if it were a term, a factor or a dividend.
bool Mutator::steer_derived(Case& c, std::int64_t from, std::int64_t to) {
  const Field chosen = random_.pick(fields_);
  const bool is_length = chosen.kind == Field::Kind::rank || chosen.kind == Field::Kind::length;
  if (!chosen.is_number() && !chosen.is_real() && !is_length) return false;

  __int128 moved = static_cast<__int128>(chosen.value) + (to - from);
  if (to == 0 && chosen.kind == Field::Kind::dim) {
    // A remainder: any multiple of the divisor will do.
    moved = static_cast<__int128>(generator_.dim(c)) * random_.between(1, 2);
  } else if (from != 0 && random_.one_in(2)) {
    moved = static_cast<__int128>(chosen.value) * to / from;
  }
  const auto value = static_cast<std::int64_t>(moved);
  if (value != moved || value == chosen.value || !set_field(signature_, c, chosen, value)) return false;
  if (chosen.kind != Field::Kind::dim || random_.one_in(2)) return true;
  for (const Field& field : fields_) {
    if (field.kind == chosen.kind && field.value == chosen.value) set_field(signature_, c, field, value);
  }
  return true;
}

}  // namespace infercheck::properties
