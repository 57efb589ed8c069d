#pragma once

#include <memory>
#include <string>
#include <vector>

#include "register/op_impl_registry.h"

// CANN's context builders. Their code is in the test runner, which keeps a test quick to compile.
namespace infercheck::harness {

class FakeNode;
struct TypedAttribute;

class AttributeValue {
 public:
  AttributeValue(bool value);
  AttributeValue(int32_t value);
  AttributeValue(int64_t value);
  AttributeValue(float value);
  AttributeValue(const char* value);
  AttributeValue(const std::string& value);
  AttributeValue(const ge::AscendString& value);
  AttributeValue(const std::vector<bool>& values);
  AttributeValue(const std::vector<int32_t>& values);
  AttributeValue(const std::vector<int64_t>& values);
  AttributeValue(const std::vector<float>& values);
  AttributeValue(const std::vector<std::string>& values);
  AttributeValue(const std::vector<ge::AscendString>& values);
  AttributeValue(const std::vector<std::vector<int64_t>>& rows);
  AttributeValue(const AttributeValue& other);
  AttributeValue& operator=(const AttributeValue& other);
  ~AttributeValue();

  template <typename T>
  static AttributeValue CreateFrom(const T& value) {
    return AttributeValue(value);
  }

  const TypedAttribute& get() const { return *value_; }

 private:
  std::shared_ptr<const TypedAttribute> value_;
};

/// Shares a node, which a builder fills and a holder keeps alive.
class NodeHandle {
 public:
  NodeHandle();
  NodeHandle(const NodeHandle& other);
  NodeHandle& operator=(const NodeHandle& other);
  ~NodeHandle();

  FakeNode* operator->() const { return node_.get(); }
  /// Null until it is built.
  void* context() const;

 private:
  std::shared_ptr<FakeNode> node_;
};

}  // namespace infercheck::harness

namespace gert {

template <typename Context>
struct ContextHolder {
  template <typename T = Context>
  T* GetContext() const {
    return static_cast<T*>(node.context());
  }

  infercheck::harness::NodeHandle node;
};

/// It has the methods of all kinds of context. An index past the node's instances is ignored.
template <typename Self>
class OpContextBuilderBase {
 public:
  Self& OpType(const ge::AscendString& type);
  Self& OpName(const ge::AscendString& name);
  /// One instance for each port, unless the instances are already counted.
  Self& IONum(size_t inputs, size_t outputs);
  Self& IOInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs);
  Self& AppendAttr(const infercheck::harness::AttributeValue& value);

  /// Each call adds to the tensors, which must outlive the context.
  Self& InputTensors(const std::vector<Tensor*>& tensors);
  Self& InputTensorsRange(const std::vector<Range<Tensor>*>& ranges);
  Self& InputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin, ge::Format storage,
                        const ExpandDimsType& expansion = {});
  Self& OutputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin, ge::Format storage,
                         const ExpandDimsType& expansion = {});
  Self& OutputTensorDesc(size_t index, ge::Format origin, ge::Format storage,
                         const ExpandDimsType& expansion = {});

  // For tiling. What these point at must outlive the context.
  Self& OutputTensors(const std::vector<Tensor*>& tensors);
  Self& CompileInfo(const void* info);
  Self& CompiledInfo(const void* info) { return CompileInfo(info); }
  Self& CompiledJson(const char* json);
  Self& PlatformInfo(const void* platform);
  Self& Deterministic(int32_t is_on);
  Self& DeterministicLevel(int32_t level);
  Self& SetPcieThroughFlag(bool is_on);
  Self& TilingData(const gert::TilingData* data);
  Self& TilingDataSize(size_t capacity);
  Self& Workspace(const ContinuousVector* sizes);

 protected:
  Self& self() { return static_cast<Self&>(*this); }

  infercheck::harness::NodeHandle node_;

 private:
  friend Self;
  OpContextBuilderBase() = default;
};

template <typename Context>
class ContextBuilder : public OpContextBuilderBase<ContextBuilder<Context>> {
 public:
  ContextHolder<Context> Build();
};

using OpInferShapeContextBuilder = ContextBuilder<InferShapeContext>;
using OpInferDataTypeContextBuilder = ContextBuilder<InferDataTypeContext>;
using OpInferShapeRangeContextBuilder = ContextBuilder<InferShapeRangeContext>;
using OpTilingContextBuilder = ContextBuilder<TilingContext>;
using OpTilingParseContextBuilder = ContextBuilder<TilingParseContext>;

}  // namespace gert
