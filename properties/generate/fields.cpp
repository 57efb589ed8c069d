#include "properties/generate/fields.h"

#include <algorithm>
#include <cmath>

#include "core/presets.h"

namespace infercheck::properties {
namespace {

using Kind = Field::Kind;

bool within(std::int64_t value, std::size_t low, std::size_t high) {
  return value >= static_cast<std::int64_t>(low) && value <= static_cast<std::int64_t>(high);
}

template <typename T>
void resize_repeating(List<T>& items, std::size_t size, const T& first) {
  if (items.size() != size) items.resize(size, items.empty() ? first : T(items.back()));
}

/// The nearest value that the dtype holds, so that a case's text says what the function reads. A fraction
/// such as 0.1 stays as a person wrote it.
double held_by(DType dtype, double value) {
  if (dtype == DType::float64 || !std::isfinite(value)) return value;
  const int digits = dtype == DType::float16 ? 11 : dtype == DType::bfloat16 ? 8 : 24;
  const int excess = value == 0 ? 0 : std::ilogb(value) + 1 - digits;
  if (excess <= 0) return value;
  const double largest = std::ldexp(1 - std::ldexp(1, -digits), dtype == DType::float16 ? 16 : 128);
  return std::clamp(std::ldexp(std::nearbyint(std::ldexp(value, -excess)), excess), -largest, largest);
}

std::int64_t whole_part(double value) {
  constexpr double kLargest = 0x1p62;
  return std::isnan(value) ? 0 : static_cast<std::int64_t>(std::clamp(value, -kLargest, kLargest));
}

bool set_tensor_field(const Port& port, Tensor& tensor, const Field& field, std::int64_t value) {
  switch (field.kind) {
    case Kind::dim:
      if (value < 0 || field.index >= tensor.shape.rank()) return false;
      tensor.shape[field.index] = value;
      return true;
    case Kind::value:
      if (!can_hold(tensor.dtype, value)) return false;
      tensor.ints[field.index] = value;
      return true;
    case Kind::real_value:
      tensor.floats[field.index] = static_cast<double>(value);
      return true;
    case Kind::rank:
      if (!within(value, 0, kMaxRank)) return false;
      while (tensor.shape.rank() < static_cast<std::size_t>(value)) tensor.shape.insert(0, 2);
      while (tensor.shape.rank() > static_cast<std::size_t>(value)) tensor.shape.erase(0);
      return true;
    case Kind::size:
      if (value < 0) return false;
      tensor.shape = {value};
      return true;
    case Kind::dtype:
      if (!within(value, 0, 63) || !port.dtypes.contains(static_cast<DType>(value))) return false;
      tensor.dtype = static_cast<DType>(value);
      return true;
    default:
      if (!within(value, 0, static_cast<std::size_t>(Format::ncl))) return false;
      tensor.format = static_cast<Format>(value);
      return true;
  }
}

bool set_attribute_number(AttributeType type, std::int64_t& slot, std::int64_t value) {
  const bool is_flag = type == AttributeType::boolean || type == AttributeType::boolean_list;
  const bool is_dtype = type == AttributeType::dtype || type == AttributeType::dtype_list;
  if (is_flag && !within(value, 0, 1)) return false;
  if (is_dtype && (!within(value, 0, static_cast<std::size_t>(DType::hifloat4)) || value == 5)) return false;
  slot = value;
  return true;
}

bool set_length(AttributeType type, Attribute& attribute, std::int64_t length) {
  if (!within(length, 0, kMaxGeneratedValues)) return false;
  if (type == AttributeType::floating_list) {
    resize_repeating(attribute.floats, length, 1.0);
  } else if (type == AttributeType::string_list) {
    resize_repeating(attribute.strings, length, std::string());
  } else {
    resize_repeating(attribute.ints, length, std::int64_t{1});
  }
  return true;
}

void settle_constant(Tensor& tensor) {
  const bool is_float = kFloatDTypes.contains(tensor.dtype);
  const std::optional<std::int64_t> count = tensor.shape.element_count();
  if (has_too_many_values(tensor.shape) || !(is_float || kIntegerDTypes.contains(tensor.dtype))) {
    tensor.drop_values();
    return;
  }
  tensor.constant = true;
  if (is_float) {
    for (const std::int64_t value : tensor.ints) tensor.floats.push_back(static_cast<double>(value % 2048));
    tensor.ints.clear();
    resize_repeating(tensor.floats, *count, 1.0);
    for (double& value : tensor.floats) value = held_by(tensor.dtype, value);
    return;
  }
  tensor.floats.clear();
  resize_repeating(tensor.ints, *count, std::int64_t{1});
  for (std::int64_t& value : tensor.ints) {
    if (!can_hold(tensor.dtype, value)) value = 1;
  }
}

}  // namespace

std::size_t top_rank(const Case& c) {
  std::size_t rank = 0;
  for_each_tensor(
      c, [&](const Tensor& it, std::size_t, std::size_t) { rank = std::max(rank, it.shape.rank()); });
  return rank;
}

void double_dims(Case& c) {
  for_each_tensor(c, [](Tensor& tensor, std::size_t, std::size_t) {
    if (tensor.constant || !tensor.ranges.empty()) return;
    for (std::int64_t& dim : tensor.shape) dim = dim > 0 && dim < INT32_MAX ? dim * 2 : dim;
  });
}

Case at_compile_time(Case c) {
  if (c.is_tiled()) return c;
  c.runs = 0;
  for_each_tensor(c, [](Tensor& tensor, std::size_t, std::size_t) { tensor.storage.reset(); });
  return c;
}

bool has_too_many_values(const Shape& shape) {
  // The other dims of an empty shape count too, as a function may take one of them for the length.
  std::int64_t count = 1;
  for (const std::int64_t dim : shape) {
    if (!within(dim, 0, kMaxGeneratedValues)) return true;
    count *= std::max<std::int64_t>(dim, 1);
    if (!within(count, 0, kMaxGeneratedValues)) return true;
  }
  return false;
}

bool is_list(AttributeType type) {
  return type >= AttributeType::integer_list && type <= AttributeType::dtype_list;
}

void list_fields(const Signature& signature, const Case& c, List<Field>& fields) {
  fields.clear();
  const auto add = [&](Kind kind, std::size_t port, std::size_t instance, std::size_t index, auto value) {
    fields.push_back({kind, static_cast<std::uint32_t>(port), static_cast<std::uint32_t>(instance),
                      static_cast<std::uint32_t>(index), static_cast<std::int64_t>(value)});
  };
  for_each_tensor(c, [&](const Tensor& tensor, std::size_t port, std::size_t instance) {
    const Shape& shape = tensor.shape;
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) add(Kind::dim, port, instance, axis, shape[axis]);
    for (std::size_t i = 0; i < tensor.ints.size(); ++i) add(Kind::value, port, instance, i, tensor.ints[i]);
    for (std::size_t i = 0; i < tensor.floats.size(); ++i)
      add(Kind::real_value, port, instance, i, whole_part(tensor.floats[i]));
    add(Kind::rank, port, instance, 0, shape.rank());
    if (shape.rank() != 1) add(Kind::size, port, instance, 0, shape.element_count().value_or(-1));
    add(Kind::dtype, port, instance, 0, tensor.dtype);
    add(Kind::format, port, instance, 0, tensor.format);
  });
  for (std::size_t index = 0; index < c.attributes.size(); ++index) {
    const Attribute& value = c.attributes[index];
    for (std::size_t i = 0; i < value.ints.size(); ++i) add(Kind::attribute, index, 0, i, value.ints[i]);
    for (std::size_t i = 0; i < value.floats.size(); ++i)
      add(Kind::real_attribute, index, 0, i, whole_part(value.floats[i]));
    if (is_list(signature.attributes[index].type)) {
      add(Kind::length, index, 0, 0, value.ints.size() + value.floats.size() + value.strings.size());
    }
  }
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    if (signature.inputs[port].presence == Presence::dynamic)
      add(Kind::count, port, 0, 0, c.inputs[port].size());
  }
  for (std::size_t port = 0; port < c.outputs.size(); ++port) {
    if (signature.outputs[port].presence != Presence::dynamic) continue;
    add(Kind::output_count, port, 0, 0, output_count(signature, c, port));
  }
}

bool set_field(const Signature& signature, Case& c, const Field& field, std::int64_t value) {
  switch (field.kind) {
    case Kind::attribute:
      return set_attribute_number(signature.attributes[field.port].type,
                                  c.attributes[field.port].ints[field.index], value);
    case Kind::real_attribute:
      c.attributes[field.port].floats[field.index] = held_by(DType::float32, static_cast<double>(value));
      return true;
    case Kind::length:
      return set_length(signature.attributes[field.port].type, c.attributes[field.port], value);
    case Kind::count:
      if (!within(value, 1, kMaxGeneratedInstances) || c.inputs[field.port].empty()) return false;
      resize_repeating(c.inputs[field.port], value, {});
      return true;
    case Kind::output_count:
      if (!within(value, 1, kMaxGeneratedInstances)) return false;
      c.outputs[field.port].count = value;
      return true;
    default:
      return set_tensor_field(signature.inputs[field.port], c.inputs[field.port][field.instance], field,
                              value);
  }
}

void settle(const Signature& signature, Case& c) {
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    for (Tensor& tensor : c.inputs[port]) {
      // A model's example or a stored case may give values that the function has not asked for.
      if (signature.inputs[port].data_dependent || tensor.constant) settle_constant(tensor);
    }
  }
}

}  // namespace infercheck::properties
