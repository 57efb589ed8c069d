#pragma once

#include "exe_graph/runtime/range.h"
#include "exe_graph/runtime/runtime_attrs.h"

namespace gert {

/// Where a declared port's instances lie in the packed list of those that exist.
class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo() = default;
  AnchorInstanceInfo(uint32_t start, uint32_t count) : start_(start), count_(count) {}
  INFERCHECK_UNTRACED size_t GetInstanceStart() const { return start_; }
  INFERCHECK_UNTRACED size_t GetInstanceNum() const { return count_; }

 private:
  friend class ExtendedKernelContext;

  uint32_t start_ = 0;
  uint32_t count_ = 0;
};

/// A dtype and a format, as a node describes a port.
class CompileTimeTensorDesc {
 public:
  CompileTimeTensorDesc() = default;
  CompileTimeTensorDesc(ge::DataType dtype, ge::Format format) : dtype_(dtype), format_(format, format, {}) {}

  INFERCHECK_UNTRACED ge::DataType GetDataType() const { return dtype_; }
  INFERCHECK_UNTRACED const StorageFormat& GetFormat() const { return format_; }
  INFERCHECK_UNTRACED ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  INFERCHECK_UNTRACED ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
  ExpandDimsType GetExpandDimsType() const { return format_.GetExpandDimsType(); }
  bool IsExist() const { return true; }

  void SetDataType(ge::DataType dtype) { dtype_ = dtype; }
  void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
  void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }
  void SetExpandDimsType(const ExpandDimsType& expansion) { format_.SetExpandDimsType(expansion); }

 private:
  ge::DataType dtype_ = ge::DT_MAX;
  StorageFormat format_;
};

}  // namespace gert

namespace infercheck::host {

/// Keeps the outputs' descriptors and dtypes, which few functions ask for. An index is that of an output.
class OutputDetails {
 public:
  virtual gert::CompileTimeTensorDesc& desc(size_t index) = 0;
  virtual ge::DataType dtype(size_t index) = 0;
  virtual void set_dtype(size_t index, ge::DataType dtype) = 0;

 protected:
  ~OutputDetails() = default;
};

struct TilingSlots;

/// What the contexts of one node read.
struct NodeView {
  const char* name = nullptr;
  const gert::RuntimeAttrs* attributes = nullptr;

  size_t input_port_count = 0;
  size_t input_count = 0;
  const gert::AnchorInstanceInfo* input_ports = nullptr;
  /// Only a test gives other tensors than the node has inputs, or leaves one null.
  size_t tensor_count = 0;
  const gert::Tensor* const* inputs = nullptr;
  gert::CompileTimeTensorDesc* input_descs = nullptr;
  const gert::Range<gert::Tensor>* input_ranges = nullptr;

  size_t output_port_count = 0;
  size_t output_count = 0;
  const gert::AnchorInstanceInfo* output_ports = nullptr;
  gert::Shape* output_shapes = nullptr;
  gert::Range<gert::Shape>* output_ranges = nullptr;
  OutputDetails* outputs = nullptr;

  TilingSlots* tiling = nullptr;
};

}  // namespace infercheck::host

namespace gert {

class ComputeNodeInfo {
 public:
  explicit ComputeNodeInfo(const infercheck::host::NodeView* view) : view_(view) {}
  ComputeNodeInfo(const ComputeNodeInfo&) = delete;
  ComputeNodeInfo& operator=(const ComputeNodeInfo&) = delete;

  INFERCHECK_UNTRACED const ge::char_t* GetNodeType() const { return view_->name; }
  INFERCHECK_UNTRACED const ge::char_t* GetNodeName() const { return view_->name; }
  INFERCHECK_UNTRACED const RuntimeAttrs* GetAttrs() const { return view_->attributes; }
  INFERCHECK_UNTRACED size_t GetIrInputsNum() const { return view_->input_port_count; }
  INFERCHECK_UNTRACED size_t GetIrOutputsNum() const { return view_->output_port_count; }
  INFERCHECK_UNTRACED size_t GetInputsNum() const { return view_->input_count; }
  INFERCHECK_UNTRACED size_t GetOutputsNum() const { return view_->output_count; }

  INFERCHECK_UNTRACED const AnchorInstanceInfo* GetInputInstanceInfo(size_t port) const {
    return port < view_->input_port_count ? view_->input_ports + port : nullptr;
  }
  INFERCHECK_UNTRACED const AnchorInstanceInfo* GetOutputInstanceInfo(size_t port) const {
    return port < view_->output_port_count ? view_->output_ports + port : nullptr;
  }
  INFERCHECK_UNTRACED const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const {
    return MutableInputTdInfo(index);
  }
  INFERCHECK_UNTRACED const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const {
    return MutableOutputTdInfo(index);
  }
  INFERCHECK_UNTRACED CompileTimeTensorDesc* MutableInputTdInfo(size_t index) const {
    return index < view_->input_count ? view_->input_descs + index : nullptr;
  }
  CompileTimeTensorDesc* MutableOutputTdInfo(size_t index) const;
  INFERCHECK_DECLARED(void, SetNodeType)
  INFERCHECK_DECLARED(void, SetNodeName)

 private:
  friend class ExtendedKernelContext;
  friend class InferShapeContext;
  friend class InferDataTypeContext;
  friend class InferShapeRangeContext;
  friend class TilingContext;
  friend class TilingParseContext;

  const infercheck::host::NodeView* view_;
};

}  // namespace gert
