#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "host/runtime/attributes.h"
#include "register/op_impl_registry.h"

namespace infercheck::harness {

struct TypedAttribute {
  AttributeType type = AttributeType::integer;
  Attribute value;
};

/// A node as a test describes it, which need not fit any signature, and the context that is built from that.
class FakeNode final : public host::OutputDetails {
 public:
  struct Input {
    /// Made from a shape or a descriptor. One of `tensors` takes its place.
    std::optional<gert::Tensor> own;
    /// The ends of a range.
    std::optional<std::pair<gert::Tensor, gert::Tensor>> ends;
    std::optional<gert::CompileTimeTensorDesc> desc;
    bool has_shape = false;
  };

  /// Each makes the list long enough.
  Input& input(std::size_t index);
  gert::CompileTimeTensorDesc& desc(std::size_t index) override;

  ge::DataType dtype(std::size_t index) override { return output_dtypes_[index]; }
  void set_dtype(std::size_t index, ge::DataType dtype) override { output_dtypes_[index] = dtype; }

  /// As in CANN, a node with no input port or no output port gets no context.
  template <typename Context>
  void build() {
    if (lay_out() || std::is_same_v<Context, gert::TilingParseContext>)
      context_ = static_cast<Context*>(&std::get<Owned<Context>>(contexts_));
  }
  /// After a shape function has run.
  void copy_outputs() const;
  void* context() const { return context_; }
  const host::NodeView& view() const { return view_; }

  /// The context must be one that build() made.
  template <typename Context>
  static FakeNode& owner_of(Context* context) {
    return *static_cast<Owned<Context>*>(context)->owner;
  }

  std::string type = "fakeOp";
  /// The instances of each port.
  std::vector<std::uint32_t> input_counts;
  std::vector<std::uint32_t> output_counts;
  /// What the test says of its inputs' instances, where its helper ignores that.
  std::vector<std::uint32_t> meant_input_counts;
  std::vector<TypedAttribute> attributes;
  /// The test's own, in the order of the inputs.
  std::vector<const gert::Tensor*> tensors;
  /// Where the test wants the outputs' shapes too.
  std::vector<gert::StorageShape*> output_copies;
  /// For tiling.
  std::vector<const gert::Tensor*> output_tensors;
  host::TilingSlots tiling;
  std::unique_ptr<std::uint8_t[]> own_tiling_data;

 private:
  template <typename Context>
  struct Owned : Context {
    Owned(FakeNode* node) : Context(&node->view_), owner(node) {}
    FakeNode* owner;
  };

  bool lay_out();
  void lay_out_inputs();
  void lay_out_outputs();
  void lay_out_attributes();

  std::deque<Input> inputs_;
  host::NodeView view_;
  std::vector<gert::AnchorInstanceInfo> input_ports_;
  std::vector<gert::AnchorInstanceInfo> output_ports_;
  std::vector<const gert::Tensor*> tensors_;
  std::vector<gert::CompileTimeTensorDesc> input_descs_;
  std::vector<gert::Range<gert::Tensor>> input_ranges_;
  std::vector<gert::CompileTimeTensorDesc> output_descs_;
  std::vector<ge::DataType> output_dtypes_;
  /// The outputs' shapes, and then the two ends of each one's range.
  std::vector<gert::Shape> shapes_;
  std::vector<gert::Range<gert::Shape>> output_ranges_;
  std::optional<host::Attributes> packed_;
  std::optional<gert::RuntimeAttrs> runtime_attrs_;
  std::tuple<Owned<gert::InferShapeContext>, Owned<gert::InferDataTypeContext>,
             Owned<gert::InferShapeRangeContext>, Owned<gert::TilingContext>, Owned<gert::TilingParseContext>>
      contexts_{this, this, this, this, this};
  void* context_ = nullptr;
};

}  // namespace infercheck::harness
