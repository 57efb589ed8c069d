#include "properties/generate/plausibility.h"

#include <algorithm>
#include <cmath>

#include "properties/generate/fields.h"
#include "properties/generate/words.h"

// Scores how unlike a real call a static case looks. Each input adds the score of its worst instance, and
// each attribute that is not at its default adds its own. The three steps (unusual, rare, implausible) lie
// far enough apart that a few of one do not add up to the next.
namespace infercheck::properties {
namespace {

constexpr int kUnusual = 1;
constexpr std::int64_t kLargestOrdinary = 1 << 16;
constexpr std::size_t kHighestOrdinaryRank = 8;

template <typename Items, typename T>
bool has(const Items& items, const T& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

bool format_fits_rank(const Tensor& tensor) {
  switch (tensor.format) {
    case Format::nd:
      return true;
    case Format::nchw:
    case Format::nhwc:
    case Format::hwcn:
      return tensor.shape.rank() == 4;
    case Format::ncdhw:
    case Format::ndhwc:
    case Format::dhwcn:
      return tensor.shape.rank() == 5;
    default:
      return false;
  }
}

/// What a list of integers adds. An attribute must be ordinary or named in the source; a constant is data.
int implausibility_of_integers(const Domain& domain, const List<std::int64_t>& values, Role role,
                               std::int64_t top_rank, bool is_attribute) {
  int worst = 0;
  for (const std::int64_t value : values) {
    if (role == Role::axis && value >= -top_rank && value < top_rank) continue;
    if (role != Role::axis && value > 0 && value <= kLargestOrdinary) continue;
    int score = value == 0 && role != Role::number ? 0 : value == 0 ? kUnusual : kRare;
    const bool ordinary = value >= 0 && value <= kLargestOrdinary;
    if (is_attribute && !ordinary && !has(domain.vocabulary.integers, value)) score = kImplausible;
    worst = std::max(worst, score);
  }
  return worst;
}

int implausibility_of_tensor(const Port& port, const Tensor& tensor) {
  const Shape& shape = tensor.shape;
  // Some operators read such an optional input as absent.
  if (port.presence == Presence::optional && (shape.is_empty() || (shape.rank() == 0 && !tensor.constant)))
    return kImplausible;
  // At the highest ranks the host itself drops dims.
  if (shape.rank() + 1 >= kMaxRank) return kImplausible;
  // Too large to be given values, so the case is not really static.
  if (port.data_dependent && !tensor.constant && has_too_many_values(shape)) return kImplausible;
  int score = 0;
  if (shape.rank() == 0 && !tensor.constant) score += kUnusual;
  if (!format_fits_rank(tensor)) score += kUnusual;
  if (shape.is_empty()) score += kRare;
  if (shape.rank() > kHighestOrdinaryRank) score += kRare;
  if (port.data_dependent && shape.rank() > 2) score += kRare;
  // A constant of rank 2 is usually a table of paddings, with two for each axis.
  if (tensor.constant && shape.rank() == 2 && shape[1] != 2) score += kUnusual;
  if (std::ranges::any_of(shape, [](std::int64_t dim) { return dim > kLargestOrdinary; })) score += kRare;
  return score;
}

/// Axes come as one or as a list, with none repeated.
bool are_plausible_axes(const List<std::int64_t>& axes, std::int64_t rank) {
  for (std::size_t i = 0; i < axes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (axes[i] == axes[j] || (axes[i] < 0 && axes[i] + rank == axes[j]) ||
          (axes[j] < 0 && axes[j] + rank == axes[i]))
        return false;
    }
  }
  return true;
}

struct Extent {
  double largest_size = 1;
  double largest_dim = 1;
  double largest_value = 1;
};

Extent measure(const Case& c) {
  Extent extent;
  const auto include = [](double& largest, const auto& values) {
    for (const auto value : values) largest = std::max(largest, std::abs(static_cast<double>(value)));
  };
  for_each_tensor(c, [&](const Tensor& tensor, std::size_t, std::size_t) {
    double size = 1;
    for (const std::int64_t dim : tensor.shape) size *= static_cast<double>(std::max<std::int64_t>(dim, 1));
    extent.largest_size = std::max(extent.largest_size, size);
    include(extent.largest_dim, tensor.shape);
    include(extent.largest_value, tensor.ints);
    include(extent.largest_value, tensor.floats);
  });
  for (const Attribute& attribute : c.attributes) include(extent.largest_value, attribute.ints);
  return extent;
}

}  // namespace

int implausibility(const Domain& domain, const Case& c) {
  const Signature& signature = domain.signature;
  const auto top_rank = std::max<std::int64_t>(properties::top_rank(c), 1);

  int score = has_non_finite(c) ? kImplausible : 0;
  const auto first_list = std::ranges::find(signature.inputs, Presence::dynamic, &Port::presence);
  if (!domain.has_model && first_list != signature.inputs.end() &&
      c.inputs[first_list - signature.inputs.begin()].empty())
    score += kImplausible;
  for (std::size_t port = 0; port < c.inputs.size(); ++port) {
    int worst = 0;
    for (const Tensor& tensor : c.inputs[port]) {
      const bool holds_axes = domain.input_roles[port] == Role::axis && signature.inputs[port].data_dependent;
      if (holds_axes && (tensor.shape.rank() > 1 || !are_plausible_axes(tensor.ints, top_rank)))
        worst = kImplausible;
      worst = std::max(worst, implausibility_of_tensor(signature.inputs[port], tensor) +
                                  implausibility_of_integers(domain, tensor.ints, domain.input_roles[port],
                                                             top_rank, false));
    }
    score += worst;
  }
  for (std::size_t index = 0; index < c.attributes.size(); ++index) {
    const Attribute& value = c.attributes[index];
    if (signature.attributes[index].default_value == value) continue;
    score += implausibility_of_integers(domain, value.ints, domain.attribute_roles[index], top_rank, true);
    const bool is_empty_list =
        signature.attributes[index].type == AttributeType::integer_list && value.ints.empty();
    if (is_empty_list) score += domain.attribute_roles[index] == Role::axis ? kUnusual : kRare;
    for (const std::string& text : value.strings)
      score += has(domain.vocabulary.strings, text) || (domain.takes_equations && is_equation(text))
                   ? 0
                   : kImplausible;
    for (const double real : value.floats) score += real < 0 ? kRare : 0;
  }
  for (const OutputPreset& preset : c.outputs) score += preset.count ? kImplausible : 0;
  return score;
}

bool has_non_finite(const Case& c) {
  const auto holds_one = [](const auto& it) {
    return !std::ranges::all_of(it.floats, [](double value) { return std::isfinite(value); });
  };
  // One alone may be a norm's order or an open limit.
  return has_tensor(c, holds_one) || std::ranges::any_of(c.attributes, [&](const Attribute& it) {
           return it.floats.size() > 1 && holds_one(it);
         });
}

double largest_number(const Case& c) {
  const Extent extent = measure(c);
  return std::max(extent.largest_dim, extent.largest_value);
}

double magnitude(const Case& c) {
  const Extent extent = measure(c);
  return extent.largest_size * extent.largest_value;
}

}  // namespace infercheck::properties
