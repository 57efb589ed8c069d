#pragma once

#include "exe_graph/runtime/shape.h"
#include "graph/error_codes.h"
#include "graph/types.h"

namespace gert {

/// Which axes a storage format adds to a shape. A case's tensors add none.
class ExpandDimsType {
 public:
  using AxisIndex = uint64_t;
  static constexpr size_t kMaxExpandSize = 56;

  ExpandDimsType() = default;
  /// One character per axis of the full shape; `1` marks an added axis.
  explicit ExpandDimsType(const ge::char_t* axes);

  AxisIndex GetFullSize() const { return bits_ >> kMaxExpandSize; }
  void SetExpandIndex(AxisIndex axis) { bits_ |= uint64_t{1} << axis; }
  bool IsExpandIndex(AxisIndex axis) const { return (bits_ >> axis & 1) != 0; }
  ge::graphStatus Expand(const Shape& shape, Shape& expanded) const;
  bool operator==(const ExpandDimsType& other) const { return bits_ == other.bits_; }

 private:
  uint64_t bits_ = 0;
};

struct StorageFormat {
 public:
  StorageFormat() = default;
  StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType& expansion)
      : origin_(origin), storage_(storage), expansion_(expansion) {}

  INFERCHECK_UNTRACED ge::Format GetOriginFormat() const {
    INFERCHECK_NOTE(infercheck::host::note_format_read());
    return origin_;
  }
  INFERCHECK_UNTRACED ge::Format GetStorageFormat() const {
    INFERCHECK_NOTE(infercheck::host::note_format_read());
    return storage_;
  }
  ExpandDimsType GetExpandDimsType() const { return expansion_; }
  ExpandDimsType& MutableExpandDimsType() { return expansion_; }
  void SetOriginFormat(ge::Format format) { origin_ = format; }
  void SetStorageFormat(ge::Format format) { storage_ = format; }
  void SetExpandDimsType(const ExpandDimsType& expansion) { expansion_ = expansion; }

  bool operator==(const StorageFormat& other) const {
    return GetOriginFormat() == other.origin_ && storage_ == other.storage_ && expansion_ == other.expansion_;
  }
  bool operator!=(const StorageFormat& other) const { return !(*this == other); }

 private:
  ge::Format origin_ = ge::FORMAT_MAX;
  ge::Format storage_ = ge::FORMAT_MAX;
  ExpandDimsType expansion_;
};

}  // namespace gert
