#include "properties/search/presentation.h"

#include <algorithm>

#include "core/presets.h"
#include "properties/generate/fields.h"

namespace infercheck::properties {
namespace {

/// A case's parts are its inputs, then its attributes, and last its chip, log level and presets together.
std::size_t count_parts(const Case& c) { return c.inputs.size() + c.attributes.size() + 1; }

void copy_part(const Case& from, std::size_t part, Case& to) {
  if (part < from.inputs.size()) {
    to.inputs[part] = from.inputs[part];
  } else if (part + 1 < count_parts(from)) {
    to.attributes[part - from.inputs.size()] = from.attributes[part - from.inputs.size()];
  } else {
    to.outputs = from.outputs;
    to.chip = from.chip;
    to.debug_log = from.debug_log;
    to.tiler = from.tiler;
    to.deterministic = from.deterministic;
  }
}

class Approach {
 public:
  Approach(const Signature& signature, const Sample& witness, const TakeSample& still_fails)
      : signature_(signature), witness_(witness), still_fails_(still_fails) {}

  bool with_one_part(const Case& valid) {
    for (std::size_t part = count_parts(valid); part-- > 0;) {
      // An input's shape is tied to the others, so one from elsewhere would not fit.
      if (part < valid.inputs.size() && !is_setting(valid, part)) continue;
      Case c = valid;
      copy_part(witness_.twin, part, c);
      if (fails(c)) return true;
    }
    return false;
  }

  bool with_one_size_changed(const Case& valid) {
    List<Field> fields;
    list_fields(signature_, valid, fields);
    const auto is_dim = [&](const Field& it) {
      return it.kind == Field::Kind::dim && !valid.inputs[it.port][it.instance].constant;
    };
    for (const std::int64_t size : {1, 3, 0}) {
      for (const Field& field : fields) {
        const auto is_equal = [&](const Field& it) { return is_dim(it) && it.value == field.value; };
        if (&field != std::ranges::find_if(fields, is_equal)) continue;
        Case c = valid;
        for (const Field& other : fields) {
          if (is_equal(other)) set_field(signature_, c, other, size);
        }
        if (fails(c)) return true;
      }
    }
    return false;
  }

  /// Takes all of the witness's settings, and then gives back each that is not needed.
  bool with_several_parts(const Case& valid) {
    Case c = valid;
    for (std::size_t part = 0; part < count_parts(valid); ++part) {
      if (part >= valid.inputs.size() || is_setting(valid, part)) copy_part(witness_.twin, part, c);
    }
    if (!fails(c)) return false;
    for (std::size_t part = 0; part < count_parts(valid); ++part) {
      c = found.twin;
      copy_part(valid, part, c);
      if (c != found.twin) fails(c);
    }
    return true;
  }

  Sample found;

 private:
  /// A constant, or an input that only one of the two has.
  bool is_setting(const Case& valid, std::size_t port) const {
    return signature_.inputs[port].data_dependent ||
           valid.inputs[port].empty() != witness_.twin.inputs[port].empty();
  }

  /// The ranks may differ from the witness's, so a hidden dim is tried on each axis.
  bool fails(const Case& c) {
    Sample candidate{c, witness_.hiding};
    settle(signature_, candidate.twin);
    for (std::size_t axis = 0; axis < std::max<std::size_t>(top_rank(c), 1); ++axis) {
      bool hides_dims = false;
      for (HiddenInput& hidden : candidate.hiding) {
        if (hidden.instance >= c.inputs[hidden.port].size() || !hidden.ranges.empty()) return false;
        const Tensor& tensor = candidate.twin.inputs[hidden.port][hidden.instance];
        if (hidden.kind == HiddenInput::Kind::values && !tensor.constant) return false;
        if (hidden.kind != HiddenInput::Kind::dims) continue;
        if (tensor.shape.rank() == 0) return false;
        hidden.dims = 1U << std::min(axis, tensor.shape.rank() - 1);
        hides_dims = true;
      }
      if (still_fails_(candidate)) return found = candidate, true;
      if (!hides_dims) break;
    }
    return false;
  }

  const Signature& signature_;
  const Sample& witness_;
  const TakeSample& still_fails_;
};

/// Of the twin and of the variant.
std::pair<Outcome, Outcome> answers_to(const Target& target, const Sample& sample) {
  std::pair<Outcome, Outcome> answers;
  Case variant;
  hide(sample.twin, sample.hiding, variant);
  target.subject.run(sample.twin, {}, answers.first);
  target.subject.run(variant, {}, answers.second);
  return answers;
}

bool is_unread(const Target& target, const Sample& sample, std::size_t port) {
  const auto [twin, variant] = answers_to(target, sample);
  return std::ranges::all_of(std::array<Shape, 3>{Shape{}, Shape{3, 5, 7}, Shape{kUnknownRank}},
                             [&](const Shape& shape) {
                               Sample other = sample;
                               other.twin.inputs[port][0].drop_values();
                               other.twin.inputs[port][0].shape = shape;
                               const auto [other_twin, other_variant] = answers_to(target, other);
                               return same_answer(twin, other_twin) && same_answer(variant, other_variant) &&
                                      twin.site == other_twin.site && variant.site == other_variant.site;
                             });
}

class Sizer {
 public:
  Sizer(const Target& target, std::uint64_t unread, Sample& sample, const TakeSample& still_fails)
      : target_(target), sample_(sample), still_fails_(still_fails) {
    for_each_tensor(sample.twin, [&](const Tensor& tensor, std::size_t port, std::size_t instance) {
      for (std::size_t axis = 0;
           !tensor.constant && (unread & mask_bit(port)) == 0 && axis < tensor.shape.rank(); ++axis)
        dims_.push_back({port, instance, axis, tensor.shape.rank() - axis});
    });
    target.subject.run(sample.twin, {}, answer_);
  }

  void run() {
    constexpr std::size_t kMostDims = 48;
    if (dims_.size() > kMostDims) return;
    // Inputs that share an axis, counted from either end, mostly have to agree on it.
    for (std::size_t dim = 0; dim < dims_.size(); ++dim) {
      if (!dims_[dim].is_resized) resize_with_its_like(dim);
    }
    // One that reaches an output by itself is free of the others, unless the operator is elementwise.
    for (std::size_t dim = dims_.size(); dim-- > 0;) {
      if (!in_first_tensor(dim) && count_equal(dim) > 1 && reaches_output(dim) && !is_copied(dims_[dim]))
        resize({dim});
    }
    // One that is left with no equal and reaches nothing, such as a product's K, is likely to be the next
    // input's other axis.
    for (std::size_t dim = 0;
         dim < dims_.size() && in_first_tensor(dim) && !in_first_tensor(dims_.size() - 1); ++dim) {
      const std::size_t neighbour = dim == 0 ? 1 : dim - 1;
      if (in_first_tensor(neighbour) && count_equal(dim) == 1 && !reaches_output(dim))
        take({dim}, size_of(neighbour));
    }
  }

 private:
  struct Dim {
    std::size_t port;
    std::size_t instance;
    std::size_t axis;
    std::size_t axis_from_end;
    bool is_resized = false;
  };
  using Group = std::vector<std::size_t>;

  std::int64_t& slot(Case& c, std::size_t dim) const {
    return c.inputs[dims_[dim].port][dims_[dim].instance].shape[dims_[dim].axis];
  }
  std::int64_t size_of(std::size_t dim) const { return slot(sample_.twin, dim); }
  bool in_first_tensor(std::size_t dim) const {
    return dims_[dim].port == dims_[0].port && dims_[dim].instance == dims_[0].instance;
  }

  Group with_size(std::int64_t size, const auto& holds) const {
    Group group;
    for (std::size_t dim = 0; dim < dims_.size(); ++dim) {
      if (size_of(dim) == size && holds(dims_[dim])) group.push_back(dim);
    }
    return group;
  }
  Group with_size(std::int64_t size) const {
    return with_size(size, [](const Dim&) { return true; });
  }
  std::size_t count_equal(std::size_t dim) const { return with_size(size_of(dim)).size(); }

  void resize_with_its_like(std::size_t dim) {
    const auto open = [&](auto same_axis) {
      return with_size(size_of(dim), [&](const Dim& it) { return !it.is_resized && same_axis(it); });
    };
    const Group from_end = open([&](const Dim& it) { return it.axis_from_end == dims_[dim].axis_from_end; });
    const Group equal = open([](const Dim&) { return true; });
    if (size_of(dim) > 1 && equal.size() == from_end.size()) return;
    if (resize(from_end) || resize(open([&](const Dim& it) { return it.axis == dims_[dim].axis; })) ||
        resize({dim}))
      return;
    for (const std::size_t other : equal) {
      Group wider = from_end;
      wider.push_back(other);
      if (other != dim && (resize({dim, other}) || resize(wider))) return;
    }
  }

  bool reaches_output(std::size_t dim) const {
    Case c = sample_.twin;
    slot(c, dim) = 2 * size_of(dim);
    Outcome outcome;
    target_.subject.run(c, {}, outcome);
    return answer_.accepted() && outcome.accepted() && !same_shapes(outcome, answer_);
  }

  /// Whether an output takes the whole shape of the dim's tensor.
  bool is_copied(const Dim& dim) const {
    Case c = sample_.twin;
    Shape& shape = c.inputs[dim.port][dim.instance].shape;
    for (std::size_t axis = 0; axis < shape.rank(); ++axis)
      shape[axis] = 2 * std::min<std::int64_t>(shape[axis], INT32_MAX);
    Outcome outcome;
    target_.subject.run(c, {}, outcome);
    return outcome.accepted() && std::ranges::contains(outcome.outputs, shape, &Output::shape);
  }

  /// To the next size that is not in use, or to the next multiple of 2 or 16.
  bool resize(const Group& group) {
    return size_of(group[0]) < INT32_MAX / 2 && std::ranges::any_of(
                                                    std::array{1, 2, 16},
                                                    [&](std::int64_t step) {
                                                      std::int64_t size = std::max<std::int64_t>(step, 2);
                                                      while (!with_size(size).empty()) size += step;
                                                      return take(group, size);
                                                    });
  }

  bool take(const Group& group, std::int64_t size) {
    Sample candidate = sample_;
    for (const std::size_t dim : group) slot(candidate.twin, dim) = size;
    Outcome outcome;
    target_.subject.run(candidate.twin, {}, outcome);
    const auto count_empty = [](const Outcome& it) {
      return std::ranges::count_if(it.outputs, [](const Output& output) { return output.shape.is_empty(); });
    };
    const bool leaves_ranges = std::ranges::any_of(candidate.hiding, [&](const HiddenInput& hidden) {
      const Shape& shape = candidate.twin.inputs[hidden.port][hidden.instance].shape;
      for (std::size_t axis = 0; axis < hidden.ranges.size(); ++axis) {
        if (hidden.hides(axis) && !hidden.ranges[axis].contains(shape[axis])) return true;
      }
      return false;
    });
    if (leaves_ranges || outcome.status != answer_.status || count_empty(outcome) > count_empty(answer_) ||
        !still_fails_(candidate))
      return false;
    sample_ = std::move(candidate);
    answer_ = std::move(outcome);
    for (const std::size_t dim : group) dims_[dim].is_resized = true;
    return true;
  }

  const Target& target_;
  Sample& sample_;
  const TakeSample& still_fails_;
  std::vector<Dim> dims_;
  Outcome answer_;
};

/// An axis, a dtype or a flag of 0 is as ordinary as any.
void replace_zeros(const Domain& domain, Sample& sample, const TakeSample& still_fails) {
  List<Field> fields;
  list_fields(domain.signature, sample.twin, fields);
  for (const Field& field : fields) {
    const bool is_plain_attribute =
        field.kind == Field::Kind::attribute && domain.attribute_roles[field.port] == Role::number &&
        domain.signature.attributes[field.port].default_value != sample.twin.attributes[field.port];
    const bool is_plain_value =
        field.kind == Field::Kind::value && domain.input_roles[field.port] == Role::number;
    if (field.value != 0 || (!is_plain_attribute && !is_plain_value)) continue;
    Sample candidate = sample;
    if (set_field(domain.signature, candidate.twin, field, 1) && still_fails(candidate))
      sample = std::move(candidate);
  }
}

/// Shrinking ends at a vector wherever the rank goes unchecked, but few operators take one as their data.
void add_batch_axis(const Target& target, std::uint64_t unread, Sample& sample,
                    const TakeSample& still_fails) {
  const Case& twin = sample.twin;
  if (twin.inputs.empty() || twin.inputs[0].size() != 1 || (unread & mask_bit(0)) != 0) return;
  const Tensor& data = twin.inputs[0][0];
  if (data.shape.rank() != 1 || data.constant || !kFloatDTypes.contains(data.dtype)) return;
  Sample candidate = sample;
  candidate.twin.inputs[0][0].shape = {1, data.shape[0]};
  if (std::ranges::any_of(sample.hiding, [](const HiddenInput& it) { return !it.ranges.empty(); })) return;
  const Outcome before = answers_to(target, sample).first;
  const Outcome after = answers_to(target, candidate).first;
  // A function that passes the vector on whole may well be meant for one.
  const bool is_only_copied = before.accepted() && std::ranges::all_of(before.outputs, [&](const Output& it) {
                                return it.shape == data.shape;
                              });
  if (is_only_copied || after.status != before.status) return;
  if (!still_fails(candidate)) {
    // The hidden dim may have to stay the last one.
    for (HiddenInput& hidden : candidate.hiding) hidden.dims <<= hidden.port == 0 ? 1 : 0;
    if (!still_fails(candidate)) return;
  }
  sample = std::move(candidate);
}

}  // namespace

bool move_to_valid_call(const Signature& signature, std::span<const Case> valid_calls, Sample& sample,
                        const TakeSample& still_fails) {
  Approach approach(signature, sample, still_fails);
  for (const auto step :
       {&Approach::with_one_part, &Approach::with_one_size_changed, &Approach::with_several_parts}) {
    if (std::ranges::none_of(valid_calls, [&](const Case& valid) { return (approach.*step)(valid); }))
      continue;
    sample = approach.found;
    return true;
  }
  return false;
}

std::uint64_t blank_unread_inputs(const Target& target, bool only_placeholders, Sample& sample,
                                  const TakeSample& still_fails) {
  const Signature& signature = target.domain.signature;
  std::uint64_t unread = 0;
  for (std::size_t port = 0; port < std::min<std::size_t>(signature.inputs.size(), 63); ++port) {
    if (sample.twin.inputs[port].size() != 1 ||
        std::ranges::contains(sample.hiding, port, &HiddenInput::port))
      continue;
    Sample blank = sample;
    blank.twin.inputs[port][0] = placeholder_for(signature.inputs[port]);
    const bool is_there = blank.twin == sample.twin;
    if ((only_placeholders && !is_there) || !is_unread(target, sample, port) ||
        (!is_there && !still_fails(blank)))
      continue;
    sample = std::move(blank);
    unread |= mask_bit(port);
  }
  return unread;
}

void use_telling_sizes(const Target& target, std::uint64_t unread, Sample& sample,
                       const TakeSample& still_fails) {
  replace_zeros(target.domain, sample, still_fails);
  add_batch_axis(target, unread, sample, still_fails);
  Sizer(target, unread, sample, still_fails).run();
}

}  // namespace infercheck::properties
