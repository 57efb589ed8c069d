// Layer normalisation of a sum, then one or two quantisations to int8.
#include "norm.h"

namespace infercheck::reference::norm::layer_quant {
namespace {

/// Requires what AddLayerNorm does and that the quantisers fit, and says whether the case may be valid.
bool normalise_sum(Call& call, const auto&... quantisers) {
  const Operand& x1 = call.input("x1");
  const Operand& gamma = call.input("gamma");
  const Operand& beta = call.input("beta");
  if (!require_addends(call) || !first_normalised(call, x1)) return false;
  require_shape(call, "C5", beta, gamma);
  require_bias(call, "C5", x1);
  call.require("C6", is_per_channel(quantisers, gamma)...);
  call.require("C2", is_plain_data(x1), x1.all_positive(), call.real("epsilon") > 0);
  call.require("C4", alike(x1, call.input("x2"), gamma, beta, call.input("bias")));
  return true;
}

void give_sum(Call& call) {
  call.output("x", call.input("x1"), shared_dtype(call.input("x1"), call.input("x2")));
}

/// The attribute names the result's dtype, but only int8 is implemented.
std::optional<DType> named_dtype(Call& call) {
  const bool usual = call.require("C8", call.dtype("dtype") == DType::int8);
  return usual ? std::optional(DType::int8) : std::nullopt;
}

void add_layer_norm_quant(Call& call) {
  const Operand& x1 = call.input("x1");
  const Operand& gamma = call.input("gamma");
  const Operand& scales1 = call.input("scales1");
  const Operand& scales2 = call.input("scales2");
  const Operand& zeros1 = call.input("zero_points1");
  const Operand& zeros2 = call.input("zero_points2");
  const bool dynamic = call.text("quant_mode") == "dynamic";
  if (!call.require("C8", dynamic || (call.text("quant_mode") == "static" && scales1.present()))) return;
  if (!normalise_sum(call, scales1, scales2, zeros1, zeros2)) return;
  // A row could then be the last dim or all that is normalised.
  if (dynamic && gamma.size() > 1) return call.unspecified();
  call.require("C7", has_shape(scales1, gamma), has_shape(scales2, gamma), has_shape(zeros1, gamma),
               has_shape(zeros2, gamma));
  const bool twice = scales1.present() && scales2.present();
  call.require("C9", twice || !scales2.present(), zeros2.present() == (twice && zeros1.present()));
  if (dynamic) {
    call.require("C10", x1.rank() >= 2, x1.dtype() != DType::float32, !zeros1.present());
    call.require("C4", alike(x1, scales1, scales2));
    call.output("out_scales1", x1.before(-1), DType::float32);
    if (twice) call.output("out_scales2", x1.before(-1), DType::float32);
  } else {
    call.require("C4", suits(scales1, x1), alike(scales1, scales2, zeros1, zeros2));
  }
  call.output("y1", x1, DType::int8);
  if (twice) call.output("y2", x1, DType::int8);
  if (call.integer("additional_output") != 0) give_sum(call);
}

void quantize_add_layer_norm(Call& call) {
  const Operand& x1 = call.input("x1");
  const Operand& gamma = call.input("gamma");
  const Operand& scales = call.input("scales");
  const Operand& zeros = call.input("zero_points");
  if (!normalise_sum(call, scales, zeros)) return;
  const bool both_bfloat16 = x1.dtype() == DType::bfloat16 && alike(x1, scales);
  call.require("C4", both_bfloat16 || scales.dtype() == DType::float32, alike(scales, zeros));
  call.require("C7", gamma.rank() == 1, width_of(scales) == x1[-1], holds(scales, x1[-1]),
               has_shape(zeros, scales));
  call.require("C8", call.integer("axis") == -1);
  call.require("L1", has_shape(call.input("bias"), gamma));
  call.output("y", x1, named_dtype(call));
  give_sum(call);
}

void dua_quantize_add_layer_norm(Call& call) {
  const Operand& x1 = call.input("x1");
  const Operand& scales1 = call.input("scales1");
  const Operand& scales2 = call.input("scales2");
  const Operand& zeros1 = call.input("zero_points1");
  const Operand& zeros2 = call.input("zero_points2");
  // A scalar stands for [1], which leaves the outputs' rank in doubt.
  if (x1.rank() == 0 || call.input("x2").rank() == 0) return call.unspecified();
  if (!normalise_sum(call, scales1, scales2, zeros1, zeros2)) return;
  call.require("C4", alike(x1, scales1, scales2, zeros1, zeros2));
  for (const Operand* vector :
       {&call.input("gamma"), &call.input("bias"), &scales1, &scales2, &zeros1, &zeros2}) {
    call.require("C7", has_shape(*vector, {x1[-1]}));
  }
  call.require("L1", x1.dtype() == DType::bfloat16);
  const auto dtype = named_dtype(call);
  call.output("y1", x1, dtype);
  call.output("y2", x1, dtype);
  give_sum(call);
}

constexpr Clause kLimits =
    device("C2", "The data has format ND and at most 8 dims and is not empty, and epsilon > 0");
constexpr Clause kOffsets = semantic("C5", "beta has gamma's shape, and bias has that or x1's");
constexpr Clause kChannels =
    semantic("C6", "Scales and zero points hold one value, or one for each column or each element of gamma");

/// Source: ops-nn's proto, README and aclnn page of AddLayerNormQuant.
const Family kAddLayerNormQuant{
    .operators =
        {"AddLayerNormQuant(x1: {float32 float16 bfloat16}, x2: {float32 float16 bfloat16}, gamma, beta, "
         "bias: optional, scales1: optional, scales2: optional, zero_points1: optional, "
         "zero_points2: optional, quant_mode: string = \"dynamic\", epsilon: float = 1e-05, "
         "additional_output: bool = false, div_mode: bool = true) -> y1, y2, x, out_scales1, out_scales2"},
    .constraints =
        {
            kGamma,
            kLimits,
            kAddends,
            device("C4",
                   "The inputs have one dtype, though static scales and zero points may all be float32"),
            kOffsets,
            kChannels,
            device("C7", "The scales and zero points have gamma's shape"),
            semantic("C8", "quant_mode is dynamic, or static with scales1"),
            device("C9", "scales2 comes only with scales1, and each scale has zero points or neither has"),
            device("C10", "Dynamic quantisation takes 16-bit data of 2 dims or more, and no zero points"),
        },
    .rule = add_layer_norm_quant,
    .identities = {"unknown-rank(x1, x2, gamma)"},
    .examples =
        {
            "(x1=float16[2,3,16], x2=float16[2,3,16], gamma=float16[16], beta=float16[16])",
            "(x1=bfloat16[5,8], x2=bfloat16[5,8], gamma=bfloat16[8], beta=bfloat16[8], bias=bfloat16[5,8], "
            "scales1=bfloat16[8], scales2=bfloat16[8], additional_output=true)",
            "(x1=float16[2,3,4], x2=float16[2,3,4], gamma=float16[3,4], beta=float16[3,4], "
            "scales1=float32[3,4], "
            "zero_points1=float32[3,4], quant_mode=\"static\", additional_output=true)",
        },
};

/// Source: ops-nn's README of QuantizeAddLayerNorm, where x keeps its shape when it is not written.
const Family kQuantizeAddLayerNorm{
    .operators =
        {"QuantizeAddLayerNorm(x1: {float32 float16 bfloat16}, x2: {float32 float16 bfloat16}, gamma, "
         "beta, bias, scales: {float32 bfloat16}, zero_points: optional {float32 bfloat16}, dtype: int, "
         "axis: int = -1, epsilon: float = 1e-05, additional_output: bool = false) -> y, x"},
    .constraints =
        {
            kGamma,
            kLimits,
            kAddends,
            device("C4",
                   "scales and zero_points are float32, or bfloat16 with the data; the rest have one dtype"),
            kOffsets,
            kChannels,
            device("C7",
                   "gamma is [H], and scales and zero_points are too, perhaps after the same leading 1s"),
            device("C8", "dtype is int8, and axis is -1"),
            device("L1", "On Atlas A2 and A3, bias is [H]", kAtlasA2A3),
        },
    .rule = quantize_add_layer_norm,
    .identities = {"unknown-rank(x1, x2, gamma)"},
    .examples =
        {
            "(x1=float16[2,3,16], x2=float16[2,3,16], gamma=float16[16], beta=float16[16], bias=float16[16], "
            "scales=float32[16], zero_points=float32[16], dtype=2) on Ascend910B",
            "(x1=bfloat16[5,8], x2=bfloat16[5,8], gamma=bfloat16[8], beta=bfloat16[8], bias=bfloat16[5,8], "
            "scales=bfloat16[1,8], dtype=2, additional_output=true)",
        },
};

/// Source: ops-nn's README of DuaQuantizeAddLayerNorm.
const Family kDuaQuantizeAddLayerNorm{
    .operators =
        {"DuaQuantizeAddLayerNorm(x1: {float32 float16 bfloat16}, x2: {float32 float16 bfloat16}, gamma, "
         "beta, bias, scales1, scales2, zero_points1: optional, zero_points2: optional, dtype: int, "
         "axis: int = -1, epsilon: float = 1e-05, additional_output: bool = false) -> y1, y2, x"},
    .constraints = {kGamma, kLimits, kAddends, device("C4", "The inputs have one dtype"), kOffsets, kChannels,
                    device("C7", "Every input but x1 and x2 is [H]"), device("C8", "dtype is int8"),
                    device("L1", "On Atlas A2 and A3, the data is bfloat16", kAtlasA2A3)},
    .rule = dua_quantize_add_layer_norm,
    .identities = {"unknown-rank(x1, x2, gamma)"},
    .examples =
        {
            "(x1=bfloat16[2,3,16], x2=bfloat16[2,3,16], gamma=bfloat16[16], beta=bfloat16[16], "
            "bias=bfloat16[16], "
            "scales1=bfloat16[16], scales2=bfloat16[16], zero_points1=bfloat16[16], dtype=2) on Ascend910B",
            "(x1=float32[5,8], x2=float32[5,8], gamma=float32[8], beta=float32[8], bias=float32[8], "
            "scales1=float32[8], scales2=float32[8], dtype=2, axis=-65535)",
        },
};

}  // namespace
}  // namespace infercheck::reference::norm::layer_quant
