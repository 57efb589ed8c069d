#include <fmt/core.h>

#include "core/crash.h"
#include "core/text/print.h"
#include "properties/generate/plausibility.h"
#include "properties/laws/checks.h"

// The laws about one answer, whether its case is static or not.
namespace infercheck::properties {
namespace {

std::string crash_message(std::string_view kind) {
  if (kind == crash::kHang) return "never returns";
  if (kind == crash::kStall) return "blocks without returning";
  if (kind == crash::kException) return "lets an exception escape";
  if (kind == crash::kExit) return "ends the process";
  return fmt::format("crashes ({})", kind);
}

struct Flaw {
  Aspect aspect = Aspect::none;
  std::size_t axis = kMaxRank;
};

Flaw find_flaw(const Port& port, const Output& output, const OutputSites& writes) {
  if (output.excess_rank != 0) return {Aspect::excess_rank};
  if (writes.rank == kNoSite) return {port.presence == Presence::optional ? Aspect::none : Aspect::unwritten};
  for (std::size_t axis = 0; axis < output.shape.rank(); ++axis) {
    if ((writes.dims_written >> axis & 1U) == 0) return {Aspect::dim_unwritten, axis};
    if (output.shape[axis] < kUnknownDim && !output.shape.has_unknown_rank() &&
        !is_uninitialised(output.shape[axis]))
      return {Aspect::negative_dim, axis};
  }
  return {};
}

}  // namespace

void report_crash(Trial& trial, const Case& c, const Outcome& outcome) {
  const bool is_gap = outcome.reason == crash::kUnsupportedApi;
  report(trial,
         is_gap ? Breach{Law::checked, Aspect::host_gap, "", outcome.site}
                : Breach{Law::no_crash, Aspect::none, outcome.reason, outcome.site},
         [&] {
           return Explanation{
               is_gap ? "partly unchecked, through a gap in infercheck's host: this call is declared but "
                        "does not run"
                      : crash_message(outcome.reason) + circumstance(trial),
               {"an answer or a rejection", is_gap ? Expected::Relation::other : Expected::Relation::returns},
               c};
         });
}

void check_no_crash(Trial& trial) {
  // A crash on the minima or the maxima is one on a case with no ranges, which shows it better.
  if (trial.current_answer().notes.failed_at_bounds) return;
  report_crash(trial, trial.current_case(), trial.current_answer());
}

void check_well_formed(Trial& trial) {
  for (std::size_t index = 0; index < trial.answer.outputs.size(); ++index)
    check_output_is_well_formed(trial, index);
}

bool check_output_is_well_formed(Trial& trial, std::size_t index) {
  const Outcome& outcome = trial.current_answer();
  const Port& port = trial.signature.outputs[outcome.outputs[index].port];
  Flaw flaw = find_flaw(port, outcome.outputs[index], outcome.writes[index]);
  Site site = site_of(outcome, index, flaw.axis);
  // Any function that adds a dim loses one of an input that is itself at the limit.
  if (flaw.aspect == Aspect::none && outcome.notes.dropped_dim != kNoSite && trial.hiding == nullptr &&
      outcome.outputs[index].shape.rank() == kMaxRank && trial.implausibility() < kImplausible) {
    flaw.aspect = Aspect::dims_dropped;
    site = outcome.notes.dropped_dim;
  }
  if (flaw.aspect == Aspect::none) return true;
  return !report(trial, {Law::well_formed, flaw.aspect, port.name, site, index}, [&] {
    return Explanation{
        detail_of({Law::well_formed, flaw.aspect, trial.output_name(outcome, index)}) + circumstance(trial),
        trial.hiding != nullptr
            ? covering(trial.answer)
            : Expected{"a well-formed answer or a rejection", Expected::Relation::well_formed}};
  });
}

void check_in_bounds(Trial& trial) {
  const Outcome& outcome = trial.current_answer();
  // The host notes a read past the rank, so that is always followed up. Raw data is merely handed out.
  if (outcome.notes.overread == kNoSite && !trial.wants(Law::in_bounds)) return;
  const bool is_variant = trial.hiding != nullptr;
  if (is_variant) {
    // What the twin does too is reported once, for the twin.
    const Notes& whole = trial.answer.notes;
    if (whole.overread != kNoSite && (whole.read_past_rank || !outcome.notes.read_past_rank)) return;
    // On a rare twin, such as an empty one, this would only repeat what `sound` finds on the others.
    if (trial.implausibility() >= kRare || trial.trust() == Trust::implausible) return;
  }
  const Outcome* other = trial.rerun_with_poison(trial.current_case(), outcome, !is_variant);
  if (other == nullptr) return;
  const Site site = outcome.notes.overread != kNoSite ? outcome.notes.overread : outcome.notes.raw_data_read;
  report(trial, {Law::in_bounds, Aspect::overread, "", site}, [&] {
    return Explanation{
        "the answer depends on data past the end of a shape, attribute or constant" + circumstance(trial),
        {"one answer whatever lies there; other bytes give " + to_text(*other)}};
  });
}

void check_static_shape(Trial& trial) {
  const Outcome& answer = trial.answer;
  for (std::size_t index = 0; index < answer.outputs.size(); ++index) {
    const Shape& shape = answer.outputs[index].shape;
    if (shape.is_static() || !is_written(answer, index) || is_malformed(answer.outputs[index])) continue;
    // An invalid case often has its nonsense passed on as -1.
    if (!is_static(trial.signature, *trial.twin) || trial.trust() == Trust::implausible) return;
    const Port& port = trial.signature.outputs[answer.outputs[index].port];
    const bool has_model = trial.is_plainly_valid() && is_modelled(trial.verdict, index);
    if (has_model ? covers(trial.verdict.outputs[index].shape, shape) : port.shape_is_computed) continue;
    const std::size_t axis =
        shape.has_unknown_rank() ? kMaxRank : std::ranges::find(shape, kUnknownDim) - shape.begin();
    report(trial, {Law::static_shape, Aspect::none, port.name, site_of(answer, index, axis), index}, [&] {
      return Explanation{fmt::format("{} is {}, although nothing about the inputs is unknown",
                                     trial.output_name(answer, index), to_text(shape)),
                         has_model ? exactly(expectation_of(trial.verdict))
                                   : Expected{"known dims, or OutputShapeDependOnCompute on " + port.name}};
    });
    return;
  }
}

void check_declared_data(Trial& trial) {
  const Notes& notes = trial.answer.notes;
  if (notes.undeclared_read == kNoSite) return;
  const Port& port = trial.signature.inputs[notes.undeclared_port];
  const std::string& name = port.name;
  report(trial, {Law::declared_data, Aspect::none, name, notes.undeclared_read}, [&] {
    return Explanation{
        "reads the values of " + name + ", which InputsDataDependency does not list, so they are " +
            (port.data_dependent ? "null unless the build links what opbuild generates" : "always null"),
        {fmt::format("input {} listed in InputsDataDependency", notes.undeclared_port)}};
  });
}

}  // namespace infercheck::properties
