#include <fmt/core.h>

#include "core/crash.h"
#include "core/text/print.h"
#include "properties/generate/fields.h"
#include "properties/generate/plausibility.h"
#include "properties/laws/checks.h"

// The laws that run the static case again with one thing changed: a size, the log level, or what ran before.
namespace infercheck::properties {
namespace {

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

/// A field is cut if adding 2^20 to it moves an output far, while adding 2^32 changes nothing.
bool check_field_width(Trial& trial, const List<Field>& fields, const Field& field, bool with_equals) {
  constexpr std::int64_t kWithin32Bits = 1 << 20;
  constexpr std::int64_t kFar = 64;
  const Outcome& answer = trial.answer;
  if (!raise(trial, fields, field, with_equals, kWithin32Bits)) return true;
  const Outcome& raised = trial.probe(trial.scratch);
  const auto moved = first_changed_dim(answer, raised);
  if (!moved) return true;
  const auto [index, axis] = *moved;
  if (static_cast<double>(raised.outputs[index].shape[axis]) -
          static_cast<double>(answer.outputs[index].shape[axis]) <
      kFar)
    return true;

  // The second amount still wraps to nothing after a division by up to 64.
  for (const std::int64_t amount : {std::int64_t{1} << 32, std::int64_t{1} << 38}) {
    if (!raise(trial, fields, field, with_equals, amount) || !same_shapes(trial.probe(trial.scratch), answer))
      continue;
    const bool is_attribute = field.kind == Field::Kind::attribute;
    const std::string& name =
        is_attribute ? trial.signature.attributes[field.port].name : trial.signature.inputs[field.port].name;
    report(trial, {Law::narrowing, Aspect::none, name, site_of(answer, index, axis), index}, [&] {
      return Explanation{fmt::format("{}{} is cut to 32 bits on its way to {}",
                                     field.kind == Field::Kind::dim ? "a dim of " : "", name,
                                     trial.output_name(answer, index)),
                         {"a rejection, or a larger answer than the twin's", Expected::Relation::differs},
                         trial.scratch,
                         *trial.twin};
    });
    return false;
  }
  return true;
}

void check_log_level(Trial& trial) {
  trial.scratch = *trial.twin;
  trial.scratch.debug_log = !trial.twin->debug_log;
  const Outcome& other = trial.probe(trial.scratch, true);
  if (same_answer(other, trial.answer)) return;
  if (other.status == Status::crashed) return report_crash(trial, trial.scratch, other);
  const Site site = other.accepted() && !other.outputs.empty() ? site_of(other, 0) : other.site;
  report(trial, {Law::deterministic, Aspect::log_level, "", site}, [&] {
    return Explanation{
        "the answer depends on the log level", {to_text(trial.answer)}, trial.scratch, *trial.twin};
  });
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
    if (!field.is_number() || field.value < 0 ||
        (is_dim && trial.twin->inputs[field.port][field.instance].constant))
      continue;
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

void check_deterministic(Trial& trial) {
  // The rerun with the debug log on is also where a bad log message crashes.
  if (!trial.wants(Law::deterministic) && !trial.wants(Law::no_crash)) return;
  // A different call in between gives kept state the chance to show.
  trial.scratch = *trial.twin;
  for_each_tensor(trial.scratch, [](Tensor& tensor, std::size_t, std::size_t) {
    if (tensor.constant) return;
    for (std::int64_t& dim : tensor.shape) dim = dim < INT32_MAX ? dim * 2 : dim;
  });
  trial.probe(trial.scratch, true);
  const Outcome& again = trial.probe(*trial.twin, true);
  // A long loop is cut short once it has been seen to hang on another case.
  if (again.status == Status::crashed && again.reason == crash::kHang) return;
  if (same_answer(again, trial.answer)) return check_log_level(trial);
  report(trial, {Law::deterministic, Aspect::earlier_calls}, [&] {
    return Explanation{kDependsOnEarlierCalls,
                       {fmt::format("one answer; it was {}, and after the twin it was {}",
                                    to_text(trial.answer), to_text(again))},
                       *trial.twin,
                       trial.scratch};
  });
}

}  // namespace infercheck::properties
