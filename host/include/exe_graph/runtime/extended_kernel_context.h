#pragma once

#include "exe_graph/runtime/compute_node_info.h"
#include "exe_graph/runtime/kernel_context.h"

namespace gert {

/// An `index` counts the instances that exist. A `port` is a position in the declaration, whatever its kind.
class ExtendedKernelContext {
 public:
  explicit ExtendedKernelContext(const infercheck::host::NodeView* view) : node_(view) {}

  INFERCHECK_UNTRACED const ComputeNodeInfo* GetComputeNodeInfo() const { return &node_; }
  INFERCHECK_UNTRACED const ge::char_t* GetNodeType() const { return node_.view_->name; }
  INFERCHECK_UNTRACED const ge::char_t* GetNodeName() const { return node_.view_->name; }
  INFERCHECK_UNTRACED const ge::char_t* GetKernelName() const { return nullptr; }
  INFERCHECK_UNTRACED const ge::char_t* GetKernelType() const { return nullptr; }
  INFERCHECK_UNTRACED const RuntimeAttrs* GetAttrs() const { return node_.view_->attributes; }
  INFERCHECK_UNTRACED size_t GetComputeNodeInputNum() const { return node_.view_->input_count; }
  INFERCHECK_UNTRACED size_t GetComputeNodeOutputNum() const { return node_.view_->output_count; }

  INFERCHECK_UNTRACED const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t port) const {
    return node_.GetInputInstanceInfo(port);
  }
  INFERCHECK_UNTRACED const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t port) const {
    return node_.GetOutputInstanceInfo(port);
  }

  INFERCHECK_UNTRACED const CompileTimeTensorDesc* GetInputDesc(size_t index) const {
    return node_.MutableInputTdInfo(index);
  }
  INFERCHECK_UNTRACED const CompileTimeTensorDesc* GetDynamicInputDesc(size_t port, size_t nth) const {
    return GetInputDesc(IndexOf(port, nth));
  }
  INFERCHECK_UNTRACED const CompileTimeTensorDesc* GetOptionalInputDesc(size_t port) const {
    return GetDynamicInputDesc(port, 0);
  }
  INFERCHECK_UNTRACED const CompileTimeTensorDesc* GetRequiredInputDesc(size_t port) const {
    return GetDynamicInputDesc(port, 0);
  }
  INFERCHECK_UNTRACED const CompileTimeTensorDesc* GetOutputDesc(size_t index) const {
    return node_.MutableOutputTdInfo(index);
  }

 protected:
  /// Past every input if the port has no such instance.
  INFERCHECK_UNTRACED size_t IndexOf(size_t port, size_t nth) const {
    if (port >= node_.view_->input_port_count) return SIZE_MAX;
    const AnchorInstanceInfo& instances = node_.view_->input_ports[port];
    return nth < instances.count_ ? instances.start_ + nth : SIZE_MAX;
  }

  ComputeNodeInfo node_;
};

}  // namespace gert
