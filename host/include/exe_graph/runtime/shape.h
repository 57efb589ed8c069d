#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "infercheck/hooks.h"
#include "utils/extern_math_util.h"

namespace gert {

/// A rank and a fixed array. As in CANN, little is checked: see docs/host.md.
struct Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = INT64_MIN;

  INFERCHECK_UNTRACED Shape() : rank_(0), slots_{} {}
  INFERCHECK_UNTRACED Shape(const std::initializer_list<int64_t>& dims) : Shape() {
    if (dims.size() > kMaxDimNum) return;
    for (const int64_t dim : dims) slots_[rank_++] = dim;
  }
  INFERCHECK_UNTRACED Shape(const Shape& other) {
    if (INFERCHECK_RARELY(infercheck::host::taking_notes)) {
      NotedCopy(other);
    } else {
      CopyDims(other);
    }
  }
  INFERCHECK_UNTRACED Shape& operator=(const Shape& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    INFERCHECK_NOTE(return NotedAssignment(other, INFERCHECK_CALLER));
    CopyDims(other);
    return *this;
  }

  bool operator==(const Shape& other) const {
    if (rank_ != other.rank_) return false;
    if (INFERCHECK_RARELY(rank_ > kSlots)) Overrun();
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (slots_[axis] != other.slots_[axis]) return false;
    }
    return true;
  }
  INFERCHECK_UNTRACED bool operator!=(const Shape& other) const { return !(*this == other); }

  INFERCHECK_UNTRACED int64_t GetShapeSize() const {
    if (INFERCHECK_RARELY(rank_ > kSlots)) Overrun();
    int64_t size = 1;
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (__builtin_mul_overflow(size, slots_[axis], &size)) return kInvalidDimValue;
    }
    return size;
  }

  INFERCHECK_UNTRACED bool IsScalar() const { return rank_ == 0; }
  INFERCHECK_UNTRACED size_t GetDimNum() const { return rank_; }
  INFERCHECK_UNTRACED int64_t GetDim(size_t axis) const {
    if (INFERCHECK_RARELY(axis >= rank_)) NoteReadPastRank();
    return axis < kMaxDimNum ? slots_[axis] : kInvalidDimValue;
  }
  INFERCHECK_UNTRACED const int64_t& operator[](size_t axis) const {
    if (INFERCHECK_RARELY(axis >= rank_ || axis >= kMaxDimNum)) return SlotPastRank(axis);
    return slots_[axis];
  }

  INFERCHECK_UNTRACED void SetScalar() { SetDimNum(0); }
  INFERCHECK_UNTRACED void SetDimNum(size_t rank) {
    INFERCHECK_NOTE(NoteRankWrite(rank, INFERCHECK_CALLER));
    rank_ = rank;
  }
  /// Raises the rank to `axis`, one short of covering the dim.
  INFERCHECK_UNTRACED void SetDim(size_t axis, int64_t dim) {
    if (axis >= kMaxDimNum) return infercheck::host::note_dropped_dim();
    INFERCHECK_NOTE(NoteDimWrite(axis, axis, INFERCHECK_CALLER));
    slots_[axis] = dim;
    if (rank_ < axis) rank_ = axis;
  }
  INFERCHECK_UNTRACED Shape& AppendDim(int64_t dim) {
    if (rank_ >= kMaxDimNum) {
      infercheck::host::note_dropped_dim();
      return *this;
    }
    INFERCHECK_NOTE(NoteDimWrite(rank_, rank_ + 1, INFERCHECK_CALLER));
    slots_[rank_++] = dim;
    return *this;
  }
  INFERCHECK_UNTRACED int64_t& operator[](size_t axis) {
    INFERCHECK_NOTE(return NotedSlot(axis, INFERCHECK_CALLER));
    return slots_[axis];
  }

 private:
  friend class infercheck::host::Inputs;
  friend class infercheck::host::Outputs;

  /// CANN keeps 40 zeroed bytes after the dims.
  static constexpr size_t kSlots = kMaxDimNum + 5;

  INFERCHECK_UNTRACED void CopyDims(const Shape& other) {
    rank_ = other.rank_;
    for (size_t axis = 0; axis < rank_; ++axis) slots_[axis] = other.slots_[axis];
    for (size_t spare = kMaxDimNum; spare < kSlots; ++spare) slots_[spare] = 0;
  }

  void NotedCopy(const Shape& other);
  Shape& NotedAssignment(const Shape& other, const void* caller);
  int64_t& NotedSlot(size_t axis, const void* caller);
  void NoteRankWrite(size_t rank, const void* caller);
  void NoteDimWrite(size_t axis, size_t least_rank, const void* caller);
  __attribute__((cold)) void NoteReadPastRank() const;
  __attribute__((cold)) const int64_t& SlotPastRank(size_t axis) const;
  [[noreturn]] static void Overrun();

  size_t rank_;
  int64_t slots_[kSlots];
};

}  // namespace gert
