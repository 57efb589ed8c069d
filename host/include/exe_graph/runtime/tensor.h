#pragma once

#include <memory>

#include "exe_graph/runtime/storage_format.h"
#include "exe_graph/runtime/storage_shape.h"
#include "exe_graph/runtime/stride.h"

namespace gert {

using TensorAddress = void*;
using ConstTensorAddress = void* const;
enum TensorVersion : uint8_t { kTensorV1, kTensorV2 };

enum TensorPlacement : int32_t { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

struct TensorPlacementUtils {
  static bool IsOnDevice(TensorPlacement place) { return place == kOnDeviceHbm || place == kOnDeviceP2p; }
  static bool IsOnHost(TensorPlacement place) { return place == kOnHost || place == kFollowing; }
  static bool IsOnHostFollowing(TensorPlacement place) { return place == kFollowing; }
  static bool IsOnHostNotFollowing(TensorPlacement place) { return place == kOnHost; }
  static bool IsOnDeviceHbm(TensorPlacement place) { return place == kOnDeviceHbm; }
  static bool IsOnDeviceP2p(TensorPlacement place) { return place == kOnDeviceP2p; }
};

class TensorData {
 public:
  TensorData() = default;
  /// The host frees nothing, so there can be no manager.
  explicit TensorData(TensorAddress address, std::nullptr_t /*manager*/ = nullptr, size_t size = 0,
                      TensorPlacement placement = kTensorPlacementEnd)
      : address_(address), size_(size), placement_(placement) {}

  INFERCHECK_UNTRACED TensorAddress GetAddr() const {
    INFERCHECK_NOTE(NoteRequest());
    return address_;
  }
  /// In bytes.
  INFERCHECK_UNTRACED size_t GetSize() const { return size_; }
  INFERCHECK_UNTRACED TensorPlacement GetPlacement() const { return placement_; }

 private:
  friend class Tensor;
  friend class infercheck::host::Inputs;

  static constexpr uint32_t kDeclared = UINT32_MAX;

  void NoteRequest() const;

  TensorAddress address_ = nullptr;
  size_t size_ = 0;
  TensorPlacement placement_ = kTensorPlacementEnd;
  /// The input's port, if InputsDataDependency does not list it.
  uint32_t undeclared_port_ = kDeclared;
};

/// Starts with its origin shape, so the two share an address.
class Tensor {
 public:
  Tensor() = default;
  Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType dtype)
      : shape_(shape), format_(format), dtype_(dtype) {}
  Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement,
         ge::DataType dtype, TensorAddress address);

  /// A tensor with no shape yet, and room for its values just after it.
  static std::unique_ptr<uint8_t[]> CreateFollowing(int64_t elements, ge::DataType dtype, size_t& total_size);
  static std::unique_ptr<uint8_t[]> CreateFollowing(ge::DataType dtype, size_t bytes, size_t& total_size);

  INFERCHECK_UNTRACED const StorageShape& GetShape() const { return shape_; }
  INFERCHECK_UNTRACED const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  INFERCHECK_UNTRACED const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  INFERCHECK_UNTRACED int64_t GetShapeSize() const { return shape_.GetStorageShape().GetShapeSize(); }
  StorageShape& GetShape() { return shape_; }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }

  INFERCHECK_UNTRACED ge::DataType GetDataType() const { return dtype_; }
  INFERCHECK_UNTRACED const StorageFormat& GetFormat() const { return format_; }
  INFERCHECK_UNTRACED ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  INFERCHECK_UNTRACED ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
  ExpandDimsType GetExpandDimsType() const { return format_.GetExpandDimsType(); }
  StorageFormat& MutableFormat() { return format_; }
  void SetDataType(ge::DataType dtype) { dtype_ = dtype; }
  void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
  void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }

  void SetData(const TensorData& data) { data_ = data; }
  void SetSize(size_t size) { data_.size_ = size; }
  void SetPlacement(TensorPlacement placement) { data_.placement_ = placement; }
  void SetExpandDimsType(const ExpandDimsType& expansion) { format_.SetExpandDimsType(expansion); }
  TensorVersion GetVersion() const { return version_; }

  /// A bare cast. Null unless the input is a constant that InputsDataDependency lists.
  template <typename T>
  INFERCHECK_UNTRACED const T* GetData() const {
    INFERCHECK_NOTE(NoteTypedRequest(infercheck::host::kWidthOf<T>));
    return static_cast<const T*>(data_.placement_ == kFollowing ? this + 1 : data_.address_);
  }
  template <typename T>
  INFERCHECK_UNTRACED T* GetData() {
    return const_cast<T*>(static_cast<const Tensor*>(this)->GetData<T>());
  }
  INFERCHECK_UNTRACED const void* GetAddr() const { return GetData<void>(); }
  INFERCHECK_UNTRACED void* GetAddr() { return GetData<void>(); }
  INFERCHECK_UNTRACED size_t GetSize() const { return data_.size_; }
  INFERCHECK_UNTRACED TensorPlacement GetPlacement() const { return data_.placement_; }
  INFERCHECK_UNTRACED const TensorData& GetTensorData() const { return data_; }

  /// Ours. It is asked of memory that may hold no tensor, and so checks more than the placement.
  bool is_followed_by_values() const {
    return data_.placement_ == kFollowing && data_.undeclared_port_ == TensorData::kDeclared &&
           data_.size_ > 0;
  }

 private:
  friend class infercheck::host::Inputs;
  friend class TensorV2;

  void NoteTypedRequest(size_t width) const;

  StorageShape shape_;
  StorageFormat format_;
  ge::DataType dtype_ = ge::DT_MAX;
  TensorVersion version_ = kTensorV1;
  TensorData data_;
};

/// A view, with strides. Only tests make one.
class TensorV2 : public Tensor {
 public:
  TensorV2() { version_ = kTensorV2; }
  TensorV2(const StorageShape& shape, const StorageFormat& format, ge::DataType dtype)
      : TensorV2(shape, format, kOnHost, dtype, nullptr) {}
  TensorV2(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement,
           ge::DataType dtype, TensorAddress address, std::nullptr_t = nullptr, const Stride& stride = {},
           int64_t offset = 0)
      : Tensor(shape, format, placement, dtype, address), stride_(stride), offset_(offset) {
    version_ = kTensorV2;
  }

  const Stride& GetStride() const { return stride_; }
  Stride& MutableStride() { return stride_; }
  void SetStride(const Stride& stride) { stride_ = stride; }
  int64_t GetOffset() const { return offset_; }
  void SetOffset(int64_t offset) { offset_ = offset; }

 private:
  Stride stride_;
  int64_t offset_ = 0;
};

}  // namespace gert
