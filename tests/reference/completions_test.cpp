// What holds of every model. Its answers on unknowns are compared with its answers on every completion.
#include <gtest/gtest.h>

#include <set>

#include "answers.h"
#include "core/random.h"

namespace infercheck::reference {
namespace {

/// Known dims stay below the largest size tried, so that an unknown can always differ from them.
constexpr std::int64_t kLargestKnown = 4;
constexpr std::int64_t kLargestTried = kLargestKnown + 1;
constexpr std::int64_t kHighestRankTried = 5;
constexpr std::size_t kValuesTried = 2;

std::vector<Tensor*> tensors_of(Case& c) {
  std::vector<Tensor*> tensors;
  for (List<Tensor>& instances : c.inputs) {
    for (Tensor& tensor : instances) tensors.push_back(&tensor);
  }
  return tensors;
}

void disturb(Tensor& tensor, Random& random) {
  Shape& shape = tensor.shape;
  if (tensor.constant) {
    if (!tensor.ints.empty()) tensor.ints[random.below(tensor.ints.size())] = random.between(-3, 3);
  } else if (shape.rank() < kHighestRankTried - 1 && random.one_in(4)) {
    shape.insert(0, random.between(1, 2));
  } else if (shape.rank() > 0 && random.one_in(3)) {
    shape.erase(0);
  } else if (shape.rank() > 0) {
    shape[random.below(shape.rank())] = random.between(0, kLargestKnown);
  }
}

/// Makes the dims small, and equal where they were equal.
void shrink_dims(Case& c, Random& random) {
  const std::uint64_t salt = random.next();
  for (Tensor* tensor : tensors_of(c)) {
    if (tensor->constant) continue;
    for (std::int64_t& dim : tensor->shape) {
      if (dim != 1) dim = Random(salt + dim).between(0, kLargestKnown);
    }
  }
}

/// An example, often changed, and sometimes no longer valid.
Case varied_case(const Model& model, Random& random, bool small) {
  const std::span<const Case> examples = model.examples();
  Case c = random.pick(examples);
  if (small) shrink_dims(c, random);
  const std::vector<Tensor*> tensors = tensors_of(c);
  while (random.one_in(3)) disturb(*random.pick(tensors), random);
  return c;
}

void hide_dim(Tensor& tensor, Random& random) {
  if (tensor.shape.has_unknown_rank()) return;
  tensor.drop_values();
  if (tensor.shape.rank() == 0) return;
  if (tensor.ranges.empty()) {
    for (const std::int64_t dim : tensor.shape) tensor.ranges.push_back({dim, dim});
  }
  const std::size_t axis = random.below(tensor.shape.rank());
  Range& range = tensor.ranges[axis];
  range = random.one_in(2) || range.max == Range::kUnbounded
              ? Range{}
              : Range{random.between(0, range.min),
                      random.between(range.max, std::max(range.max, kLargestTried))};
  tensor.shape[axis] = kUnknownDim;
}

void hide_rank(Tensor& tensor) {
  tensor.drop_values();
  tensor.shape = {kUnknownRank};
  tensor.ranges.clear();
}

/// The narrowest answer that covers the model's answer to each small completion.
class Completions {
 public:
  Completions(Model& model, const Case& partial, int budget)
      : model_(model), case_(partial), budget_(budget) {
    for (std::size_t port = 0; port < case_.inputs.size(); ++port) {
      for (Tensor& tensor : case_.inputs[port]) {
        slots_.push_back({&tensor, tensor, model.signature().inputs[port].data_dependent});
      }
    }
    complete(0);
  }

  /// Absent if no completion is valid.
  const std::optional<List<Output>>& exact() const { return exact_; }
  bool saw_all() const { return budget_ > 0; }

 private:
  struct Slot {
    Tensor* tensor;
    Tensor partial;
    bool needs_values;
  };

  void complete(std::size_t next) {
    if (budget_ == 0) return;
    if (next == slots_.size()) return add_answer();
    Tensor& tensor = *slots_[next].tensor;
    tensor.ranges.clear();
    if (!slots_[next].partial.shape.has_unknown_rank()) return complete_dims(next, 0);
    for (std::size_t rank = 0; rank <= kHighestRankTried; ++rank) {
      tensor.shape.set_rank(rank);
      complete_dims(next, 0);
    }
  }

  void complete_dims(std::size_t slot, std::size_t axis) {
    const auto& [tensor, partial, needs_values] = slots_[slot];
    if (budget_ == 0) return;
    if (axis == tensor->shape.rank()) {
      if (!needs_values || partial.constant || !kIntegerDTypes.contains(tensor->dtype))
        return complete(slot + 1);
      tensor->constant = true;
      tensor->ints.resize(*tensor->shape.element_count());
      return complete_values(slot, 0);
    }
    if (!partial.shape.has_unknown_rank() && partial.shape[axis] >= 0) return complete_dims(slot, axis + 1);
    for (std::int64_t size = 0; size <= kLargestTried; ++size) {
      tensor->shape[axis] = size;
      if (partial.ranges.empty() || partial.ranges[axis].contains(size)) complete_dims(slot, axis + 1);
    }
  }

  void complete_values(std::size_t slot, std::size_t index) {
    List<std::int64_t>& values = slots_[slot].tensor->ints;
    if (index == values.size() || values.size() > kValuesTried) return complete(slot + 1);
    for (values[index] = -kHighestRankTried; values[index] <= kHighestRankTried; ++values[index]) {
      complete_values(slot, index + 1);
    }
  }

  void add_answer() {
    --budget_;
    model_.evaluate(case_, verdict_);
    if (verdict_.validity != Validity::valid) return;
    if (!exact_) exact_ = verdict_.outputs;
    for (std::size_t index = 0; index < std::min(exact_->size(), verdict_.outputs.size()); ++index) {
      Shape& joined = (*exact_)[index].shape;
      const Shape& shape = verdict_.outputs[index].shape;
      if (joined.rank() != shape.rank()) joined = {kUnknownRank};
      for (std::size_t axis = 0; axis < joined.rank() && !joined.has_unknown_rank(); ++axis) {
        if (joined[axis] != shape[axis]) joined[axis] = kUnknownDim;
      }
    }
  }

  Model& model_;
  Case case_;
  int budget_;
  std::vector<Slot> slots_;
  Verdict verdict_;
  std::optional<List<Output>> exact_;
};

std::string describe(Model& model, const Case& c) {
  const std::string line = to_text(model.signature(), c);
  return line + " gives " + answer(model, line);
}

/// Leaves out the models that other tests declare.
std::vector<std::unique_ptr<Model>> shipped_models() {
  std::vector<std::unique_ptr<Model>> models;
  for (const std::string& name : modelled_operators()) {
    if (!name.starts_with("Test")) models.push_back(make_model(name));
  }
  return models;
}

/// Operators that state the same constraints on the same kinds of port share a rule, so one stands for all.
std::vector<std::unique_ptr<Model>> one_model_per_family() {
  std::vector<std::unique_ptr<Model>> models;
  std::set<std::string> seen;
  for (std::unique_ptr<Model>& model : shipped_models()) {
    std::string key = std::to_string(model->signature().outputs.size());
    for (const Port& port : model->signature().inputs) key += std::to_string(static_cast<int>(port.presence));
    for (const Constraint& constraint : model->constraints()) key += constraint.statement;
    if (seen.insert(key).second) models.push_back(std::move(model));
  }
  return models;
}

bool holds(const Output& wide, const Output& narrow) {
  if (wide.dtype != narrow.dtype || !covers(wide.shape, narrow.shape)) return false;
  for (std::size_t axis = 0; axis < wide.ranges.size(); ++axis) {
    if (!wide.ranges[axis].contains(narrow.shape[axis])) return false;
  }
  return true;
}

bool holds_all(const List<Output>& wide, const List<Output>& narrow) {
  return std::equal(wide.begin(), wide.end(), narrow.begin(), narrow.end(), holds);
}

/// Mostly a few dims or values, and now and then a rank.
Case with_a_little_hidden(Case c, int round, Random& random) {
  const std::vector<Tensor*> tensors = tensors_of(c);
  const bool rank = round % 25 == 0;
  for (int left = rank ? round % 2 : 1 + round % 4; left > 0; --left) hide_dim(*random.pick(tensors), random);
  if (rank) hide_rank(*random.pick(tensors));
  return c;
}

Verdict verdict_without_ranges(Model& model, const Case& c) {
  Verdict verdict;
  model.evaluate(c, verdict);
  for (Output& output : verdict.outputs) output.ranges.clear();
  return verdict;
}

TEST(EveryModel, HasValidExamplesThatMeetEveryConstraint) {
  Verdict verdict;
  for (const auto& model : shipped_models()) {
    std::uint64_t met = 0;
    for (const Case& example : model->examples()) {
      model->evaluate(example, verdict);
      EXPECT_EQ(verdict.validity, Validity::valid) << describe(*model, example);
      EXPECT_EQ(verdict.broken, 0) << describe(*model, example);
      met |= verdict.met;
    }
    EXPECT_EQ(labels_of(*model, ~met), "") << model->signature().op;
  }
}

void expect_to_cover_completions(Model& model) {
  Random random(1);
  int valid = 0;
  int exact = 0;
  for (int round = 0; round < 100; ++round) {
    const Case c = with_a_little_hidden(varied_case(model, random, random.one_in(2)), round, random);
    const std::optional<List<Output>> joined = Completions(model, c, 500).exact();
    if (!joined) continue;
    const Verdict verdict = verdict_without_ranges(model, c);
    ASSERT_EQ(verdict.validity, Validity::valid) << describe(model, c);
    ASSERT_TRUE(holds_all(verdict.outputs, *joined))
        << describe(model, c) << ", not " << to_text(std::span<const Output>(*joined));
    ++valid;
    exact += verdict.outputs == *joined;
  }
  // Small completions can agree by chance, so this asks only that the model is not vague throughout.
  EXPECT_GT(exact, valid / 4) << model.signature().op;
}

TEST(EveryFamily, CoversSmallCompletions) {
  for (const auto& model : one_model_per_family()) expect_to_cover_completions(*model);
}

void expect_exact(Model& model) {
  constexpr int kCases = 400;
  Random random(1);
  int valid = 0;
  for (int round = 0; round < kCases; ++round) {
    const Case c = with_a_little_hidden(varied_case(model, random, true), round, random);
    const Completions completions(model, c, 100000);
    if (!completions.saw_all()) continue;
    const std::optional<List<Output>>& exact = completions.exact();
    const Verdict verdict = verdict_without_ranges(model, c);
    ASSERT_EQ(verdict.validity, exact ? Validity::valid : Validity::invalid) << describe(model, c);
    ASSERT_TRUE(exact ? verdict.outputs == *exact : verdict.broken != 0) << describe(model, c);
    valid += exact.has_value();
  }
  EXPECT_GT(valid, kCases / 10) << model.signature().op;
  EXPECT_LT(valid, kCases) << model.signature().op;
}

TEST(Searcher, GivesTheMostPreciseAnswerToRulesOfEqualitiesAndBounds) {
  for (const char* op :
       {"AdaptiveMaxPool3d", "Add", "ApplyRotaryPosEmb", "Concat", "ConcatD", "DynamicQuantV2", "MhcPost"}) {
    expect_exact(*make_model(op));
  }
}

void expect_sound(Model& model) {
  Random random(1);
  Verdict whole;
  Verdict verdict;
  int valid = 0;
  for (int round = 0; round < 500; ++round) {
    Case c = varied_case(model, random, random.one_in(2));
    model.evaluate(c, whole);
    if (whole.validity != Validity::valid) continue;
    ++valid;
    for (Tensor* tensor : tensors_of(c)) {
      if (random.one_in(3)) hide_rank(*tensor);
      while (!random.one_in(3)) hide_dim(*tensor, random);
    }
    model.evaluate(c, verdict);
    ASSERT_EQ(verdict.validity, Validity::valid) << describe(model, c);
    ASSERT_EQ(verdict.broken & ~whole.broken, 0) << describe(model, c);
    ASSERT_EQ(verdict.met & whole.broken, 0) << describe(model, c);
    ASSERT_TRUE(holds_all(verdict.outputs, whole.outputs)) << describe(model, c);
  }
  EXPECT_GT(valid, 100) << model.signature().op;
}

TEST(EveryFamily, IsSoundHoweverMuchIsHidden) {
  for (const auto& model : one_model_per_family()) expect_sound(*model);
}

}  // namespace
}  // namespace infercheck::reference
