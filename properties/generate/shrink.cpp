#include "properties/generate/shrink.h"

#include <algorithm>
#include <bit>

#include "properties/generate/fields.h"

namespace infercheck::properties {
namespace {

void erase_instance(Sample& sample, std::size_t port, std::size_t instance) {
  sample.twin.inputs[port].erase(instance);
  for (std::size_t i = sample.hiding.size(); i-- > 0;) {
    HiddenInput& hidden = sample.hiding[i];
    if (hidden.port != port || hidden.instance < instance) continue;
    if (hidden.instance-- == instance) sample.hiding.erase(i);
  }
}

void erase_axis(Sample& sample, std::size_t port, std::size_t instance, std::size_t axis) {
  sample.twin.inputs[port][instance].shape.erase(axis);
  for (std::size_t i = sample.hiding.size(); i-- > 0;) {
    HiddenInput& hidden = sample.hiding[i];
    if (hidden.port != port || hidden.instance != instance || hidden.kind != HiddenInput::Kind::dims)
      continue;
    const std::uint32_t below = (1U << axis) - 1;
    hidden.dims = (hidden.dims & below) | (hidden.dims >> 1 & ~below);
    if (!hidden.ranges.empty()) hidden.ranges.erase(axis);
    if (hidden.dims == 0) sample.hiding.erase(i);
  }
}

/// Values that read as simpler than this one, simplest first. Powers of two keep divisibility and edges.
List<std::int64_t> simpler_numbers(std::int64_t value, bool is_dim) {
  List<std::int64_t> numbers;
  const auto size_of = [](std::int64_t number) {
    return number < 0 ? 0 - static_cast<std::uint64_t>(number) : number;
  };
  const auto cost = [&](std::int64_t number) {
    return std::pair(is_dim && number == 0 ? 3 : size_of(number), number <= 0);
  };
  const auto power = static_cast<std::int64_t>(std::bit_floor(size_of(value) / 2));
  const std::int64_t sign = value < 0 ? -1 : 1;
  for (const std::int64_t number :
       {std::int64_t{is_dim ? 1 : 0}, std::int64_t{1}, 2 * sign, sign, 3 * sign, 4 * sign, 8 * sign,
        value >> 16, std::int64_t{1} << 31, (std::int64_t{1} << 32) + 1, sign * power, value / 2,
        size_of(value) < 64 ? value - sign : value}) {
    if (cost(number) < cost(value) && std::find(numbers.begin(), numbers.end(), number) == numbers.end())
      numbers.push_back(number);
  }
  return numbers;
}

/// Builds candidates from one sample. Each step returns true once a candidate has been taken.
class Simplifier {
 public:
  Simplifier(const Signature& signature, const Sample& sample, const TakeSample& take)
      : signature_(signature), sample_(sample), twin_(sample.twin), take_(take) {}

  bool drop_context() {
    return (twin_.debug_log && offer([](Case& c) { c.debug_log = false; })) ||
           (twin_.deterministic && offer([](Case& c) { c.deterministic = false; })) ||
           (!twin_.chip.empty() && !twin_.is_tiled() && offer([](Case& c) { c.chip.clear(); })) ||
           any_index(twin_.outputs.size(), [&](std::size_t port) {
             return twin_.outputs[port] != OutputPreset{} && offer([&](Case& c) { c.outputs[port] = {}; });
           });
  }

  bool drop_inputs() {
    const auto drop_last_of_each_list = [&](Case& c) {
      for (std::size_t port = 0; port < c.inputs.size(); ++port) {
        if (c.inputs[port].size() > 1) erase_instance(candidate_, port, c.inputs[port].size() - 1);
      }
    };
    return offer(drop_last_of_each_list) ||
           any_tensor([&](const Tensor&, std::size_t port, std::size_t instance) {
             const bool needed =
                 signature_.inputs[port].presence != Presence::optional && twin_.inputs[port].size() == 1;
             const auto erase = [&](Case&) { erase_instance(candidate_, port, instance); };
             const auto erase_and_recount = [&](Case& c) {
               erase(c);
               recount(c, twin_.inputs[port].size());
             };
             return !needed && (offer(erase) || (twin_.inputs[port].size() > 1 && offer(erase_and_recount)));
           });
  }

  bool reset_attributes() {
    return any_index(twin_.attributes.size(), [&](std::size_t index) {
      const AttributeSpec& spec = signature_.attributes[index];
      if (is_default(index)) return false;
      if (spec.default_value && offer([&](Case& c) { c.attributes[index] = *spec.default_value; }))
        return true;
      return spec.type == AttributeType::integer_list &&
             any_index(twin_.attributes[index].ints.size(), [&](std::size_t i) {
               return offer([&](Case& c) { c.attributes[index].ints.erase(i); });
             });
    });
  }

  bool drop_axes() {
    const std::size_t top_rank = properties::top_rank(twin_);
    return any_index(top_rank,
                     [&](std::size_t axis) {
                       return any_index(4, [&](std::size_t how) {
                         return offer([&](Case&) { erase_axis_everywhere(top_rank, axis, how); });
                       });
                     }) ||
           any_tensor([&](const Tensor& tensor, std::size_t port, std::size_t instance) {
             return any_index(tensor.shape.rank(), [&](std::size_t axis) {
               return offer([&](Case&) { erase_axis(candidate_, port, instance, axis); });
             });
           });
  }

  bool plain_types() {
    const auto retype = [&](DType from, DType to) {
      return offer([&](Case& c) {
        for_each_tensor(c, [&](Tensor& tensor, std::size_t port, std::size_t) {
          if (tensor.dtype == from && signature_.inputs[port].dtypes.contains(to)) tensor.dtype = to;
        });
      });
    };
    const auto all_nd = [](Case& c) {
      for_each_tensor(c, [](Tensor& tensor, std::size_t, std::size_t) { tensor.format = Format::nd; });
    };
    return offer(all_nd) || any_tensor([&](const Tensor& tensor, std::size_t port, std::size_t instance) {
             if (offer([&](Case& c) { c.inputs[port][instance].format = Format::nd; })) return true;
             if (tensor.dtype == DType::float16 || tensor.constant) return false;
             return retype(tensor.dtype, DType::float16) || retype(tensor.dtype, DType::float32);
           });
  }

  bool lower_numbers() {
    List<Field> fields;
    list_fields(signature_, twin_, fields);
    const auto movable = [&](const Field& field) {
      return field.is_number() && (field.kind != Field::Kind::attribute || !is_default(field.port));
    };
    for (const bool with_equals : {true, false}) {
      for (const Field& field : fields) {
        const auto is_equal = [&](const Field& other) {
          return movable(other) && other.value == field.value;
        };
        if (!movable(field) || (with_equals && &field != std::ranges::find_if(fields, is_equal))) continue;
        for (const std::int64_t number : simpler_numbers(field.value, field.kind == Field::Kind::dim)) {
          const auto lower = [&](Case& c) {
            for (const Field& other : fields) {
              if (with_equals ? is_equal(other) && (number != 0 || other.kind != Field::Kind::dim)
                              : &other == &field) {
                set_field(signature_, c, other, number);
              }
            }
          };
          if (offer(lower)) return true;
        }
      }
    }
    return false;
  }

  /// Makes a float whole, and then smaller.
  bool lower_reals() {
    List<Field> fields;
    list_fields(signature_, twin_, fields);
    for (const Field& field : fields) {
      if (!field.is_real() || (field.kind == Field::Kind::real_attribute && is_default(field.port))) continue;
      List<std::int64_t> numbers = simpler_numbers(field.value, false);
      numbers.push_back(field.value);
      for (const std::int64_t number : numbers) {
        if (offer([&](Case& c) { set_field(signature_, c, field, number); })) return true;
      }
    }
    return false;
  }

 private:
  template <typename Edit>
  bool offer(Edit edit) {
    candidate_ = sample_;
    edit(candidate_.twin);
    settle(signature_, candidate_.twin);
    if (candidate_.twin == twin_ || candidate_.hiding.empty() != sample_.hiding.empty()) return false;
    return take_(candidate_);
  }

  template <typename Try>
  static bool any_index(std::size_t count, Try attempt) {
    for (std::size_t index = 0; index < count; ++index) {
      if (attempt(index)) return true;
    }
    return false;
  }

  template <typename Try>
  bool any_tensor(Try attempt) {
    return any_index(twin_.inputs.size(), [&](std::size_t port) {
      return any_index(twin_.inputs[port].size(),
                       [&](std::size_t i) { return attempt(twin_.inputs[port][i], port, i); });
    });
  }

  /// Lowers the attributes that may be counting the instances of a list that has just lost one.
  void recount(Case& c, std::size_t old_count) const {
    for (std::size_t index = 0; index < c.attributes.size(); ++index) {
      if (signature_.attributes[index].type != AttributeType::integer) continue;
      std::int64_t& value = c.attributes[index].ints[0];
      if (value == static_cast<std::int64_t>(old_count)) --value;
    }
  }

  bool is_default(std::size_t index) const {
    return signature_.attributes[index].default_value == twin_.attributes[index];
  }

  /// Bit 0 of `how` aligns the inputs by their last axis; bit 1 also shortens the lists that follow the rank.
  void erase_axis_everywhere(std::size_t top_rank, std::size_t axis, std::size_t how) {
    const bool with_lists = (how & 2U) != 0;
    for_each_tensor(candidate_.twin, [&](Tensor& tensor, std::size_t port, std::size_t instance) {
      const std::size_t rank = tensor.shape.rank();
      const std::size_t own_axis = (how & 1U) != 0 ? axis - (top_rank - rank) : axis;
      if (!tensor.constant && own_axis < rank) erase_axis(candidate_, port, instance, own_axis);
      const std::size_t per_axis = tensor.ints.size() / top_rank;
      if (!with_lists || rank == 0 || per_axis == 0 || tensor.ints.size() % top_rank != 0) return;
      for (std::size_t i = 0; i < per_axis; ++i) tensor.ints.erase(axis * per_axis);
      tensor.shape[0] -= tensor.shape[0] / static_cast<std::int64_t>(top_rank);
    });
    for (std::size_t index = 0; with_lists && index < twin_.attributes.size(); ++index) {
      List<std::int64_t>& values = candidate_.twin.attributes[index].ints;
      if (signature_.attributes[index].type == AttributeType::integer_list && values.size() == top_rank)
        values.erase(axis);
    }
  }

  const Signature& signature_;
  const Sample& sample_;
  const Case& twin_;
  const TakeSample& take_;
  Sample candidate_;
};

using Step = bool (Simplifier::*)();
constexpr std::array<Step, 7> kSteps{&Simplifier::drop_context,     &Simplifier::drop_inputs,
                                     &Simplifier::reset_attributes, &Simplifier::drop_axes,
                                     &Simplifier::plain_types,      &Simplifier::lower_numbers,
                                     &Simplifier::lower_reals};

bool offer_smaller_hidings(const Sample& sample, const TakeSample& take) {
  const Hiding& hiding = sample.hiding;
  Sample candidate = sample;
  const auto offer = [&](auto edit) {
    candidate.hiding = hiding;
    edit(candidate.hiding);
    return take(candidate);
  };
  for (std::size_t i = 0; i < hiding.size() && hiding.size() > 1; ++i) {
    if (offer([&](Hiding& less) { less = {hiding[i]}; })) return true;
  }
  for (std::size_t i = 0; i < hiding.size(); ++i) {
    const HiddenInput& hidden = hiding[i];
    if (hiding.size() > 2 && offer([&](Hiding& less) { less.erase(i); })) return true;
    const bool is_constant = sample.twin.inputs[hidden.port][hidden.instance].constant;
    if (is_constant && hidden.kind != HiddenInput::Kind::values &&
        offer([&](Hiding& less) { less[i] = {hidden.port, hidden.instance, HiddenInput::Kind::values}; })) {
      return true;
    }
    for (std::size_t axis = 0; axis < kMaxRank && std::popcount(hidden.dims) > 1; ++axis) {
      if (hidden.hides(axis) && offer([&](Hiding& less) { less[i].dims &= ~(1U << axis); })) return true;
    }
  }
  return false;
}

}  // namespace

bool offer_simpler_samples(const Signature& signature, const Sample& sample, const TakeSample& take) {
  Simplifier simplifier(signature, sample, take);
  return offer_smaller_hidings(sample, take) ||
         std::ranges::any_of(kSteps, [&](Step step) { return (simplifier.*step)(); });
}

void shrink_hiding(Sample& sample, const TakeSample& still_fails) {
  Sample taken;
  const TakeSample take = [&](const Sample& candidate) {
    return still_fails(candidate) && (taken = candidate, true);
  };
  while (offer_smaller_hidings(sample, take)) sample = taken;
}

void shrink(const Signature& signature, Sample& sample, std::size_t budget, const TakeSample& still_fails) {
  Sample taken;
  const TakeSample take = [&](const Sample& candidate) {
    if (budget == 0) return false;
    --budget;
    return still_fails(candidate) && (taken = candidate, true);
  };
  // Each step is repeated while it gains, rather than starting over with those that have just failed.
  for (bool gained = true; gained && budget > 0;) {
    gained = false;
    for (const Step step : kSteps) {
      while (budget > 0 && (Simplifier(signature, sample, take).*step)()) {
        sample = taken;
        gained = true;
      }
    }
    shrink_hiding(sample, take);
  }
}

}  // namespace infercheck::properties
