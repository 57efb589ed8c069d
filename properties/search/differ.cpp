#include "properties/search/differ.h"

#include "core/text/print.h"
#include "host/runtime/guard.h"
#include "properties/laws/oddness.h"

namespace infercheck::properties {
namespace {

constexpr std::size_t kMostCauses = 200;
constexpr std::size_t kShrinkBudget = 3'000;
constexpr std::size_t kRandomVariants = 2;

bool fits(const Hiding& hiding, const Case& twin) {
  return std::ranges::all_of(hiding, [&](const Veil& veil) {
    const List<Tensor>& instances = twin.inputs[veil.port];
    return veil.instance < instances.size() && veil.ranges.empty() &&
           veil.dims >> instances[veil.instance].shape.rank() == 0 &&
           (veil.kind != Veil::Kind::values || instances[veil.instance].constant);
  });
}

/// Any regrouping of a formula moves the point at which it overflows, and no tensor is that large.
bool overflows_on_absurd_sizes(const Case& twin, const std::array<Outcome, 2>& answers) {
  const auto overflows = [](const Outcome& answer) {
    return answer.status == Status::crashed && answer.reason.ends_with("-overflow") &&
           !answer.reason.ends_with("buffer-overflow") && answer.reason != "stack-overflow";
  };
  return std::ranges::any_of(answers, overflows) && magnitude(twin) > kHuge;
}

}  // namespace

Differ::Differ(const Target& old_version, const Target& new_version, const Target& lead, std::uint64_t seed,
               Counts& counts, Sink sink)
    : versions_{&old_version, &new_version},
      lead_(lead),
      same_layout_(have_same_layout(old_version.subject.signature(), new_version.subject.signature())),
      counts_(counts),
      sink_(std::move(sink)),
      random_(seed),
      generator_(lead.domain, random_),
      mutator_(lead.domain, random_),
      edge_levels_(2 * (std::size_t{host::edge_count()} + 1)) {}

/// An edge counts as new again when an accepted case takes it, and again when an ordinary one does.
void Differ::absorb_edges(const Outcome& answer, bool of_variant, int level) {
  const auto reached = static_cast<std::uint8_t>(answer.accepted() ? 1 + level : 1);
  for (const std::uint32_t edge : host::last_trace().edges) {
    std::uint8_t& known = edge_levels_[2 * edge + (of_variant ? 1 : 0)];
    novel_ |= reached > known;
    known = std::max(known, reached);
  }
}

/// False if one version cannot be given the case. With a level, the run also counts as coverage.
bool Differ::run_both(const Sample& sample, const host::RunOptions& options, int level) {
  const bool hides = !sample.hiding.empty();
  if (hides) hide(sample.twin, sample.hiding, variant_);
  const Case& c = hides ? variant_ : sample.twin;
  std::optional<Case> carried;
  departures_.clear();
  if (!same_layout_) {
    const Target& other = *versions_[versions_[0] == &lead_ ? 1 : 0];
    carried = carry_by_name(c, lead_.subject.signature(), other.subject.signature());
    if (!carried) return false;
  }
  for (const std::size_t side : {0, 1}) {
    versions_[side]->subject.run(carried && versions_[side] != &lead_ ? *carried : c, options,
                                 answers_[side]);
    if (level == 0) continue;
    absorb_edges(answers_[side], hides, level);
    host::copy_last_comparisons(current_.comparisons[side]);
    mutator_.notice(answers_[side].notes);
  }
  if (!overflows_on_absurd_sizes(sample.twin, answers_))
    find_departures(answers_[0], answers_[1], departures_);
  return true;
}

/// Runs the current case under a hiding, and says whether both versions could.
bool Differ::attempt(const Hiding& hiding, int odd) {
  current_.sample.hiding = hiding;
  novel_ = false;
  if (!run_both(current_.sample, {}, odd >= kImplausible ? 1 : odd > 0 ? 2 : 3)) return false;
  if (novel_) {
    entries_.push_back(current_);
    last_novelty_ = counts_.drawn;
  }
  if (departures_.empty()) return true;
  const std::array<Outcome, 2> answers = answers_;
  for (const Departure& departure : List<Departure>(departures_)) {
    const auto cause = causes_.find(departure);
    const int weight = odd + static_cast<int>(hiding.size());
    if (cause == causes_.end() ? causes_.size() >= kMostCauses : weight >= cause->second) continue;
    causes_[departure] = weight;
    investigate(current_.sample, departure);
  }
  answers_ = answers;
  return true;
}

void Differ::examine(const Hiding& inherited) {
  ++counts_.drawn;
  const Case& twin = current_.sample.twin;
  const std::size_t known = entries_.size();
  int odd = oddness(lead_.domain, twin);
  if (!attempt({}, odd)) return;
  const bool accepted = answers_[0].accepted() || answers_[1].accepted();
  ++counts_.compared;
  counts_.accepted += accepted ? 1 : 0;
  odd += accepted ? 0 : kImplausible;

  const bool has_ranges = std::ranges::any_of(
      versions_, [](const Target* version) { return version->subject.functions().range != nullptr; });
  const auto try_hiding = [&](const Hiding& hiding) {
    if (hiding.empty() || host::guard_is_worn_out()) return;
    attempt(hiding, odd);
    Hiding ranged = has_ranges ? hiding : Hiding();
    if (has_ranges && add_ranges(twin, random_, ranged)) attempt(ranged, odd);
  };
  if (fits(inherited, twin)) try_hiding(inherited);
  for (std::size_t i = 0; i < (accepted ? kRandomVariants : random_.below(2)); ++i) {
    draw_hiding(twin, random_, drawn_);
    try_hiding(drawn_);
  }
  if (entries_.size() > known) for_each_hiding(twin, try_hiding);
}

void Differ::start_from(const Case& c) {
  Hiding hiding;
  current_.sample.twin = c;
  if (!can_be_twin(lead_.domain.signature, c)) {
    complete(lead_.domain, c, random_, current_.sample.twin);
    if (!find_hiding(current_.sample.twin, c, hiding)) hiding.clear();
  }
  examine({});
  if (!hiding.empty()) attempt(hiding, oddness(lead_.domain, current_.sample.twin));
}

void Differ::step() {
  Case& c = current_.sample.twin;
  if (entries_.empty() || random_.one_in(16)) {
    generator_.fresh(c);
    examine({});
    return;
  }
  // The latest entries are the least explored.
  const std::size_t reach = random_.one_in(3) ? std::min<std::size_t>(entries_.size(), 8) : entries_.size();
  const Entry& parent = entries_[entries_.size() - 1 - random_.below(reach)];
  c = parent.sample.twin;
  if (random_.one_in(2) || !mutator_.steer(c, random_.pick(parent.comparisons))) {
    if (random_.one_in(12)) mutator_.cross(c, random_.pick(entries_).sample.twin);
    mutator_.mutate(c);
  }
  examine(parent.sample.hiding);
  // One change often needs another to match it.
  while (random_.one_in(3) && mutator_.steer(c, random_.pick(current_.comparisons)))
    examine(parent.sample.hiding);
}

void Differ::run(std::uint64_t cases, std::uint64_t most_cases) {
  while (counts_.drawn < most_cases && !host::guard_is_worn_out() &&
         (counts_.drawn < cases || counts_.drawn - last_novelty_ < cases / 4)) {
    step();
  }
}

/// Fewer unknowns make a better witness, and those that stand for no accepted case a poor one.
int Differ::weigh(const Sample& sample, int odd) {
  if (sample.hiding.empty()) return odd;
  const bool ran = run_both({sample.twin, {}}, {});
  return odd + static_cast<int>(sample.hiding.size()) +
         (ran && (answers_[0].accepted() || answers_[1].accepted()) ? 0 : kImplausible);
}

void Differ::investigate(Sample sample, const Departure& seen) {
  int weight = weigh(sample, oddness(lead_.domain, sample.twin));
  shrink(lead_.domain.signature, sample, kShrinkBudget, [&](const Sample& candidate) {
    const int odd = oddness(lead_.domain, candidate.twin);
    if (odd > weight || host::guard_is_worn_out() || !run_both(candidate, {})) return false;
    if (std::ranges::count(departures_, seen) == 0) return false;
    const int now = weigh(candidate, odd);
    if (now > weight) return false;
    weight = now;
    return true;
  });
  int& best = causes_[seen];
  best = std::min(best, weight);
  explain(sample, seen, weight);
}

/// The rerun is patient, so a long loop that was taken for a hang is not reported.
void Differ::explain(const Sample& sample, const Departure& seen, int weight) {
  host::forget_stacks();
  run_both(sample, {.call = {.message = true}, .probes = {.patient = true, .stacks = true}});
  const Departure* found = std::ranges::find_if(
      departures_, [&](const Departure& now) { return now.kind == seen.kind && now.port == seen.port; });
  if (found == departures_.end()) return;
  const Signature& signature = versions_[1]->subject.signature();
  sink_({.op = signature.op,
         .kind = seen.kind,
         .output = seen.port ? signature.outputs[*seen.port].name : "",
         .witness = to_text(lead_.subject.signature(), sample.hiding.empty() ? sample.twin : variant_),
         .old_answer = to_text(answers_[0]),
         .new_answer = to_text(answers_[1]),
         .plausible = weight < kImplausible},
        {.stack = host::stack_of(found->new_site), .oddness = weight});
}

}  // namespace infercheck::properties
