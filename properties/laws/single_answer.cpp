#include <fmt/core.h>

#include <functional>

#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/generate/fields.h"
#include "properties/laws/laws.h"
#include "properties/laws/oddness.h"

namespace infercheck::properties {
namespace {

/// ` with an unknown dim in x`, or nothing for a static case.
std::string circumstance(const Trial& trial) {
  return trial.hiding == nullptr ? "" : " with " + describe(trial.signature, *trial.hiding);
}

std::string detail_of(const Trial& trial, const std::string& subject) {
  return trial.hiding == nullptr ? subject : subject + ", " + describe(trial.signature, *trial.hiding);
}

Severity severity_of_crash(const Trial& trial, const Case& c, std::string_view kind) {
  constexpr double kLongLoop = 0x1p16;
  const bool is_overflow =
      kind == "signed-overflow" || kind == "int32-overflow" || kind == "float-cast-overflow";
  // Work and memory that grow with a size run out on any large enough case.
  const bool is_exhaustion = kind == "hang" || kind == "out-of-memory";
  // A number at the edge of 32 bits overflows 64 only as part of a huge product.
  const bool is_huge = magnitude(*trial.twin) > kHuge ||
                       (kind == "signed-overflow" && largest_number(*trial.twin) >= INT32_MAX);
  if ((is_overflow && is_huge) || (is_exhaustion && magnitude(*trial.twin) > kLongLoop)) {
    return Severity::warning;
  }
  // The engine sizes a dynamic output to suit the node, and keeps constant what has to be.
  bool engine_would_call = std::none_of(c.outputs.begin(), c.outputs.end(),
                                        [](const OutputPreset& preset) { return preset.count; });
  for_each_tensor(c, [&](const Tensor& tensor, std::size_t port, std::size_t) {
    const Port& declared = trial.signature.inputs[port];
    engine_would_call &= tensor.constant || !declared.must_be_constant || !declared.data_dependent;
  });
  return engine_would_call ? Severity::error : Severity::warning;
}

std::string crash_message(std::string_view kind) {
  if (kind == "hang") return "never returns";
  if (kind == host::kStall) return "blocks without returning";
  if (kind == "exception") return "lets an exception escape";
  if (kind == "exit") return "ends the process";
  return fmt::format("crashes ({})", kind);
}

struct Flaw {
  std::string_view label;
  std::size_t axis = kMaxRank;
};

std::optional<Flaw> find_flaw(const Trial& trial, const Outcome& outcome, std::size_t index) {
  const Output& output = outcome.outputs[index];
  const OutputSites& writes = outcome.writes[index];
  if (output.excess_rank != 0) return Flaw{"has a rank above 25"};
  if (writes.rank == kNoSite) {
    if (trial.signature.outputs[output.port].presence == Presence::optional) return std::nullopt;
    return Flaw{"is never written"};
  }
  for (std::size_t axis = 0; axis < output.shape.rank(); ++axis) {
    if ((writes.dims_written >> axis & 1U) == 0) return Flaw{"has a dim that is never written", axis};
    if (output.shape[axis] >= kUnknownDim || output.shape.has_unknown_rank()) continue;
    return Flaw{"has a negative dim", axis};
  }
  return std::nullopt;
}

/// An output that the function leaves alone, and that the model leaves open while it gives others.
bool may_be_unused(const Trial& trial, std::size_t index) {
  return trial.answer.writes[index].rank == kNoSite && !trial.options.vouched &&
         !trial.verdict.outputs.empty() && !is_modelled(trial.verdict, index);
}

}  // namespace

void check_no_crash(Trial& trial, const Case& c, const Outcome& outcome) {
  const std::string& kind = outcome.reason;
  if (kind == "unsupported-api") {
    trial.report({Law::checked, 0, outcome.site, Severity::error, false}, [&] {
      return Account{
          "host-gap",
          "partly unchecked, through a gap in infercheck's host: this call is declared but does not run",
          "an answer or a rejection", c};
    });
    return;
  }
  trial.report(
      {Law::no_crash, std::hash<std::string>{}(kind), outcome.site, severity_of_crash(trial, c, kind), false},
      [&] {
        return Account{kind, crash_message(kind) + circumstance(trial), "an answer or a rejection", c};
      });
  trial.violations.back().account.detail = kind;
}

bool check_well_formed(Trial& trial, const Outcome& outcome, std::size_t index) {
  const std::optional<Flaw> flaw = find_flaw(trial, outcome, index);
  if (!flaw) return true;
  const std::size_t port = outcome.outputs[index].port;
  // A static case with an ill-formed answer may just be invalid, or not use that output. But a list that is
  // written in part is a fault.
  const bool list_cut_short =
      index > 0 && outcome.outputs[index - 1].port == port && is_written(outcome, index - 1);
  const bool stands = trial.hiding != nullptr || list_cut_short ||
                      (trial.trust() == Trust::trusted && !may_be_unused(trial, index));
  trial.report(
      {Law::well_formed, mix(port, flaw->label.size()), site_of(outcome, index, flaw->axis),
       stands ? Severity::error : Severity::warning},
      [&] {
        const std::string label = fmt::format("{} {}", trial.signature.outputs[port].name, flaw->label);
        return Account{
            detail_of(trial, label),
            fmt::format("{} {}{}", trial.output_name(outcome, index), flaw->label, circumstance(trial)),
            trial.hiding == nullptr ? "a well-formed answer or a rejection"
                                    : "covers " + to_text(trial.answer)};
      });
  return false;
}

void check_in_bounds(Trial& trial, const Case& c, const Outcome& outcome) {
  const bool is_variant = trial.hiding != nullptr;
  if (is_variant) {
    // What the twin does too is reported once, for the twin.
    const Notes& whole = trial.answer.notes;
    if (whole.overread != kNoSite && (whole.read_past_rank || !outcome.notes.read_past_rank)) return;
    // An empty twin only hides a fault from `sound`.
    if (trial.oddness() >= kRare || trial.trust() == Trust::implausible) return;
  }
  const Outcome* other = trial.rerun_with_filler(c, outcome, !is_variant);
  if (other == nullptr) return;
  const Site site = outcome.notes.overread != kNoSite ? outcome.notes.overread : outcome.notes.raw_data_read;
  // Accepting too low a rank is lenience, but reading past a buffer is a fault on any ordinary case.
  const bool is_memory_fault = !is_variant && !outcome.notes.read_past_rank && outcome.accepted() &&
                               trial.oddness() < kRare && trial.verdict.broken == 0;
  trial.report(
      {Law::in_bounds, 0, site, Severity::error, true,
       is_memory_fault ? Trust::plausible : Trust::implausible},
      [&] {
        return Account{
            detail_of(trial, "overread"),
            fmt::format("the answer depends on data past the end of a shape, attribute or constant{}",
                        circumstance(trial)),
            "one answer whatever lies there; other bytes give " + to_text(*other)};
      });
}

void check_declared_data(Trial& trial) {
  const Notes& notes = trial.answer.notes;
  if (notes.undeclared_read == kNoSite) return;
  trial.report({Law::declared_data, notes.undeclared_port, notes.undeclared_read, Severity::warning}, [&] {
    const std::string& name = trial.signature.inputs[notes.undeclared_port].name;
    return Account{
        name,
        fmt::format(
            "reads the values of {}, which InputsDataDependency does not list, so they are always null",
            name),
        fmt::format("input {} listed in InputsDataDependency", notes.undeclared_port)};
  });
}

}  // namespace infercheck::properties
