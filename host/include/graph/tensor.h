#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "graph/ascend_string.h"
#include "graph/error_codes.h"
#include "graph/types.h"
#include "infercheck/box.h"
#include "infercheck/hooks.h"

// The values of the graph API. Its shape and descriptor work, since helpers of inference use them.
namespace ge {

class Shape {
 public:
  Shape();
  explicit Shape(const std::vector<int64_t>& dims);

  /// 0 for an unknown rank.
  size_t GetDimNum() const;
  /// 0 past the rank.
  int64_t GetDim(size_t axis) const;
  graphStatus SetDim(size_t axis, int64_t dim);
  std::vector<int64_t> GetDims() const;
  /// 0 for a scalar or on overflow, and -1 if anything is unknown.
  int64_t GetShapeSize() const;

 private:
  infercheck::host::Box<std::vector<int64_t>> dims_;
};

class TensorDesc {
 public:
  using Ranges = std::vector<std::pair<int64_t, int64_t>>;

  TensorDesc();
  explicit TensorDesc(const Shape& shape, Format format = FORMAT_ND, DataType dtype = DT_FLOAT);

  void Update(const Shape& shape, Format format = FORMAT_ND, DataType dtype = DT_FLOAT);
  Shape GetShape() const { return shape_; }
  Shape GetOriginShape() const { return origin_shape_; }
  Format GetFormat() const { return format_; }
  Format GetOriginFormat() const { return origin_format_; }
  DataType GetDataType() const { return dtype_; }
  void SetShape(const Shape& shape) { shape_ = shape; }
  void SetOriginShape(const Shape& shape) { origin_shape_ = shape; }
  void SetFormat(Format format) { format_ = format; }
  void SetOriginFormat(Format format) { origin_format_ = format; }
  void SetDataType(DataType dtype) { dtype_ = dtype; }
  graphStatus GetShapeRange(Ranges& ranges) const;
  graphStatus SetShapeRange(const Ranges& ranges);
  INFERCHECK_DECLARED(graphStatus, SetUnknownDimNumShape)
  INFERCHECK_DECLARED(graphStatus, GetExpandDimsRule)
  INFERCHECK_DECLARED(std::string, GetName)
  INFERCHECK_DECLARED(int64_t, GetSize)
  INFERCHECK_DECLARED(int64_t, GetRealDimCnt)
  INFERCHECK_DECLARED(Placement, GetPlacement)
  INFERCHECK_DECLARED(bool, GetConstData)
  INFERCHECK_DECLARED(void, SetName)
  INFERCHECK_DECLARED(void, SetSize)
  INFERCHECK_DECLARED(void, SetRealDimCnt)
  INFERCHECK_DECLARED(void, SetPlacement)
  INFERCHECK_DECLARED(void, SetConstData)
  INFERCHECK_DECLARED(void, SetExpandDimsRule)
  INFERCHECK_DECLARED(void, SetReuseInputIndex)

 private:
  Shape shape_;
  Shape origin_shape_;
  Format format_ = FORMAT_ND;
  Format origin_format_ = FORMAT_ND;
  DataType dtype_ = DT_FLOAT;
  infercheck::host::Box<Ranges> ranges_;
};

class Tensor {
 public:
  using DeleteFunc = std::function<void(uint8_t*)>;

  Tensor() = default;
  template <typename... Data>
  explicit Tensor(const TensorDesc&, const Data&...) {}

  INFERCHECK_DECLARED(TensorDesc, GetTensorDesc)
  INFERCHECK_DECLARED(uint8_t*, GetData)
  INFERCHECK_DECLARED(size_t, GetSize)
  INFERCHECK_DECLARED(size_t, GetShapeDimNum)
  INFERCHECK_DECLARED(size_t, GetOriginShapeDimNum)
  INFERCHECK_DECLARED(int64_t, GetShapeDim)
  INFERCHECK_DECLARED(int64_t, GetOriginShapeDim)
  INFERCHECK_DECLARED(Format, GetFormat)
  INFERCHECK_DECLARED(Format, GetOriginFormat)
  INFERCHECK_DECLARED(DataType, GetDataType)
  INFERCHECK_DECLARED(Placement, GetPlacement)
  INFERCHECK_DECLARED(Tensor, Clone)
  INFERCHECK_DECLARED(graphStatus, IsValid)
  INFERCHECK_DECLARED(graphStatus, SetTensorDesc)
  INFERCHECK_DECLARED(graphStatus, SetData)
  INFERCHECK_DECLARED(graphStatus, ResetData)
  INFERCHECK_DECLARED(graphStatus, SetShapeDimNum)
  INFERCHECK_DECLARED(graphStatus, SetShapeDim)
  INFERCHECK_DECLARED(graphStatus, SetOriginShapeDimNum)
  INFERCHECK_DECLARED(graphStatus, SetOriginShapeDim)
  INFERCHECK_DECLARED(graphStatus, SetFormat)
  INFERCHECK_DECLARED(graphStatus, SetOriginFormat)
  INFERCHECK_DECLARED(graphStatus, SetDataType)
  INFERCHECK_DECLARED(graphStatus, SetPlacement)
};

}  // namespace ge
