#include "harness/recording.h"

#include <sanitizer/asan_interface.h>

#include <numeric>
#include <span>

#include "core/presets.h"
#include "core/text/print.h"
#include "harness/fake_node.h"
#include "host/runtime/call.h"
#include "host/runtime/subject.h"
#include "op_common/op_host/util/bfloat16.h"
#include "op_common/op_host/util/fp16.h"

namespace infercheck::harness {
namespace {

using Counts = std::vector<std::uint32_t>;

std::size_t sum_of(const Counts& counts) {
  return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

/// The instances of each declared port. A test that only counts its tensors leaves out optional ports from
/// the end, and gives any surplus to the first dynamic one.
Counts count_by_port(const std::vector<Port>& ports, const Counts& given, const Counts& meant) {
  const std::size_t total = sum_of(given);
  const auto fits = [&](Counts counts) {
    const bool is_short_enough = counts.size() <= ports.size();
    counts.resize(ports.size());
    for (std::size_t port = 0; port < ports.size(); ++port) {
      if (counts[port] > 1 && ports[port].presence != Presence::dynamic) return false;
    }
    return is_short_enough && sum_of(counts) == total;
  };
  Counts counts = fits(meant) ? meant : fits(given) ? given : Counts(std::min(total, ports.size()), 1);
  counts.resize(ports.size());
  const auto dynamic = std::ranges::find(ports, Presence::dynamic, &Port::presence);
  if (dynamic != ports.end()) counts[dynamic - ports.begin()] += total - sum_of(counts);
  return counts;
}

std::optional<Shape> to_shape(const gert::Shape& source) {
  if (source.GetDimNum() > kMaxRank) return std::nullopt;
  Shape shape;
  for (std::size_t axis = 0; axis < source.GetDimNum(); ++axis) shape.push_back(source.GetDim(axis));
  return shape;
}

template <typename T>
void read_as(const void* data, std::size_t count, auto& values) {
  for (const T& value : std::span(static_cast<const T*>(data), count)) values.push_back(value);
}

/// False if the shape claims more values than the test has.
bool read_values(const void* data, Tensor& tensor) {
  double size = 1;
  for (const std::int64_t dim : tensor.shape) size *= static_cast<double>(dim);
  const bool can_be_constant = kFloatDTypes.contains(tensor.dtype) || kIntegerDTypes.contains(tensor.dtype) ||
                               tensor.dtype == DType::boolean;
  if (!tensor.shape.is_static() || !can_be_constant || size > kMaxValues) return false;
  const auto count = static_cast<std::size_t>(size);
  const std::size_t bytes = count * ge::GetSizeByDataType(static_cast<ge::DataType>(tensor.dtype));
  if (__asan_region_is_poisoned(const_cast<void*>(data), bytes) != nullptr) return false;
  switch (tensor.dtype) {
    case DType::int64:
    case DType::uint64:
      read_as<std::int64_t>(data, count, tensor.ints);
      break;
    case DType::int32:
      read_as<std::int32_t>(data, count, tensor.ints);
      break;
    case DType::uint32:
      read_as<std::uint32_t>(data, count, tensor.ints);
      break;
    case DType::int16:
      read_as<std::int16_t>(data, count, tensor.ints);
      break;
    case DType::uint16:
      read_as<std::uint16_t>(data, count, tensor.ints);
      break;
    case DType::int8:
      read_as<std::int8_t>(data, count, tensor.ints);
      break;
    case DType::float64:
      read_as<double>(data, count, tensor.floats);
      break;
    case DType::float32:
      read_as<float>(data, count, tensor.floats);
      break;
    case DType::float16:
      read_as<Ops::Base::fp16_t>(data, count, tensor.floats);
      break;
    case DType::bfloat16:
      read_as<Ops::Base::bfloat16>(data, count, tensor.floats);
      break;
    default:
      read_as<std::uint8_t>(data, count, tensor.ints);
  }
  return tensor.constant = true;
}

Format known_format(ge::Format format) {
  return format == ge::FORMAT_MAX || format == ge::FORMAT_RESERVED ? Format::nd : static_cast<Format>(format);
}

/// Gives the tensors whose dtypes are not declared, or do not go together, those of the nearest legal row.
void use_declared_dtypes(const Signature& signature, Case& c) {
  const auto misfits = [&](const DTypeRow& row) {
    std::size_t count = 0;
    for (std::size_t port = 0; port < row.inputs.size(); ++port) {
      for (const Tensor& tensor : c.inputs[port])
        count += row.inputs[port].empty() || row.inputs[port].contains(tensor.dtype) ? 0 : 1;
    }
    return count;
  };
  const auto row = std::ranges::min_element(signature.dtype_rows, {}, misfits);
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    const bool has_row = row != signature.dtype_rows.end() && !row->inputs[port].empty();
    const DTypeSet allowed = has_row ? row->inputs[port] : signature.inputs[port].dtypes;
    for (Tensor& tensor : c.inputs[port]) {
      const bool is_unset = static_cast<ge::DataType>(tensor.dtype) == ge::DT_MAX;
      if (!tensor.constant && (allowed.empty() ? is_unset : !allowed.contains(tensor.dtype)))
        tensor.dtype = usual_dtype(allowed);
    }
  }
}

/// False if no case can have such a shape.
bool record_tensors(FakeNode& node, RecordedCall& recorded) {
  const Signature& signature = recorded.op->signature;
  const host::NodeView& view = node.view();
  const Counts given =
      view.tensor_count > view.input_count ? Counts(view.tensor_count, 1) : node.input_counts;
  const Counts counts = count_by_port(signature.inputs, given, node.meant_input_counts);
  std::size_t index = 0;
  for (std::size_t port = 0; port < counts.size(); ++port) {
    const Port& declared = signature.inputs[port];
    List<Tensor> instances;
    for (const std::size_t end = index + counts[port]; index < end; ++index) {
      const gert::Tensor* source = view.inputs[index];
      if (source == nullptr || (node.tensors.empty() && !node.input(index).has_shape)) continue;
      const std::optional<Shape> shape = to_shape(source->GetOriginShape());
      if (!shape || is_malformed({.shape = *shape})) return false;
      const gert::CompileTimeTensorDesc& desc = view.input_descs[index];
      Tensor tensor{static_cast<DType>(desc.GetDataType()), known_format(desc.GetOriginFormat()), *shape};
      if (declared.data_dependent && source->GetAddr() != nullptr)
        recorded.fits_signature &= read_values(source->GetAddr(), tensor);
      instances.push_back(tensor);
    }
    if (instances.empty() && declared.presence == Presence::required)
      instances.push_back(placeholder_for(declared));
    recorded.call.inputs.push_back(instances);
  }
  use_declared_dtypes(signature, recorded.call);
  return true;
}

bool is_whole_number(AttributeType type) {
  return type == AttributeType::integer || type == AttributeType::boolean || type == AttributeType::dtype;
}

Attribute zero_of(AttributeType type) {
  if (is_whole_number(type)) return {.ints = {0}};
  if (type == AttributeType::floating) return {.floats = {0}};
  if (type == AttributeType::tensor) return {.tensors = {placeholder_for({})}};
  return type == AttributeType::string ? Attribute{.strings = {""}} : Attribute();
}

void record_attributes(const FakeNode& node, RecordedCall& recorded) {
  for (const AttributeSpec& spec : recorded.op->signature.attributes) {
    const std::size_t index = recorded.call.attributes.size();
    const TypedAttribute* given = index < node.attributes.size() ? &node.attributes[index] : nullptr;
    const bool fits = given != nullptr && (given->type == spec.type ||
                                           (is_whole_number(given->type) && is_whole_number(spec.type)));
    recorded.fits_signature &= fits || (given == nullptr && spec.default_value);
    recorded.call.attributes.push_back(fits ? given->value : spec.default_value.value_or(zero_of(spec.type)));
    if (spec.type == AttributeType::boolean)
      recorded.call.attributes.back().ints[0] = recorded.call.attributes.back().ints[0] != 0 ? 1 : 0;
  }
}

void record_presets(FakeNode& node, RecordedCall& recorded) {
  const Signature& signature = recorded.op->signature;
  const Counts counts = count_by_port(signature.outputs, node.output_counts, {});
  recorded.call.outputs.resize(counts.size());
  for (std::size_t port = 0, index = 0; port < counts.size(); index += counts[port++]) {
    if (counts[port] == 0) continue;
    OutputPreset& preset = recorded.call.outputs[port];
    // Where the inputs or an attribute give the count, the engine would go by that.
    if (counts[port] > 1 && output_count(signature, recorded.call, port) == 1) preset.count = counts[port];
    const gert::CompileTimeTensorDesc& desc = node.desc(index);
    if (desc.GetDataType() != ge::DT_MAX) preset.dtype = static_cast<DType>(desc.GetDataType());
    preset.format = known_format(desc.GetOriginFormat());
  }
}

/// Tests write an optional input that is absent as a scalar, or as an empty tensor.
Case without_empty_optionals(const Signature& signature, Case c) {
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    if (signature.inputs[port].presence != Presence::optional || c.inputs[port].empty()) continue;
    const Tensor& tensor = c.inputs[port][0];
    if (!tensor.constant && (tensor.shape.rank() == 0 || tensor.shape.is_empty())) c.inputs[port].clear();
  }
  return c;
}

Case without_presets(Case c) {
  for (OutputPreset& preset : c.outputs) preset = {preset.count};
  return c;
}

Case without_chip(Case c) {
  if (!c.is_tiled()) c.chip.clear();
  return c;
}

}  // namespace

std::optional<RecordedCall> record_inputs(const host::RegisteredOperator& op, FakeNode& node) {
  RecordedCall recorded{&op};
  if (!record_tensors(node, recorded)) return std::nullopt;
  record_attributes(node, recorded);
  record_presets(node, recorded);
  recorded.call.chip = host::chip_of_tests.empty() ? kDefaultChip : host::chip_of_tests;
  return recorded;
}

void record_answer(const FakeNode& node, std::uint32_t status, RecordedCall& recorded) {
  recorded.accepted = status == ge::GRAPH_SUCCESS;
  for (const gert::Shape& shape : std::span(node.view().output_shapes, node.view().output_count))
    recorded.shapes.push_back(to_shape(shape).value_or(Shape()));
}

std::string to_case_line(const RecordedCall& recorded, bool test_passed) {
  const Signature& signature = recorded.op->signature;
  host::Subject subject(*recorded.op);
  Outcome outcome;
  const auto gives_the_same = [&](const Case& c) {
    subject.run(c, {}, outcome);
    if (!outcome.accepted() || !recorded.accepted)
      return outcome.status == Status::rejected && !recorded.accepted;
    for (std::size_t index = 0; index < std::min(outcome.outputs.size(), recorded.shapes.size()); ++index) {
      if (outcome.outputs[index].shape != recorded.shapes[index]) return false;
    }
    return true;
  };
  Case c = recorded.call;
  const auto try_simpler = [&](const Case& simpler) {
    if (simpler != c && gives_the_same(simpler)) c = simpler;
  };
  try_simpler(without_empty_optionals(signature, c));
  try_simpler(without_presets(c));
  try_simpler(without_chip(c));
  std::string text = to_text(signature, c);
  if (!test_passed || !recorded.fits_signature || !gives_the_same(c)) return text;
  if (!recorded.accepted) return text + " -> reject";
  if (std::ranges::any_of(outcome.outputs, is_malformed)) return text;
  Expectation seen;
  for (const Output& output : outcome.outputs) seen.outputs.emplace_back(Output{output.port, output.shape});
  return text + " -> " + to_text(seen);
}

}  // namespace infercheck::harness
