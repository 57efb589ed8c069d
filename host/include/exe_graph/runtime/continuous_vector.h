#pragma once

#include <memory>

#include "ge_common/api_error_codes.h"
#include "graph/error_codes.h"
#include "infercheck/hooks.h"
#include "securec.h"

namespace gert {

/// A list whose elements follow it in memory, from offset 56.
class ContinuousVector {
 public:
  template <typename T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity, size_t& bytes) {
    bytes = sizeof(ContinuousVector) + capacity * sizeof(T);
    auto block = std::make_unique<uint8_t[]>(bytes);
    reinterpret_cast<ContinuousVector*>(block.get())->Init(capacity);
    return block;
  }
  template <typename T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity) {
    size_t bytes = 0;
    return Create<T>(capacity, bytes);
  }
  void Init(size_t capacity) {
    capacity_ = capacity;
    size_ = 0;
  }

  INFERCHECK_UNTRACED size_t GetSize() const { return size_; }
  INFERCHECK_UNTRACED size_t GetCapacity() const { return capacity_; }
  ge::graphStatus SetSize(size_t size) {
    if (size > capacity_) return ge::GRAPH_PARAM_OUT_OF_RANGE;
    size_ = size;
    return ge::GRAPH_SUCCESS;
  }
  INFERCHECK_UNTRACED const void* GetData() const {
    INFERCHECK_NOTE(infercheck::host::note_raw_data_read());
    return elements_;
  }
  INFERCHECK_UNTRACED void* MutableData() { return const_cast<void*>(GetData()); }

 private:
  size_t capacity_;
  size_t size_;
  [[maybe_unused]] uint8_t spare_[40];
  uint8_t elements_[8];
};

template <typename T>
class TypedContinuousVector : private ContinuousVector {
 public:
  using ContinuousVector::GetCapacity;
  using ContinuousVector::GetSize;
  using ContinuousVector::SetSize;
  INFERCHECK_UNTRACED const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
  INFERCHECK_UNTRACED T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
};

/// A table of offsets, and then one ContinuousVector per row.
class ContinuousVectorVector {
 public:
  INFERCHECK_UNTRACED size_t GetSize() const { return size_; }
  /// The index is not checked.
  INFERCHECK_UNTRACED const ContinuousVector* Get(size_t row) const {
    if (INFERCHECK_RARELY(row >= size_)) infercheck::host::note_overread();
    const size_t* offsets = offsets_;
    return reinterpret_cast<const ContinuousVector*>(reinterpret_cast<const uint8_t*>(this) + offsets[row]);
  }

 private:
  [[maybe_unused]] size_t capacity_;
  size_t size_;
  [[maybe_unused]] uint8_t spare_[40];
  size_t offsets_[1];
};

}  // namespace gert
