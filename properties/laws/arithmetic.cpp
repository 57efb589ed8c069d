#include <fmt/core.h>

#include "core/fill.h"
#include "core/text/print.h"
#include "properties/generate/fields.h"
#include "properties/generate/plausibility.h"
#include "properties/laws/checks.h"

// The laws about numbers that C++ spoils on their way to an answer: cut short, wrapped, or never set.
namespace infercheck::properties {
namespace {

constexpr std::int64_t kLargestOrdinaryDim = 1 << 16;

/// Adds to a field of the twin, in the trial's scratch case. A dim takes its equals along, which keeps a
/// case of several inputs consistent.
bool raise(Trial& trial, const List<Field>& fields, const Field& chosen, bool with_equals,
           std::int64_t amount) {
  trial.scratch = *trial.twin;
  if (!set_field(trial.signature, trial.scratch, chosen, chosen.value + amount)) return false;
  for (const Field& field : fields) {
    const bool is_equal = field.kind == Field::Kind::dim && field.value == chosen.value;
    if (with_equals && is_equal && !trial.scratch.inputs[field.port][field.instance].constant) {
      set_field(trial.signature, trial.scratch, field, field.value + amount);
    }
  }
  return true;
}

/// The first output dim that differs between two accepted answers.
std::optional<std::pair<std::size_t, std::size_t>> first_changed_dim(const Outcome& before,
                                                                     const Outcome& after) {
  if (!after.accepted() || before.outputs.size() != after.outputs.size()) return std::nullopt;
  for (std::size_t index = 0; index < before.outputs.size(); ++index) {
    const std::optional<std::size_t> axis =
        find_conflict(before.outputs[index].shape, after.outputs[index].shape);
    if (axis && *axis < kMaxRank) return std::pair(index, *axis);
  }
  return std::nullopt;
}

bool is_free_dim(const Trial& trial, const Field& field) {
  return field.kind == Field::Kind::dim && !trial.twin->inputs[field.port][field.instance].constant;
}

/// Looks for a second dim that multiplies with this one, so that two ordinary sizes overflow 32 bits. The
/// scratch case is then that call.
bool overflows_in_product(Trial& trial, const List<Field>& fields, const Field& field, bool with_equals,
                          std::size_t index, std::size_t axis) {
  const auto answer_with = [&](const Field& other, std::int64_t size) -> std::optional<std::int64_t> {
    raise(trial, fields, field, with_equals, kLargestOrdinaryDim - field.value);
    set_field(trial.signature, trial.scratch, other, size);
    const Outcome& answer = trial.probe(trial.scratch);
    if (!answer.accepted() || axis >= answer.outputs[index].shape.rank()) return std::nullopt;
    return answer.outputs[index].shape[axis];
  };
  return std::ranges::any_of(fields, [&](const Field& other) {
    if (&other == &field || !is_free_dim(trial, other)) return false;
    const std::optional<std::int64_t> low = answer_with(other, 64);
    const std::optional<std::int64_t> middle = answer_with(other, 128);
    const std::optional<std::int64_t> high = answer_with(other, kLargestOrdinaryDim);
    return low && middle && high && *low < *middle && *high < *middle && magnitude(trial.scratch) <= kHuge;
  });
}

/// A field is cut if adding 2^20 to it changes an output, while adding 2^32 changes nothing.
bool check_field_width(Trial& trial, const List<Field>& fields, const Field& field, bool with_equals) {
  constexpr std::int64_t kWithin32Bits = 1 << 20;
  constexpr std::int64_t kWrap = std::int64_t{1} << 32;
  constexpr std::int64_t kFar = 64;
  const Outcome& answer = trial.answer;
  if (!raise(trial, fields, field, with_equals, kWithin32Bits)) return true;
  const Outcome& raised = trial.probe(trial.scratch);
  const auto moved = first_changed_dim(answer, raised);
  if (!moved) return true;
  const auto [index, axis] = *moved;
  const bool grows = static_cast<double>(raised.outputs[index].shape[axis]) -
                         static_cast<double>(answer.outputs[index].shape[axis]) >=
                     kFar;

  // The larger amounts still wrap to nothing after a small division. A remainder by it would look the same,
  // but does not grow.
  for (const std::int64_t amount : {kWrap, 64 * kWrap, 315 * kWrap}) {
    if (amount != kWrap && !grows) break;
    if (!raise(trial, fields, field, with_equals, amount) || !same_shapes(trial.probe(trial.scratch), answer))
      continue;
    const bool is_dim = field.kind == Field::Kind::dim;
    const bool is_product =
        is_dim && grows && overflows_in_product(trial, fields, field, with_equals, index, axis);
    if (!is_product) raise(trial, fields, field, with_equals, amount);
    const std::string& name = field.kind == Field::Kind::attribute
                                  ? trial.signature.attributes[field.port].name
                                  : trial.signature.inputs[field.port].name;
    report(trial,
           {Law::narrowing, is_product ? Aspect::product : Aspect::none, name, site_of(answer, index, axis),
            index},
           [&] {
             return Explanation{
                 fmt::format("{}{} is cut to 32 bits on its way to {}",
                             is_product ? "a product with a dim of "
                             : is_dim   ? "a dim of "
                                        : "",
                             name, trial.output_name(answer, index)),
                 {"a rejection, or a larger answer than the twin's", Expected::Relation::differs},
                 trial.scratch,
                 *trial.twin};
           });
    return false;
  }
  return true;
}

/// The first dim of an answer for which the test holds, as its output and its axis.
std::optional<std::pair<std::size_t, std::size_t>> find_dim(const Outcome& outcome, const auto& holds) {
  for (std::size_t index = 0; index < outcome.outputs.size(); ++index) {
    const Shape& shape = outcome.outputs[index].shape;
    if (const auto* dim = std::ranges::find_if(shape, holds); dim != shape.end())
      return std::pair(index, dim - shape.begin());
  }
  return std::nullopt;
}

/// An honest sum is not the same for other sizes, unless the source names it.
bool persists_as_narrow_fill(Trial& trial) {
  // A message may happen to be 170 characters long.
  if (!trial.current_answer().accepted() || trial.current_answer().site != kNoSite || trial.twin->debug_log)
    return false;
  if (largest_number(*trial.twin) > 16 ||
      std::ranges::any_of(trial.domain.vocabulary.integers, is_narrow_fill))
    return false;
  trial.scratch = trial.current_case();
  double_dims(trial.scratch);
  const Outcome& other = trial.probe(trial.scratch, true);
  const Outcome& answer = trial.current_answer();
  return other.status == answer.status && trial.scratch != trial.current_case() &&
         (answer.notes.narrow_fill_use != kNoSite
              ? other.notes.narrow_fill_use != kNoSite
              : find_dim(other, is_narrow_fill) == find_dim(answer, is_narrow_fill));
}

}  // namespace

void check_narrowing(Trial& trial) {
  constexpr double kSmall = 0x1p20;
  constexpr std::size_t kFieldsTried = 24;
  if (!trial.wants(Law::narrowing) || magnitude(*trial.twin) > kSmall) return;
  static List<Field> fields;
  list_fields(trial.signature, *trial.twin, fields);
  // Attributes come last among the fields, and are the likeliest to be read as 32 bits.
  std::size_t tried = 0;
  for (std::size_t i = fields.size(); i-- > 0 && tried < kFieldsTried;) {
    const Field& field = fields[i];
    const bool is_dim = field.kind == Field::Kind::dim;
    if (!field.is_number() || field.value < 0 || (is_dim && !is_free_dim(trial, field))) continue;
    ++tried;
    const auto is_equal = [&](const Field& other) {
      return other.kind == Field::Kind::dim && other.value == field.value;
    };
    const bool leads_equals = is_dim && &field == std::ranges::find_if(fields, is_equal) &&
                              std::ranges::count_if(fields, is_equal) > 1;
    if (check_field_width(trial, fields, field, false) && leads_equals)
      check_field_width(trial, fields, field, true);
  }
}

/// A dim has wrapped if it is huge for small inputs, and far smaller once one of them is larger.
void check_wraparound(Trial& trial) {
  constexpr std::int64_t kHugeDim = 1 << 26;
  constexpr std::int64_t kSmall = 1 << 10;
  const auto found =
      find_dim(trial.answer, [](std::int64_t dim) { return dim >= kHugeDim && !is_uninitialised(dim); });
  if (!found || largest_number(*trial.twin) > kSmall || magnitude(*trial.twin) > kSmall * kSmall ||
      trial.answer.notes.overread != kNoSite)
    return;
  const auto [index, axis] = *found;
  const std::int64_t dim = trial.answer.outputs[index].shape[axis];
  static List<Field> fields;
  list_fields(trial.signature, *trial.twin, fields);
  const bool falls = std::ranges::any_of(fields, [&](const Field& field) {
    if (!is_free_dim(trial, field) || !raise(trial, fields, field, true, kSmall)) return false;
    const Outcome& raised = trial.probe(trial.scratch);
    if (!raised.accepted() || axis >= raised.outputs[index].shape.rank()) return false;
    const std::int64_t other = raised.outputs[index].shape[axis];
    return other > 0 && other < dim / (4 * kSmall);
  });
  if (!falls) return;
  const std::string& name = trial.signature.outputs[trial.answer.outputs[index].port].name;
  report(trial, {Law::wraparound, Aspect::none, name, site_of(trial.answer, index, axis), index}, [&] {
    return Explanation{fmt::format("a difference below 0 wraps around, and gives {} a dim of {}",
                                   trial.output_name(trial.answer, index), dim),
                       exactly({.reject = true})};
  });
}

/// The fill at 32 or 64 bits, give or take a small term, factor or divisor.
bool is_uninitialised(std::int64_t dim) {
  constexpr std::int64_t kTerm = 1 << 12;
  constexpr std::int64_t kLeast = kFill32 / 256;
  if (dim > -kLeast && dim < kLeast) return false;
  return std::ranges::any_of(kWideFills, [&](std::int64_t fill) {
    const std::int64_t divisor = fill / dim;
    return (dim >= fill - kTerm && dim <= fill + kTerm) ||
           (dim % fill == 0 && dim / fill > 0 && dim / fill <= kTerm) ||
           (divisor > 0 && divisor <= 64 && fill / divisor == dim);
  });
}

void check_initialised(Trial& trial) {
  const Outcome& answer = trial.current_answer();
  // What the twin does too is reported once, for the twin.
  if (trial.hiding != nullptr && trial.answer.notes.uninitialised_use != kNoSite) return;
  Site site = answer.notes.uninitialised_use;
  const auto is_suspect = [](std::int64_t dim) { return is_narrow_fill(dim) || is_uninitialised(dim); };
  const auto found = site == kNoSite ? find_dim(answer, is_suspect) : std::nullopt;
  if (site == kNoSite && !found && answer.notes.narrow_fill_use == kNoSite) return;
  // A third of a large power of two has the same bits.
  if (magnitude(*trial.twin) > kLargestOrdinaryDim && largest_number(*trial.twin) > 0x1p12) return;
  if (site == kNoSite) {
    const bool is_wide = found && is_uninitialised(answer.outputs[found->first].shape[found->second]);
    if (!is_wide && !persists_as_narrow_fill(trial)) return;
    site = found ? site_of(answer, found->first, found->second) : answer.notes.narrow_fill_use;
  }
  report(trial, {.law = Law::initialised, .site = site}, [&] {
    return Explanation{
        "an uninitialised variable " +
            (found ? "reaches " + trial.output_name(answer, found->first) : "decides a branch") +
            circumstance(trial),
        {"an answer that does not depend on what the stack held"}};
  });
}

}  // namespace infercheck::properties
