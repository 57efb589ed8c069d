
#include <algorithm>

#include "core/cxx/proto.h"
#include "harness/fake_node.h"
#include "infercheck/helpers/graph_tests.h"

// `ge::op::X`: a node that a test fills by name, and that becomes a context when a function is to be run.
namespace infercheck::harness {

struct GraphNode {
  struct Instance {
    std::string name;
    std::size_t port = 0;
    ge::TensorDesc desc;
    bool exists = true;
  };
  using Instances = std::vector<Instance>;

  /// Reads the clauses on first use, which is after the last of them.
  GraphNode& declared() {
    if (!signature.op.empty() || type.empty()) return *this;
    signature = parse_proto("REG_OP(" + type + ")" + clauses + ".OP_END_FACTORY_REG(" + type + ")");
    for (auto [ports, instances] : {std::pair(&signature.inputs, &inputs), {&signature.outputs, &outputs}}) {
      for (std::size_t port = 0; port < ports->size(); ++port) {
        const Port& it = (*ports)[port];
        if (it.presence != Presence::dynamic)
          instances->push_back(
              {it.name, port, ge::TensorDesc(), instances == &outputs || it.presence == Presence::required});
      }
    }
    return *this;
  }

  std::string name;
  std::string type;
  std::string clauses;
  Signature signature;
  /// In the order of their ports.
  Instances inputs;
  Instances outputs;
  std::map<std::string, TypedAttribute> attributes;
};

namespace {

using Instances = GraphNode::Instances;

std::size_t index_of(const Instances& instances, const std::string& name) {
  return std::ranges::find(instances, name, &GraphNode::Instance::name) - instances.begin();
}

ge::TensorDesc get(const Instances& instances, std::size_t index) {
  return index < instances.size() ? instances[index].desc : ge::TensorDesc();
}

ge::graphStatus update(Instances& instances, std::size_t index, const ge::TensorDesc& desc) {
  if (index >= instances.size()) return ge::GRAPH_FAILED;
  instances[index].desc = desc;
  instances[index].exists = true;
  return ge::GRAPH_SUCCESS;
}

void add_instances(const std::vector<Port>& ports, const std::string& name, uint32_t count,
                   Instances& instances) {
  const std::size_t port = std::ranges::find(ports, name, &Port::name) - ports.begin();
  for (uint32_t nth = 0; port < ports.size() && nth < count; ++nth)
    instances.insert(std::ranges::upper_bound(instances, port, {}, &GraphNode::Instance::port),
                     {name + std::to_string(nth), port});
}

std::vector<uint32_t> count_instances(const Instances& instances, std::size_t ports) {
  std::vector<uint32_t> counts(ports);
  for (const GraphNode::Instance& it : instances) counts[it.port] += it.exists ? 1 : 0;
  return counts;
}

std::optional<TypedAttribute> find_attribute(const GraphNode& node, const std::string& name) {
  if (node.attributes.contains(name)) return node.attributes.at(name);
  const auto spec = std::ranges::find(node.signature.attributes, name, &AttributeSpec::name);
  if (spec == node.signature.attributes.end() || !spec->default_value) return std::nullopt;
  return TypedAttribute{spec->type, *spec->default_value};
}

template <typename Context>
gert::ContextHolder<Context> make_context(const GraphNode& node, const std::vector<std::string>& attributes) {
  gert::ContextFaker<Context> faker;
  faker.SetOpType(node.type).IrInstanceNum(count_instances(node.inputs, node.signature.inputs.size()),
                                           count_instances(node.outputs, node.signature.outputs.size()));
  std::deque<gert::Tensor> shapes;
  std::vector<void*> pointers;
  for (const auto& [name, port, desc, exists] : node.inputs) {
    if (!exists) continue;
    faker.InputTensorDesc(pointers.size(), desc.GetDataType(), desc.GetOriginFormat(), desc.GetFormat());
    pointers.push_back(
        &(shapes.emplace_back().MutableOriginShape() = CreateShape(desc.GetOriginShape().GetDims())));
  }
  const gert::ContextHolder<Context> holder = faker.InputShapes(pointers).Build();
  for (const std::string& name : attributes) {
    if (const auto attribute = find_attribute(node, name)) holder.node->attributes.push_back(*attribute);
  }
  return faker.Build();
}

/// Runs one of the operator's functions, and gives each output's descriptor and index to `keep`.
template <typename Context, typename Function>
ge::graphStatus infer(GraphNode& node, const std::vector<std::string>& attributes,
                      Function gert::OpImplKernelRegistry::OpImplFunctions::* function, const auto& keep) {
  const auto* functions = gert::OpImplRegistry::GetInstance().GetOpImpl(node.type);
  const auto holder = make_context<Context>(node, attributes);
  if (functions == nullptr || functions->*function == nullptr || holder.GetContext() == nullptr)
    return ge::GRAPH_FAILED;
  const ge::graphStatus status = (functions->*function)(holder.GetContext());
  for (std::size_t index = 0; index < node.outputs.size(); ++index)
    keep(*holder.GetContext(), index, node.outputs[index].desc);
  return status;
}

ge::graphStatus infer_shapes(GraphNode& node, const std::vector<std::string>& attributes) {
  return infer<gert::InferShapeContext>(
      node, attributes, &gert::OpImplKernelRegistry::OpImplFunctions::infer_shape,
      [](auto& context, std::size_t index, ge::TensorDesc& desc) {
        desc.SetShape(ge::Shape(ut_util::ToVector(*context.GetOutputShape(index))));
        desc.SetOriginShape(desc.GetShape());
      });
}

ge::graphStatus infer_dtypes(GraphNode& node, const std::vector<std::string>& attributes) {
  return infer<gert::InferDataTypeContext>(node, attributes,
                                           &gert::OpImplKernelRegistry::OpImplFunctions::infer_datatype,
                                           [](auto& context, std::size_t index, ge::TensorDesc& desc) {
                                             desc.SetDataType(context.GetOutputDataType(index));
                                           });
}

/// As the trees' helpers do before each function.
GraphNode& with_fresh_outputs(const ge::Operator& op) {
  for (GraphNode::Instance& output : op.node().declared().outputs) output.desc = create_desc({kUnknownRank});
  return op.node();
}

}  // namespace
}  // namespace infercheck::harness

using namespace infercheck::harness;

ge::graphStatus helpers::InferShapeTest(ge::Operator& node, const Runtime2TestParam& parameters) {
  return infer_shapes(with_fresh_outputs(node), parameters.attrs);
}

ge::graphStatus helpers::InferDataTypeTest(ge::Operator& node, const Runtime2TestParam& parameters) {
  return infer_dtypes(with_fresh_outputs(node), parameters.attrs);
}

namespace ge {

Operator::Operator(const std::string& name, const std::string& type)
    : node_(std::make_shared<GraphNode>(GraphNode{name, type})) {}
Operator::Operator(const Operator&) = default;
Operator& Operator::operator=(const Operator&) = default;
Operator::~Operator() = default;
Operator::Clause::Clause(Operator* owner, const char* text) { owner->node_->clauses += text; }

std::string Operator::GetName() const { return node_->name; }
std::string Operator::GetOpType() const { return node_->type; }
size_t Operator::GetInputsSize() const {
  return std::ranges::count(node_->declared().inputs, true, &GraphNode::Instance::exists);
}
size_t Operator::GetOutputsSize() const { return node_->declared().outputs.size(); }

TensorDesc Operator::GetInputDesc(uint32_t index) const { return get(node_->declared().inputs, index); }
TensorDesc Operator::GetOutputDesc(uint32_t index) const { return get(node_->declared().outputs, index); }
TensorDesc Operator::GetInputDesc(const std::string& name) const {
  return GetInputDesc(index_of(node_->declared().inputs, name));
}
TensorDesc Operator::GetOutputDesc(const std::string& name) const {
  return GetOutputDesc(index_of(node_->declared().outputs, name));
}
TensorDesc Operator::GetDynamicOutputDesc(const std::string& name, uint32_t nth) const {
  return GetOutputDesc(name + std::to_string(nth));
}

graphStatus Operator::UpdateInputDesc(uint32_t index, const TensorDesc& desc) {
  return update(node_->declared().inputs, index, desc);
}
graphStatus Operator::UpdateOutputDesc(uint32_t index, const TensorDesc& desc) {
  return update(node_->declared().outputs, index, desc);
}
graphStatus Operator::UpdateInputDesc(const std::string& name, const TensorDesc& desc) {
  return UpdateInputDesc(index_of(node_->declared().inputs, name), desc);
}
graphStatus Operator::UpdateOutputDesc(const std::string& name, const TensorDesc& desc) {
  return UpdateOutputDesc(index_of(node_->declared().outputs, name), desc);
}
graphStatus Operator::UpdateDynamicInputDesc(const std::string& name, uint32_t nth, const TensorDesc& desc) {
  return UpdateInputDesc(name + std::to_string(nth), desc);
}

void Operator::DynamicInputRegister(const std::string& name, uint32_t count) {
  add_instances(node_->declared().signature.inputs, name, count, node_->inputs);
}
void Operator::DynamicOutputRegister(const std::string& name, uint32_t count) {
  add_instances(node_->declared().signature.outputs, name, count, node_->outputs);
}

Operator& Operator::SetInput(const std::string& name, const Operator& source) {
  UpdateInputDesc(name, source.GetOutputDesc(0));
  return *this;
}

Operator& Operator::SetAttr(const std::string& name, const AttributeValue& value) {
  node_->attributes[name] = value.get();
  return *this;
}

Operator& Operator::SetAttr(const std::string& name, std::initializer_list<int64_t> values) {
  return SetAttr(name, std::vector(values));
}

graphStatus Operator::InferShapeAndType() {
  std::vector<std::string> names;
  for (const infercheck::AttributeSpec& spec : node_->declared().signature.attributes)
    names.push_back(spec.name);
  if (VerifyAllAttr() != GRAPH_SUCCESS || infer_shapes(*node_, names) != GRAPH_SUCCESS) return GRAPH_FAILED;
  return gert::OpImplRegistry::GetInstance().GetOpImpl(node_->type)->infer_datatype == nullptr
             ? GRAPH_SUCCESS
             : infer_dtypes(*node_, names);
}

graphStatus Operator::VerifyAllAttr(bool /*unused*/) const {
  const auto is_set = [&](const infercheck::AttributeSpec& spec) {
    return find_attribute(*node_, spec.name).has_value();
  };
  return std::ranges::all_of(node_->declared().signature.attributes, is_set) ? GRAPH_SUCCESS : GRAPH_FAILED;
}

}  // namespace ge
