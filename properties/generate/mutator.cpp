#include "properties/generate/mutator.h"

namespace infercheck::properties {

Mutator::Mutator(const Domain& domain, Random& random)
    : domain_(domain), signature_(domain.signature), random_(random), generator_(domain, random) {
  for (std::size_t port = 0; port < signature_.inputs.size(); ++port) {
    const Port& declared = signature_.inputs[port];
    if (declared.presence == Presence::optional) optional_ports_.push_back(port);
    if (declared.presence == Presence::dynamic) dynamic_ports_.push_back(port);
    if (declared.data_dependent) constant_ports_.push_back(port);
  }
  const auto share = [](std::size_t count, std::size_t base) {
    return count == 0 ? 0 : base + 2 * std::min<std::size_t>(count, 6);
  };
  offer(&Mutator::change_dim, 10);
  offer(&Mutator::change_equal_dims, 10);
  offer(&Mutator::change_shape, 8);
  offer(&Mutator::change_rank, 4);
  offer(&Mutator::change_all_ranks, 5);
  offer(&Mutator::raise_to_top_rank, 1);
  offer(&Mutator::swap_dims, 1);
  offer(&Mutator::change_dtypes, 3);
  offer(&Mutator::change_one_dtype, 2);
  offer(&Mutator::change_formats, 1);
  offer(&Mutator::change_chip, 1);
  offer(&Mutator::change_log_level, 1);
  offer(&Mutator::toggle_optional, share(optional_ports_.size(), 3));
  offer(&Mutator::change_count, share(dynamic_ports_.size(), 3));
  offer(&Mutator::empty_an_output,
        std::ranges::contains(signature_.outputs, Presence::dynamic, &Port::presence) ? 1 : 0);
  offer(&Mutator::change_constant, share(constant_ports_.size(), 12));
  offer(&Mutator::change_attribute, share(signature_.attributes.size(), 8));
}

void Mutator::offer(Change change, std::size_t weight) { changes_.insert(changes_.end(), weight, change); }

void Mutator::notice(const Outcome& outcome) {
  const Notes& notes = outcome.notes;
  const auto first_time = [](bool& known, bool seen) { return seen && !std::exchange(known, true); };
  if (first_time(noticed_.read_format, notes.read_format)) offer(&Mutator::change_formats, 6);
  if (first_time(noticed_.read_chip, notes.read_chip)) offer(&Mutator::change_chip, 3);
  if (first_time(noticed_.read_output_preset, notes.read_output_preset)) offer(&Mutator::change_preset, 3);
  if (first_time(reads_deterministic_,
                 outcome.tiling.was_called() && outcome.tiling.notes.read_deterministic))
    offer(&Mutator::change_deterministic, 2);
  noticed_.attributes_read |= notes.attributes_read | notes.attributes_read_for_dtype;
}

void Mutator::mutate(Case& c) {
  do {
    (this->*random_.pick(changes_))(c);
    settle(signature_, c);
  } while (random_.one_in(3));
}

void Mutator::cross(Case& c, const Case& other) {
  const std::size_t index = random_.below(c.inputs.size() + c.attributes.size());
  if (index < c.inputs.size()) {
    c.inputs[index] = other.inputs[index];
  } else if (!c.attributes.empty()) {
    c.attributes[index - c.inputs.size()] = other.attributes[index - c.inputs.size()];
  }
}

Mutator::Place Mutator::any_place(Case& c) {
  for (int attempt = 0; attempt < 4 && !c.inputs.empty(); ++attempt) {
    const std::size_t port = random_.below(c.inputs.size());
    // A constant's shape has its own change, so it gets fewer of the general ones.
    if (c.inputs[port].empty() || (attempt == 0 && signature_.inputs[port].data_dependent)) continue;
    return {&random_.pick(c.inputs[port]), port};
  }
  return {&spare_, 0};
}

void Mutator::change_dim(Case& c) {
  Shape& shape = any_place(c).tensor->shape;
  if (shape.rank() > 0) shape[random_.below(shape.rank())] = generator_.dim(c);
}

void Mutator::change_equal_dims(Case& c) {
  const Shape& chosen = any_place(c).tensor->shape;
  if (chosen.rank() == 0) return;
  const std::size_t from_end = random_.below(chosen.rank());
  const std::int64_t old_size = chosen[chosen.rank() - 1 - from_end];
  const std::int64_t new_size = generator_.dim(c);
  const bool on_one_axis = old_size == 1 || random_.one_in(2);
  for_each_tensor(c, [&](Tensor& tensor, std::size_t, std::size_t) {
    if (tensor.constant) return;
    Shape& shape = tensor.shape;
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
      if (shape[axis] == old_size && (!on_one_axis || axis + from_end + 1 == shape.rank()))
        shape[axis] = new_size;
    }
  });
}

void Mutator::change_shape(Case& c) {
  Shape& shape = any_place(c).tensor->shape;
  if (random_.one_in(8)) {
    shape = random_.one_in(2) ? Shape{} : Shape{1};
    return;
  }
  const Shape old_shape = shape;
  generator_.shape(c, shape);
  if (!random_.one_in(3)) return;
  for_each_tensor(c, [&](Tensor& tensor, std::size_t, std::size_t) {
    if (!tensor.constant && tensor.shape == old_shape) tensor.shape = shape;
  });
}

void Mutator::change_rank(Case& c) {
  Shape& shape = any_place(c).tensor->shape;
  if (shape.rank() == kMaxRank || (shape.rank() > 0 && random_.one_in(2))) {
    shape.erase(random_.below(shape.rank()));
  } else {
    shape.insert(random_.below(shape.rank() + 1), generator_.dim(c));
  }
}

/// Adds or drops one axis in every input of about the chosen rank, and in the lists that follow that rank.
void Mutator::change_all_ranks(Case& c) {
  const std::size_t rank = any_place(c).tensor->shape.rank();
  const bool grow = rank == 0 || (rank < kMaxRank && random_.one_in(2));
  const std::size_t axis = random_.one_in(2) ? 0 : random_.below(grow ? rank + 1 : rank);
  const std::size_t least_rank = rank - (rank > 1 ? random_.below(2) : 0);
  const std::int64_t size = rank > 5 ? 1 : random_.between(1, 6);
  const bool with_lists = !random_.one_in(4);
  for_each_tensor(c, [&](Tensor& tensor, std::size_t, std::size_t) {
    Shape& shape = tensor.shape;
    if (tensor.constant) {
      const auto per_axis = static_cast<std::int64_t>(rank == 0 || shape.rank() == 0 ? 0 : shape[0] / rank);
      if (with_lists && (per_axis == 1 || per_axis == 2)) shape[0] += grow ? per_axis : -per_axis;
    } else if (shape.rank() >= least_rank && grow && shape.rank() < kMaxRank) {
      shape.insert(std::min(axis, shape.rank()), size);
    } else if (shape.rank() >= least_rank && !grow && axis < shape.rank()) {
      shape.erase(axis);
    }
  });
  for (std::size_t index = 0; with_lists && index < c.attributes.size(); ++index) {
    List<std::int64_t>& values = c.attributes[index].ints;
    if (signature_.attributes[index].type != AttributeType::integer_list || values.size() != rank) continue;
    grow ? values.insert(axis, 1) : values.erase(axis);
  }
}

/// Adds dims of 1 to every input of about the highest rank, until that is at or next to the limit. An axis
/// keeps naming its dim, so the first and the last axis reach their limits too.
void Mutator::raise_to_top_rank(Case& c) {
  const std::size_t rank = top_rank(c);
  const std::size_t top = kMaxRank - (random_.one_in(4) ? 1 : 0);
  if (rank == 0 || rank >= top) return;
  const std::size_t least_rank = rank - (rank > 1 ? random_.below(2) : 0);
  const auto added = static_cast<std::int64_t>(top - rank);
  const bool in_front = random_.one_in(2);
  const auto move_axes = [&](List<std::int64_t>& axes) {
    for (std::int64_t& axis : axes) {
      if (in_front && axis >= 0 && axis < static_cast<std::int64_t>(rank)) axis += added;
      if (!in_front && axis < 0 && axis >= -static_cast<std::int64_t>(rank)) axis -= added;
    }
  };
  for_each_tensor(c, [&](Tensor& tensor, std::size_t port, std::size_t) {
    if (domain_.input_roles[port] == Role::axis) move_axes(tensor.ints);
    if (tensor.constant || tensor.shape.rank() < least_rank) return;
    for (std::int64_t i = 0; i < added; ++i) tensor.shape.insert(in_front ? 0 : tensor.shape.rank(), 1);
  });
  for (std::size_t index = 0; index < c.attributes.size(); ++index) {
    if (domain_.attribute_roles[index] == Role::axis) move_axes(c.attributes[index].ints);
  }
}

void Mutator::swap_dims(Case& c) {
  Shape& shape = any_place(c).tensor->shape;
  if (shape.rank() > 1) std::swap(shape[random_.below(shape.rank())], shape[shape.rank() - 1]);
}

void Mutator::change_dtypes(Case& c) { generator_.dtypes(c); }

void Mutator::change_one_dtype(Case& c) {
  const Place place = any_place(c);
  if (place.tensor == &spare_) return;
  const DTypeSet declared = signature_.inputs[place.port].dtypes;
  if (!declared.empty()) place.tensor->dtype = declared[random_.below(declared.size())];
}

void Mutator::change_formats(Case& c) {
  const Place place = any_place(c);
  if (place.tensor == &spare_) return;
  const std::size_t rank = place.tensor->shape.rank();
  const Format format = generator_.format(place.port, rank);
  place.tensor->format = format;
  if (random_.one_in(3)) return;
  for_each_tensor(c, [&](Tensor& tensor, std::size_t, std::size_t) {
    if (tensor.shape.rank() == rank) tensor.format = format;
  });
}

void Mutator::toggle_optional(Case& c) {
  const bool present = !c.inputs[random_.pick(optional_ports_)].empty();
  // Optional inputs often come in groups that must be given together.
  const std::size_t first = random_.below(optional_ports_.size());
  const std::size_t count = random_.one_in(3) ? 2 + random_.below(optional_ports_.size()) : 1;
  for (std::size_t i = first; i < std::min(first + count, optional_ports_.size()); ++i) {
    List<Tensor>& instances = c.inputs[optional_ports_[i]];
    if (count == 1 ? !instances.empty() : present) {
      instances.clear();
    } else if (instances.empty()) {
      generator_.tensor(c, optional_ports_[i], spare_);
      instances.push_back(spare_);
    }
  }
}

void Mutator::change_count(Case& c) {
  const std::size_t chosen = random_.pick(dynamic_ports_);
  const std::size_t old_count = c.inputs[chosen].size();
  std::size_t count = random_.one_in(32) ? random_.between(5, kMaxGeneratedInstances) : random_.between(1, 4);
  // Tiling shares a list among the cores, and goes wrong where there are more tensors than those.
  if (c.is_tiled() && random_.one_in(24)) count = random_.between(40, 160);
  if (random_.one_in(16)) count = 0;
  const bool together = !random_.one_in(5);
  for (const std::size_t port : dynamic_ports_) {
    List<Tensor>& instances = c.inputs[port];
    if (port != chosen && (!together || instances.size() != old_count)) continue;
    if (instances.empty()) {
      generator_.tensor(c, port, spare_);
    } else {
      spare_ = instances.back();
    }
    instances.resize(count, spare_);
  }
  for (std::size_t index = 0; together && index < c.attributes.size(); ++index) {
    const bool counts = signature_.attributes[index].type == AttributeType::integer &&
                        domain_.attribute_roles[index] == Role::number;
    if (counts && c.attributes[index].ints[0] == static_cast<std::int64_t>(old_count))
      c.attributes[index].ints[0] = count;
  }
}

void Mutator::empty_an_output(Case& c) {
  const std::size_t port = random_.below(c.outputs.size());
  if (signature_.outputs[port].presence != Presence::dynamic) return;
  std::optional<std::size_t>& count = c.outputs[port].count;
  count = count ? std::nullopt : std::optional<std::size_t>(0);
}

void Mutator::change_constant(Case& c) {
  const std::size_t port = random_.pick(constant_ports_);
  if (c.inputs[port].empty()) return;
  Tensor& tensor = random_.pick(c.inputs[port]);
  if (!tensor.ints.empty() && !random_.one_in(3)) {
    random_.pick(tensor.ints) = generator_.integer(c, domain_.input_roles[port]);
  } else if (!tensor.floats.empty() && !random_.one_in(3)) {
    random_.pick(tensor.floats) = generator_.listed_real();
  } else {
    generator_.constant(c, port, tensor);
  }
}

void Mutator::change_attribute(Case& c) {
  std::size_t index = random_.below(c.attributes.size());
  for (int retry = 0; retry < 2 && (noticed_.attributes_read & mask_bit(index)) == 0; ++retry) {
    index = random_.below(c.attributes.size());
  }
  const AttributeSpec& spec = signature_.attributes[index];
  Attribute& value = c.attributes[index];
  if (spec.default_value && random_.one_in(8)) {
    value = *spec.default_value;
  } else if (spec.type == AttributeType::integer_list && !value.ints.empty() && !random_.one_in(3)) {
    random_.pick(value.ints) = generator_.integer(c, domain_.attribute_roles[index]);
  } else if (value.floats.size() > 1 && !random_.one_in(3)) {
    random_.pick(value.floats) = generator_.listed_real();
  } else {
    generator_.attribute(c, index, value);
  }
}

void Mutator::change_chip(Case& c) {
  if (c.is_tiled()) {
    generator_.aim_at_chip(random_.pick(domain_.tiled_chips), c);
  } else if (!c.chip.empty() && random_.one_in(2)) {
    c.chip.clear();
  } else {
    c.chip = random_.pick(domain_.vocabulary.chips);
  }
}

// Debug messages are slow to format, so the log goes off more readily than on.
void Mutator::change_log_level(Case& c) { c.debug_log = !c.debug_log && random_.one_in(4); }

void Mutator::change_deterministic(Case& c) { c.deterministic = !c.deterministic; }

void Mutator::change_preset(Case& c) {
  if (c.outputs.empty()) return;
  const std::size_t port = random_.below(c.outputs.size());
  const DTypeSet declared = signature_.outputs[port].dtypes;
  OutputPreset& preset = c.outputs[port];
  const Place place = any_place(c);
  if (random_.one_in(4)) {
    preset = {};
  } else if (!declared.empty() && random_.one_in(2)) {
    preset.dtype = declared[random_.below(declared.size())];
  } else if (place.tensor != &spare_) {
    preset.format = generator_.format(place.port, place.tensor->shape.rank());
  }
}

}  // namespace infercheck::properties
