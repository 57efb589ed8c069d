#include "properties/search/explorer.h"

#include "host/runtime/guard.h"
#include "properties/laws/oddness.h"
#include "properties/search/replay.h"

namespace infercheck::properties {
namespace {

/// Every shape of rank 0 to 2 over the sizes 0 to 3, and of rank 3 over 1 and 2.
std::vector<Shape> small_shapes() {
  std::vector<Shape> shapes{{}};
  for (std::int64_t a = 0; a < 4; ++a) shapes.push_back({a});
  for (std::int64_t i = 0; i < 16; ++i) shapes.push_back({i / 4, i % 4});
  for (std::int64_t i = 0; i < 8; ++i) shapes.push_back({1 + i / 4, 1 + i / 2 % 2, 1 + i % 2});
  return shapes;
}

/// Later entries went further, or did the same more believably.
template <typename Entries>
const auto& pick_favouring_recent(const Entries& entries, Random& random) {
  const std::size_t reach = random.one_in(3) ? std::min<std::size_t>(entries.size(), 4) : entries.size();
  return entries[entries.size() - 1 - random.below(reach)];
}

}  // namespace

Explorer::Explorer(const Target& target, std::uint64_t seed, Tally& tally, EvidenceSink sink)
    : target_(target),
      random_(seed),
      generator_(target.domain, random_),
      mutator_(target.domain, random_),
      examiner_(target, random_, tally, std::move(sink)) {}

bool Explorer::attempt(const Case& c, bool vouched) {
  const bool novel = examiner_.examine(c, vouched);
  const Outcome& answer = examiner_.answer();
  mutator_.notice(answer.notes);
  if (answer.accepted()) {
    const int oddness = examiner_.oddness() + (examiner_.verdict().broken != 0 ? kImplausible : 0);
    if (!example_ || oddness < example_oddness_) {
      example_ = c;
      example_oddness_ = oddness;
    }
  }
  if (!novel && !vouched) return false;
  last_novelty_ = examiner_.tally().cases;
  (answer.accepted() ? accepted_ : refused_).push_back({c, examiner_.comparisons(), examiner_.progress()});
  if (!answer.accepted() && examiner_.progress().first >= frontier_.progress.first) {
    frontier_ = refused_.back();
    frontier_age_ = 0;
  }
  return novel;
}

bool Explorer::start_from(const Case& c, const std::optional<Case>& twin, bool vouched) {
  constexpr std::size_t kCompletions = 16;
  if (can_be_twin(target_.domain.signature, c)) return attempt(c, vouched);
  bool novel = false;
  for_each_twin(target_, c, twin, kCompletions, [&](const Sample& sample) {
    if (!sample.hiding.empty()) novel |= attempt(sample.twin);
    examiner_.examine(sample);
  });
  return novel;
}

void Explorer::try_examples() {
  for (const Case& example : target_.model->examples()) {
    current_ = example;
    settle(target_.domain.signature, current_);
    attempt(current_);
  }
}

void Explorer::enumerate_small_shapes(std::uint64_t most_cases) {
  static const Shape kDistinct{2, 3, 4, 5, 6, 7, 8, 9};
  const auto within_budget = [&] {
    return examiner_.tally().cases < most_cases && !host::guard_is_worn_out();
  };
  for (const std::size_t rank : {2, 4, 3, 1, 5, 0, 6, 8}) {
    Shape shape = kDistinct;
    shape.set_rank(rank);
    for (const bool with_optional_inputs : {false, true}) {
      generator_.plain(shape, with_optional_inputs, current_);
      if (within_budget()) attempt(current_);
    }
  }
  // The first tensor against all the others; with two, that is every pair.
  const std::vector<Shape> shapes = small_shapes();
  for (const Shape& rest : shapes) {
    for (const Shape& first : shapes) {
      generator_.plain(rest, false, current_);
      std::size_t tensors = 0;
      for_each_tensor(current_, [&](Tensor& tensor, std::size_t, std::size_t) {
        if (!tensor.constant && tensors++ == 0) tensor.shape = first;
      });
      if (!within_budget()) return;
      if (tensors > 1 || first == rest) attempt(current_);
    }
  }
}

/// Works on the deepest refusal. Checks inside a loop share their edges, so more work counts as progress too.
void Explorer::climb() {
  constexpr std::uint64_t kPatience = 1500;
  if (++frontier_age_ > kPatience) {
    frontier_ = random_.pick(refused_);
    frontier_age_ = 0;
  }
  current_ = frontier_.c;
  if (random_.one_in(3) || !mutator_.steer(current_, frontier_.comparisons)) mutator_.mutate(current_);
  attempt(current_);
  const auto progress = examiner_.progress();
  const bool holds_ground =
      progress >= frontier_.progress || (progress.first == frontier_.progress.first && random_.one_in(16));
  if (examiner_.answer().status != Status::rejected || !holds_ground) return;
  if (progress.first > frontier_.progress.first) frontier_age_ = 0;
  frontier_.c = current_;
  frontier_.comparisons = examiner_.comparisons();
  frontier_.progress = progress;
}

void Explorer::step() {
  const bool is_stuck = accepted_.empty() || example_oddness_ >= kImplausible;
  const std::size_t choice = random_.below(16);
  if (choice < (is_stuck ? 2U : 1U) || (accepted_.empty() && refused_.empty())) {
    generator_.fresh(current_);
    attempt(current_);
    return;
  }
  if (!refused_.empty() && choice < (is_stuck ? 9U : 3U)) {
    climb();
    return;
  }
  const bool from_refused = accepted_.empty() || (!refused_.empty() && choice < (is_stuck ? 11U : 5U));
  const Entry& parent = pick_favouring_recent(from_refused ? refused_ : accepted_, random_);
  current_ = parent.c;
  if (!random_.one_in(from_refused ? 2 : 8) || !mutator_.steer(current_, parent.comparisons)) {
    if (!accepted_.empty() && random_.one_in(12)) mutator_.cross(current_, random_.pick(accepted_).c);
    mutator_.mutate(current_);
  }
  attempt(current_);
  // A change to one input often needs a matching change to another.
  while (examiner_.answer().status == Status::rejected && random_.one_in(2) &&
         mutator_.steer(current_, examiner_.comparisons())) {
    attempt(current_);
  }
}

std::vector<Case> Explorer::kept_cases() const {
  std::vector<Case> cases;
  for (const auto* entries : {&accepted_, &refused_}) {
    for (const Entry& entry : *entries) cases.push_back(entry.c);
  }
  return cases;
}

bool Explorer::should_go_on(const Budget& budget) const {
  const std::uint64_t done = examiner_.tally().cases;
  if (done >= budget.most_cases || host::guard_is_worn_out()) return false;
  return done < budget.cases || accepted_.empty() || done - last_novelty_ < budget.cases / 4;
}

void Explorer::run(const Budget& budget) {
  if (target_.model != nullptr && budget.with_opening) try_examples();
  if (budget.with_opening) enumerate_small_shapes(examiner_.tally().cases + budget.cases / 2);
  while (should_go_on(budget)) step();
  examiner_.finish();
}

}  // namespace infercheck::properties
