#include <fmt/core.h>

#include <cstdlib>

#include "infercheck/builders.h"

#include "harness/fake_node.h"
#include "infercheck/helpers/fakers.h"

// The builders and the fakers, which both describe a FakeNode.
namespace infercheck::harness {
namespace {

void add(Attribute& attribute, std::integral auto value) { attribute.ints.push_back(value); }
/// As the test wrote it: 1e-06, and not 9.999999974752427e-07.
void add(Attribute& attribute, float value) {
  attribute.floats.push_back(std::strtod(fmt::format("{}", value).c_str(), nullptr));
}
void add(Attribute& attribute, const std::string& value) { attribute.strings.push_back(value); }
void add(Attribute& attribute, const ge::AscendString& value) {
  attribute.strings.push_back(value.GetString());
}

void add(Attribute& attribute, const std::vector<std::int64_t>& row) {
  attribute.row_sizes.push_back(row.size());
  for (const std::int64_t value : row) add(attribute, value);
}

template <typename T>
std::shared_ptr<TypedAttribute> make(AttributeType type, const std::vector<T>& values) {
  auto attribute = std::make_shared<TypedAttribute>(TypedAttribute{type});
  for (const T& value : values) add(attribute->value, value);
  return attribute;
}

gert::CompileTimeTensorDesc make_desc(ge::DataType dtype, ge::Format origin, ge::Format storage,
                                      const gert::ExpandDimsType& expansion) {
  gert::CompileTimeTensorDesc desc(dtype, origin);
  desc.SetStorageFormat(storage);
  desc.SetExpandDimsType(expansion);
  return desc;
}

gert::Tensor tensor_with(const gert::Shape& shape) {
  gert::Tensor tensor;
  tensor.MutableOriginShape() = tensor.MutableStorageShape() = shape;
  return tensor;
}

/// The trees' fakers learn whether a shape is the start of a tensor by looking past it, and so must we.
void set_shape(FakeNode::Input& input, const void* pointer) {
  if (pointer == nullptr) return;
  input.has_shape = true;
  input.own = tensor_with(*static_cast<const gert::Shape*>(pointer));
  const auto* tensor = static_cast<const gert::Tensor*>(pointer);
  if (!tensor->is_followed_by_values()) return;
  input.own->SetDataType(tensor->GetDataType());
  input.own->SetData(gert::TensorData(const_cast<void*>(tensor->GetAddr())));
}

void set_shapes(const NodeHandle& node, const auto& pointers) {
  std::size_t index = 0;
  for (const void* pointer : pointers) set_shape(node->input(index++), pointer);
}

}  // namespace

using enum AttributeType;

AttributeValue::AttributeValue(bool value) : value_(make<bool>(boolean, {value})) {}
AttributeValue::AttributeValue(int32_t value) : AttributeValue(int64_t{value}) {}
AttributeValue::AttributeValue(int64_t value) : value_(make<int64_t>(integer, {value})) {}
AttributeValue::AttributeValue(float value) : value_(make<float>(floating, {value})) {}
AttributeValue::AttributeValue(const char* value) : AttributeValue(ge::AscendString(value)) {}
AttributeValue::AttributeValue(const std::string& value) : value_(make<std::string>(string, {value})) {}
AttributeValue::AttributeValue(const ge::AscendString& value)
    : AttributeValue(std::string(value.GetString())) {}
AttributeValue::AttributeValue(const std::vector<bool>& values) : value_(make(boolean_list, values)) {}
AttributeValue::AttributeValue(const std::vector<int32_t>& values) : value_(make(integer_list, values)) {}
AttributeValue::AttributeValue(const std::vector<int64_t>& values) : value_(make(integer_list, values)) {}
AttributeValue::AttributeValue(const std::vector<float>& values) : value_(make(floating_list, values)) {}
AttributeValue::AttributeValue(const std::vector<std::string>& values) : value_(make(string_list, values)) {}
AttributeValue::AttributeValue(const std::vector<ge::AscendString>& values)
    : value_(make(string_list, values)) {}
AttributeValue::AttributeValue(const std::vector<std::vector<int64_t>>& rows)
    : value_(make(integer_table, rows)) {}
AttributeValue::AttributeValue(const AttributeValue&) = default;
AttributeValue& AttributeValue::operator=(const AttributeValue&) = default;
AttributeValue::~AttributeValue() = default;

NodeHandle::NodeHandle() : node_(std::make_shared<FakeNode>()) {}
NodeHandle::NodeHandle(const NodeHandle&) = default;
NodeHandle& NodeHandle::operator=(const NodeHandle&) = default;
NodeHandle::~NodeHandle() = default;
void* NodeHandle::context() const { return node_->context(); }

}  // namespace infercheck::harness

namespace gert {

using namespace infercheck::harness;

template <typename Self>
Self& OpContextBuilderBase<Self>::OpType(const ge::AscendString& type) {
  node_->type = type.GetString();
  return self();
}

// The host's nodes are named after their type.
template <typename Self>
Self& OpContextBuilderBase<Self>::OpName(const ge::AscendString& /*name*/) {
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::IONum(size_t inputs, size_t outputs) {
  if (!node_->input_counts.empty() || !node_->output_counts.empty()) return self();
  return IOInstanceNum(std::vector<uint32_t>(inputs, 1), std::vector<uint32_t>(outputs, 1));
}

template <typename Self>
Self& OpContextBuilderBase<Self>::IOInstanceNum(const std::vector<uint32_t>& inputs,
                                                const std::vector<uint32_t>& outputs) {
  node_->input_counts = inputs;
  node_->output_counts = outputs;
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::AppendAttr(const AttributeValue& value) {
  node_->attributes.push_back(value.get());
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::InputTensors(const std::vector<Tensor*>& tensors) {
  node_->tensors.insert(node_->tensors.end(), tensors.begin(), tensors.end());
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::InputTensorsRange(const std::vector<Range<Tensor>*>& ranges) {
  for (size_t index = 0; index < ranges.size(); ++index)
    node_->input(index).ends = {*ranges[index]->GetMin(), *ranges[index]->GetMax()};
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::InputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin,
                                                  ge::Format storage, const ExpandDimsType& expansion) {
  if (index >= infercheck::kMaxInstances) return self();
  FakeNode::Input& input = node_->input(index);
  input.desc = make_desc(dtype, origin, storage, expansion);
  if (!input.own) input.own.emplace();
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::OutputTensorDesc(size_t index, ge::DataType dtype, ge::Format origin,
                                                   ge::Format storage, const ExpandDimsType& expansion) {
  if (index < infercheck::kMaxInstances) node_->desc(index) = make_desc(dtype, origin, storage, expansion);
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::OutputTensorDesc(size_t index, ge::Format origin, ge::Format storage,
                                                   const ExpandDimsType& expansion) {
  return OutputTensorDesc(index, ge::DT_MAX, origin, storage, expansion);
}

template <typename Self>
Self& OpContextBuilderBase<Self>::OutputTensors(const std::vector<Tensor*>& tensors) {
  node_->output_tensors.append_range(tensors);
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::CompileInfo(const void* info) {
  node_->tiling.compile_info = const_cast<void*>(info);
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::CompiledJson(const char* json) {
  node_->tiling.compiled_json = json;
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::PlatformInfo(const void* platform) {
  node_->tiling.platform = static_cast<fe::PlatFormInfos*>(const_cast<void*>(platform));
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::Deterministic(int32_t is_on) {
  node_->tiling.deterministic = is_on;
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::DeterministicLevel(int32_t level) {
  node_->tiling.deterministic_level = level;
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::SetPcieThroughFlag(bool is_on) {
  node_->tiling.pcie_through = is_on;
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::TilingData(const gert::TilingData* data) {
  node_->tiling.data = const_cast<gert::TilingData*>(data);
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::TilingDataSize(size_t capacity) {
  node_->own_tiling_data = gert::TilingData::CreateCap(capacity);
  TilingData(reinterpret_cast<gert::TilingData*>(node_->own_tiling_data.get()));
  return self();
}

template <typename Self>
Self& OpContextBuilderBase<Self>::Workspace(const ContinuousVector* sizes) {
  node_->tiling.workspaces = const_cast<ContinuousVector*>(sizes);
  return self();
}

template <typename Context>
ContextHolder<Context> ContextBuilder<Context>::Build() {
  this->node_->template build<Context>();
  return {this->node_};
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::SetOpType(const std::string& type) {
  return this->OpType(type.c_str());
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::NodeIoNum(size_t inputs, size_t outputs) {
  return this->IONum(inputs, outputs);
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::IrInstanceNum(const std::vector<uint32_t>& inputs,
                                                            const std::vector<uint32_t>& outputs) {
  return this->IOInstanceNum(inputs, outputs);
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::IrInstanceNum(const std::vector<uint32_t>& inputs) {
  this->node_->meant_input_counts = inputs;
  return *this;
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::NodeInputTd(int32_t index, ge::DataType dtype,
                                                          ge::Format origin, ge::Format storage) {
  return this->InputTensorDesc(index, dtype, origin, storage);
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::NodeOutputTd(int32_t index, ge::DataType dtype,
                                                           ge::Format origin, ge::Format storage) {
  // The builder of a dtype context takes no dtype for an output.
  const bool is_kept = !std::is_same_v<Context, InferDataTypeContext>;
  return this->OutputTensorDesc(index, is_kept ? dtype : ge::DT_MAX, origin, storage);
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::Attr(const std::string& /*name*/, const Value& value) {
  return this->AppendAttr(value);
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::NodeAttrs(
    std::initializer_list<std::pair<std::string, Value>> attributes) {
  return NodeAttrs(std::vector(attributes));
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::NodeAttrs(
    const std::vector<std::pair<std::string, Value>>& attributes) {
  for (const auto& [name, value] : attributes) Attr(name, value);
  return *this;
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::InputShapes(std::initializer_list<const void*> shapes) {
  set_shapes(this->node_, shapes);
  return *this;
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::InputShapes(const std::vector<void*>& shapes) {
  set_shapes(this->node_, shapes);
  return *this;
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::InputShapes(const std::vector<Shape*>& shapes) {
  set_shapes(this->node_, shapes);
  return *this;
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::InputShapes(const std::vector<StorageShape*>& shapes) {
  set_shapes(this->node_, shapes);
  return *this;
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::OutputShapes(const std::vector<StorageShape*>& shapes) {
  this->node_->output_copies = shapes;
  return *this;
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::InputDataTypes(const std::vector<void*>& dtypes) {
  for (size_t index = 0; index < dtypes.size(); ++index) {
    if (const auto* dtype = static_cast<const ge::DataType*>(dtypes[index]))
      this->InputTensorDesc(index, *dtype, ge::FORMAT_ND, ge::FORMAT_ND);
  }
  return *this;
}

template <typename Context>
ContextFaker<Context>& ContextFaker<Context>::InputShapeRanges(const std::vector<Range<Shape>*>& ranges) {
  for (size_t index = 0; index < ranges.size(); ++index) {
    const Range<Shape>* range = ranges[index];
    const bool is_given = range != nullptr && range->GetMin() != nullptr && range->GetMax() != nullptr;
    FakeNode::Input& input = this->node_->input(index);
    input.ends = {tensor_with(is_given ? *range->GetMin() : Shape()),
                  tensor_with(is_given ? *range->GetMax() : Shape())};
    if (!input.desc) input.desc = {ge::DT_FLOAT, ge::FORMAT_ND};
  }
  return *this;
}

template <typename Context>
ContextHolder<Context> ContextFaker<Context>::Build() {
  this->node_->template build<Context>();
  return {this->node_};
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define INFERCHECK_INSTANTIATE(Context)                         \
  template class OpContextBuilderBase<ContextBuilder<Context>>; \
  template class OpContextBuilderBase<ContextFaker<Context>>;   \
  template class ContextBuilder<Context>;                       \
  template class ContextFaker<Context>
// NOLINTEND(bugprone-macro-parentheses)
INFERCHECK_INSTANTIATE(InferShapeContext);
INFERCHECK_INSTANTIATE(InferDataTypeContext);
INFERCHECK_INSTANTIATE(InferShapeRangeContext);
template class OpContextBuilderBase<OpTilingContextBuilder>;
template class OpContextBuilderBase<OpTilingParseContextBuilder>;
template class ContextBuilder<TilingContext>;
template class ContextBuilder<TilingParseContext>;

}  // namespace gert
