#include <fmt/format.h>
#include <ranges>

#include "core/text/print.h"
#include "properties/generate/fields.h"
#include "properties/generate/plausibility.h"
#include "properties/laws/checks.h"

// The law `tiling-agrees`: tiling refuses one form of a call, and accepts another that means the same.
namespace infercheck::properties {
namespace {

using Shapes = std::vector<Shape>;

/// Looks for the outputs that a tiling function wants, where it refuses those of inference.
class OutputSearch {
 public:
  explicit OutputSearch(Trial& trial) : trial_(trial) {
    for (const Output& output : trial.answer.tiling.outputs) inferred_.push_back(output.shape);
    trial.probe(*trial.twin);
    host::copy_last_comparisons(comparisons_);
  }

  const Shapes& inferred() const { return inferred_; }

  std::optional<Shapes> run() {
    constexpr std::size_t kMostOutputs = 6;
    if (trial_.verdict.validity == reference::Validity::valid &&
        trial_.verdict.outputs.size() == inferred_.size()) {
      Shapes modelled = inferred_;
      for (std::size_t index = 0; index < modelled.size(); ++index) {
        if (is_modelled(trial_.verdict, index)) modelled[index] = trial_.verdict.outputs[index].shape;
      }
      if (is_wanted(modelled)) return modelled;
    }
    for (std::size_t index = 0; index < std::min(inferred_.size(), kMostOutputs); ++index) {
      for (const Shape& shape : candidates_for(inferred_[index])) {
        Shapes one = inferred_;
        one[index] = shape;
        if (is_wanted(one)) return one;
        // Outputs of one shape usually come from one formula.
        Shapes all = inferred_;
        std::ranges::replace(all, inferred_[index], shape);
        if (all != one && is_wanted(all)) return all;
      }
    }
    return std::nullopt;
  }

 private:
  /// The inputs' shapes, and this one with a dim that the refusal compared set to what it was compared with.
  Shapes candidates_for(const Shape& shape) const {
    constexpr std::size_t kMostCandidates = 12;
    constexpr std::size_t kLastComparisons = 4;
    Shapes shapes;
    const auto add = [&](const Shape& other) {
      if (other != shape && shapes.size() < kMostCandidates && !std::ranges::contains(shapes, other))
        shapes.push_back(other);
    };
    if (shape.rank() == 0) add({1});
    for (const host::Comparison& it :
         comparisons_ | std::views::reverse | std::views::take(kLastComparisons)) {
      for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
        Shape other = shape;
        other[axis] = shape[axis] == it.value ? it.other : shape[axis] == it.other ? it.value : shape[axis];
        if (other[axis] > 0) add(other);
      }
    }
    for_each_tensor(*trial_.twin, [&](const Tensor& tensor, std::size_t, std::size_t) { add(tensor.shape); });
    return shapes;
  }

  /// A limit on a size or a rank would accept the neighbours too, and says only that the call is too large.
  bool is_wanted(const Shapes& shapes) {
    const auto is_usable = [](const Shape& it) { return it.is_static() && !it.is_empty(); };
    const std::size_t index = std::ranges::mismatch(shapes, inferred_).in1 - shapes.begin();
    if (index == shapes.size() || !is_usable(shapes[index]) || !trial_.tile_with(shapes).accepted())
      return false;
    for (std::size_t axis = 0; axis < shapes[index].rank(); ++axis) {
      Shapes near = shapes;
      near[index][axis] += near[index][axis] > 1 ? -1 : 1;
      if (trial_.tile_with(near).accepted()) return false;
    }
    return true;
  }

  Trial& trial_;
  Shapes inferred_;
  List<host::Comparison> comparisons_;
};

void check_without_compile_info(Trial& trial) {
  if (!trial.tiling.has_generated_aclnn || trial.twin->tiler != Tiler::graph ||
      !trial.answer.tiling.notes.read_compile_info)
    return;
  trial.scratch = *trial.twin;
  trial.scratch.tiler = Tiler::aclnn;
  const Outcome& other = trial.probe(trial.scratch);
  if (other.accepted()) return;
  report(trial, {.law = Law::tiling_agrees, .aspect = Aspect::no_compile_info, .site = other.site}, [&] {
    return Explanation{
        fmt::format("tiling {} without compile info, which the generated aclnn entry never passes",
                    other.status == Status::crashed ? "crashes" : "fails"),
        {"the answer that it gives with compile info"},
        trial.scratch,
        *trial.twin};
  });
}

/// Only for an operator that has no axis that a scalar would lack.
void check_scalars(Trial& trial) {
  const auto has_several = [](const Tensor& it) { return !it.constant && it.shape != Shape{1}; };
  if (has_tensor(*trial.twin, has_several) ||
      std::ranges::contains(trial.domain.attribute_roles, Role::axis) ||
      std::ranges::contains(trial.domain.input_roles, Role::axis))
    return;
  const auto probe_with = [&](const Shape& shape) -> const Outcome& {
    trial.scratch = *trial.twin;
    for_each_tensor(trial.scratch, [&](Tensor& tensor, std::size_t, std::size_t) {
      if (!tensor.constant) tensor.shape = shape;
    });
    return trial.probe(trial.scratch);
  };
  const Outcome& scalars = probe_with({});
  const Site site = scalars.site;
  if (scalars.status != Status::rejected || !scalars.tiling.was_called()) return;
  const Case witness = trial.scratch;
  if (trial.model != nullptr && trial.consult(witness).validity == reference::Validity::invalid) return;
  report(trial, {.law = Law::tiling_agrees, .aspect = Aspect::scalars, .site = site}, [&] {
    return Explanation{"tiling refuses scalars, although inference accepts them and tiling accepts [1]",
                       {"the answer that it gives for [1]"},
                       witness,
                       *trial.twin};
  });
}

}  // namespace

void check_other_outputs(Trial& trial) {
  if (!trial.wants(Law::tiling_agrees) || !trial.answer.tiling.notes.read_output_shape ||
      !trial.functions.infers_shapes() || trial.implausibility() >= kImplausible)
    return;
  OutputSearch search(trial);
  const std::optional<Shapes> wanted = search.run();
  if (!wanted) return;
  const std::size_t index = std::ranges::mismatch(*wanted, search.inferred()).in1 - wanted->begin();
  const std::string& name = trial.signature.outputs[trial.answer.tiling.outputs[index].port].name;
  report(trial, {Law::tiling_agrees, Aspect::other_outputs, name, trial.answer.site}, [&] {
    return Explanation{fmt::format("inference gives {} as {}, which tiling refuses; it accepts {}", name,
                                   to_text(search.inferred()[index]), to_text((*wanted)[index])),
                       {"one shape from both"}};
  });
}

void check_other_calls(Trial& trial) {
  if (!trial.wants(Law::tiling_agrees)) return;
  check_without_compile_info(trial);
  check_scalars(trial);
}

}  // namespace infercheck::properties
