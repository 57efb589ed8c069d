// What holds of every model. Its answers on unknowns are compared with its answers on every completion.
#include <gtest/gtest.h>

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
    for (std::int64_t& value : tensor.ints) value = random.between(-3, 3);
  } else if (shape.rank() < kHighestRankTried - 1 && random.one_in(4)) {
    shape.insert(0, random.between(1, 2));
  } else if (shape.rank() > 0 && random.one_in(3)) {
    shape.erase(0);
  } else if (shape.rank() > 0) {
    shape[random.below(shape.rank())] = random.between(0, kLargestKnown);
  }
}

/// An example with small dims, equal where they were equal, and sometimes no longer valid.
Case small_case(const Model& model, Random& random) {
  const std::span<const Case> examples = model.examples();
  Case c = random.pick(examples);
  const std::uint64_t salt = random.next();
  const std::vector<Tensor*> tensors = tensors_of(c);
  for (Tensor* tensor : tensors) {
    if (tensor->constant) continue;
    for (std::int64_t& dim : tensor->shape) {
      if (dim != 1) dim = Random(salt + dim).between(0, kLargestKnown);
    }
  }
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
              : Range{random.between(0, range.min), random.between(range.max, kLargestTried)};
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
  Completions(Model& model, const Case& partial) : model_(model), case_(partial) {
    for (std::size_t port = 0; port < case_.inputs.size(); ++port) {
      for (Tensor& tensor : case_.inputs[port]) {
        slots_.push_back({&tensor, tensor, model.signature().inputs[port].data_dependent});
      }
    }
    complete(0);
  }

  /// Absent if no completion is valid.
  const std::optional<List<Output>>& exact() const { return exact_; }

 private:
  struct Slot {
    Tensor* tensor;
    Tensor partial;
    bool needs_values;
  };

  void complete(std::size_t next) {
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
    if (axis == tensor->shape.rank()) {
      if (!needs_values || partial.constant) return complete(slot + 1);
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
    model_.evaluate(case_, verdict_);
    if (verdict_.validity != Validity::valid) return;
    if (!exact_) exact_ = verdict_.outputs;
    for (std::size_t index = 0; index < exact_->size(); ++index) {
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
  std::vector<Slot> slots_;
  Verdict verdict_;
  std::optional<List<Output>> exact_;
};

class EveryModel : public testing::TestWithParam<std::string> {
 protected:
  /// Returns whether the case is valid.
  bool expect_exact(const Case& partial) {
    const std::optional<List<Output>> exact = Completions(*model, partial).exact();
    model->evaluate(partial, verdict);
    for (Output& output : verdict.outputs) output.ranges.clear();
    EXPECT_EQ(verdict.validity, exact ? Validity::valid : Validity::invalid) << describe(partial);
    if (exact) {
      EXPECT_TRUE(verdict.outputs == *exact)
          << describe(partial) << ", not " << to_text(std::span<const Output>(*exact));
    } else {
      EXPECT_NE(verdict.broken, 0) << describe(partial);
    }
    return exact.has_value();
  }

  std::string describe(const Case& c) const {
    const std::string line = to_text(model->signature(), c);
    return line + " gives " + answer(line);
  }

  std::unique_ptr<Model> model = make_model(GetParam());
  Verdict verdict;
  Random random{1};
};

TEST_P(EveryModel, HasValidExamplesThatMeetEveryConstraint) {
  std::uint64_t met = 0;
  for (const Case& example : model->examples()) {
    model->evaluate(example, verdict);
    EXPECT_EQ(verdict.validity, Validity::valid) << describe(example);
    EXPECT_EQ(verdict.broken, 0) << describe(example);
    met |= verdict.met;
  }
  EXPECT_EQ(labels_of(*model, ~met), "");
}

TEST_P(EveryModel, IsExactOnUnknownDimsAndValues) {
  constexpr int kCases = 600;
  int valid = 0;
  for (int round = 0; round < kCases && !HasFailure(); ++round) {
    Case c = small_case(*model, random);
    const std::vector<Tensor*> tensors = tensors_of(c);
    for (int hidden = 0; hidden <= round % 4; ++hidden) hide_dim(*random.pick(tensors), random);
    valid += expect_exact(c);
  }
  EXPECT_GT(valid, kCases / 10);
  EXPECT_LT(valid, kCases);
}

TEST_P(EveryModel, IsExactOnAnUnknownRank) {
  for (int round = 0; round < 24 && !HasFailure(); ++round) {
    Case c = small_case(*model, random);
    const std::vector<Tensor*> tensors = tensors_of(c);
    if (round % 4 == 0) hide_dim(*random.pick(tensors), random);
    hide_rank(*random.pick(tensors));
    expect_exact(c);
  }
}

bool holds(const Output& wide, const Output& narrow) {
  if (wide.dtype != narrow.dtype || !covers(wide.shape, narrow.shape)) return false;
  for (std::size_t axis = 0; axis < wide.ranges.size(); ++axis) {
    if (!wide.ranges[axis].contains(narrow.shape[axis])) return false;
  }
  return true;
}

TEST_P(EveryModel, IsSoundHoweverMuchIsHidden) {
  Verdict whole;
  for (int round = 0; round < 2000; ++round) {
    Case c = small_case(*model, random);
    model->evaluate(c, whole);
    if (whole.validity != Validity::valid) continue;
    for (Tensor* tensor : tensors_of(c)) {
      if (random.one_in(3)) hide_rank(*tensor);
      while (!random.one_in(3)) hide_dim(*tensor, random);
    }
    model->evaluate(c, verdict);
    ASSERT_EQ(verdict.validity, Validity::valid) << describe(c);
    ASSERT_EQ(verdict.broken & ~whole.broken, 0) << describe(c);
    ASSERT_EQ(verdict.met & whole.broken, 0) << describe(c);
    ASSERT_TRUE(std::equal(verdict.outputs.begin(), verdict.outputs.end(), whole.outputs.begin(),
                           whole.outputs.end(), holds))
        << describe(c);
  }
}

/// Leaves out the models that other tests declare, and the named families' many members, which have their
/// own.
std::vector<std::string> shipped_models() {
  std::vector<std::string> names = modelled_operators();
  std::erase_if(names, [](const std::string& name) {
    return name.starts_with("Test") || (!family_of(name).empty() && name != "Add");
  });
  return names;
}

INSTANTIATE_TEST_SUITE_P(Models, EveryModel, testing::ValuesIn(shipped_models()),
                         [](const auto& instance) { return instance.param; });

}  // namespace
}  // namespace infercheck::reference
