#include "properties/verdict/severity.h"

#include <fmt/core.h>

#include "core/crash.h"
#include "core/declared_dtypes.h"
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

/// What the OpDef says of the least supported thing that is hidden. It says nothing of values.
Support support_for_hidden(const Trial& trial) {
  std::optional<Support> least;
  for (const HiddenInput& hidden : *trial.hiding) {
    if (hidden.kind == HiddenInput::Kind::values) continue;
    const bool is_rank = hidden.kind == HiddenInput::Kind::rank;
    least = std::min(least.value_or(Support::on),
                     is_rank ? trial.signature.unknown_rank : trial.signature.unknown_dims);
  }
  return least.value_or(Support::unstated);
}

/// As users give them: one dim of the first input has one range wherever it occurs, and nothing else is
/// hidden.
bool has_usual_ranges(const Trial& trial) {
  std::optional<std::pair<std::int64_t, Range>> first;
  bool is_usual = true;
  bool is_first_data = true;
  for_each_tensor(trial.variant, [&](const Tensor& tensor, std::size_t port, std::size_t instance) {
    const Tensor& whole = trial.twin->inputs[port][instance];
    for (std::size_t axis = 0; axis < tensor.ranges.size(); ++axis) {
      if (tensor.shape[axis] != kUnknownDim) continue;
      const std::pair own(whole.shape[axis], tensor.ranges[axis]);
      is_usual &= own == first.value_or(own);
      first = own;
    }
    is_usual &=
        tensor.constant == whole.constant && (whole.constant || !std::exchange(is_first_data, false) ||
                                              std::ranges::count(tensor.shape, kUnknownDim) == 1);
  });
  const auto has_size = [&](const Tensor& it) {
    return !it.constant && std::ranges::contains(it.shape, first->first);
  };
  return is_usual && first && first->first > 1 && !has_tensor(trial.variant, has_size);
}

bool may_stay_float32(Trial& trial, const Violation& violation) {
  const DTypeSet allowed =
      allowed_dtypes(trial.signature, *trial.twin, trial.answer.outputs[violation.output].port,
                     trial.answer.notes.attributes_read_for_dtype != 0);
  return allowed.empty() || allowed.contains(DType::float32);
}

bool is_change(const Violation& violation, DifferenceKind kind) {
  return violation.cause.subject == name_of(kind);
}

bool is_tiled(const Trial& trial) { return trial.twin != nullptr && trial.twin->is_tiled(); }

/// Whether an input or an output of a tiled case has such a shape.
bool has_shape(const Trial& trial, auto is_such) {
  return has_tensor(*trial.twin, [&](const Tensor& it) { return is_such(it.shape); }) ||
         std::ranges::any_of(trial.answer.tiling.outputs, is_such, &Output::shape);
}

bool has_only_empty_outputs(const Trial& trial) {
  const List<Output>& outputs = trial.answer.tiling.outputs;
  return !outputs.empty() && std::ranges::all_of(outputs, &Shape::is_empty, &Output::shape);
}

bool has_unrealistic_size(const Trial& trial, const Violation& violation) {
  constexpr std::int64_t kLargest = 1 << 30;
  constexpr std::int64_t kLongestRow = 1 << 24;
  const auto is_huge = [](const Shape& shape) {
    double size = 1;
    for (const std::int64_t dim : shape) size *= static_cast<double>(std::max<std::int64_t>(dim, 1));
    return size > kLargest || (shape.rank() > 1 && std::ranges::max(shape) > kLongestRow);
  };
  // This law also tries a larger case than its twin.
  const bool was_enlarged =
      violation.cause.law == Law::tiling_size && trial.answer.tiling.notes.size_lost == kNoSite;
  return was_enlarged || has_shape(trial, is_huge) || largest_number(*trial.twin) > kLargest;
}

constexpr auto kRules = std::to_array<Rule>({
    {"valid-twin", raise_to_error, Law::accepts_unknown, "a model says that the static case is valid",
     [](Trial& trial, const Violation&) { return trial.is_plainly_valid(); }},

    {"declared-support", raise_to_error, Law::accepts_unknown, "the OpDef declares support for such unknowns",
     [](Trial& trial, const Violation& it) {
       return it.trust >= Trust::plausible && support_for_hidden(trial) == Support::on &&
              refuses_shapes(trial);
     }},

    {"declared-unsupported", dismiss, Law::accepts_unknown, "the OpDef turns support for such unknowns off",
     [](Trial& trial, const Violation&) { return support_for_hidden(trial) == Support::off; }},

    {"ordinary-product", raise_to_error, Law::narrowing, "two dims of 65,536 are enough",
     [](Trial&, const Violation& it) { return it.cause.aspect == Aspect::product; }},

    {"derived-range", lower_to_warning, Law::range,
     "only a graph that is compiled with shape ranges makes these calls",
     [](Trial&, const Violation& it) { return it.cause.aspect == Aspect::bounds; }},

    {"range-of-another-rank", lower_to_warning, Law::range,
     "only a graph that is compiled with shape ranges passes the range on",
     [](Trial&, const Violation& it) { return it.cause.aspect == Aspect::other_rank; }},

    {"known-dim", lower_to_note, Law::range,
     "the engine takes a known dim from the shape, whatever its range says",
     [](Trial&, const Violation& it) { return it.cause.aspect == Aspect::known_dim; }},

    {"unusual-bounds", dismiss, Law::range,
     "the ranges let sizes that must agree differ, so their ends need not be valid",
     [](Trial& trial, const Violation& it) {
       return it.cause.aspect == Aspect::bounds && !has_usual_ranges(trial);
     }},

    {"unusual-range", lower_to_note, Law::range,
     "the range is derived, and only ranges that users seldom give make it wrong",
     [](Trial& trial, const Violation&) {
       return trial.functions.range == nullptr && !has_usual_ranges(trial);
     }},

    {"value-depend", lower_to_note, Law::declared_data,
     "the OpDef says ValueDepend, which some builds turn into that list",
     [](Trial& trial, const Violation&) {
       return trial.signature.inputs[trial.answer.notes.undeclared_port].data_dependent;
     }},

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

    {"dtype-beyond-device-limit", lower_to_warning, Law::reference, "the case breaks a device limit, so no kernel may have these dtypes",
 [](Trial& trial, const Violation& it) { return it.cause.aspect == Aspect::wrong_dtype && trial.verdict.broken != 0; }},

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

    {"empty-list", lower_to_warning, Law::no_crash,
     "it needs a dynamic input with no instance, and nothing says that that is valid",
     [](Trial& trial, const Violation&) {
       return trial.model == nullptr && !trial.has_evidence() && needs_empty_list(trial);
     }},

    {"not-a-number", lower_to_warning, Law::no_crash, "it needs a NaN or an infinity",
     [](Trial& trial, const Violation&) { return has_non_finite(*trial.twin); }},

    {"untrusted-static-case", lower_to_warning, Law::well_formed,
     "nothing says that this static case is valid, or that it uses the output",
     [](Trial& trial, const Violation& it) {
       return is_static_flaw(trial, it.output) && it.trust < Trust::derived &&
              it.cause.aspect != Aspect::dims_dropped;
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

    {"dtype-unset", lower_to_warning, Law::dtype, "the declaration allows float32, which an unset output has",
     [](Trial& trial, const Violation& it) {
       return it.cause.aspect == Aspect::dtype_unset && may_stay_float32(trial, it);
     }},

    {"dtype-chosen-elsewhere", lower_to_warning, Law::dtype,
     "an attribute, a chip or an optional input may choose this dtype, and a declaration cannot say so",
     [](Trial& trial, const Violation& it) {
       return it.cause.aspect != Aspect::dtype_unset && !declaration_covers_dtype(trial, it.output);
     }},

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
              std::ranges::contains(trial.signature.inputs, it.cause.subject, &Port::name);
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

    {"legacy-function", lower_to_warning, std::nullopt,
     "the engine gives unknowns to the operator's INFER_FUNC_REG function instead",
     [](Trial& trial, const Violation&) { return trial.has_legacy_function && trial.hiding != nullptr; }},

    {"empty-outputs", lower_to_warning, std::nullopt,
     "every output is empty, and the engine then skips tiling",
     [](Trial& trial, const Violation&) { return is_tiled(trial) && trial.functions.infers_shapes() && has_only_empty_outputs(trial); }},

    {"rank-above-8", lower_to_warning, std::nullopt, "it needs a rank above 8, which kernels seldom support",
     [](Trial& trial, const Violation&) {
       return is_tiled(trial) && has_shape(trial, [](const Shape& it) { return it.rank() > 8; });
     }},

    {"unrealistic-size", lower_to_warning, std::nullopt,
     "it needs more than 2^30 elements, such a number, or a dim above 2^24 beside others",
     [](Trial& trial, const Violation& it) { return is_tiled(trial) && has_unrealistic_size(trial, it); }},

    {"odd-tiled-case", lower_to_warning, std::nullopt,
     "a model calls the case invalid, tiling expects another rank, or the case is otherwise odd",
     [](Trial& trial, const Violation& it) { return is_tiled(trial) && it.trust == Trust::implausible; }},

    {"guessed-outputs", lower_to_warning, std::nullopt,
     "it has no shape function, so its outputs are guessed",
     [](Trial& trial, const Violation&) {
       return is_tiled(trial) && !trial.functions.infers_shapes() && (trial.answer.tiling.notes.read_output_shape || has_only_empty_outputs(trial));
     }},

    {"library-error", lower_to_warning, Law::logged_error,
     "asc-devkit logs it, and the checkout may be older than the tree",
     [](Trial& trial,
        const Violation&) { return is_tiled(trial) && trial.answer.tiling.notes.library_logged; }},

    {"no-workspace", lower_to_warning, Law::tiling_data, "the kernel may need no workspace",
     [](Trial&, const Violation& it) { return it.cause.aspect == Aspect::no_workspace; }},

    {"scalars", lower_to_warning, Law::tiling_agrees,
     "the operator may be documented to need a rank of 1 or more",
     [](Trial&, const Violation& it) { return it.cause.aspect == Aspect::scalars; }},

    {"changed-tiling", lower_to_note, Law::unchanged,
     "tiling changes with its kernel, and only a device can judge the pair",
     [](Trial&, const Violation& it) { return is_change(it, DifferenceKind::changed_tiling); }},

    {"misordered", raise_to_error, Law::declaration, "functions find ports and attributes by their places",
     [](Trial&, const Violation& it) { return it.cause.aspect == Aspect::other_order; }},

    {"same-places", lower_to_note, Law::declaration, "what both declare is in the same place",
     [](Trial&, const Violation& it) { return it.cause.aspect == Aspect::other_spelling; }},

    {"legacy-dtypes", lower_to_note, Law::declaration,
     "the toolkit's own library may infer them for a built-in operator",
     [](Trial& trial, const Violation& it) {
       return it.cause.aspect == Aspect::no_dtypes && !trial.is_custom;
     }},

    {"unreadable-row", lower_to_note, Law::expectation,
     "a table is written for a kernel, and only advises a search",
     [](Trial& trial, const Violation&) { return trial.twin == nullptr; }},
});

/// A lower rank is the better witness. The tree's own call is the one that its owner knows, and a read past a
/// rank shows that the function expects other ranks. One that tiling accepts comes before both.
int rank_witness(Trial& trial) {
  const int rank = trial.has_evidence()
                       ? (trial.implausibility() < kRare ? -2 : -1)
                       : trial.implausibility() + (trial.answer.notes.read_past_rank ? kRare : 0);
  return rank < kRare && trial.tiling_accepts() ? rank - 2 * kRare : rank;
}

void describe_witness(Trial& trial, Violation& violation) {
  const bool is_usual = violation.implausibility < kRare || violation.cause.aspect == Aspect::overread;
  violation.is_ordinary =
      violation.trust >= Trust::plausible && is_usual &&
      (trial.has_evidence() || (magnitude(*trial.twin) <= kHuge && largest_number(*trial.twin) < INT32_MAX));
  if (is_tiled(trial)) violation.is_ordinary &= !has_unrealistic_size(trial, violation);
  violation.tiling_accepts = trial.tiling_accepts();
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
