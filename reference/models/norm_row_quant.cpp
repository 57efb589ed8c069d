// Normalisation of the last dim, then quantisation to int8 with one scale for the tensor.
#include "norm.h"

namespace infercheck::reference::norm::row_quant {
namespace {

/// Gives the first output, and says whether the case may be valid.
bool quantise(Call& call) {
  const Operand& x = call.input("x");
  const Operand& gamma = call.input("gamma");
  const Operand& beta = call.input("beta");
  const Operand& scale = call.input("scale");
  const Operand& offset = call.input("offset");
  if (!call.require("C1", x.rank() >= 1)) return false;
  const Dim width = x[-1];
  call.require("C1", width_of(gamma) == width, width_of(beta) == width);
  call.require("C3", holds(scale, 1, width), holds(offset, 1, width));
  call.require("C2", is_plain_data(x), width >= 1, call.real("epsilon") > 0);
  call.require("C4", alike(x, gamma, beta, scale));
  call.require("C5", has_shape(beta, gamma), has_shape(scale, {1}), has_shape(offset, {1}));
  require_on_inference_chips(call, x);
  call.output(0, x, DType::int8);
  return true;
}

void rms_norm_quant(Call& call) {
  const Operand& x = call.input("x");
  const Operand& gamma = call.input("gamma");
  // The README lists neither dst_type nor any result but int8.
  if (call.dtype("dst_type") != DType::int8) return call.unspecified();
  if (!quantise(call)) return;
  call.require("C5", either(has_shape(gamma, {x[-1]}), has_shape(gamma, {1, x[-1]})));
  call.require("C6", call.integer("high_precision_mode") == 0, call.integer("gemma_mode") == 0);
  call.require("L1", x[-1] >= 32);
}

void layer_norm_quant(Call& call) {
  const Operand& x = call.input("x");
  const std::int64_t mode = call.integer("quant_mode");
  if (!call.require("C6", mode == 0 || mode == 1) || !quantise(call)) return;
  call.require("C5", has_shape(call.input("gamma"), {1, x[-1]}));
  call.require("C7", mode == 0, call.input("offset").present());
  call.require("L2", x.dtype() != DType::float32);
  if (mode == 1) call.output("scale_out", x.before(-1), DType::float32);
}

constexpr Clause kWidth = semantic("C1", "x is [..., H], and the last dim of gamma and beta is H");
constexpr Clause kLimits = device("C2", "x has format ND and at most 8 dims, H is not 0, and epsilon > 0");
constexpr Clause kScales = semantic("C3", "scale and offset hold one value or H");
constexpr Clause kDTypes = device("C4", "gamma, beta and scale have x's dtype");

/// Source: ops-nn's README and aclnn page of RmsNormQuant.
const Family kRmsNormQuant{
    .operators =
        {"RmsNormQuant(x: {float16 bfloat16}, gamma, beta, scale, offset: {int8}, epsilon: float = 0.1, "
         "high_precision_mode: bool = false, gemma_mode: bool = false, dst_type: int = 2) -> y"},
    .constraints = {kWidth, kLimits, kScales, kDTypes,
                    device("C5", "gamma and beta are both [H] or both [1, H], and scale and offset are [1]"),
                    device("C6", "The reserved attributes high_precision_mode and gemma_mode are false"),
                    device("L1", "On Atlas inference chips, x is float16 and H is 32 or more", "Ascend310P")},
    .rule = rms_norm_quant,
    .identities = {"unknown-rank(x)"},
    .examples =
        {
            "(x=float16[2,3,32], gamma=float16[1,32], beta=float16[1,32], scale=float16[1], offset=int8[1]) "
            "on Ascend310P",
            "(x=bfloat16[5,8], gamma=bfloat16[8], beta=bfloat16[8], scale=bfloat16[1], offset=int8[1])",
        },
};

/// Source: ops-nn's README and aclnn page of LayerNormQuant.
const Family kLayerNormQuant{
    .operators =
        {"LayerNormQuant(x: {float32 float16 bfloat16}, gamma, beta, scale, offset: optional {int8}, "
         "epsilon: float = 1e-05, quant_mode: int = 0) -> result, scale_out"},
    .constraints = {kWidth, kLimits, kScales, kDTypes,
                    device("C5", "gamma and beta are [1, H], and scale and offset are [1]"),
                    semantic("C6", "quant_mode is 0 (static) or 1 (dynamic)"),
                    device("C7", "quant_mode is 0, and offset is given"), kInferenceChips,
                    device("L2", "Before Ascend 950, x is not float32", kBefore950)},
    .rule = layer_norm_quant,
    .identities = {"unknown-rank(x)"},
    .examples =
        {
            "(x=float16[2,3,32], gamma=float16[1,32], beta=float16[1,32], scale=float16[1], offset=int8[1]) "
            "on Ascend310P",
            "(x=float32[5,8], gamma=float32[1,8], beta=float32[1,8], scale=float32[1], offset=int8[1])",
        },
};

}  // namespace
}  // namespace infercheck::reference::norm::row_quant
