#pragma once

#include "infercheck/helpers/any_value.h"
#include "infercheck/space_registry.h"

// The helpers that CANN's operator repositories keep in tests/ut/common, in a form that suits them all. The
// inline namespace keeps their symbols apart from those of a tree's own helpers.
namespace gert {
inline namespace helpers {

struct OpImplRegistry {
  static OpImplRegistry& GetInstance();
  const OpImplKernelRegistry::OpImplFunctions* GetOpImpl(const std::string& op) const;
};

struct KernelRunContextHolder : ContextHolder<void> {
  KernelRunContextHolder() = default;
  template <typename Context>
  KernelRunContextHolder(const ContextHolder<Context>& holder) : ContextHolder<void>{holder.node} {}
};

template <typename Context>
class ContextFaker : public OpContextBuilderBase<ContextFaker<Context>> {
 public:
  using Value = infercheck::harness::AttributeValue;

  ContextFaker& SetOpType(const std::string& type);
  ContextFaker& NodeIoNum(size_t inputs, size_t outputs);
  ContextFaker& IrInstanceNum(const std::vector<uint32_t>& inputs, const std::vector<uint32_t>& outputs);
  /// As in the trees, these two do not change the context.
  ContextFaker& IrInstanceNum(const std::vector<uint32_t>& inputs);
  ContextFaker& IrInputNum(size_t /*ports*/) { return *this; }

  ContextFaker& NodeInputTd(int32_t index, ge::DataType dtype, ge::Format origin, ge::Format storage);
  ContextFaker& NodeOutputTd(int32_t index, ge::DataType dtype, ge::Format origin, ge::Format storage);
  ContextFaker& NodeOutputTd(int32_t index, ge::Format origin, ge::Format storage) {
    return NodeOutputTd(index, ge::DT_MAX, origin, storage);
  }
  /// Attributes go by position, and their names are ignored.
  ContextFaker& Attr(const std::string& name, const Value& value);
  ContextFaker& NodeAttrs(std::initializer_list<std::pair<std::string, Value>> attributes);
  ContextFaker& NodeAttrs(const std::vector<std::pair<std::string, Value>>& attributes);

  /// Each points at a Shape, a StorageShape, or a Tensor whose values follow it.
  ContextFaker& InputShapes(std::initializer_list<const void*> shapes);
  ContextFaker& InputShapes(const std::vector<void*>& shapes);
  ContextFaker& InputShapes(const std::vector<Shape*>& shapes);
  ContextFaker& InputShapes(const std::vector<StorageShape*>& shapes);
  /// Each points at a ge::DataType.
  ContextFaker& InputDataTypes(const std::vector<void*>& dtypes);
  ContextFaker& InputShapeRanges(const std::vector<Range<Shape>*>& ranges);

  /// The context has outputs of its own, which a test should read.
  ContextFaker& OutputShapes(const std::vector<StorageShape*>& shapes);
  ContextFaker& OutputShapes(std::initializer_list<const void*>) { return *this; }
  template <typename Pointer>
  ContextFaker& OutputShapes(const std::vector<Pointer>&) {
    return *this;
  }
  ContextFaker& OutputDataTypes(const std::vector<void*>&) { return *this; }
  ContextFaker& OutputShapeRanges(const std::vector<Range<Shape>*>&) { return *this; }

  ContextHolder<Context> Build();
};

using InferShapeContextFaker = ContextFaker<InferShapeContext>;
using InferDataTypeContextFaker = ContextFaker<InferDataTypeContext>;
using InferShapeRangeContextFaker = ContextFaker<InferShapeRangeContext>;

/// One call of a shape function, for ExecuteTestCase.
struct InfershapeContextPara {
  struct TensorDescription {
    TensorDescription(const StorageShape& shape, ge::DataType dtype, ge::Format format,
                      bool is_constant = false, const void* values = nullptr);

    StorageShape shape_;
    ge::DataType dtype_;
    ge::Format format_;
    bool isConst_;
    void* constValue_;
  };
  struct OpAttr {
    OpAttr(std::string name, const infercheck::harness::AttributeValue& value);

    std::string attrName_;
    infercheck::harness::AttributeValue attr_;
  };
  using Tensors = std::vector<TensorDescription>;
  using Counts = std::vector<uint32_t>;

  InfershapeContextPara(std::string op, const Tensors& inputs, const Tensors& outputs,
                        const std::vector<OpAttr>& attributes, const Counts& input_counts = {},
                        const Counts& output_counts = {}, const std::vector<size_t>& null_inputs = {});
  /// As a template it loses to the other, where the fourth argument is `{}`.
  template <typename = void>
  InfershapeContextPara(const std::string& op, const Tensors& inputs, const Tensors& outputs,
                        const Counts& input_counts = {}, const Counts& output_counts = {},
                        const std::vector<size_t>& null_inputs = {})
      : InfershapeContextPara(op, inputs, outputs, std::vector<OpAttr>(), input_counts, output_counts,
                              null_inputs) {}

  std::string opName_;
  Tensors inputTensorDesc_;
  Tensors outputTensorDesc_;
  std::vector<OpAttr> attrs_;
  Counts inputInstanceNum_;
  Counts outputInstanceNum_;
  std::vector<size_t> nullInputIndices_;
};

/// Helpers that infer tests share with tiling tests name this.
struct TilingContextPara {
  using TensorDescription = InfershapeContextPara::TensorDescription;
};

}  // namespace helpers
}  // namespace gert

inline namespace helpers {

/// Expects the status, and unless that is GRAPH_FAILED, these shapes for the first outputs.
void ExecuteTestCase(const gert::InfershapeContextPara& call, ge::graphStatus status = ge::GRAPH_FAILED,
                     const std::vector<std::vector<int64_t>>& shapes = {},
                     const char* file = __builtin_FILE(), int line = __builtin_LINE());

/// The folder of the test program (harness/surroundings.h).
std::string GetExeDirPath();

}  // namespace helpers
