#include "core/text/print.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "core/presets.h"
#include "core/text/escape.h"
#include "core/text/spelling.h"

namespace infercheck {
namespace {

template <typename ItemText>
std::string joined(std::size_t count, std::string_view separator, ItemText item_text) {
  std::string out;
  for (std::size_t index = 0; index < count; ++index) {
    if (index > 0) out += separator;
    out += item_text(index);
  }
  return out;
}

void append_item(std::string& list, const std::string& item) {
  if (!list.empty()) list += ", ";
  list += item;
}

/// The shortest text that reads back as the same value, and that looks like a float.
std::string float_text(double value) {
  std::array<char, 32> buffer{};
  const std::string text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string boolean_text(std::int64_t value) { return value != 0 ? "true" : "false"; }

std::string name_text(const std::string& name) {
  const bool plain = !name.empty() && std::ranges::all_of(name, is_name_character);
  return plain ? name : quote_string(name);
}

std::string dims_text(const Shape& shape, const List<Range>& ranges) {
  const auto dim_text = [&](std::size_t axis) {
    if (shape[axis] != kUnknownDim || axis >= ranges.size()) return std::to_string(shape[axis]);
    const Range& range = ranges[axis];
    return std::to_string(range.min) + ".." +
           (range.max == Range::kUnbounded ? "" : std::to_string(range.max));
  };
  return "[" + joined(shape.rank(), ",", dim_text) + "]";
}

std::string values_text(const Tensor& tensor) {
  return joined(tensor.ints.empty() ? tensor.floats.size() : tensor.ints.size(), ",", [&](std::size_t index) {
    if (tensor.ints.empty()) return float_text(tensor.floats[index]);
    return tensor.dtype == DType::boolean ? boolean_text(tensor.ints[index])
                                          : std::to_string(tensor.ints[index]);
  });
}

std::size_t element_count(const Attribute& value, AttributeType element) {
  if (element == AttributeType::floating) return value.floats.size();
  if (element == AttributeType::string) return value.strings.size();
  return element == AttributeType::tensor ? value.tensors.size() : value.ints.size();
}

std::string element_text(const Attribute& value, AttributeType element, std::size_t index) {
  if (index >= element_count(value, element)) return "None";
  switch (element) {
    case AttributeType::floating:
      return float_text(value.floats[index]);
    case AttributeType::boolean:
      return boolean_text(value.ints[index]);
    case AttributeType::string:
      return quote_string(value.strings[index]);
    case AttributeType::dtype:
      return to_text(static_cast<DType>(value.ints[index]));
    case AttributeType::tensor:
      return to_text(value.tensors[index]);
    default:
      return std::to_string(value.ints[index]);
  }
}

std::string list_text(const Attribute& value, AttributeType element, std::size_t first, std::size_t count) {
  return "[" + joined(count, ",", [&](std::size_t i) { return element_text(value, element, first + i); }) +
         "]";
}

std::string instances_text(const Port& port, const List<Tensor>& instances) {
  const std::string tensors =
      joined(instances.size(), ", ", [&](std::size_t i) { return to_text(instances[i]); });
  if (port.presence == Presence::dynamic) return "(" + tensors + ")";
  return instances.empty() ? "None" : tensors;
}

/// Arguments of one name are told apart by their order, so an earlier one cannot be left out.
template <typename Item>
bool has_later_namesake(const std::vector<Item>& items, std::size_t index) {
  return std::any_of(items.begin() + index + 1, items.end(),
                     [&](const Item& item) { return item.name == items[index].name; });
}

bool can_omit_input(const Signature& signature, std::size_t index) {
  const Port& port = signature.inputs[index];
  const auto takes_its_place = [&](const AttributeSpec& spec) {
    return spec.type == AttributeType::tensor && spec.name == port.name;
  };
  return port.presence == Presence::optional && !has_later_namesake(signature.inputs, index) &&
         std::ranges::none_of(signature.attributes, takes_its_place);
}

void append_preset(std::string& arguments, const Port& port, const OutputPreset& preset) {
  if (preset == OutputPreset{}) return;
  const std::string name = "out." + name_text(port.name) + "=";
  if (preset.count) append_item(arguments, name + std::to_string(*preset.count));
  if (preset.dtype || preset.format)
    append_item(arguments, name + (preset.dtype ? to_text(*preset.dtype) : ""));
  if (preset.format) arguments += "@" + to_text(*preset.format);
}

std::string port_text(const Port& port) {
  std::string traits;
  if (port.presence == Presence::optional) traits += " optional";
  if (port.presence == Presence::dynamic) traits += " dynamic";
  if (port.data_dependent || port.must_be_constant) traits += " const";
  return name_text(port.name) + (traits.empty() ? "" : ":" + traits);
}

std::string reason_text(std::string_view reason, std::string_view otherwise) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const std::size_t first = reason.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return std::string(otherwise);
  return escape_controls(reason.substr(first, reason.find_last_not_of(kBlanks) + 1 - first));
}

}  // namespace

std::string to_text(AttributeType type) {
  // In the order of AttributeType.
  constexpr std::array kElementNames{"int", "float", "bool", "string", "dtype", "tensor"};
  const std::string element = kElementNames[static_cast<std::size_t>(element_type(type))];
  if (is_table(type)) return "[[" + element + "]]";
  return element_type(type) == type ? element : "[" + element + "]";
}

std::string to_text(const Shape& shape) { return dims_text(shape, {}); }

std::string to_text(const Tensor& tensor) {
  std::string out = to_text(tensor.dtype) + dims_text(tensor.shape, tensor.ranges);
  if (tensor.constant) out += "{" + values_text(tensor) + "}";
  if (tensor.format != Format::nd || tensor.storage) out += "@" + to_text(tensor.format);
  if (tensor.storage) out += "/" + to_text(*tensor.storage);
  return out;
}

std::string to_text(const Attribute& value, AttributeType type) {
  const AttributeType element = element_type(type);
  if (element == type) return element_text(value, element, 0);
  if (!is_table(type)) return list_text(value, element, 0, element_count(value, element));
  std::size_t next = 0;
  const auto row_text = [&](std::size_t row) {
    return list_text(value, element, std::exchange(next, next + value.row_sizes[row]), value.row_sizes[row]);
  };
  return "[" + joined(value.row_sizes.size(), ",", row_text) + "]";
}

std::string to_text(const Output& output) {
  const std::string dtype = output.dtype ? to_text(*output.dtype) : "";
  if (output.excess_rank != 0) return dtype + "[rank " + std::to_string(output.excess_rank) + "]";
  return dtype + dims_text(output.shape, output.ranges);
}

std::string to_text(std::span<const Output> outputs) {
  if (outputs.empty()) return "()";
  return joined(outputs.size(), ", ", [&](std::size_t index) { return to_text(outputs[index]); });
}

std::string to_text(const Expectation& expectation) {
  if (expectation.reject) return "reject";
  if (expectation.outputs.empty()) return "()";
  return joined(expectation.outputs.size(), ", ", [&](std::size_t index) {
    return expectation.outputs[index] ? to_text(*expectation.outputs[index]) : "_";
  });
}

std::string to_text(const Launch& launch) {
  std::string workspaces;
  for (const std::uint64_t size : launch.workspaces)
    append_item(workspaces, size == Launch::kUnwritten ? "_" : std::to_string(size));
  std::string data = launch.fields;
  // Where the source names no field, the bytes are shown as the trees' tests compare them.
  for (std::size_t at = 0; launch.fields.empty() && at < launch.data.size(); at += sizeof(std::int64_t)) {
    if (at + 2 * sizeof(std::int64_t) < launch.data.size() &&
        std::all_of(launch.data.begin() + at, launch.data.end(), [](std::uint8_t it) { return it == 0; })) {
      append_item(data, "0...");
      break;
    }
    std::int64_t word = 0;
    std::memcpy(&word, launch.data.data() + at, std::min(sizeof word, launch.data.size() - at));
    append_item(data, std::to_string(word));
  }
  return "key " + std::to_string(launch.key) + ", block dim " + std::to_string(launch.block_dim) +
         ", workspace [" + workspaces + "], data {" + data + "}";
}

std::string to_text(const Outcome& outcome) {
  if (outcome.accepted()) {
    return to_text(std::span<const Output>(outcome.outputs)) +
           (outcome.tiling.was_called() ? "; " + to_text(outcome.tiling.launch) : "");
  }
  if (outcome.status == Status::crashed) return "crash: " + reason_text(outcome.reason, "unknown");
  return "reject: " + reason_text(outcome.reason, "no message logged");
}

std::string to_text(const Signature& signature, const Case& c, std::uint64_t unread) {
  std::string arguments;
  for (std::size_t index = 0; index < signature.inputs.size(); ++index) {
    const Port& port = signature.inputs[index];
    if (c.inputs[index].empty() && can_omit_input(signature, index)) continue;
    const bool is_blank = (unread & mask_bit(index)) != 0 &&
                          c.inputs[index] == List<Tensor>{placeholder_for(port)} &&
                          !std::ranges::contains(signature.attributes, port.name, &AttributeSpec::name);
    append_item(arguments,
                name_text(port.name) + "=" + (is_blank ? "_" : instances_text(port, c.inputs[index])));
  }
  for (std::size_t index = 0; index < signature.attributes.size(); ++index) {
    const AttributeSpec& spec = signature.attributes[index];
    if (spec.default_value == c.attributes[index] && !has_later_namesake(signature.attributes, index))
      continue;
    append_item(arguments, name_text(spec.name) + "=" + to_text(c.attributes[index], spec.type));
  }
  for (std::size_t port = 0; port < std::min(signature.outputs.size(), c.outputs.size()); ++port) {
    append_preset(arguments, signature.outputs[port], c.outputs[port]);
  }
  return signature.op + "(" + arguments + ")" + (c.chip.empty() ? "" : " on " + name_text(c.chip)) +
         (c.debug_log ? " with log=debug" : "") +
         (c.runs == 0 ? "" : " with runs=" + std::to_string(c.runs)) +
         (!c.is_tiled()             ? ""
          : c.tiler == Tiler::graph ? " with tiling=graph"
                                    : " with tiling=aclnn") +
         (c.deterministic ? " with deterministic" : "");
}

std::string to_text(const Signature& signature) {
  std::string arguments;
  for (const Port& port : signature.inputs) append_item(arguments, port_text(port));
  for (const AttributeSpec& spec : signature.attributes) {
    append_item(arguments, name_text(spec.name) + ": " + to_text(spec.type));
    if (spec.default_value) arguments += " = " + to_text(*spec.default_value, spec.type);
  }
  std::string outputs;
  for (const Port& port : signature.outputs) append_item(outputs, port_text(port));
  return signature.op + "(" + arguments + ") -> " + (outputs.empty() ? "()" : outputs);
}

}  // namespace infercheck
