#include "properties/search/explorer.h"

#include "host/runtime/guard.h"
#include "properties/generate/plausibility.h"
#include "properties/search/neighbours.h"
#include "properties/search/replay.h"

// Keeps two pools, of accepted and of refused cases, and one refused case that got furthest (the frontier).
// Each step draws a fresh case, works on the frontier, or breeds from a pool. While nothing believable is
// accepted, most steps go to the refused cases.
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

}  // namespace

Explorer::Explorer(const Target& target, std::uint64_t seed, Tally& tally, Judge* judge)
    : target_(target),
      judge_(judge),
      random_(seed),
      generator_(target.domain, random_),
      mutator_(target.domain, random_),
      examiner_(target, random_, tally, judge) {}

bool Explorer::attempt(const Case& c, Evidence evidence, const Hiding& inherited) {
  const bool novel = examiner_.examine(c, evidence, inherited);
  const Outcome& answer = examiner_.answer();
  mutator_.notice(answer);
  if (answer.accepted()) {
    const int implausibility =
        examiner_.implausibility() + (examiner_.verdict().broken != 0 ? kImplausible : 0);
    if (!example_ || implausibility < example_implausibility_) {
      example_ = c;
      example_implausibility_ = implausibility;
    }
  }
  if (!novel && evidence != Evidence::valid) return false;
  last_novelty_ = examiner_.tally().cases;
  CasePool& pool = answer.accepted() ? accepted_ : refused_;
  pool.add({c, examiner_.comparisons(), examiner_.progress()});
  for (const CasePool::Entry& entry : examiner_.new_variants()) pool.add(entry);
  if (!answer.accepted() && examiner_.progress().first >= frontier_.progress.first) {
    frontier_ = refused_.entries().back();
    frontier_age_ = 0;
  }
  return novel;
}

bool Explorer::start_from(const Case& c, const std::optional<Case>& twin, Evidence evidence) {
  constexpr std::size_t kCompletions = 16;
  constexpr std::size_t kMostRepeats = 64;
  if (const Case plain = at_compile_time(c); plain != c) return start_from(plain, twin, evidence);
  bool novel = false;
  // A case of inference is tried on each chip, and is no evidence where it needs other dtypes.
  if (target_.domain.tiles() && !c.is_tiled()) {
    for (const std::string& chip : target_.domain.tiled_chips) {
      Case aimed = c;
      generator_.aim_at_chip(chip, aimed);
      settle(target_.domain.signature, aimed);
      novel |= has_static_shapes(aimed) &&
               start_from(aimed, std::nullopt, aimed.inputs == c.inputs ? evidence : Evidence::none);
    }
    return novel;
  }
  if (can_be_twin(target_.domain.signature, c)) {
    novel = attempt(c, evidence);
    const bool is_new_evidence =
        evidence == Evidence::valid && (novel || ++repeated_evidence_ <= kMostRepeats);
    for (const Case& derived : is_new_evidence ? derive_cases(target_, c) : std::vector<Case>())
      attempt(derived, Evidence::derived);
    return novel;
  }
  // Tiling never gets an unknown, although a test may give it one.
  if (c.is_tiled()) return false;
  if (const auto derived = evidence == Evidence::valid ? derive_static_case(target_, c) : std::nullopt)
    novel = attempt(*derived, Evidence::derived);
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
    target_.domain.tiles() ? start_from(Case(current_), std::nullopt, Evidence::none) : attempt(current_);
  }
}

void Explorer::enumerate_small_shapes(std::uint64_t most_cases) {
  static const Shape kDistinct{2, 3, 4, 5, 6, 7, 8, 9};
  const auto within_budget = [&] {
    return examiner_.tally().cases < most_cases && !host::guard_needs_restart();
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
    frontier_ = refused_.pick(random_);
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
  const bool is_stuck = accepted_.empty() || example_implausibility_ >= kImplausible;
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
  const CasePool::Entry& parent = (from_refused ? refused_ : accepted_).pick_recent(random_);
  accepted_.breed(parent, from_refused || examiner_.effort.steers_accepted ? 2 : 8, mutator_, random_,
                  current_);
  attempt(current_, Evidence::none, parent.hiding);
  while (examiner_.effort.steers_accepted && random_.one_in(3) &&
         mutator_.steer(current_, examiner_.variant_comparisons()))
    attempt(current_);
  // A change to one input often needs a matching change to another.
  while (examiner_.answer().status == Status::rejected && random_.one_in(2) &&
         mutator_.steer(current_, examiner_.comparisons())) {
    attempt(current_);
  }
}

std::vector<Case> Explorer::kept_cases() const {
  std::vector<Case> cases;
  for (const CasePool* pool : {&accepted_, &refused_}) {
    for (const CasePool::Entry& entry : pool->entries()) cases.push_back(entry.c);
  }
  return cases;
}

bool Explorer::should_go_on(const Budget& budget) const {
  const std::uint64_t done = examiner_.tally().cases;
  if (done >= budget.most_cases || examiner_.tally().work >= budget.most_work || host::guard_needs_restart())
    return false;
  return done < budget.cases || accepted_.empty() || done - last_novelty_ < budget.cases / 4;
}

void Explorer::run(const Budget& budget) {
  if (target_.model != nullptr && budget.with_opening) try_examples();
  if (budget.with_opening) enumerate_small_shapes(examiner_.tally().cases + budget.cases / 2);
  while (should_go_on(budget)) step();
  if (judge_ != nullptr) judge_->finish();
}

}  // namespace infercheck::properties
