#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>

namespace infercheck {

inline constexpr std::size_t kMaxRank = 25;
inline constexpr std::int64_t kUnknownDim = -1;
inline constexpr std::int64_t kUnknownRank = -2;

/// Dims as CANN spells them: -1 is an unknown dim, [-2] an unknown rank and [] a scalar. An answer may
/// hold any other value too, so nothing here assumes a well-formed shape.
class Shape {
 public:
  Shape() = default;
  Shape(std::initializer_list<std::int64_t> dims) {
    for (const std::int64_t dim : dims) push_back(dim);
  }

  std::size_t rank() const { return rank_; }
  std::int64_t& operator[](std::size_t axis) { return dims_[axis]; }
  std::int64_t operator[](std::size_t axis) const { return dims_[axis]; }
  std::int64_t* begin() { return dims_.data(); }
  std::int64_t* end() { return dims_.data() + rank_; }
  const std::int64_t* begin() const { return dims_.data(); }
  const std::int64_t* end() const { return dims_.data() + rank_; }

  /// The rank must stay within kMaxRank. Dims that appear hold old values.
  void set_rank(std::size_t rank) { rank_ = rank; }
  void push_back(std::int64_t dim) { dims_[rank_++] = dim; }
  void insert(std::size_t axis, std::int64_t dim) {
    push_back(dim);
    std::rotate(begin() + axis, end() - 1, end());
  }
  void erase(std::size_t axis) {
    std::rotate(begin() + axis, begin() + axis + 1, end());
    --rank_;
  }

  bool has_unknown_rank() const { return rank_ == 1 && dims_[0] == kUnknownRank; }
  bool is_static() const {
    return std::all_of(begin(), end(), [](std::int64_t dim) { return dim >= 0; });
  }
  bool is_empty() const { return std::find(begin(), end(), 0) != end(); }

  /// Absent if a dim is unknown or the product overflows.
  std::optional<std::int64_t> element_count() const {
    if (!is_static()) return std::nullopt;
    if (is_empty()) return 0;
    std::int64_t count = 1;
    for (const std::int64_t dim : *this) {
      if (__builtin_mul_overflow(count, dim, &count)) return std::nullopt;
    }
    return count;
  }

  bool operator==(const Shape& other) const {
    if (rank_ != other.rank_) return false;
    for (std::size_t axis = 0; axis < rank_; ++axis) {
      if (dims_[axis] != other.dims_[axis]) return false;
    }
    return true;
  }

 private:
  std::size_t rank_ = 0;
  std::array<std::int64_t, kMaxRank> dims_{};
};

/// Whether every shape that `narrow` stands for is one that `wide` stands for.
inline bool covers(const Shape& wide, const Shape& narrow) {
  if (wide.has_unknown_rank()) return true;
  if (narrow.has_unknown_rank() || wide.rank() != narrow.rank()) return false;
  for (std::size_t axis = 0; axis < wide.rank(); ++axis) {
    if (wide[axis] != kUnknownDim && wide[axis] != narrow[axis]) return false;
  }
  return true;
}

/// The sizes that an unknown dim may take, both ends included.
struct Range {
  static constexpr std::int64_t kUnbounded = -1;

  std::int64_t min = 0;
  std::int64_t max = kUnbounded;

  bool contains(std::int64_t size) const { return min <= size && (max == kUnbounded || size <= max); }
  bool operator==(const Range&) const = default;
};

}  // namespace infercheck
