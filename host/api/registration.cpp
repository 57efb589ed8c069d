#include "host/runtime/registration.h"

#include <algorithm>

#include "host/runtime/definition.h"
#include "host/tiling/data_layout.h"
#include "op_common/log/log.h"
#include "register/op_def.h"

// The calls that sources make to register functions and to define operators.
namespace infercheck::host {

template <typename T>
Box<T>::Box() : value_(new T) {}
template <typename T>
Box<T>::Box(const Box& other) : value_(new T(*other.value_)) {}
template <typename T>
Box<T>& Box<T>::operator=(const Box& other) {
  if (this != &other) *value_ = *other.value_;
  return *this;
}
template <typename T>
Box<T>::~Box() {
  delete value_;
}
template class Box<PortDefinition>;
template class Box<AttributeDefinition>;
template class Box<PortDefinitions>;
template class Box<ChipDefinitions>;
template class Box<Definition>;
template class Box<DataLayout>;
template class Box<std::vector<int64_t>>;
template class Box<ge::TensorDesc::Ranges>;

namespace {

template <typename Values>
Attribute of_ints(const Values& values) {
  Attribute attribute;
  for (const auto value : values) attribute.ints.push_back(value);
  return attribute;
}

Attribute of_floats(const std::vector<float>& values) {
  Attribute attribute;
  for (const float value : values) attribute.floats.push_back(value);
  return attribute;
}

uint64_t mask_of(std::initializer_list<int32_t> ports) {
  uint64_t mask = 0;
  for (const int32_t port : ports) mask |= port >= 0 && port < 64 ? uint64_t{1} << port : 0;
  return mask;
}

Attribute of_text(const char* text) { return {.strings = {text == nullptr ? "" : text}}; }

/// A repeated name is ignored.
void add_private(Registration& chain, const char* name, AttributeType type, std::optional<Attribute> value) {
  std::vector<AttributeSpec>& specs = chain.private_attributes;
  if (name == nullptr || *name == '\0') return;
  if (std::ranges::any_of(specs, [&](const AttributeSpec& spec) { return spec.name == name; })) {
    return;
  }
  specs.push_back({name, type, std::move(value), true});
}

ge::graphStatus copy_first_input_dtype(gert::InferDataTypeContext* context) {
  const ge::DataType dtype = context->GetInputDataType(0);
  OP_CHECK_IF(dtype == ge::DT_UNDEFINED, OP_LOGE(context, "the first input has no dtype"),
              return ge::GRAPH_FAILED);
  for (std::size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
    context->SetOutputDataType(index, dtype);
  }
  return ge::GRAPH_SUCCESS;
}

ops::OpParamDef& open_port(std::deque<ops::OpParamDef>& ports, const char* name) {
  for (ops::OpParamDef& port : ports) {
    if (port.definition->name == name) return port;
  }
  return ports.emplace_back(name);
}

ops::OpAttrDef& set_type(ops::OpAttrDef& attribute, AttributeType type, std::optional<Attribute> value = {}) {
  attribute.definition->spec.type = type;
  attribute.definition->spec.default_value = std::move(value);
  return attribute;
}

}  // namespace
}  // namespace infercheck::host

using namespace infercheck::host;
using infercheck::AttributeType;
using infercheck::Presence;
using infercheck::Support;

namespace gert {

OpImplRegisterV2::OpImplRegisterV2(const ge::char_t* op) : draft_(&start_registration(op)) {}

OpImplRegisterV2::OpImplRegisterV2(const OpImplRegisterV2& chain) : draft_(chain.draft_) {
  commit_registration(*draft_);
}

OpImplRegisterV2& OpImplRegisterV2::InferShape(InferShapeKernelFunc function) {
  draft_->functions.shape = function;
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::InferDataType(InferDataTypeKernelFunc function) {
  draft_->functions.dtype = function;
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::InferShapeRange(InferShapeRangeKernelFunc function) {
  draft_->functions.range = function;
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::InferOutDataTypeSameWithFirstInput() {
  return InferDataType(copy_first_input_dtype);
}
OpImplRegisterV2& OpImplRegisterV2::OutputShapeDependOnCompute(Indices ports) {
  draft_->computed_shapes.insert(draft_->computed_shapes.end(), ports.begin(), ports.end());
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::InputsDataDependency(Indices ports) {
  draft_->data_dependencies |= mask_of(ports);
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::Tiling(TilingKernelFunc function, size_t /*capacity*/) {
  draft_->tiling.tile = function;
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::GenSimplifiedKey(UINT32 (*function)(TilingContext*, ge::char_t*)) {
  draft_->tiling.simplify_key = function;
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::SetParser(TilingParseFunc parse, void* (*create)(),
                                              void (*destroy)(void*)) {
  draft_->tiling.parse = parse;
  draft_->tiling.create_compile_info = create;
  draft_->tiling.destroy_compile_info = destroy;
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::TilingInputsDataDependency(
    Indices ports, std::initializer_list<TilingPlacement> /*places*/) {
  draft_->tiling.data_dependencies |= mask_of(ports);
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const ge::char_t* name) {
  add_private(*draft_, name, AttributeType::integer, std::nullopt);
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const ge::char_t* name, int64_t value) {
  add_private(*draft_, name, AttributeType::integer, of_ints(std::array{value}));
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const ge::char_t* name, float value) {
  add_private(*draft_, name, AttributeType::floating, of_floats({value}));
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const ge::char_t* name, bool value) {
  add_private(*draft_, name, AttributeType::boolean, of_ints(std::array{value}));
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const ge::char_t* name, const ge::char_t* value) {
  add_private(*draft_, name, AttributeType::string, of_text(value));
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const ge::char_t* name, const std::vector<int64_t>& values) {
  add_private(*draft_, name, AttributeType::integer_list, of_ints(values));
  return *this;
}
OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const ge::char_t* name, const std::vector<float>& values) {
  add_private(*draft_, name, AttributeType::floating_list, of_floats(values));
  return *this;
}

}  // namespace gert

namespace ops {

OpParamDef::OpParamDef(const char* name) { definition->name = name; }

OpParamDef& OpParamDef::ParamType(Option presence) {
  definition->presence = presence == REQUIRED  ? Presence::required
                         : presence == DYNAMIC ? Presence::dynamic
                                               : Presence::optional;
  return *this;
}
OpParamDef& OpParamDef::DataType(std::initializer_list<ge::DataType> dtypes) {
  return DataType(std::vector(dtypes));
}
OpParamDef& OpParamDef::DataType(const std::vector<ge::DataType>& dtypes) {
  definition->dtype_column = dtypes;
  definition->dtype_set.clear();
  return *this;
}
OpParamDef& OpParamDef::DataTypeList(const std::vector<ge::DataType>& dtypes) {
  definition->dtype_column.clear();
  definition->dtype_set = dtypes;
  return *this;
}
OpParamDef& OpParamDef::Format(std::initializer_list<ge::Format> formats) { return FormatList(formats); }
OpParamDef& OpParamDef::Format(const std::vector<ge::Format>& formats) { return FormatList(formats); }
OpParamDef& OpParamDef::FormatList(const std::vector<ge::Format>& formats) {
  definition->formats = formats;
  return *this;
}
OpParamDef& OpParamDef::ValueDepend(Option need, DependScope scope) {
  definition->value_dependent = (need == REQUIRED || need == OPTIONAL) && scope == DependScope::ALL;
  definition->must_be_constant = need == REQUIRED;
  definition->tiling_depends = need == REQUIRED || need == OPTIONAL;
  return *this;
}
OpParamDef& OpParamDef::OutputShapeDependOnCompute() {
  definition->shape_is_computed = true;
  return *this;
}
OpParamDef& OpParamDef::Follow(const char* input, FollowType what) {
  if (what == FollowType::ALL || what == FollowType::DTYPE) definition->dtype_leader = input;
  if (what == FollowType::ALL || what == FollowType::FORMAT) definition->format_leader = input;
  if (what == FollowType::ALL || what == FollowType::SHAPE) definition->shape_leader = input;
  return *this;
}

OpAttrDef::OpAttrDef(const char* name) { definition->spec.name = name; }

OpAttrDef& OpAttrDef::AttrType(Option presence) {
  definition->optional = presence == OPTIONAL;
  return *this;
}
OpAttrDef& OpAttrDef::Bool() { return set_type(*this, AttributeType::boolean); }
OpAttrDef& OpAttrDef::Float() { return set_type(*this, AttributeType::floating); }
OpAttrDef& OpAttrDef::Int() { return set_type(*this, AttributeType::integer); }
OpAttrDef& OpAttrDef::String() { return set_type(*this, AttributeType::string); }
OpAttrDef& OpAttrDef::ListBool() { return set_type(*this, AttributeType::boolean_list); }
OpAttrDef& OpAttrDef::ListFloat() { return set_type(*this, AttributeType::floating_list); }
OpAttrDef& OpAttrDef::ListInt() { return set_type(*this, AttributeType::integer_list); }
OpAttrDef& OpAttrDef::ListListInt() { return set_type(*this, AttributeType::integer_table); }

OpAttrDef& OpAttrDef::Bool(bool value) {
  return set_type(*this, AttributeType::boolean, of_ints(std::array{value}));
}
OpAttrDef& OpAttrDef::Float(float value) {
  return set_type(*this, AttributeType::floating, of_floats({value}));
}
OpAttrDef& OpAttrDef::Int(int64_t value) {
  return set_type(*this, AttributeType::integer, of_ints(std::array{value}));
}
OpAttrDef& OpAttrDef::String(const char* value) {
  return set_type(*this, AttributeType::string, of_text(value));
}
OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& values) {
  return set_type(*this, AttributeType::boolean_list, of_ints(values));
}
OpAttrDef& OpAttrDef::ListFloat(const std::vector<float>& values) {
  return set_type(*this, AttributeType::floating_list, of_floats(values));
}
OpAttrDef& OpAttrDef::ListInt(const std::vector<int64_t>& values) {
  return set_type(*this, AttributeType::integer_list, of_ints(values));
}
OpAttrDef& OpAttrDef::ListListInt(const std::vector<std::vector<int64_t>>& rows) {
  infercheck::Attribute table;
  for (const std::vector<int64_t>& row : rows) {
    table.row_sizes.push_back(row.size());
    for (const int64_t value : row) table.ints.push_back(value);
  }
  return set_type(*this, AttributeType::integer_table, table);
}

OpAICoreConfig::OpAICoreConfig(const char* /*chip*/) {
  DynamicShapeSupportFlag(true).DynamicRankSupportFlag(true);
}

OpAICoreConfig& OpAICoreConfig::DynamicShapeSupportFlag(bool is_on) {
  definition->unknown_dims = is_on ? Support::on : Support::off;
  return *this;
}
OpAICoreConfig& OpAICoreConfig::DynamicRankSupportFlag(bool is_on) {
  definition->unknown_rank = is_on ? Support::on : Support::off;
  return *this;
}
OpParamDef& OpAICoreConfig::Input(const char* name) { return open_port(definition->inputs, name); }
OpParamDef& OpAICoreConfig::Output(const char* name) { return open_port(definition->outputs, name); }

OpAICoreDef& OpAICoreDef::AddConfig(const char* chip) { return AddConfig(chip, OpAICoreConfig(chip)); }
OpAICoreDef& OpAICoreDef::AddConfig(const char* chip, const OpAICoreConfig& config) {
  std::erase_if(definition->configs, [&](const auto& entry) { return entry.first == chip; });
  definition->configs.emplace_back(chip, config);
  return *this;
}

OpAICoreDef& OpAICoreDef::SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) {
  definition->tile = function;
  return *this;
}
gert::OpImplRegisterV2::TilingKernelFunc OpAICoreDef::GetTiling() { return definition->tile; }

OpDef::OpDef(const char* /*op*/) {}

OpParamDef& OpDef::Input(const char* name) { return open_port(infercheck_definition->ports.inputs, name); }
OpParamDef& OpDef::Output(const char* name) { return open_port(infercheck_definition->ports.outputs, name); }
OpAttrDef& OpDef::Attr(const char* name) {
  for (OpAttrDef& attribute : infercheck_definition->attributes) {
    if (attribute.definition->spec.name == name) return attribute;
  }
  return infercheck_definition->attributes.emplace_back(name);
}
OpDef& OpDef::SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) {
  infercheck_definition->functions.shape = function;
  return *this;
}
OpDef& OpDef::SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function) {
  infercheck_definition->functions.dtype = function;
  return *this;
}
OpDef& OpDef::SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc function) {
  infercheck_definition->functions.range = function;
  return *this;
}
gert::OpImplRegisterV2::InferShapeKernelFunc OpDef::GetInferShape() {
  return infercheck_definition->functions.shape;
}
gert::OpImplRegisterV2::InferDataTypeKernelFunc OpDef::GetInferDataType() {
  return infercheck_definition->functions.dtype;
}
gert::OpImplRegisterV2::InferShapeRangeKernelFunc OpDef::GetInferShapeRange() {
  return infercheck_definition->functions.range;
}
OpAICoreDef& OpDef::AICore() { return infercheck_definition->cores; }

}  // namespace ops
