#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "graph/ascend_string.h"
#include "graph/error_codes.h"
#include "graph/types.h"
#include "infercheck/hooks.h"

// The graph API, for support checks that share a file with an OpDef. It compiles and links, and never runs.
namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>&) {}
  size_t GetDimNum() const { infercheck::host::unsupported(); }
  int64_t GetDim(size_t) const { infercheck::host::unsupported(); }
  graphStatus SetDim(size_t, int64_t) { infercheck::host::unsupported(); }
  std::vector<int64_t> GetDims() const { infercheck::host::unsupported(); }
  int64_t GetShapeSize() const { infercheck::host::unsupported(); }
};

class TensorDesc {
 public:
  using Ranges = std::vector<std::pair<int64_t, int64_t>>;

  TensorDesc() = default;
  explicit TensorDesc(const Shape&, Format = FORMAT_ND, DataType = DT_FLOAT) {}
  Shape GetShape() const { infercheck::host::unsupported(); }
  Shape GetOriginShape() const { infercheck::host::unsupported(); }
  Format GetFormat() const { infercheck::host::unsupported(); }
  Format GetOriginFormat() const { infercheck::host::unsupported(); }
  DataType GetDataType() const { infercheck::host::unsupported(); }
  graphStatus GetShapeRange(Ranges&) const { infercheck::host::unsupported(); }
  void SetShape(const Shape&) { infercheck::host::unsupported(); }
  void SetOriginShape(const Shape&) { infercheck::host::unsupported(); }
  void SetFormat(Format) { infercheck::host::unsupported(); }
  void SetOriginFormat(Format) { infercheck::host::unsupported(); }
  void SetDataType(DataType) { infercheck::host::unsupported(); }
  graphStatus SetShapeRange(const Ranges&) { infercheck::host::unsupported(); }
};

class Tensor {
 public:
  TensorDesc GetTensorDesc() const { infercheck::host::unsupported(); }
  uint8_t* GetData() const { infercheck::host::unsupported(); }
  size_t GetSize() const { infercheck::host::unsupported(); }
};

class Operator {
 public:
  std::string GetName() const { infercheck::host::unsupported(); }
  std::string GetOpType() const { infercheck::host::unsupported(); }
  graphStatus GetName(AscendString&) const { infercheck::host::unsupported(); }
  graphStatus GetOpType(AscendString&) const { infercheck::host::unsupported(); }
  size_t GetInputsSize() const { infercheck::host::unsupported(); }
  size_t GetOutputsSize() const { infercheck::host::unsupported(); }
  TensorDesc GetInputDesc(uint32_t) const { infercheck::host::unsupported(); }
  TensorDesc GetInputDesc(const std::string&) const { infercheck::host::unsupported(); }
  TensorDesc GetInputDescByName(const char_t*) const { infercheck::host::unsupported(); }
  TensorDesc GetDynamicInputDesc(const std::string&, uint32_t) const { infercheck::host::unsupported(); }
  graphStatus TryGetInputDesc(const std::string&, TensorDesc&) const { infercheck::host::unsupported(); }
  TensorDesc GetOutputDesc(uint32_t) const { infercheck::host::unsupported(); }
  TensorDesc GetOutputDesc(const std::string&) const { infercheck::host::unsupported(); }
  TensorDesc GetOutputDescByName(const char_t*) const { infercheck::host::unsupported(); }
  graphStatus UpdateOutputDesc(const std::string&, const TensorDesc&) { infercheck::host::unsupported(); }
  graphStatus GetInputConstData(const std::string&, Tensor&) const { infercheck::host::unsupported(); }
  template <typename T>
  graphStatus GetAttr(const std::string&, T&) const {
    infercheck::host::unsupported();
  }
  template <typename T>
  Operator& SetAttr(const std::string&, const T&) {
    infercheck::host::unsupported();
  }
};

}  // namespace ge
