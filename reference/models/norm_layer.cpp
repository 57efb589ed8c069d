// Normalisation of the last dims to zero mean and unit variance, perhaps of a sum.
#include "norm.h"

namespace infercheck::reference::norm::layer {
namespace {

void finish_layer_norm(Call& call, std::int64_t first, DType statistics) {
  const Operand& x = call.input("x");
  const Operand& gamma = call.input("gamma");
  const Operand& beta = call.input("beta");
  call.require("C3", x.rank() <= 8, x.from(first).all_positive(), suits(gamma, x), suits(beta, x),
               !gamma.present() || alike(gamma, beta));
  call.output("y", x, x.dtype());
  call.output("mean", reduced_from(x, first), statistics);
  // rstd, or the variance.
  call.output(2, reduced_from(x, first), statistics);
}

void require_parameters(Call& call, Dims shape) {
  require_shape(call, "C2", call.input("gamma"), shape);
  require_shape(call, "C2", call.input("beta"), shape);
}

void layer_norm_from_axis(Call& call) {
  const Operand& x = call.input("x");
  const std::int64_t first = call.axis("C1", call.integer("begin_norm_axis"), x.rank());
  require_parameters(call, x.from(call.axis("C1", call.integer("begin_params_axis"), x.rank())));
  finish_layer_norm(call, first, call.input("gamma").dtype());
}

void layer_norm_over_shape(Call& call) {
  const Operand& x = call.input("x");
  const Operand& normalized_shape = call.input("normalized_shape");
  // The documentation speaks only of a list, and a scalar could stand for a list of one.
  if (normalized_shape.rank() == 0) return call.unspecified();
  if (!call.require("C1", normalized_shape.rank() == 1)) return;
  if (!call.require("C1", normalized_shape[0].within(1, x.size()))) return;
  const std::int64_t first = x.size() - normalized_shape[0].each();
  call.require("C1", normalized_shape.values() == x.from(first));
  require_parameters(call, x.from(first));
  finish_layer_norm(call, first, DType::float32);
}

/// float32 beside a narrower dtype gives float32.
std::optional<DType> dtype_of_sum(const Operand& x1, const Operand& x2) {
  if (x1.dtype() == DType::float32 || x2.dtype() == DType::float32) return DType::float32;
  return shared_dtype(x1, x2);
}

/// The outputs are the result, mean, rstd and the sum, which has its shape even when it is not written.
void add_layer_norm(Call& call, std::optional<DType> sum) {
  const Operand& x1 = call.input("x1");
  const Operand& gamma = call.input("gamma");
  const Operand& bias = call.input("bias");
  if (!require_addends(call)) return;
  const auto first = first_normalised(call, x1);
  if (!first) return;
  require_shape(call, "C5", call.input("beta"), gamma);
  require_bias(call, "C6", x1);
  call.require("C2", is_plain_data(x1), x1.all_positive(), call.real("epsilon") > 0);
  call.require("C4", sum.has_value(), gamma.dtype() == sum || gamma.dtype() == DType::float32,
               alike(gamma, call.input("beta")), !bias.present() || bias.dtype() == sum);
  require_on_inference_chips(call, x1);
  call.require("L1", alike(x1, call.input("x2"), gamma));
  call.output(0, x1, sum);
  call.output("mean", reduced_from(x1, *first), DType::float32);
  call.output("rstd", reduced_from(x1, *first), DType::float32);
  call.output(3, x1, sum);
}

void deep_norm(Call& call) {
  const Operand& x = call.input("x");
  const Operand& gx = call.input("gx");
  if (!require_addends(call)) return;
  const auto first = first_normalised(call, x);
  if (!first) return;
  require_shape(call, "C5", call.input("beta"), call.input("gamma"));
  call.require("C2", is_plain_data(x), *first >= 1, x.product().within(1, UINT32_MAX),
               call.real("epsilon") > 0);
  call.require("C4", alike(x, gx, call.input("gamma"), call.input("beta")));
  call.output("mean", reduced_from(x, *first), DType::float32);
  call.output("rstd", reduced_from(x, *first), DType::float32);
  call.output("y", x, shared_dtype(x, gx));
}

constexpr Clause kLayerLimits = device(
    "C3", "x has at most 8 dims, no normalised dim is 0, and gamma and beta share x's dtype or float32");
constexpr Clause kBeta = semantic("C5", "beta has gamma's shape");
constexpr Clause kBias = semantic("C6", "bias has the shape of gamma or of x1");
constexpr Clause kSumLimits =
    device("C2", "The data has format ND and at most 8 dims and is not empty, and epsilon > 0");
constexpr Clause kOneDTypeOnInferenceChips = device(
    "L1", "On Atlas inference chips, the inputs are all float16 or all float32, in rows of 32 bytes or more",
    "Ascend310P");

/// Source for LayerNorm: ops-nn's proto and README; torch.native_layer_norm.
const Family kLayerNormV3{
    .operators = {"LayerNormV3(x: {float32 float16 bfloat16}, gamma: {float32 float16 bfloat16}, "
                  "beta: {float32 float16 bfloat16}, begin_norm_axis: int = 0, begin_params_axis: int = 0, "
                  "epsilon: float = 1e-05) -> y, mean, rstd",
                  "LayerNorm(x: {float32 float16 bfloat16}, gamma: {float32 float16 bfloat16}, "
                  "beta: {float32 float16 bfloat16}, begin_norm_axis: int = 0, begin_params_axis: int = 0, "
                  "epsilon: float = 1e-07) -> y, mean, variance"},
    .constraints = {semantic("C1", "begin_norm_axis and begin_params_axis are axes of x"),
                    semantic("C2", "gamma and beta have x's dims from begin_params_axis on"), kLayerLimits},
    .rule = layer_norm_from_axis,
    .identities = {"axis-alias(x, begin_norm_axis)"},
    .examples =
        {
            "(x=float16[2,3,8], gamma=float16[8], beta=float16[8], begin_norm_axis=-1, begin_params_axis=-1)",
            "(x=float16[2,3,4], gamma=float32[4], beta=float32[4], begin_norm_axis=1, begin_params_axis=2)",
            "(x=float32[2,3], gamma=float32[2,3], beta=float32[2,3])",
        },
};

const Family kLayerNormV4{
    .operators = {"LayerNormV4(x: {float32 float16 bfloat16}, normalized_shape: {int32 int64}, "
                  "gamma: optional {float32 float16 bfloat16}, beta: optional {float32 float16 bfloat16}, "
                  "epsilon: float = 1e-05) -> y, mean, rstd"},
    .constraints = {semantic("C1", "normalized_shape lists one or more of the last dims of x"),
                    semantic("C2", "gamma and beta, if given, have those dims"), kLayerLimits},
    .rule = layer_norm_over_shape,
    .examples =
        {
            "(x=float16[5,3,8], normalized_shape=int32[1], gamma=float16[8], beta=float16[8])",
            "(x=float16[5,3,4], normalized_shape=int32[2], gamma=float32[3,4], beta=float32[3,4])",
            "(x=float32[5,3], normalized_shape=int32[1])",
        },
};

/// Source: ops-nn's README and aclnn page of AddLayerNorm; torch.native_layer_norm.
const Family kAddLayerNorm{
    .operators = {"AddLayerNorm(x1: {float32 float16 bfloat16}, x2: {float32 float16 bfloat16}, gamma, beta, "
                  "bias: optional, epsilon: float = 1e-05, additional_output: bool = false) "
                  "-> y, mean, rstd, x"},
    .constraints = {kGamma, kSumLimits, kAddends,
                    device("C4",
                           "x1 and x2 have one dtype unless either is float32, bias has the sum's, and "
                           "gamma and beta share the sum's or float32"),
                    kBeta, kBias, kOneDTypeOnInferenceChips},
    .rule = [](Call& call) { add_layer_norm(call, dtype_of_sum(call.input("x1"), call.input("x2"))); },
    .identities = {"unknown-rank(x1, x2, gamma)"},
    .examples =
        {
            "(x1=float16[2,3,16], x2=float16[2,3,16], gamma=float16[16], beta=float16[16]) on Ascend310P",
            "(x1=bfloat16[5,8], x2=bfloat16[5,8], gamma=float32[8], beta=float32[8], bias=bfloat16[8])",
            "(x1=float16[2,3,4], x2=float32[2,3,4], gamma=float32[3,4], beta=float32[3,4], "
            "bias=float32[2,3,4], additional_output=true)",
        },
};

/// Source: ops-nn's README of InplaceAddLayerNorm, which is AddLayerNorm writing over its inputs. That leaves
/// no room to widen either of them.
const Family kInplaceAddLayerNorm{
    .operators =
        {"InplaceAddLayerNorm(x1: {float32 float16 bfloat16}, x2: {float32 float16 bfloat16}, gamma, "
         "beta, bias: optional, epsilon: float = 1e-05, additional_output: bool = false) "
         "-> x1, mean, rstd, x2"},
    .constraints = {kGamma, kSumLimits, kAddends,
                    device("C4", "x1, x2 and bias have one dtype, and gamma and beta share it or float32"),
                    kBeta, kBias, kOneDTypeOnInferenceChips},
    .rule = [](Call& call) { add_layer_norm(call, shared_dtype(call.input("x1"), call.input("x2"))); },
    .identities = {"unknown-rank(x1, x2, gamma)"},
    .examples =
        {
            "(x1=float16[2,3,16], x2=float16[2,3,16], gamma=float16[16], beta=float16[16]) on Ascend310P",
            "(x1=bfloat16[5,8], x2=bfloat16[5,8], gamma=bfloat16[8], beta=bfloat16[8], bias=bfloat16[8])",
            "(x1=float32[2,3,4], x2=float32[2,3,4], gamma=float32[3,4], beta=float32[3,4], "
            "bias=float32[2,3,4], additional_output=true)",
        },
};

/// Source: ops-nn's README of DeepNorm; torch.native_layer_norm.
const Family kDeepNorm{
    .operators = {"DeepNorm(x: {float32 float16 bfloat16}, gx: {float32 float16 bfloat16}, beta, gamma, "
                  "alpha: float = 0.3, epsilon: float = 1e-06) -> mean, rstd, y"},
    .constraints = {kGamma,
                    device("C2",
                           "x has format ND, more dims than gamma but at most 8, and from 1 to "
                           "2^32 - 1 elements, and epsilon > 0"),
                    kAddends, device("C4", "The inputs have one dtype"), kBeta},
    .rule = deep_norm,
    .identities = {"unknown-rank(x, gx, gamma)"},
    .examples = {"(x=float16[2,3,16], gx=float16[2,3,16], beta=float16[16], gamma=float16[16])",
                 "(x=float32[2,3,4], gx=float32[2,3,4], beta=float32[3,4], gamma=float32[3,4], alpha=0.5)"},
};

}  // namespace
}  // namespace infercheck::reference::norm::layer
