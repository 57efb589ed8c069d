#include "properties/generate/generator.h"

#include <array>
#include <limits>
#include <numeric>

#include "properties/generate/fields.h"
#include "properties/generate/words.h"

namespace infercheck::properties {
namespace {

constexpr DTypeSet kUsualDTypes{DType::float16, DType::float32, DType::int32, DType::int64};

/// The dtype that a person would write first.
DType usual_dtype(const Port& port) {
  constexpr std::array kOrder{DType::int64,   DType::int32, DType::float16,
                              DType::float32, DType::int64, DType::int32};
  for (std::size_t i = port.data_dependent ? 0 : 2; i < kOrder.size(); ++i) {
    if (port.dtypes.empty() || port.dtypes.contains(kOrder[i])) return kOrder[i];
  }
  return port.dtypes[0];
}

void clear(Attribute& value) {
  value.ints.clear();
  value.floats.clear();
  value.strings.clear();
  value.row_sizes.clear();
  value.tensors.clear();
}

}  // namespace

const Tensor* Generator::any_tensor(const Case& c) {
  const std::size_t ports = c.inputs.size();
  const std::size_t start = random_.one_in(2) ? 0 : random_.below(ports);
  const Tensor* found = nullptr;
  for (std::size_t step = 0, port = start; step < ports; ++step, port = port + 1 == ports ? 0 : port + 1) {
    if (c.inputs[port].empty()) continue;
    found = &random_.pick(c.inputs[port]);
    if (!found->constant) break;
  }
  return found;
}

std::size_t Generator::rank() {
  static constexpr std::array<std::size_t, 16> kUsual{0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5};
  static constexpr std::array<std::size_t, 6> kRare{6, 7, 8, 9, kMaxRank - 1, kMaxRank};
  return random_.one_in(24) ? random_.pick(kRare) : random_.pick(kUsual);
}

std::int64_t Generator::edge() {
  static constexpr std::array<std::int64_t, 10> kEdges{1 << 16,         INT32_MAX, 1LL << 31, 1LL << 32,
                                                       (1LL << 32) + 1, 1LL << 39, 1LL << 62, (1LL << 62) - 1,
                                                       INT64_MAX - 1,   INT64_MAX};
  return random_.pick(kEdges);
}

std::int64_t Generator::related_number(const Case& c) {
  if (!c.attributes.empty() && random_.one_in(4)) {
    const List<std::int64_t>& values = random_.pick(c.attributes).ints;
    if (!values.empty()) return random_.pick(values);
  }
  const Tensor* tensor = any_tensor(c);
  if (tensor == nullptr || tensor->shape.rank() == 0) return 1;
  return tensor->shape[random_.below(tensor->shape.rank())];
}

std::int64_t Generator::dim(const Case& c) {
  const std::vector<std::int64_t>& named = domain_.vocabulary.integers;
  if (c.is_tiled() && random_.one_in(3)) return size_near_boundary(c);
  const std::size_t choice = random_.below(32);
  std::int64_t value = 0;
  if (choice < 11) return random_.between(2, 9);
  if (choice < 14) return 1;
  if (choice < 15) return 0;
  if (choice < 16) return edge();
  if (choice < 19) return std::int64_t{1} << random_.between(3, 10);
  if (choice < 22) {
    value = named.empty() ? 1 : random_.pick(named);
  } else if (choice < 27) {
    value = related_number(c);
  } else if (choice < 29) {
    const std::int64_t factor = random_.one_in(2) ? random_.between(2, 4) : related_number(c);
    if (__builtin_mul_overflow(related_number(c), factor, &value)) value = 1;
  } else if (choice < 30) {
    value = related_number(c) / 2;
  } else if (__builtin_add_overflow(related_number(c), random_.one_in(2) ? 1 : -1, &value)) {
    value = 1;
  }
  return value < 0 ? 1 : value;
}

std::int64_t Generator::integer(const Case& c, Role role) {
  if (role == Role::flag) return random_.between(0, 1);
  if (role == Role::dtype && !random_.one_in(4)) {
    const std::vector<Port>& outputs = domain_.signature.outputs;
    return static_cast<std::int64_t>(dtype(outputs.empty() ? kUsualDTypes : random_.pick(outputs).dtypes));
  }
  if (role == Role::axis ? !random_.one_in(6) : random_.one_in(10)) {
    const Tensor* tensor = any_tensor(c);
    const auto rank = static_cast<std::int64_t>(tensor == nullptr ? 1 : tensor->shape.rank());
    return rank == 0 || random_.one_in(6) ? random_.between(-rank - 1, rank)
                                          : random_.between(-rank, rank - 1);
  }
  const std::size_t choice = random_.below(32);
  if (choice < 14) return random_.between(0, 4);
  if (choice < 16) return -1;
  if (choice < 17) return random_.between(-5, -2);
  if (choice < 18) return random_.one_in(4) ? -edge() - random_.between(0, 1) : edge();
  return dim(c);
}

double Generator::real() {
  static constexpr std::array<double, 14> kReals{0, 0, 1, 1, 1, 0.5, 2, 2, 3, 8, 0.125, -1, -2.5, 40000};
  return random_.pick(kReals);
}

double Generator::listed_real() {
  using Limits = std::numeric_limits<double>;
  static constexpr std::array kNonFinite{Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()};
  return random_.one_in(24) ? random_.pick(kNonFinite) : real();
}

DType Generator::dtype(DTypeSet allowed) {
  if (allowed.empty()) allowed = kUsualDTypes;
  return allowed[random_.below(allowed.size())];
}

Format Generator::format(std::size_t port, std::size_t rank) {
  static constexpr std::array kFour{Format::nchw, Format::nchw, Format::nhwc,
                                    Format::nhwc, Format::hwcn, Format::nd};
  static constexpr std::array kFive{Format::ncdhw, Format::ncdhw, Format::ndhwc,
                                    Format::ndhwc, Format::dhwcn, Format::nd};
  static constexpr std::array kOther{Format::nd,   Format::nd,    Format::nchw,
                                     Format::nhwc, Format::ncdhw, Format::ncl};
  const std::vector<Format>& declared = domain_.signature.inputs[port].formats;
  if (!declared.empty() && random_.one_in(3)) return random_.pick(declared);
  return random_.pick(rank == 4 ? kFour : rank == 5 ? kFive : kOther);
}

void Generator::shape(const Case& c, Shape& result) {
  const Tensor* model = any_tensor(c);
  const std::size_t choice = random_.below(12);
  if (model == nullptr || choice < 3) {
    Shape drawn;
    // A long shape of ordinary dims would have a huge size, which demotes whatever it finds.
    for (std::size_t left = rank(); left > 0; --left)
      drawn.push_back(left > 5 ? random_.between(1, 2) : dim(c));
    result = drawn;
    return;
  }
  result = model->shape;
  if (choice < 7 || result.rank() == 0) return;
  const std::size_t axis = random_.below(result.rank());
  if (choice == 7) {
    result = {result[axis]};
  } else if (choice == 8) {
    result.erase(axis);
  } else if (choice == 9) {
    result.set_rank(axis);
  } else if (choice == 10) {
    for (std::size_t dropped = 0; dropped < axis; ++dropped) result.erase(0);
  } else {
    result[axis] = 1;
  }
}

std::size_t Generator::length(const Case& c) {
  const Tensor* tensor = any_tensor(c);
  const std::size_t rank = tensor == nullptr ? 2 : tensor->shape.rank();
  const std::array<std::size_t, 10> lengths{rank,
                                            rank,
                                            rank,
                                            2 * rank,
                                            rank > 2 ? rank - 2 : 1,
                                            1,
                                            1,
                                            random_.below(4),
                                            random_.below(7),
                                            random_.below(10)};
  return random_.pick(lengths);
}

void Generator::integers(const Case& c, Role role, std::size_t count, List<std::int64_t>& values) {
  const Tensor* tensor = any_tensor(c);
  const std::size_t style = role == Role::flag || role == Role::dtype ? 7 : random_.below(8);
  const std::int64_t same = random_.one_in(3) ? integer(c, role) : random_.between(0, 2);
  values.resize_for_overwrite(count);
  if (style == 0 || (role == Role::axis && style < 4)) {
    std::iota(values.begin(), values.end(), 0);
    for (std::size_t i = 1; i < count; ++i) std::swap(values[i], values[random_.below(i + 1)]);
    return;
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (style <= 2) {
      values[i] = same;
    } else if (style == 3 && tensor != nullptr && i < tensor->shape.rank()) {
      values[i] = tensor->shape[i];
    } else {
      values[i] = style <= 5 ? random_.between(1, 3) : integer(c, role);
    }
  }
}

void Generator::constant(const Case& c, std::size_t port, Tensor& result) {
  const auto count = static_cast<std::int64_t>(length(c));
  const std::size_t form = random_.below(8);
  result.shape = form < 2 ? Shape{} : form == 2 ? Shape{1} : form == 3 ? Shape{count, 2} : Shape{count};
  const std::size_t elements = *result.shape.element_count();
  result.drop_values();
  if (kFloatDTypes.contains(result.dtype)) {
    for (std::size_t i = 0; i < elements; ++i) result.floats.push_back(listed_real());
  } else {
    integers(c, domain_.input_roles[port], elements, result.ints);
  }
}

void Generator::tensor(const Case& c, std::size_t port, Tensor& result) {
  const Port& declared = domain_.signature.inputs[port];
  const Tensor* peer = c.inputs[port].empty() ? any_tensor(c) : &c.inputs[port][0];
  const bool follows_peer = peer != nullptr && declared.dtypes.contains(peer->dtype);
  result.dtype = follows_peer ? peer->dtype : usual_dtype(declared);
  result.format = Format::nd;
  result.drop_values();
  result.ranges.clear();
  if (declared.data_dependent) {
    constant(c, port, result);
  } else {
    shape(c, result.shape);
  }
}

void Generator::attribute(const Case& c, std::size_t index, Attribute& result) {
  const AttributeType type = domain_.signature.attributes[index].type;

  std::size_t count = is_list(type) || is_table(type) ? length(c) : 1;
  clear(result);
  if (is_table(type)) {
    result.row_sizes.resize(count, random_.one_in(4) ? random_.below(4) : 2);
    count *= count == 0 ? 0 : result.row_sizes[0];
  }
  switch (type) {
    case AttributeType::floating:
    case AttributeType::floating_list:
    case AttributeType::floating_table:
      for (std::size_t i = 0; i < count; ++i) result.floats.push_back(count > 1 ? listed_real() : real());
      break;
    case AttributeType::string:
    case AttributeType::string_list:
      for (; count > 0; --count) result.strings.push_back(draw_string(domain_, c, random_));
      break;
    case AttributeType::dtype:
    case AttributeType::dtype_list:
      for (; count > 0; --count) {
        const std::vector<Port>& outputs = domain_.signature.outputs;
        const bool declared = !outputs.empty() && !random_.one_in(8);
        result.ints.push_back(
            static_cast<std::int64_t>(dtype(declared ? random_.pick(outputs).dtypes : kUsualDTypes)));
      }
      break;
    case AttributeType::tensor:
      result.tensors.push_back({.dtype = DType::int64, .shape = {1}, .constant = true, .ints = {dim(c)}});
      break;
    case AttributeType::integer:
      result.ints.push_back(integer(c, domain_.attribute_roles[index]));
      break;
    default:
      integers(c, domain_.attribute_roles[index], count, result.ints);
  }
}

void Generator::dtypes(Case& c) {
  const Signature& signature = domain_.signature;
  if (c.is_tiled()) return use_kernel(random_.pick(signature.kernels), c);
  const DTypeRow* row =
      signature.dtype_rows.empty() || random_.one_in(8) ? nullptr : &random_.pick(signature.dtype_rows);
  // Ports that declare the same dtypes are usually meant to agree, and one choice makes them do so.
  const std::uint64_t choice = random_.next() >> 32;
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    DTypeSet allowed =
        row == nullptr || row->inputs[port].empty() ? signature.inputs[port].dtypes : row->inputs[port];
    if (allowed.empty())
      allowed = signature.inputs[port].data_dependent ? DTypeSet{DType::int32, DType::int64} : kUsualDTypes;
    const DType chosen = allowed[(choice * allowed.size()) >> 32];
    for (Tensor& tensor : c.inputs[port]) tensor.dtype = chosen;
  }
}

void Generator::plain(const Shape& shape, bool with_optional_inputs, Case& c) {
  const Signature& signature = domain_.signature;
  c.inputs.resize_for_overwrite(signature.inputs.size());
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    const Port& declared = signature.inputs[port];
    const bool absent = declared.presence == Presence::optional && !with_optional_inputs;
    const Tensor tensor{.dtype = usual_dtype(declared), .shape = declared.data_dependent ? Shape{1} : shape};
    c.inputs[port].clear();
    c.inputs[port].resize(absent ? 0 : declared.presence == Presence::dynamic ? 2 : 1, tensor);
  }
  c.outputs.clear();
  c.outputs.resize(signature.outputs.size());
  c.chip.clear();
  c.debug_log = false;
  c.runs = 0;
  c.tiler = Tiler::none;
  c.deterministic = false;

  c.attributes.resize_for_overwrite(signature.attributes.size());
  for (Attribute& value : c.attributes) clear(value);
  for (std::size_t index = 0; index < c.attributes.size(); ++index) {
    const AttributeSpec& spec = signature.attributes[index];
    if (spec.default_value) {
      c.attributes[index] = *spec.default_value;
    } else if (spec.type == AttributeType::integer) {
      c.attributes[index].ints.push_back(domain_.attribute_roles[index] == Role::axis ? 0 : 2);
    } else if (spec.type == AttributeType::integer_list && domain_.attribute_roles[index] == Role::number) {
      c.attributes[index].ints.resize(shape.rank(), 1);
    } else {
      attribute(c, index, c.attributes[index]);
    }
  }
  if (domain_.tiles()) aim_at_chip(random_.pick(domain_.tiled_chips), c);
  settle(signature, c);
}

void Generator::fresh(Case& c) {
  const Signature& signature = domain_.signature;
  Shape common;
  for (std::size_t left = rank(); left > 0; --left)
    common.push_back(random_.between(left > 5 ? 1 : 2, left > 5 ? 2 : 8));
  plain(common, random_.one_in(2), c);
  if (random_.one_in(2)) dtypes(c);
  const bool with_formats = random_.one_in(6);
  for_each_tensor(c, [&](Tensor& tensor, std::size_t port, std::size_t) {
    if (signature.inputs[port].data_dependent) {
      constant(c, port, tensor);
    } else if (random_.one_in(4)) {
      shape(c, tensor.shape);
    }
    if (with_formats) tensor.format = format(port, tensor.shape.rank());
  });
  for (std::size_t index = 0; index < c.attributes.size(); ++index) {
    if (random_.one_in(signature.attributes[index].default_value ? 4 : 2))
      attribute(c, index, c.attributes[index]);
  }
  settle(signature, c);
}

}  // namespace infercheck::properties
