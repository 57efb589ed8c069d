#pragma once

#include <cstring>
#include <memory>

#include "exe_graph/runtime/runtime_attrs.h"
#include "utils/extern_math_util.h"

namespace gert {

/// The bytes that a kernel gets.
class TilingData {
 public:
  /// One with its zeroed buffer just after it.
  static std::unique_ptr<uint8_t[]> CreateCap(size_t capacity);
  static ge::graphStatus CalcTotalSize(size_t capacity, size_t& total) {
    total = sizeof(TilingData) + capacity;
    return total < capacity ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
  }
  void Init(size_t capacity, void* buffer) {
    capacity_ = capacity;
    size_ = 0;
    buffer_ = static_cast<uint8_t*>(buffer);
  }

  INFERCHECK_UNTRACED size_t GetCapacity() const { return capacity_; }
  INFERCHECK_UNTRACED size_t GetDataSize() const { return size_; }
  INFERCHECK_UNTRACED void* GetData() { return buffer_; }
  INFERCHECK_UNTRACED const void* GetData() const { return buffer_; }
  /// As in CANN, the capacity is not checked.
  void SetDataSize(size_t size);
  /// The start of so many more bytes; null if they do not fit.
  void* Expand(size_t bytes);

  template <typename T>
  ge::graphStatus Append(const T* values, size_t count) {
    void* room = count > capacity_ / sizeof(T) ? nullptr : Expand(count * sizeof(T));
    if (room == nullptr) return ge::GRAPH_FAILED;
    std::memcpy(room, values, count * sizeof(T));
    return ge::GRAPH_SUCCESS;
  }
  template <typename T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }
  INFERCHECK_DECLARED(ge::graphStatus, AppendConvertedAttrVal)

 private:
  size_t capacity_;
  size_t size_;
  uint8_t* buffer_;
};

template <typename T>
TilingData& operator<<(TilingData& data, const T& value) {
  data.Append(value);
  return data;
}

}  // namespace gert
