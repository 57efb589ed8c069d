#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace infercheck::reference {

inline constexpr std::int64_t kMaxSize = INT64_MAX;

/// A statement about dims that is true, false, or undecided because of unknowns.
class Condition {
 public:
  constexpr Condition(bool holds) : code_(holds ? 1 : 0) {}

  /// If it is undecided, the rule runs once for each answer. `&&`, `||` and `if` all come through here.
  explicit operator bool() const { return is_literal() ? code_ == 1 : decide(); }
  Condition operator!() const { return from_code(code_ ^ 1); }

  /// These never fork.
  bool certain() const { return is_literal() ? code_ == 1 : proven(); }
  bool possible() const { return !(!*this).certain(); }

  /// Unlike `&&` and `||`, these never fork.
  friend Condition both(Condition a, Condition b) {
    if (a.is_literal()) return a.code_ == 1 ? b : a;
    if (b.is_literal()) return b.code_ == 1 ? a : b;
    return conjoin(a, b);
  }
  friend Condition either(Condition a, Condition b) { return !both(!a, !b); }

 private:
  friend class Solver;

  static Condition from_code(std::uint32_t code) {
    Condition condition = false;
    condition.code_ = code;
    return condition;
  }
  static Condition conjoin(Condition a, Condition b);
  bool is_literal() const { return code_ < 2; }
  bool decide() const;
  bool proven() const;

  /// Twice the index of one of the solver's statements, plus one to negate it. Statement 0 is "false".
  std::uint32_t code_;
};

/// An integer, or an unknown with an equality class and an interval. Arithmetic never wraps: a result beyond
/// 64 bits still compares correctly. A Dim lives for one run of a rule.
class Dim {
 public:
  enum class Operation { add, subtract, multiply, divide, max };
  enum class Relation { equal, at_most, multiple };

  constexpr Dim(std::int64_t value = 0) : value_(value) {}
  /// A size that the case does not determine, such as one that depends on data.
  static Dim unknown(std::int64_t min = 0, std::int64_t max = kMaxSize);

  /// The value, if only one is possible.
  std::optional<std::int64_t> known() const { return is_literal() ? value_ : look_up(); }
  /// Runs the rule once for each possible value, so bound the dim first.
  std::int64_t each() const { return is_literal() ? value_ : enumerate(); }

  friend Dim operator+(Dim a, Dim b) {
    std::int64_t sum = 0;
    if (literals(a, b) && !__builtin_add_overflow(a.value_, b.value_, &sum)) return sum;
    return compute(Operation::add, a, b);
  }
  friend Dim operator-(Dim a, Dim b) {
    std::int64_t difference = 0;
    if (literals(a, b) && !__builtin_sub_overflow(a.value_, b.value_, &difference)) return difference;
    return compute(Operation::subtract, a, b);
  }
  friend Dim operator*(Dim a, Dim b) {
    std::int64_t product = 0;
    if (literals(a, b) && !__builtin_mul_overflow(a.value_, b.value_, &product)) return product;
    return compute(Operation::multiply, a, b);
  }
  /// Rounds down. A divisor below 1 makes the case unspecified.
  friend Dim operator/(Dim a, Dim b) {
    if (literals(a, b) && a.value_ >= 0 && b.value_ > 0) return a.value_ / b.value_;
    return compute(Operation::divide, a, b);
  }
  friend Dim operator-(Dim a) { return 0 - a; }
  friend Dim max(Dim a, Dim b) {
    return literals(a, b) ? std::max(a.value_, b.value_) : compute(Operation::max, a, b);
  }
  friend Dim min(Dim a, Dim b) { return -max(-a, -b); }

  friend Condition operator==(Dim a, Dim b) {
    return literals(a, b) ? a.value_ == b.value_ : relate(Relation::equal, a, b);
  }
  friend Condition operator<=(Dim a, Dim b) {
    return literals(a, b) ? a.value_ <= b.value_ : relate(Relation::at_most, a, b);
  }
  friend Condition operator!=(Dim a, Dim b) { return !(a == b); }
  friend Condition operator>=(Dim a, Dim b) { return b <= a; }
  friend Condition operator<(Dim a, Dim b) { return !(b <= a); }
  friend Condition operator>(Dim a, Dim b) { return !(a <= b); }

  /// False for a factor below 1.
  Condition multiple_of(Dim factor) const {
    if (literals(*this, factor)) return factor.value_ > 0 && value_ % factor.value_ == 0;
    return relate(Relation::multiple, *this, factor);
  }
  /// Both ends included.
  Condition within(Dim low, Dim high) const { return both(low <= *this, *this <= high); }

 private:
  friend class Solver;

  static bool literals(Dim a, Dim b) { return (a.unknown_ | b.unknown_) == 0; }
  static Dim compute(Operation operation, Dim a, Dim b);
  static Condition relate(Relation relation, Dim a, Dim b);
  bool is_literal() const { return unknown_ == 0; }
  std::optional<std::int64_t> look_up() const;
  std::int64_t enumerate() const;

  std::int64_t value_;
  /// The index of one of the solver's unknowns, or 0.
  std::uint32_t unknown_ = 0;
};

inline Dim ceil_div(Dim a, Dim b) { return -(-a / b); }

}  // namespace infercheck::reference
