#include "properties/laws/trial.h"

#include <bit>

#include "properties/generate/fields.h"
#include "properties/laws/oddness.h"

namespace infercheck::properties {
namespace {

bool may_have_overread(const Notes& notes) {
  return notes.overread != kNoSite || notes.raw_data_read != kNoSite;
}

/// A size of 0 slips through most checks, for example as if it broadcast, so such a twin is seldom valid.
bool has_empty_data(const Case& c) {
  bool found = false;
  for_each_tensor(c, [&](const Tensor& tensor, std::size_t, std::size_t) {
    found |= !tensor.constant && tensor.shape.is_empty();
  });
  return found;
}

bool has_negative_number(const Case& c) {
  const auto any_negative = [](const List<std::int64_t>& values) {
    return std::any_of(values.begin(), values.end(), [](std::int64_t value) { return value < 0; });
  };
  bool found = false;
  for_each_tensor(
      c, [&](const Tensor& tensor, std::size_t, std::size_t) { found |= any_negative(tensor.ints); });
  for (const Attribute& attribute : c.attributes) found |= any_negative(attribute.ints);
  return found;
}

}  // namespace

std::uint64_t broken_semantics(const reference::Model& model, const reference::Verdict& verdict) {
  std::uint64_t mask = 0;
  for (std::uint64_t rest = verdict.broken; rest != 0; rest &= rest - 1) {
    const int index = std::countr_zero(rest);
    if (model.constraints()[index].semantic) mask |= mask_bit(index);
  }
  return mask;
}

bool is_modelled(const reference::Verdict& verdict, std::size_t index) {
  return index < verdict.outputs.size() && (verdict.open_outputs & mask_bit(index)) == 0;
}

bool same_answer(const Outcome& left, const Outcome& right) {
  return left.status == right.status && (!left.accepted() || left.outputs == right.outputs);
}

bool same_shapes(const Outcome& left, const Outcome& right) {
  return left.accepted() && right.accepted() &&
         std::equal(left.outputs.begin(), left.outputs.end(), right.outputs.begin(), right.outputs.end(),
                    [](const Output& a, const Output& b) { return a.shape == b.shape; });
}

bool is_malformed(const Output& output) {
  const Shape& shape = output.shape;
  return output.excess_rank != 0 ||
         (!shape.has_unknown_rank() &&
          std::any_of(shape.begin(), shape.end(), [](std::int64_t dim) { return dim < kUnknownDim; }));
}

bool is_written(const Outcome& outcome, std::size_t index) {
  const OutputSites& writes = outcome.writes[index];
  const std::uint32_t all = (1U << outcome.outputs[index].shape.rank()) - 1;
  return writes.rank != kNoSite && (writes.dims_written & all) == all;
}

std::optional<std::size_t> find_conflict(const Shape& left, const Shape& right) {
  if (left.has_unknown_rank() || right.has_unknown_rank()) return std::nullopt;
  if (left.rank() != right.rank()) return kMaxRank;
  for (std::size_t axis = 0; axis < left.rank(); ++axis) {
    if (left[axis] != right[axis] && left[axis] != kUnknownDim && right[axis] != kUnknownDim) return axis;
  }
  return std::nullopt;
}

Site site_of(const Outcome& outcome, std::size_t index, std::size_t axis) {
  const OutputSites& writes = outcome.writes[index];
  return axis < kMaxRank && (writes.dims_written >> axis & 1U) != 0 ? writes.dims[axis] : writes.rank;
}

Trial::Trial(const Target& target)
    : domain(target.domain),
      signature(target.domain.signature),
      model(target.model),
      functions(target.subject.functions()),
      subject_(target.subject) {}

void Trial::run(const Case& c, bool dtypes, std::int64_t filler, Outcome& outcome) {
  subject_.run(c,
               {.call = {.dtypes = dtypes, .message = options.explain, .filler = filler},
                .probes = {.patient = options.explain, .stacks = options.explain}},
               outcome);
}

void Trial::evaluate(const Case& c, reference::Verdict& result) {
  // A function that asks for the chip may enforce that chip's limits.
  if (answer.notes.read_chip && c.chip.empty()) {
    on_chip_ = c;
    on_chip_.chip = kDefaultChip;
    model->evaluate(on_chip_, result);
  } else {
    model->evaluate(c, result);
  }
}

void Trial::open(const Case& c, const JudgeOptions& how) {
  options = how;
  twin = &c;
  hiding = nullptr;
  oddness_.reset();
  trust_.reset();
  violations.clear();
  run(c, true, 0, answer);
  if (model == nullptr) return;
  evaluate(c, verdict);
  // With values missing, the verdict is about a set of cases, and this one is no witness.
  if (!is_static(signature, c)) {
    verdict.validity = reference::Validity::unspecified;
    verdict.broken = 0;
  }
}

void Trial::run_variant(const Hiding& how) {
  hiding = &how;
  violations.clear();
  hide(*twin, how, variant);
  // The dtype function sees no shapes, so it matters only if it may be what refused the twin.
  run(variant, !answer.accepted(), 0, variant_answer);
}

const Outcome& Trial::probe(const Case& c, bool dtypes) {
  run(c, dtypes, 0, probed_);
  return probed_;
}

const reference::Verdict& Trial::consult(const Case& c) {
  evaluate(c, consulted_);
  return consulted_;
}

bool Trial::differs_with_filler(const Case& c, const Outcome& outcome, bool dtypes, Outcome& rerun) {
  if (!may_have_overread(outcome.notes)) return false;
  // One value might be an axis out of range either way, happen to equal a dim, or be lost in a division.
  for (const std::int64_t filler : {1, 7, 1024}) {
    run(c, dtypes, filler, rerun);
    const bool same =
        dtypes || !outcome.accepted() ? same_answer(rerun, outcome) : same_shapes(rerun, outcome);
    if (!same) return true;
  }
  return false;
}

int Trial::oddness() {
  if (!oddness_) oddness_ = properties::oddness(domain, *twin);
  return *oddness_;
}

Trust Trial::find_trust() {
  if (is_plainly_valid() || options.vouched) return Trust::trusted;
  if (verdict.broken != 0 || !answer.accepted() || oddness() >= kImplausible) return Trust::implausible;
  for (std::size_t index = 0; index < answer.outputs.size(); ++index) {
    const Output& output = answer.outputs[index];
    // An output that is left alone altogether may be unused, and says nothing about the case.
    const bool half_written = answer.writes[index].rank != kNoSite && !is_written(answer, index);
    if (half_written || output.shape.rank() == kMaxRank) return Trust::implausible;
    // A negative number that reaches an answer as -1 is nonsense accepted, not an unknown.
    if (is_malformed(output) || (!output.shape.is_static() && oddness() > 1 && has_negative_number(*twin)))
      return Trust::implausible;
  }
  // Reading an attribute at the wrong width is the function's own fault, and says nothing about the case.
  if (!answer.notes.read_past_rank && answer.notes.raw_data_read == kNoSite) return Trust::plausible;
  return differs_with_filler(*twin, answer, false, trust_check_) ? Trust::implausible : Trust::plausible;
}

Trust Trial::trust() {
  if (!trust_) trust_ = find_trust();
  return *trust_;
}

Trust Trial::trust_in_variant() {
  const auto any = [&](auto test) { return std::any_of(hiding->begin(), hiding->end(), test); };
  // The engine keeps such an input constant.
  if (any([&](const Veil& veil) { return signature.inputs[veil.port].must_be_constant; }))
    return Trust::implausible;
  // With every rank in sight, a read past one shows that the function expects other ranks than the twin has.
  const bool hides_rank = any([](const Veil& veil) { return veil.kind == Veil::Kind::rank; });
  const bool is_suspect = has_empty_data(*twin) || (!hides_rank && variant_answer.notes.read_past_rank);
  return trust() == Trust::plausible && is_suspect ? Trust::implausible : trust();
}

Violation& Trial::add(const Charge& charge) {
  const Trust witness_trust = std::max(hiding == nullptr ? trust() : trust_in_variant(), charge.least_trust);
  const bool doubtful =
      charge.needs_trust && (witness_trust == Trust::implausible || magnitude(*twin) > kHuge);
  violations.resize_for_overwrite(violations.size() + 1);
  Violation& violation = violations.back();
  violation.law = charge.law;
  violation.key = charge.key;
  violation.site = charge.site;
  violation.severity = doubtful ? std::min(charge.severity, Severity::warning) : charge.severity;
  violation.trust = witness_trust;
  violation.oddness = oddness();
  return violation;
}

Account Trial::finish(Account account) const {
  if (!account.witness) account.witness = hiding != nullptr ? variant : *twin;
  if (!account.twin && hiding != nullptr) account.twin = *twin;
  return account;
}

std::string Trial::output_name(const Outcome& outcome, std::size_t index) const {
  const std::size_t port = outcome.outputs[index].port;
  const Port& declared = signature.outputs[port];
  if (declared.presence != Presence::dynamic) return declared.name;
  std::size_t instance = 0;
  while (instance < index && outcome.outputs[index - instance - 1].port == port) ++instance;
  return declared.name + "[" + std::to_string(instance) + "]";
}

}  // namespace infercheck::properties
