#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace gert {

/// Of a view. No case has one, but tiling makes strides of its own.
class Stride {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidStrideValue = INT64_MIN;

  Stride() = default;
  Stride(const std::initializer_list<int64_t>& steps) {
    if (steps.size() > kMaxDimNum) return;
    for (const int64_t step : steps) AppendStride(step);
  }

  bool operator==(const Stride& other) const {
    size_t axis = 0;
    while (axis < rank_ && GetStride(axis) == other.GetStride(axis)) ++axis;
    return axis == rank_ && rank_ == other.rank_;
  }
  bool operator!=(const Stride& other) const { return !(*this == other); }

  size_t GetDimNum() const { return rank_; }
  int64_t GetStride(size_t axis) const { return axis < kMaxDimNum ? steps_[axis] : kInvalidStrideValue; }
  const int64_t& operator[](size_t axis) const { return steps_[axis]; }
  int64_t& operator[](size_t axis) { return steps_[axis]; }

  void SetDimNum(size_t rank) { rank_ = rank; }
  void SetStride(size_t axis, int64_t step) {
    if (axis < kMaxDimNum) steps_[axis] = step;
  }
  Stride& AppendStride(int64_t step) {
    if (rank_ < kMaxDimNum) steps_[rank_++] = step;
    return *this;
  }

 private:
  size_t rank_ = 0;
  int64_t steps_[kMaxDimNum] = {};
};

}  // namespace gert
