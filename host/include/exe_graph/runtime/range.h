#pragma once

#include "exe_graph/runtime/shape.h"

namespace gert {

/// Points at its two ends, and owns neither.
template <typename T>
class Range {
 public:
  Range() = default;
  Range(T* min, T* max) : min_(min), max_(max) {}
  explicit Range(T* both) : min_(both), max_(both) {}
  Range(const Range&) = default;
  INFERCHECK_UNTRACED Range& operator=(const Range& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    SetMin(other.min_);
    SetMax(other.max_);
    return *this;
  }

  INFERCHECK_UNTRACED const T* GetMin() const { return min_; }
  INFERCHECK_UNTRACED const T* GetMax() const { return max_; }
  INFERCHECK_UNTRACED T* GetMin() { return min_; }
  INFERCHECK_UNTRACED T* GetMax() { return max_; }
  INFERCHECK_UNTRACED void SetMin(T* min) {
    INFERCHECK_NOTE(infercheck::host::note_range_write(this));
    min_ = min;
  }
  INFERCHECK_UNTRACED void SetMax(T* max) {
    INFERCHECK_NOTE(infercheck::host::note_range_write(this));
    max_ = max;
  }

  bool operator==(const Range& other) const {
    return (min_ == other.min_ && max_ == other.max_) || (*min_ == *other.min_ && *max_ == *other.max_);
  }

 private:
  T* min_ = nullptr;
  T* max_ = nullptr;
};

}  // namespace gert
