#include "properties/generate/fields.h"
#include "properties/generate/plausibility.h"
#include "properties/trial/trial.h"

// Operators leave much validation to later stages, so an accepted case need not be a valid one. This file
// says how far a static case can be believed: trusted if a model, a stored case or a test says that it is
// valid, derived if it is such a case with other sizes, plausible if both it and its answer look ordinary,
// and otherwise implausible.
namespace infercheck::properties {
namespace {

/// Checks are seldom written with a size of 0 in mind, so accepting such a case says little about it.
bool has_empty_data(const Case& c) {
  return has_tensor(c, [](const Tensor& tensor) { return !tensor.constant && tensor.shape.is_empty(); });
}

bool has_negative_number(const Case& c) {
  const auto is_negative = [](const auto& it) {
    return std::ranges::any_of(it.ints, [](auto n) { return n < 0; });
  };
  return has_tensor(c, is_negative) || std::ranges::any_of(c.attributes, is_negative);
}

/// Nothing in it could be a rank above 8.
bool has_only_small_numbers(const Signature& signature, const Case& c) {
  List<Field> fields;
  list_fields(signature, c, fields);
  return std::ranges::all_of(fields, [](const Field& it) {
    return it.kind == Field::Kind::dtype || it.kind == Field::Kind::format || it.kind == Field::Kind::size ||
           (it.value >= -8 && it.value <= 8);
  });
}

}  // namespace

int Trial::implausibility() {
  if (!implausibility_) implausibility_ = properties::implausibility(domain, *twin);
  return *implausibility_;
}

Trust Trial::find_trust() {
  if (is_plainly_valid() || options.evidence == Evidence::valid) return Trust::trusted;
  if (has_evidence() && verdict.broken == 0) return Trust::derived;
  // Tiling is where a call is validated, so it has to cope with any ordinary one that inference lets through.
  if (twin->is_tiled()) {
    const bool is_odd = verdict.validity == reference::Validity::invalid ||
                        implausibility() >= kImplausible || answer.notes.read_past_rank ||
                        !answer.tiling.was_called();
    return is_odd ? Trust::implausible : Trust::plausible;
  }
  if (verdict.broken != 0 || !answer.accepted() || implausibility() >= kImplausible)
    return Trust::implausible;
  for (std::size_t index = 0; index < answer.outputs.size(); ++index) {
    const Output& output = answer.outputs[index];
    // An output that is left alone altogether may be unused, and says nothing about the case.
    const bool half_written = answer.writes[index].rank != kNoSite && !is_written(answer, index);
    if (half_written || output.shape.rank() == kMaxRank) return Trust::implausible;
    // A negative number that reaches an answer as -1 is nonsense accepted, not an unknown.
    if (is_malformed(output) ||
        (!output.shape.is_static() && implausibility() > 1 && has_negative_number(*twin)))
      return Trust::implausible;
  }
  // Reading an attribute at the wrong width is the function's own fault, and says nothing about the case.
  if (!answer.notes.read_past_rank && answer.notes.raw_data_read == kNoSite) return Trust::plausible;
  return differs_with_poison(*twin, answer, false, trust_check_) ? Trust::implausible : Trust::plausible;
}

Trust Trial::trust() {
  if (!trust_) trust_ = find_trust();
  return *trust_;
}

/// For the faults that make their own witness look implausible.
bool Trial::looks_ordinary(const Cause& cause) {
  const bool overruns_buffer = cause.aspect == Aspect::overread && answer.accepted();
  if (!overruns_buffer && !has_trait(cause.law, kSpoilsAnswer) && cause.aspect != Aspect::dims_dropped)
    return false;
  return !answer.notes.read_past_rank && implausibility() < kRare && verdict.broken == 0 &&
         (cause.aspect != Aspect::dims_dropped || has_only_small_numbers(signature, *twin));
}

Trust Trial::trust_in_witness(const Cause& cause) {
  // So that a pair of calls that shows the fault in a fresh process is the better witness.
  if (cause.aspect == Aspect::earlier_calls) return std::min(trust(), Trust::plausible);
  if (hiding == nullptr)
    return std::max(trust(), looks_ordinary(cause) ? Trust::plausible : Trust::implausible);
  const auto any = [&](auto test) { return std::ranges::any_of(*hiding, test); };
  // The engine keeps such an input constant.
  if (any([&](const HiddenInput& hidden) { return signature.inputs[hidden.port].must_be_constant; }))
    return Trust::implausible;
  // With every rank in sight, a read past one shows that the function expects other ranks than the twin has.
  const bool hides_rank =
      any([](const HiddenInput& hidden) { return hidden.kind == HiddenInput::Kind::rank; });
  const bool is_suspect = has_empty_data(*twin) || (!hides_rank && variant_answer.notes.read_past_rank);
  return trust() == Trust::plausible && is_suspect ? Trust::implausible : trust();
}

}  // namespace infercheck::properties
