#include <fmt/core.h>

#include "core/crash.h"
#include "core/text/print.h"
#include "properties/generate/fields.h"

#include "core/storage.h"
#include "properties/laws/checks.h"

// The laws that run the static case again with one thing changed: the log level, what ran before, or the
// stage.
namespace infercheck::properties {
namespace {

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

/// Where an answer that differs from the twin's was made.
Site site_of_difference(const Outcome& answer, const Outcome& other) {
  for (std::size_t index = 0; index < other.outputs.size(); ++index) {
    if (other.outputs[index].shape != answer.outputs[index].shape) return site_of(other, index);
  }
  return other.site;
}

/// Reports the scratch case's answer, unless the twin's own has changed too, which is another law's business.
void report_run_time(Trial& trial, Aspect aspect, std::string_view subject, Site site,
                     const std::string& message) {
  if (!same_shapes(trial.probe(*trial.twin), trial.answer)) return;
  report(trial, {Law::run_time, aspect, subject, site}, [&] {
    return Explanation{message,
                       exactly({.outputs = {trial.answer.outputs.begin(), trial.answer.outputs.end()}}),
                       trial.scratch, *trial.twin};
  });
}

/// Only an AI Core kernel is given memory of the greatest shape.
void check_computed_outputs_are_sized(Trial& trial) {
  if (trial.signature.chips.empty() || !trial.functions.infers_shapes()) return;
  const Outcome& sized = trial.probe(trial.scratch);
  for (std::size_t index = 0; index < trial.answer.outputs.size(); ++index) {
    const Output& output = trial.answer.outputs[index];
    const Port& port = trial.signature.outputs[output.port];
    if (!port.shape_is_computed || output.shape.is_static()) continue;
    if (sized.status == Status::crashed) return report_crash(trial, trial.scratch, sized);
    const auto is_open = [](const Range& range) { return range.max < 0; };
    if (sized.accepted() && trial.functions.range != nullptr &&
        std::ranges::none_of(sized.outputs[index].ranges, is_open))
      continue;
    report(trial,
           {Law::run_time, Aspect::unsized, port.name,
            sized.accepted() ? sized.writes[index].range : sized.site, index},
           [&] {
             return Explanation{"only the kernel knows the shape of " + port.name +
                                    ", and no range function bounds it, so it gets no memory",
                                {"a range with a greatest size"},
                                trial.scratch,
                                *trial.twin};
           });
    return;
  }
}

/// With no OpDef to say, an image or a volume may be stored in blocks of channels.
bool may_be_stored_as(const Port& port, const Tensor& tensor, Format storage) {
  return !port.data_dependent && storage_shape(tensor, storage) &&
         (port.formats.empty() ? storage != Format::fractal_nz
                               : std::ranges::contains(port.formats, storage));
}

void check_storage_shapes(Trial& trial) {
  for_each_tensor(*trial.twin, [&](const Tensor& tensor, std::size_t port, std::size_t instance) {
    const Port& declared = trial.signature.inputs[port];
    for (const Format storage : kStorageFormats) {
      if (instance > 0 || !may_be_stored_as(declared, tensor, storage)) continue;
      trial.scratch = *trial.twin;
      trial.scratch.inputs[port][0].storage = storage;
      if (same_shapes(trial.probe(trial.scratch), trial.answer)) continue;
      report_run_time(trial, Aspect::storage_shape, declared.name, trial.answer.notes.storage_read,
                      "the answer depends on the storage shape of " + declared.name +
                          ", which at run time is not its origin shape");
    }
  });
}

}  // namespace

void check_run_time(Trial& trial) {
  if (!trial.wants(Law::run_time) || !is_static(trial.signature, *trial.twin) ||
      trial.answer.notes.input_write != kNoSite)
    return;
  if (trial.answer.notes.storage_read != kNoSite) check_storage_shapes(trial);
  trial.scratch = *trial.twin;
  trial.scratch.runs = 1;
  if (std::ranges::any_of(trial.signature.outputs, &Port::shape_is_computed))
    return check_computed_outputs_are_sized(trial);
  for (; trial.scratch.runs <= 2; ++trial.scratch.runs) {
    const Outcome& other = trial.probe(trial.scratch);
    if (same_shapes(other, trial.answer)) continue;
    const bool is_first = trial.scratch.runs == 1;
    // Twice the work can be taken for a loop that is known to hang.
    if (!is_first && other.status == Status::crashed && other.reason == crash::kHang) return;
    return report_run_time(
        trial, is_first ? Aspect::stray_slot : Aspect::leftover_outputs, "",
        site_of_difference(trial.answer, other),
        is_first
            ? "takes the slot past the last input for an absent input, but at run time it is not null"
            : "the answer changes on the node's second execution, since the engine never clears its outputs");
  }
}

void check_deterministic(Trial& trial) {
  // The rerun with the debug log on is also where a bad log message crashes.
  if (!trial.wants(Law::deterministic) && !trial.wants(Law::no_crash)) return;
  // A different call in between gives kept state the chance to show.
  trial.scratch = *trial.twin;
  double_dims(trial.scratch);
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
