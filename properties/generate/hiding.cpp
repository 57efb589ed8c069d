#include "properties/generate/hiding.h"

#include <array>

#include "properties/generate/fields.h"

namespace infercheck::properties {
namespace {

using Hidden = HiddenInput::Kind;

std::uint32_t all_dims(const Tensor& tensor) { return (std::uint32_t{1} << tensor.shape.rank()) - 1; }

std::uint32_t dims_of_size(const Tensor& tensor, std::int64_t size) {
  std::uint32_t dims = 0;
  for (std::size_t axis = 0; axis < tensor.shape.rank(); ++axis)
    dims |= (tensor.shape[axis] == size ? 1U : 0U) << axis;
  return dims;
}

/// Does nothing if there is nothing to hide.
void add(Hiding& hiding, const Tensor& tensor, std::size_t port, std::size_t instance, Hidden kind,
         std::uint32_t dims = 0) {
  if ((kind == Hidden::dims && dims == 0) || (kind == Hidden::values && !tensor.constant)) return;
  hiding.push_back({port, instance, kind, dims});
}

/// The ways to hide something in all inputs at once. `size` is a dim to hide wherever it occurs.
enum class Sweep { ranks, data_ranks, dims, data_dims, values, leading_dim, last_dim, size };
constexpr std::size_t kSweeps = 8;

void sweep(const Case& twin, Sweep how, std::int64_t size, Hiding& hiding) {
  hiding.clear();
  for_each_tensor(twin, [&](const Tensor& tensor, std::size_t port, std::size_t instance) {
    if (tensor.constant && how != Sweep::ranks && how != Sweep::dims && how != Sweep::values) return;
    const std::uint32_t all = all_dims(tensor);
    const std::array<std::uint32_t, kSweeps> dims{
        0, 0, all, all, 0, all & 1U, all ^ (all >> 1), dims_of_size(tensor, size)};
    const Hidden kind = how <= Sweep::data_ranks ? Hidden::rank
                        : how == Sweep::values   ? Hidden::values
                                                 : Hidden::dims;
    add(hiding, tensor, port, instance, kind, dims[static_cast<std::size_t>(how)]);
  });
}

void add_random_hidden_input(const Tensor& tensor, std::size_t port, std::size_t instance, Random& random,
                             Hiding& hiding) {
  const std::size_t rank = tensor.shape.rank();
  if (tensor.constant && !random.one_in(3)) {
    add(hiding, tensor, port, instance, Hidden::values);
  } else if (rank == 0 || random.one_in(4)) {
    add(hiding, tensor, port, instance, Hidden::rank);
  } else {
    const std::uint32_t others = random.one_in(2) ? 0 : random.next() & all_dims(tensor);
    add(hiding, tensor, port, instance, Hidden::dims, (1U << random.below(rank)) | others);
  }
}

}  // namespace

void hide(const Case& twin, const Hiding& hiding, Case& variant) {
  variant = twin;
  for (const HiddenInput& hidden : hiding) {
    Tensor& tensor = variant.inputs[hidden.port][hidden.instance];
    tensor.drop_values();
    if (hidden.kind == Hidden::rank) {
      tensor.shape.set_rank(1);
      tensor.shape[0] = kUnknownRank;
      continue;
    }
    for (std::size_t axis = 0; axis < tensor.shape.rank(); ++axis) {
      const std::int64_t size = tensor.shape[axis];
      if (hidden.hides(axis)) tensor.shape[axis] = kUnknownDim;
      if (hidden.ranges.empty()) continue;
      // Shrinking moves the twin's dim, and the range has to keep holding it.
      const Range range = hidden.hides(axis) ? hidden.ranges[axis] : Range{size, size};
      tensor.ranges.push_back({std::min(range.min, size),
                               range.max == Range::kUnbounded ? range.max : std::max(range.max, size)});
    }
  }
}

void for_each_hiding(const Case& twin, const std::function<void(const Hiding&)>& visit) {
  constexpr std::size_t kInstancesHidden = 3;
  constexpr std::size_t kSizesHidden = 8;
  Hiding hiding;
  const auto emit = [&] {
    if (!hiding.empty()) visit(hiding);
    hiding.clear();
  };
  std::vector<std::int64_t> sizes;
  for_each_tensor(twin, [&](const Tensor& tensor, std::size_t port, std::size_t instance) {
    if (instance >= kInstancesHidden) return;
    const auto alone = [&](Hidden kind, std::uint32_t dims) {
      add(hiding, tensor, port, instance, kind, dims);
      emit();
    };
    alone(Hidden::values, 0);
    for (std::size_t axis = 0; axis < tensor.shape.rank(); ++axis) alone(Hidden::dims, 1U << axis);
    if (tensor.shape.rank() > 1) alone(Hidden::dims, all_dims(tensor));
    alone(Hidden::rank, 0);
    for (const std::int64_t size : tensor.shape) {
      if (sizes.size() < kSizesHidden && std::find(sizes.begin(), sizes.end(), size) == sizes.end())
        sizes.push_back(size);
    }
  });
  for (std::size_t how = 0; how + 1 < kSweeps; ++how) {
    sweep(twin, static_cast<Sweep>(how), 0, hiding);
    emit();
  }
  for (const std::int64_t size : sizes) {
    sweep(twin, Sweep::size, size, hiding);
    emit();
  }
}

void draw_hiding(const Case& twin, Random& random, Hiding& hiding) {
  hiding.clear();
  std::size_t tensors = 0;
  for (const List<Tensor>& instances : twin.inputs) tensors += instances.size();
  const std::size_t chosen = random.below(tensors);
  const std::size_t style = random.below(8);
  std::size_t position = 0;
  std::int64_t size = 1;
  for_each_tensor(twin, [&](const Tensor& tensor, std::size_t port, std::size_t instance) {
    const bool is_chosen = position++ == chosen;
    if (is_chosen && tensor.shape.rank() > 0) size = tensor.shape[random.below(tensor.shape.rank())];
    if (is_chosen || (style < 3 && random.one_in(2)))
      add_random_hidden_input(tensor, port, instance, random, hiding);
  });
  if (style == 3)
    sweep(twin, static_cast<Sweep>(std::min(random.below(kSweeps + 2), kSweeps - 1)), size, hiding);
}

bool add_ranges(const Case& twin, Random& random, Hiding& hiding) {
  const auto any = [&](Hidden kind) {
    return std::ranges::any_of(hiding, [&](const HiddenInput& hidden) { return hidden.kind == kind; });
  };
  if (any(Hidden::rank) || !any(Hidden::dims)) return false;
  // Users give one range to a size wherever it occurs.
  const std::optional<std::uint64_t> seed = random.one_in(3) ? std::nullopt : std::optional(random.next());
  for (HiddenInput& hidden : hiding) {
    if (hidden.kind != Hidden::dims) continue;
    hidden.ranges.clear();
    for (const std::int64_t size : twin.inputs[hidden.port][hidden.instance].shape) {
      Random choices(seed ? mix(*seed, size) : random.next());
      const std::int64_t least =
          choices.one_in(2) ? 1 : std::max<std::int64_t>(1, size - choices.between(0, 2));
      const bool unbounded = size > INT32_MAX || choices.one_in(3);
      hidden.ranges.push_back(
          {choices.one_in(8) ? 0 : least, unbounded ? Range::kUnbounded : size + choices.between(1, 4)});
    }
  }
  return true;
}

bool has_static_shapes(const Case& c) {
  return !has_tensor(c, [](const Tensor& tensor) { return !tensor.shape.is_static(); });
}

bool can_be_twin(const Signature& signature, const Case& c) {
  Case settled = c;
  settle(signature, settled);
  bool result = has_static_shapes(c);
  for_each_tensor(c, [&](const Tensor& tensor, std::size_t port, std::size_t instance) {
    result &= tensor.constant || !settled.inputs[port][instance].constant;
  });
  return result;
}

bool find_hiding(const Case& twin, const Case& variant, Hiding& hiding) {
  hiding.clear();
  for (std::size_t port = 0; port < twin.inputs.size(); ++port) {
    if (twin.inputs[port].size() != variant.inputs[port].size()) return false;
  }
  bool covered = true;
  for_each_tensor(variant, [&](const Tensor& tensor, std::size_t port, std::size_t instance) {
    const Tensor& whole = twin.inputs[port][instance];
    covered &= whole.shape.is_static() && covers(tensor.shape, whole.shape);
    if (tensor.shape.has_unknown_rank()) {
      add(hiding, whole, port, instance, Hidden::rank);
    } else if (!tensor.shape.is_static()) {
      hiding.push_back({port, instance, Hidden::dims, dims_of_size(tensor, kUnknownDim), tensor.ranges});
    } else if (!tensor.constant) {
      add(hiding, whole, port, instance, Hidden::values);
    }
  });
  if (!covered || hiding.empty()) return false;
  Case hidden;
  hide(twin, hiding, hidden);
  return hidden == variant;
}

void complete(const Domain& domain, const Case& variant, Random& random, Case& twin) {
  Generator generator(domain, random);
  twin = variant;
  // Unknowns often have to agree with each other, or with the same axis of another input.
  const std::size_t style = random.below(4);
  const std::int64_t common = random.between(1, 4);
  for_each_tensor(twin, [&](Tensor& tensor, std::size_t port, std::size_t) {
    Shape& shape = tensor.shape;
    const bool wants_values = domain.signature.inputs[port].data_dependent && !tensor.constant;
    if (shape.has_unknown_rank()) {
      wants_values ? generator.constant(twin, port, tensor) : generator.shape(twin, shape);
    }
    const Shape& peer = generator.any_tensor(twin)->shape;
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
      if (shape[axis] >= 0) continue;
      const std::size_t from_end = shape.rank() - axis;
      const std::int64_t aligned = from_end <= peer.rank() ? peer[peer.rank() - from_end] : kUnknownDim;
      shape[axis] = style == 0 && aligned >= 0 ? aligned : style <= 1 ? common : generator.dim(twin);
      if (!tensor.ranges.empty() && !tensor.ranges[axis].contains(shape[axis]))
        shape[axis] = tensor.ranges[axis].min;
    }
    tensor.ranges.clear();
    if (!wants_values || !tensor.ints.empty() || !tensor.floats.empty()) return;
    const std::int64_t count = std::min<std::int64_t>(shape.element_count().value_or(0), kMaxGeneratedValues);
    for (std::int64_t i = 0; i < count; ++i)
      tensor.ints.push_back(generator.integer(twin, domain.input_roles[port]));
  });
  settle(domain.signature, twin);
}

bool is_mixed(const Hiding& hiding) {
  return std::ranges::any_of(hiding, [&](const HiddenInput& hidden) {
    return hidden.port != hiding[0].port || hidden.kind != hiding[0].kind;
  });
}

void blame(const Signature& signature, const Hiding& hiding, Culprit& culprit) {
  using enum Culprit::Kind;
  constexpr std::array kByKind{values, dim, rank};
  culprit.kind = hiding.empty()     ? none
                 : is_mixed(hiding) ? several
                                    : kByKind[static_cast<int>(hiding[0].kind)];
  culprit.input.clear();
  if (culprit.kind != none && culprit.kind != several) culprit.input = signature.inputs[hiding[0].port].name;
}

}  // namespace infercheck::properties
