// What the rules of the normalisations, their gradients and their fusions share.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "reference/family.h"

namespace infercheck::reference::norm {

/// The shape of x with the axes from `first` on reduced to 1.
inline Dims reduced_from(Dims x, std::int64_t first) {
  return x.before(first) + Dims::repeat(1, x.size() - first);
}

/// Parameters may be kept in float32 beside narrower data.
inline bool suits(const Operand& parameter, const Operand& x) {
  return !parameter.present() || parameter.dtype() == x.dtype() || parameter.dtype() == DType::float32;
}

/// Whether those of the others that are given have the first one's dtype.
bool alike(const Operand& first, const auto&... others) {
  return ((!others.present() || others.dtype() == first.dtype()) && ...);
}

/// The dtype of the operands, if they have only one.
std::optional<DType> shared_dtype(const Operand& first, const auto&... others) {
  return alike(first, others...) ? std::optional(first.dtype()) : std::nullopt;
}

/// These operators have many side inputs, and a fork for each of unknown rank would use up the runs. So
/// `count_of`, `width_of` and `has_shape` leave such an input undecided.
inline Dim count_of(Dims operand) { return operand.rank().known() ? operand.product() : Dim::unknown(); }

/// The last dim; a scalar has one column.
inline Dim width_of(Dims operand) {
  if (!operand.rank().known()) return Dim::unknown();
  return operand.size() == 0 ? 1 : operand[-1];
}

/// True of an absent operand.
inline Condition has_shape(const Operand& operand, Dims shape) {
  if (!operand.present()) return true;
  if (operand.rank().known() && shape.rank().known()) return operand == shape;
  return both(operand.rank() == shape.rank(), Dim::unknown(0, 1) == 1);
}

/// Whether the operand, if given, holds one of these numbers of elements.
Condition holds(const Operand& operand, auto... counts) {
  if (!operand.present()) return true;
  const Dim count = count_of(operand);
  Condition found = false;
  ((found = either(found, count == counts)), ...);
  return found;
}

/// Requires the shape of an operand that is given.
inline bool require_shape(Call& call, Name label, const Operand& operand, Dims shape) {
  if (!operand.present()) return true;
  return call.require(label, operand.rank() == shape.rank()) && call.require(label, operand == shape);
}

inline constexpr Clause kGamma = semantic("C1", "gamma's shape is one or more of the last dims of the data");

/// Requires C1, and gives the first axis that is normalised.
inline std::optional<std::int64_t> first_normalised(Call& call, const Operand& x) {
  const Operand& gamma = call.input("gamma");
  if (!call.require("C1", gamma.rank().within(1, x.rank()))) return {};
  const std::int64_t first = x.size() - gamma.size();
  call.require("C1", gamma == x.from(first));
  return first;
}

inline constexpr Clause kAddends = semantic("C3", "The two addends have one shape");

/// Requires C3 of the first two inputs.
inline bool require_addends(Call& call) { return require_shape(call, "C3", call.input(1), call.input(0)); }

/// No document promises more than this of the data.
inline Condition is_plain_data(const Operand& x) { return both(x.format() == Format::nd, x.rank() <= 8); }

inline constexpr std::string_view kBefore950 = "Ascend310P Ascend910B Ascend910_93";

inline constexpr Clause kInferenceChips =
    device("L1", "On Atlas inference chips, the data is not bfloat16 and its last dim spans 32 bytes or more",
           "Ascend310P");

inline void require_on_inference_chips(Call& call, const Operand& x) {
  call.require("L1", x.dtype() != DType::bfloat16, width_of(x) >= (x.dtype() == DType::float32 ? 8 : 16));
}

/// Requires that a bias, which is added before the normalisation, has the shape of gamma or of x.
inline void require_bias(Call& call, Name label, const Operand& x) {
  const Operand& bias = call.input("bias");
  const Operand& gamma = call.input("gamma");
  call.require(label, either(has_shape(bias, gamma), has_shape(bias, x)));
}

/// Whether a scale or an offset has a value for the whole tensor, each column or each normalised element.
inline Condition is_per_channel(const Operand& operand, const Operand& gamma) {
  return !operand.present() ? true : holds(operand, 1, width_of(gamma), count_of(gamma));
}

}  // namespace infercheck::reference::norm
