#include "properties/search/neighbours.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/text/print.h"
#include "core/text/witness.h"
#include "host/runtime/guard.h"
#include "properties/generate/fields.h"
#include "properties/generate/plausibility.h"
#include "properties/search/replay.h"

namespace infercheck::properties {
namespace {

/// The edges of the last call, sorted.
std::vector<std::uint32_t> last_path() {
  const std::span<const std::uint32_t> edges = host::last_trace().edges;
  std::vector<std::uint32_t> path(edges.begin(), edges.end());
  std::ranges::sort(path);
  return path;
}

/// Within one shape or list, equal numbers hide a mix-up of the two, and 0 and 1 hide most arithmetic.
int count_dull_numbers(const Signature& signature, const Case& c) {
  List<Field> fields;
  list_fields(signature, c, fields);
  std::set<std::tuple<Field::Kind, std::uint32_t, std::uint32_t, std::int64_t>> seen;
  return static_cast<int>(std::ranges::count_if(fields, [&](const Field& it) {
    if (it.kind == Field::Kind::rank) return it.value < 2;
    return it.is_number() &&
           (!seen.emplace(it.kind, it.port, it.instance, it.value).second || it.value == 0 || it.value == 1);
  }));
}

class PassSearch {
 public:
  PassSearch(const Target& target, Law law, const Case& witness, const std::optional<Case>& twin)
      : target_(target), law_(law), trial_(target), failing_{twin.value_or(witness), {}} {
    if (twin && !find_hiding(*twin, witness, failing_.hiding)) failing_.hiding.clear();
    blame(target.domain.signature, failing_.hiding, culprit_);
    run_sample(trial_, failing_, {});
    path_ = last_path();
    if (law == Law::rejects_invalid) broken_ = trial_.verdict.broken;
  }

  const Case& failing_case() const { return failing_.twin; }

  /// Tries a static case with what the witness hides, in each way that it can be hidden.
  void consider(const Case& c) {
    if (failing_.hiding.empty()) return consider({c, {}}, 0);
    std::uint64_t way = 0;
    for_each_hiding(c, [&](const Hiding& hiding) {
      Culprit culprit;
      blame(target_.domain.signature, hiding, culprit);
      if (culprit != culprit_) return;
      Sample sample{c, hiding};
      if (law_ != Law::range || add_ranges(c, random_, sample.hiding)) consider(sample, ++way);
    });
  }

  /// The best of each kind, those nearest to the witness's path first, and then the second best.
  std::vector<std::string> choose() {
    constexpr std::size_t kMostPasses = 8;
    std::map<std::pair<std::size_t, Merit>, const Sample*> in_turn;
    for (const auto& [kind, samples] : by_kind_) {
      std::size_t turn = 0;
      for (const auto& [merit, sample] : samples) in_turn.try_emplace({turn++, merit}, &sample);
    }
    std::vector<std::string> lines;
    for (const auto& [place, sample] : in_turn) {
      if (lines.size() == kMostPasses) break;
      Case variant;
      hide(sample->twin, sample->hiding, variant);
      const auto twin = sample->hiding.empty() ? std::nullopt : std::optional(sample->twin);
      if (replay_witness(target_, variant, twin, {.only = law_}).empty())
        lines.push_back(std::get<3>(place.second));
    }
    std::ranges::sort(lines);
    return lines;
  }

 private:
  /// The lesser is the better. It ends with the sample's line.
  using Merit = std::tuple<std::size_t, int, std::size_t, std::string>;

  bool has_something_to_say() {
    if (law_ == Law::rejects_invalid) return trial_.verdict.broken == broken_;
    const Trust needed =
        has_trait(law_, kRestsOnModel) && trial_.model != nullptr ? Trust::trusted : Trust::plausible;
    return trial_.answer.accepted() && trial_.trust() >= needed;
  }

  void consider(const Sample& sample, std::uint64_t way) {
    const Signature& signature = target_.domain.signature;
    if (host::guard_needs_restart() || implausibility(target_.domain, sample.twin) >= kRare ||
        magnitude(sample.twin) > kHuge)
      return;
    run_sample(trial_, sample, {.thorough = true, .only = law_});
    const std::vector<std::uint32_t> path = last_path();
    if (!has_something_to_say()) return;
    apply_laws(trial_);
    if (std::ranges::any_of(trial_.violations, [&](const Violation& it) {
          return it.cause.law == law_ || it.cause.law == Law::no_crash;
        }))
      return;
    std::vector<std::uint32_t> missed;
    std::ranges::set_difference(path_, path, std::back_inserter(missed));
    std::uint64_t kind = mix(way, top_rank(sample.twin));
    for (const std::uint32_t edge : path) kind = mix(kind, edge);
    const std::string line = to_line({.call = to_text(signature, trial_.current_case()),
                                      .twin = sample.hiding.empty() ? "" : to_text(signature, sample.twin)},
                                     "  ");
    by_kind_[kind].try_emplace({missed.size(), count_dull_numbers(signature, sample.twin), line.size(), line},
                               sample);
  }

  const Target& target_;
  const Law law_;
  Trial trial_;
  Random random_{0};
  Sample failing_;
  Culprit culprit_;
  std::vector<std::uint32_t> path_;
  std::uint64_t broken_ = 0;
  std::map<std::uint64_t, std::map<Merit, Sample>> by_kind_;
};

}  // namespace

bool is_evidence(const Target& target, const Case& c, const Expectation& expectation, bool may_be_nonsense) {
  Trial trial(target);
  trial.open(c, {});
  if (!meets(trial.answer, expectation)) return false;
  if (!may_be_nonsense || !trial.answer.accepted() || !has_static_shapes(c)) return true;
  if (trial.verdict.validity == reference::Validity::invalid && target.namesake.empty()) return false;
  return !trial.answer.notes.read_past_rank || trial.rerun_with_poison(c, trial.answer, false) == nullptr;
}

std::vector<Case> derive_cases(const Target& target, const Case& valid) {
  constexpr std::int64_t kLargestFixedSize = 4;
  const Signature& signature = target.domain.signature;
  List<Field> fields;
  list_fields(signature, valid, fields);
  const auto is_free_dim = [&](const Field& field) {
    return field.kind == Field::Kind::dim && !valid.inputs[field.port][field.instance].constant;
  };
  std::set<std::int64_t> sizes;
  for (const Field& field : fields) {
    if (is_free_dim(field) && field.value > kLargestFixedSize && field.value < INT32_MAX)
      sizes.insert(field.value);
  }
  for (const Field& field : fields) {
    if (field.is_number() && !is_free_dim(field)) sizes.erase(field.value);
  }
  Outcome outcome;
  target.subject.run(valid, {}, outcome);
  const std::vector<std::uint32_t> path = last_path();
  std::vector<Case> derived;
  for (const std::int64_t size : sizes) {
    Case c = valid;
    for (const Field& field : fields) {
      if (is_free_dim(field) && field.value == size) set_field(signature, c, field, 2 * size);
    }
    target.subject.run(c, {}, outcome);
    if (outcome.accepted() && last_path() == path) derived.push_back(std::move(c));
  }
  return derived;
}

std::optional<Case> derive_static_case(const Target& target, const Case& valid) {
  constexpr std::int64_t kUsualSize = 16;
  std::vector<Shape> shapes;
  for_each_tensor(valid, [&](const Tensor& tensor, std::size_t, std::size_t) {
    if (!tensor.constant) shapes.push_back(tensor.shape);
  });
  // Between different shapes, any two unknown dims may have to be equal.
  const bool can_differ = std::ranges::all_of(shapes, [&](const Shape& it) { return it == shapes[0]; });
  Case c = valid;
  for_each_tensor(c, [&](Tensor& tensor, std::size_t, std::size_t) {
    for (std::size_t axis = 0; axis < tensor.shape.rank(); ++axis) {
      if (tensor.shape[axis] != kUnknownDim) continue;
      const auto knows = std::ranges::find_if(
          shapes, [&](const Shape& it) { return it.rank() == tensor.shape.rank() && it[axis] > 1; });
      std::int64_t size = knows != shapes.end()
                              ? (*knows)[axis]
                              : kUsualSize * static_cast<std::int64_t>(can_differ ? axis + 1 : 1);
      if (!tensor.ranges.empty() && !tensor.ranges[axis].contains(size))
        size = std::max<std::int64_t>(tensor.ranges[axis].min, tensor.ranges[axis].max);
      tensor.shape[axis] = size;
    }
    tensor.ranges.clear();
  });
  if (!is_static(target.domain.signature, c)) return std::nullopt;
  Trial trial(target);
  trial.open(c, {});
  return trial.trust() >= Trust::plausible && trial.answer.accepted() ? std::optional(c) : std::nullopt;
}

std::vector<std::string> find_passes(const Target& target, const CasePool& accepted, Law law,
                                     const Case& witness, const std::optional<Case>& twin) {
  constexpr int kMutations = 400;
  PassSearch search(target, law, witness, twin);
  if (!can_be_twin(target.domain.signature, search.failing_case())) return {};
  for (const CasePool::Entry& entry : accepted.entries()) search.consider(entry.c);
  Random random(0);
  Mutator mutator(target.domain, random);
  Case c;
  for (int step = 0; step < kMutations; ++step) {
    // Short walks, from the witness and from the other cases in turn.
    if (step % 4 == 0)
      c = step % 8 == 0 || accepted.empty() ? search.failing_case() : accepted.pick(random).c;
    mutator.mutate(c);
    search.consider(c);
  }
  return search.choose();
}

}  // namespace infercheck::properties
