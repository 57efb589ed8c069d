#include "properties/trial/trial.h"
#include "properties/generate/plausibility.h"

#include <bit>

namespace infercheck::properties {
namespace {

bool may_have_overread(const Notes& notes) {
  return notes.overread != kNoSite || notes.raw_data_read != kNoSite;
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

bool same_answer(const Outcome& left, const Outcome& right) {
  return left.status == right.status &&
         (!left.accepted() ||
          (left.outputs == right.outputs &&
           (!left.tiling.was_called() || left.tiling.launch.repeats(right.tiling.launch))));
}

bool same_shapes(const Outcome& left, const Outcome& right) {
  return left.accepted() && right.accepted() &&
         std::equal(left.outputs.begin(), left.outputs.end(), right.outputs.begin(), right.outputs.end(),
                    [](const Output& a, const Output& b) { return a.shape == b.shape; });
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
      namesake(target.namesake),
      severities(target.severities),
      may_not_broadcast(target.may_not_broadcast),
      has_legacy_function(target.has_legacy_function),
      is_custom(target.subject.op().is_custom),
      tiling(target.tiling),
      subject_(target.subject) {}

void Trial::run(const Case& c, bool dtypes, std::int64_t poison, Outcome& outcome) {
  subject_.run(
      c,
      {.call =
           {.dtypes = dtypes, .message = options.explain, .poison = poison, .watch_values = options.thorough},
       .probes = {.patient = options.explain, .stacks = options.explain, .frames = options.thorough}},
      outcome);
}

void Trial::evaluate(const Case& c, reference::Verdict& result) {
  if (has_non_finite(c)) {
    result = {.validity = reference::Validity::unspecified};
  } else if (answer.notes.read_chip && c.chip.empty()) {
    // A function that asks for the chip may enforce that chip's limits.
    on_chip_ = c;
    on_chip_.chip = signature.default_chip;
    model->evaluate(on_chip_, result);
  } else {
    model->evaluate(c, result);
  }
}

void Trial::open(const Case& c, const JudgeOptions& how) {
  options = how;
  twin = &c;
  hiding = nullptr;
  implausibility_.reset();
  trust_.reset();
  tiling_accepts_.reset();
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

void Trial::open_crashed(const Case& c, std::string kind) {
  options = {.explain = true};
  twin = &c;
  answer = {.status = Status::crashed, .reason = std::move(kind)};
  // A process that died cannot say how far it got.
  if (c.is_tiled()) answer.tiling.stage = TilingOutcome::Stage::called;
}

void Trial::run_variant(const Hiding& how) {
  hiding = &how;
  violations.clear();
  hide(*twin, how, variant);
  run(variant, ran_dtypes(), 0, variant_answer);
}

const Outcome& Trial::probe(const Case& c, bool dtypes) {
  run(c, dtypes, 0, probed_);
  return probed_;
}

const Outcome& Trial::tile_with(std::span<const Shape> outputs) {
  subject_.run(*twin, {.call = {.other_shapes = outputs}}, probed_);
  return probed_;
}

bool Trial::tiling_accepts() {
  if (!domain.tiles() || twin->is_tiled() || !answer.accepted()) return false;
  if (!tiling_accepts_) {
    on_chip_ = *twin;
    on_chip_.tiler = Tiler::graph;
    if (on_chip_.chip.empty()) on_chip_.chip = domain.tiled_chips[0];
    subject_.run(on_chip_, {}, trust_check_);
    tiling_accepts_ = trust_check_.accepted();
  }
  return *tiling_accepts_;
}

const reference::Verdict& Trial::consult(const Case& c) {
  evaluate(c, consulted_);
  return consulted_;
}

bool Trial::differs_with_poison(const Case& c, const Outcome& outcome, bool dtypes, Outcome& rerun) {
  if (!may_have_overread(outcome.notes)) return false;
  // One value might be an axis out of range either way, happen to equal a dim, or be lost in a division.
  for (const std::int64_t poison : {1, 7, 1024}) {
    run(c, dtypes, poison, rerun);
    const bool same =
        dtypes || !outcome.accepted() ? same_answer(rerun, outcome) : same_shapes(rerun, outcome);
    if (!same) return true;
  }
  return false;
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
