#pragma once

#include "exe_graph/runtime/shape.h"

namespace gert {

struct StorageShape {
 public:
  StorageShape() = default;
  StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
      : origin_(origin), storage_(storage) {}

  INFERCHECK_UNTRACED const Shape& GetShape() const { return origin_; }
  INFERCHECK_UNTRACED const Shape& GetOriginShape() const { return origin_; }
  INFERCHECK_UNTRACED const Shape& GetStorageShape() const {
    INFERCHECK_NOTE(infercheck::host::note_storage_read());
    return storage_;
  }
  Shape& MutableShape() { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }

  bool operator==(const StorageShape& other) const {
    return origin_ == other.origin_ && storage_ == other.storage_;
  }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

}  // namespace gert
