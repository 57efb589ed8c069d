#include "properties/verdict/severity.h"

#include <fmt/core.h>

#include "core/crash.h"
#include "core/difference.h"
#include "properties/generate/fields.h"
#include "properties/generate/plausibility.h"
#include "properties/verdict/experiments.h"

namespace infercheck::properties {
namespace {

using enum Rule::Effect;

bool breaks_only_device_limits(Trial& trial, const Violation& /*violation*/) {
  return trial.verdict.validity == reference::Validity::valid && trial.verdict.broken != 0 &&
         trial.options.evidence != Evidence::valid;
}

std::size_t unsound_axis(const Trial& trial, std::size_t index) {
  return *find_conflict(trial.variant_answer.outputs[index].shape, trial.answer.outputs[index].shape);
}

/// A dynamic output that is written in part is a fault whatever the case.
bool is_static_flaw(const Trial& trial, std::size_t index) {
  const List<Output>& outputs = trial.answer.outputs;
  return trial.hiding == nullptr && (index == 0 || outputs[index - 1].port != outputs[index].port ||
                                     !is_written(trial.answer, index - 1));
}

/// The engine sizes a dynamic output to suit the node, and keeps constant what has to be.
bool engine_never_calls(Trial& trial, const Violation& /*violation*/) {
  const Case& c = trial.current_case();
  bool never = std::ranges::any_of(c.outputs, [](const OutputPreset& it) { return it.count.has_value(); });
  for_each_tensor(c, [&](const Tensor& tensor, std::size_t port, std::size_t) {
    const Port& declared = trial.signature.inputs[port];
    never |= !tensor.constant && declared.must_be_constant && declared.data_dependent;
  });
  return never;
}

bool is_change(const Violation& violation, DifferenceKind kind) {
  return violation.cause.subject == name_of(kind);
}

constexpr auto kRules = std::to_array<Rule>({
    {"valid-twin", raise_to_error, Law::accepts_unknown, "a model says that the static case is valid",
     [](Trial& trial, const Violation&) { return trial.is_plainly_valid(); }},

    {"refusal-beyond-device-limit", dismiss, Law::accepts_unknown,
     "the static case breaks a device limit, so refusing is allowed", breaks_only_device_limits},

    {"sound-within-device-limits", lower_to_note, Law::sound,
     "the answer is right wherever the model's device limits hold", breaks_only_device_limits},

    {"filled-from-another-input", dismiss, Law::sound,
     "the unknown is filled from an input that has to be equal, so the static case was invalid",
     [](Trial& trial, const Violation& it) {
       return !breaks_only_device_limits(trial, it) && trial.trust() < Trust::derived &&
              fills_from_unchecked_input(trial, it.output, unsound_axis(trial, it.output));
     }},

    {"modelled-shape", raise_to_error, Law::static_shape, "a model gives the shape",
     [](Trial& trial, const Violation& it) {
       return trial.is_plainly_valid() && is_modelled(trial.verdict, it.output);
     }},
    {"gives-more", lower_to_note, Law::unchanged, "whatever worked on the base revision still does",
     [](Trial&, const Violation& it) { return only_gives_more(*parse_difference_kind(it.cause.subject)); }},
    {"added-validation", lower_to_note, Law::unchanged,
     "nothing says that the refused case is valid, and adding validation is routine",
     [](Trial& trial, const Violation& it) {
       const bool hides_accepted_case = trial.hiding != nullptr && trial.answer.accepted();
       return is_change(it, DifferenceKind::newly_rejected) && !hides_accepted_case &&
              it.trust < Trust::derived && !trial.options.breaks_on_every_case;
     }},
    {"beyond-32-bits", lower_to_warning, Law::unchanged,
     "it needs a number of 2^31-1 or more, where any change to a variable's width shows",
     [](Trial& trial, const Violation&) { return largest_number(*trial.twin) >= INT32_MAX; }},
    {"implausible-case", lower_to_warning, std::nullopt,
     "only an odd case shows it, and the function may have accepted one that is invalid",
     [](Trial&, const Violation& it) {
       return has_trait(it.cause.law, kNeedsTrust) && it.trust == Trust::implausible;
     }},

    {"huge-case", lower_to_warning, std::nullopt,
     "it needs numbers above 2^40, and no real tensor is so large",
     [](Trial& trial, const Violation& it) {
       const bool applies = it.cause.law == Law::no_crash    ? crash::is_overflow(it.cause.subject)
                            : it.cause.law == Law::reference ? trial.is_plainly_valid()
                                                             : has_trait(it.cause.law, kNeedsTrust);
       return applies && magnitude(*trial.twin) > kHuge;
     }},

    {"huge-answer", lower_to_warning, Law::reference, "the model's answer has a dim above 2^40",
     [](Trial& trial, const Violation& it) {
       return it.cause.aspect != Aspect::rejection &&
              std::ranges::any_of(trial.verdict.outputs[it.output].shape,
                                  [](std::int64_t dim) { return static_cast<double>(dim) > kHuge; });
     }},

    {"huge-factor", lower_to_warning, Law::no_crash, "this 64-bit overflow needs a number of 2^31-1 or more",
     [](Trial& trial, const Violation& it) {
       return it.cause.subject == crash::kInt64Overflow && largest_number(*trial.twin) >= INT32_MAX;
     }},

    {"large-case", lower_to_warning, Law::no_crash,
     "it needs numbers above 2^16, and work or memory that grows with a size always runs out somewhere",
     [](Trial& trial, const Violation& it) {
       return (it.cause.subject == crash::kHang || it.cause.subject == crash::kOutOfMemory) &&
              magnitude(*trial.twin) > 0x1p16;
     }},

    {"impossible-call", lower_to_warning, Law::no_crash,
     "the graph engine would not miscount a dynamic output, or hide an input that must be constant",
     engine_never_calls},

    {"untrusted-static-case", lower_to_warning, Law::well_formed,
     "nothing says that this static case is valid, or that it uses the output",
     [](Trial& trial, const Violation& it) {
       return is_static_flaw(trial, it.output) && it.trust < Trust::derived;
     }},

    {"output-left-open", lower_to_warning, Law::well_formed,
     "nothing gives this output a shape for this case, so it may be unused",
     [](Trial& trial, const Violation& it) {
       if (!is_static_flaw(trial, it.output) || it.cause.aspect != Aspect::unwritten) return false;
       return trial.verdict.outputs.empty() ? trial.has_evidence() : !is_modelled(trial.verdict, it.output);
     }},

    {"assumed-rank", lower_to_warning, Law::sound,
     "the function gives one rank for [-2] and checks no rank, so the static case may be invalid",
     [](Trial& trial, const Violation& it) {
       return trial.trust() == Trust::plausible && unsound_axis(trial, it.output) == kMaxRank &&
              assumes_an_unchecked_rank(trial, it.output);
     }},

    {"dtype-unset", lower_to_warning, Law::dtype,
     "the output keeps the dtype that it had, which may be right",
     [](Trial&, const Violation& it) { return it.cause.aspect == Aspect::dtype_unset; }},

    {"dtype-chosen-elsewhere", lower_to_warning, Law::dtype,
     "an attribute, a chip or an optional input may choose this dtype, and a declaration cannot say so",
     [](Trial& trial, const Violation& it) { return !declaration_covers_dtype(trial, it.output); }},

    {"every-case", raise_to_error, std::nullopt,
     "a search found the law broken on every accepted case, so no better witness can exist",
     [](Trial& trial, const Violation& it) {
       return trial.options.breaks_on_every_case && trial.options.only == it.cause.law &&
              has_trait(it.cause.law, kPromotable) && trial.hiding == nullptr && trial.answer.accepted();
     }},

    {"in-place-output", lower_to_warning, Law::well_formed,
     "the output is named like an input, so it is that tensor, updated in place",
     [](Trial& trial, const Violation& it) {
       return it.cause.aspect == Aspect::unwritten && trial.hiding == nullptr &&
              std::ranges::count(trial.signature.inputs, it.cause.subject, &Port::name) > 0;
     }},

    {"namesake", lower_to_warning, std::nullopt,
     "the model was chosen by name, and may be meant only for the operator in {}",
     [](Trial& trial, const Violation& it) {
       return !trial.namesake.empty() && has_trait(it.cause.law, kRestsOnModel);
     }},

    {"no-broadcasting", lower_to_warning, std::nullopt,
     "the model was chosen by name and broadcasts, but neither this function nor its tiling or kernel does",
     [](Trial& trial, const Violation& it) {
       const bool is_of_model =
           has_trait(it.cause.law, kRestsOnModel) || has_trait(it.cause.law, kBlamesInput);
       return trial.may_not_broadcast && is_of_model && !trial.has_evidence() &&
              needs_missing_broadcast(trial);
     }},

    {"unreadable-row", lower_to_note, Law::expectation,
     "a table is written for a kernel, and only advises a search",
     [](Trial& trial, const Violation&) { return trial.twin == nullptr; }},
});

/// A lower rank is the better witness. The tree's own call is the one that its owner knows, and a read past a
/// rank shows that the function expects other ranks.
int rank_witness(Trial& trial) {
  if (trial.has_evidence()) return trial.implausibility() < kRare ? -2 : -1;
  return trial.implausibility() + (trial.answer.notes.read_past_rank ? kRare : 0);
}

void describe_witness(Trial& trial, Violation& violation) {
  const bool is_usual = violation.implausibility < kRare || violation.cause.aspect == Aspect::overread;
  violation.is_ordinary =
      violation.trust >= Trust::plausible && is_usual &&
      (trial.has_evidence() || (magnitude(*trial.twin) <= kHuge && largest_number(*trial.twin) < INT32_MAX));
  violation.hidden = Culprit::Kind::none;
  for (const HiddenInput& input : trial.hiding != nullptr ? *trial.hiding : Hiding()) {
    // By HiddenInput::Kind.
    constexpr std::array kKinds{Culprit::Kind::values, Culprit::Kind::dim, Culprit::Kind::rank};
    violation.hidden = std::max(violation.hidden, kKinds[static_cast<std::size_t>(input.kind)]);
  }
}

}  // namespace

std::span<const Rule> severity_rules() { return kRules; }

bool assess(Trial& trial, Violation& violation) {
  if (trial.twin != nullptr) {
    violation.trust = trial.trust_in_witness(violation.cause);
    violation.implausibility = rank_witness(trial);
    if (trial.options.explain) describe_witness(trial, violation);
  }
  Severity& severity = violation.severity = info(violation.cause.law).usual_severity;
  violation.why.clear();
  for (const Rule& rule : kRules) {
    const Severity result = rule.effect == raise_to_error     ? Severity::error
                            : rule.effect == lower_to_warning ? std::min(severity, Severity::warning)
                                                              : Severity::note;
    const bool matters = rule.effect == dismiss || result != severity;
    if (!matters || rule.law.value_or(violation.cause.law) != violation.cause.law ||
        !rule.holds(trial, violation))
      continue;
    if (rule.effect == dismiss) return false;
    severity = result;
    if (trial.options.explain)
      violation.why =
          fmt::format("{} ({})", fmt::format(fmt::runtime(rule.reason), trial.namesake), rule.name);
  }
  apply_severities(trial.severities, violation);
  return true;
}

}  // namespace infercheck::properties
