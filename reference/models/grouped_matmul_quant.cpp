// GroupedMatmul's dtypes, and the inputs that do not bear on its shapes.
#include "reference/models/grouped_matmul.h"

namespace infercheck::reference::moe::grouped_matmul {
namespace {

/// How the dtypes of x and weight combine.
enum class Arithmetic { floating, int8_weights, int8, other };

Arithmetic arithmetic_of(Call& call) {
  const DType x = call.input("x").dtype();
  const DType weight = call.input("weight").dtype();
  const bool half = x == DType::float16 || x == DType::bfloat16;
  if (x == weight && (half || x == DType::float32)) return Arithmetic::floating;
  if (weight != DType::int8) return Arithmetic::other;
  if (half) return Arithmetic::int8_weights;
  return x == DType::int8 ? Arithmetic::int8 : Arithmetic::other;
}

/// A list that is not used holds one tensor of shape [0].
Condition is_unused(Tensors list) { return list.size() == 1 ? has_shape(list[0], {0}) : false; }

/// Whether the list has a value for each column of each weight.
Condition is_per_channel(Call& call, Tensors list) {
  const Tensors weights = call.inputs("weight");
  Condition fits = list.size() == weights.size();
  for (std::size_t index = 0; index < std::min(list.size(), weights.size()); ++index) {
    const Operand& weight = weights[index];
    fits = both(fits, has_shape(list[index], weight.before(-2) + Dims{width_of(call, weight)}));
  }
  return fits;
}

void limit_list(Call& call, Name port, DType dtype, bool used) {
  const Tensors list = call.inputs(port);
  call.require("L5", used ? is_per_channel(call, list) : is_unused(list));
  for (const Operand& tensor : list) {
    call.require("L2", tensor.dtype() == dtype);
    call.require("L1", tensor.format() == Format::nd);
  }
}

void limit_bias(Call& call) {
  const Tensors bias = call.inputs("bias");
  const DType x = call.input("x").dtype();
  const DType floating = x == DType::float16 ? x : DType::float32;
  const bool allowed = call.integer("group_type") != kAlongK;
  call.require("L5", either(is_unused(bias), both(allowed, is_per_channel(call, bias))));
  for (const Operand& tensor : bias) {
    call.require("L2", tensor.dtype() == (x == DType::int8 ? DType::int32 : floating));
    call.require("L1", tensor.format() == Format::nd);
  }
}

/// These have many more layouts on Ascend 950, none of which bears on the output's shape.
void limit_quantisation(Call& call, bool stacked) {
  const Operand& x = call.input("x");
  const Operand& per_token = call.input("per_token_scale");
  const bool int8 = arithmetic_of(call) == Arithmetic::int8;
  const bool int8_weights = arithmetic_of(call) == Arithmetic::int8_weights;
  const std::int64_t code = call.integer("dtype");
  call.require("L4", !int8 || stacked, !int8_weights || stacked || call.integer("group_type") == kUngrouped);
  limit_list(call, "scale", int8 ? call.input("scale").dtype() : DType::uint64, int8 && code != 2);
  limit_list(call, "offset", DType::float32, false);
  for (const Name port : {Name("antiquant_scale"), Name("antiquant_offset")}) {
    limit_list(call, port, int8_weights ? x.dtype() : DType::float16, int8_weights);
  }
  if (!per_token.present()) return;
  limit_plain(call, per_token);
  call.require("L5", int8, is_among(code, {0, 1}), has_shape(per_token, {x[0]}));
  call.require("L2", per_token.dtype() == DType::float32);
}

}  // namespace

bool is_plainly_stored(Call& call) {
  const Tensors weights = call.inputs("weight");
  const auto has_one_dtype = [](Tensors list) {
    return std::ranges::all_of(list,
                               [&](const Operand& tensor) { return tensor.dtype() == list[0].dtype(); });
  };
  return arithmetic_of(call) != Arithmetic::other && has_one_dtype(call.inputs("x")) &&
         has_one_dtype(weights) &&
         std::ranges::all_of(weights, [](const Operand& weight) { return weight.format() == Format::nd; });
}

std::optional<DType> output_dtype(Call& call) {
  const std::int64_t code = call.integer("dtype");
  if (arithmetic_of(call) != Arithmetic::int8) {
    call.require("L2", code == 0);
    return call.input("x").dtype();
  }
  const DType scale = call.input("scale").dtype();
  std::optional<DType> dtype;
  if (scale == DType::uint64 && code == -1) dtype = DType::int8;
  if (scale == DType::float32 && code == 0) dtype = DType::float16;
  if (scale == DType::bfloat16 && code == 1) dtype = DType::bfloat16;
  if (scale == DType::uint64 && code == 2) dtype = DType::int32;
  call.require("L2", dtype.has_value());
  return dtype;
}

void limit_side_inputs(Call& call, bool stacked) {
  limit_bias(call);
  limit_quantisation(call, stacked);
}

}  // namespace infercheck::reference::moe::grouped_matmul
