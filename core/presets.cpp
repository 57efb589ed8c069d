#include "core/presets.h"

namespace infercheck {
namespace {

bool names_a_count(std::string_view name) {
  return name == "N" || name == "num" || name.starts_with("num_") || name.ends_with("_num");
}

}  // namespace

std::size_t output_count(const Signature& signature, const Case& c, std::size_t port) {
  if (signature.outputs[port].presence != Presence::dynamic) return 1;
  if (c.outputs[port].count) return *c.outputs[port].count;
  for (std::size_t input = 0; input < signature.inputs.size(); ++input) {
    if (signature.inputs[input].presence == Presence::dynamic) return c.inputs[input].size();
  }
  for (std::size_t index = 0; index < signature.attributes.size(); ++index) {
    const AttributeSpec& spec = signature.attributes[index];
    if (spec.type != AttributeType::integer || !names_a_count(spec.name)) continue;
    const std::int64_t count = c.attributes[index].ints[0];
    if (count >= 1 && count <= static_cast<std::int64_t>(kMaxInstances)) return count;
  }
  return 1;
}

DType preset_dtype(const Signature& signature, const Case& c, std::size_t port) {
  if (c.outputs[port].dtype) return *c.outputs[port].dtype;
  const DTypeSet declared = signature.outputs[port].dtypes;
  for (const List<Tensor>& instances : c.inputs) {
    if (instances.empty()) continue;
    if (declared.empty() || declared.contains(instances[0].dtype)) return instances[0].dtype;
  }
  return declared.empty() ? DType::float32 : declared[0];
}

DType usual_dtype(DTypeSet allowed) {
  return allowed.empty() || allowed.contains(DType::float16) ? DType::float16 : allowed[0];
}

Tensor placeholder_for(const Port& port) {
  Tensor tensor{.dtype = usual_dtype(port.dtypes), .shape = {1}};
  if (port.data_dependent && kIntegerDTypes.contains(tensor.dtype)) tensor.ints = {1};
  if (port.data_dependent && kFloatDTypes.contains(tensor.dtype)) tensor.floats = {1};
  tensor.constant = !tensor.ints.empty() || !tensor.floats.empty();
  return tensor;
}

Format preset_format(const Case& c, std::size_t port) {
  if (c.outputs[port].format) return *c.outputs[port].format;
  for (const List<Tensor>& instances : c.inputs) {
    if (!instances.empty() && instances[0].format != Format::nd) return instances[0].format;
  }
  return Format::nd;
}

}  // namespace infercheck
