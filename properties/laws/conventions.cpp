#include <fmt/core.h>

#include "core/text/print.h"
#include "properties/generate/fields.h"
#include "properties/laws/checks.h"

// Conventions that every framework keeps, for operators that turn out to have an axis or to broadcast. A
// model says more, so these are for operators that have none.
namespace infercheck::properties {
namespace {

bool is_named_like_an_axis(std::string_view name) {
  return name.ends_with("axis") || name.ends_with("Axis") || name == "axes" || name == "dim" ||
         name == "dimension" || name.ends_with("_dim");
}

/// `value` is the scratch case's one number for the attribute or constant of that name.
void check_axis(Trial& trial, const std::string& name, std::int64_t& value, std::int64_t rank) {
  const std::int64_t axis = value;
  if (axis < 0 || axis >= rank || !is_named_like_an_axis(name)) return;
  const auto answer_for = [&](std::int64_t other) -> const Outcome& {
    value = other;
    return trial.probe(trial.scratch);
  };
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the next probe overwrites it
  const Outcome negative = answer_for(axis - rank);
  if (!negative.accepted() || same_shapes(negative, trial.answer)) return;
  // It may count from the end of another input or of an output, or from one past that.
  bool is_explained = false;
  const auto count_back_from = [&](const Shape& shape) {
    for (const std::int64_t end : {shape.end() - shape.begin(), shape.end() - shape.begin() + 1})
      is_explained =
          is_explained || (axis - rank + end >= 0 && same_shapes(answer_for(axis - rank + end), negative));
  };
  for_each_tensor(*trial.twin,
                  [&](const Tensor& tensor, std::size_t, std::size_t) { count_back_from(tensor.shape); });
  for (const Output& output : trial.answer.outputs) count_back_from(output.shape);
  // A size, such as head_dim, reaches the answer, and -1 may ask for its default.
  constexpr std::int64_t kSize = 61;
  const auto has_size = [](const Output& output) {
    return std::ranges::any_of(output.shape, [](std::int64_t dim) { return dim > 0 && dim % kSize == 0; });
  };
  const auto has_value = [&](const Output& output) {
    return std::ranges::contains(output.shape, axis - rank);
  };
  if (is_explained || std::ranges::any_of(negative.outputs, has_value)) return;
  const Outcome& far = answer_for(kSize);
  if (std::ranges::any_of(far.outputs, has_size) ||
      (name.ends_with("_dim") && far.accepted() && far.notes.overread == kNoSite))
    return;
  value = axis - rank;
  report(trial,
         {Law::negative_axis, Aspect::none, name, negative.outputs.empty() ? kNoSite : site_of(negative, 0)},
         [&] {
           return Explanation{fmt::format("{0}={1} is accepted, but does not give what {0}={2} gives", name,
                                          axis - rank, axis),
                              {"a rejection, or " + to_text(trial.answer), Expected::Relation::differs},
                              trial.scratch,
                              *trial.twin};
         });
}

/// One axis of the first output, as a function of that axis of one input and of all the others.
class Stretching {
 public:
  Stretching(Trial& trial, const Tensor& chosen, bool is_last)
      : trial_(trial), chosen_(chosen), is_last_(is_last) {}

  std::optional<std::int64_t> operator()(std::int64_t own, std::int64_t others) const {
    trial_.scratch = *trial_.twin;
    for_each_tensor(trial_.scratch, [&](Tensor& tensor, std::size_t port, std::size_t instance) {
      const bool is_chosen = &trial_.twin->inputs[port][instance] == &chosen_;
      const bool is_aligned = is_last_ || tensor.shape.rank() == chosen_.shape.rank();
      if (!tensor.constant && tensor.shape.rank() > 0 && is_aligned)
        tensor.shape[axis_of(tensor.shape)] = is_chosen ? own : others;
    });
    const Outcome& answer = trial_.probe(trial_.scratch);
    if (answer.outputs.empty() || answer.outputs[0].shape.rank() == 0) return std::nullopt;
    site = site_of(answer, 0, axis_of(answer.outputs[0].shape));
    return answer.outputs[0].shape[axis_of(answer.outputs[0].shape)];
  }

  mutable Site site = kNoSite;

 private:
  std::size_t axis_of(const Shape& shape) const { return is_last_ ? shape.rank() - 1 : 0; }

  Trial& trial_;
  const Tensor& chosen_;
  bool is_last_;
};

const Tensor* first_data(const Case& c) {
  for (const List<Tensor>& instances : c.inputs) {
    if (!instances.empty() && !instances[0].constant) return &instances[0];
  }
  return nullptr;
}

}  // namespace

void check_negative_axis(Trial& trial) {
  if (trial.model != nullptr || !trial.wants(Law::negative_axis) || trial.trust() == Trust::implausible)
    return;
  const Tensor* data = first_data(*trial.twin);
  if (data == nullptr) return;
  const auto check = [&](const std::string& name, Role role, const auto& values_in) {
    if (role != Role::axis) return;
    trial.scratch = *trial.twin;
    List<std::int64_t>& values = values_in(trial.scratch);
    if (values.size() == 1) check_axis(trial, name, values[0], static_cast<std::int64_t>(data->shape.rank()));
  };
  for (std::size_t index = 0; index < trial.twin->attributes.size(); ++index) {
    check(trial.signature.attributes[index].name, trial.domain.attribute_roles[index],
          [&](Case& c) -> auto& { return c.attributes[index].ints; });
  }
  for (std::size_t port = 0; port < trial.twin->inputs.size(); ++port) {
    if (trial.twin->inputs[port].empty() || !can_hold(trial.twin->inputs[port][0].dtype, -1)) continue;
    check(trial.signature.inputs[port].name, trial.domain.input_roles[port],
          [&](Case& c) -> auto& { return c.inputs[port][0].ints; });
  }
}

void check_empty_broadcast(Trial& trial) {
  if (trial.model != nullptr || !trial.wants(Law::empty_broadcast) || trial.trust() == Trust::implausible)
    return;
  const Tensor* data = first_data(*trial.twin);
  if (data == nullptr || data->shape.rank() == 0) return;
  for (const bool is_last : {true, false}) {
    const Stretching stretch(trial, *data, is_last);
    if (stretch(1, 7) != 7 || stretch(5, 1) != 5 || stretch(3, 3) != 3 || stretch(0, 0) != 0) continue;
    if (stretch(0, 1) != 1 && stretch(1, 0) != 1) continue;
    const std::string& name = trial.signature.outputs[trial.answer.outputs[0].port].name;
    report(trial, {Law::empty_broadcast, Aspect::none, name, stretch.site}, [&] {
      return Explanation{
          "broadcasts 0 against 1 to 1, so " + name + " has elements although an operand has none",
          {"0 on that axis", Expected::Relation::differs},
          trial.scratch,
          *trial.twin};
    });
    return;
  }
}

}  // namespace infercheck::properties
