// RMS normalisation, then one or two quantisations with given scales.
#include "norm.h"

namespace infercheck::reference::norm::rms_quant {
namespace {

constexpr DTypeSet kBytes{DType::int8, DType::hifloat8, DType::float8_e5m2, DType::float8_e4m3fn};

/// Some documents take a gamma of [1, H] to mean [H], and others require the last dims of the data.
bool has_disputed_gamma(Call& call, const Operand& x) {
  const Operand& gamma = call.input("gamma");
  if (x.rank() < 1 || gamma.rank() != 2) return false;
  return gamma[0] == 1 && gamma[1] == x[-1] && (x.size() == 1 || x[-2] != 1);
}

/// Whether the dtypes of the scales and the zero points are one of the documented rows.
bool has_listed_dtypes(Call& call, const Operand& x, bool takes_int8) {
  const Operand& scales = call.input("scales1");
  const Operand& second = call.input("zero_points2");
  const Operand& zeros = call.input("zero_points1").present() ? call.input("zero_points1") : second;
  if (!suits(scales, x) || !alike(scales, call.input("scales2")) || !alike(zeros, second)) return false;
  if (alike(scales, zeros)) return true;
  if (scales.dtype() != DType::float32) return takes_int8 && zeros.dtype() == DType::int8;
  return x.dtype() != DType::float32 && zeros.dtype() == DType::int32;
}

Condition quantisers_have_shape(Call& call, Dims shape) {
  return both(
      both(has_shape(call.input("scales1"), shape), has_shape(call.input("scales2"), shape)),
      both(has_shape(call.input("zero_points1"), shape), has_shape(call.input("zero_points2"), shape)));
}

/// Gives y1, and returns the first axis that is normalised unless the case is invalid.
std::optional<std::int64_t> quantise(Call& call, const Operand& x, const Operand& beta) {
  const Operand& gamma = call.input("gamma");
  const auto first = first_normalised(call, x);
  if (!first) return {};
  for (const Operand* operand : {&call.input("scales1"), &call.input("scales2"), &call.input("zero_points1"),
                                 &call.input("zero_points2"), &beta}) {
    call.require("C5", is_per_channel(*operand, gamma));
  }
  call.require("C2", is_plain_data(x), x.all_within(0, INT32_MAX), gamma.all_positive(),
               call.real("epsilon") > 0);
  call.require("C4", alike(x, gamma, beta));
  call.require("C7", has_shape(beta, gamma));
  call.output("y1", x, call.dtype("dst_type"));
  return first;
}

/// Gives y1 and y2, and says whether the case may be valid.
bool quantise_sum(Call& call, const Operand& beta) {
  const Operand& x1 = call.input("x1");
  const Operand& scales = call.input("scales1");
  const DType dst_type = call.dtype("dst_type");
  const bool has_scales = call.input("scales2").present();
  const bool has_zeros = call.input("zero_points2").present();
  if (!call.require("C6", kBytes.contains(dst_type)) || !quantise(call, x1, beta)) return false;
  call.require("C4", alike(x1, call.input("x2")), has_listed_dtypes(call, x1, false));
  call.require("C8", call.integer("axis") == -1);
  call.require("L1", x1.dtype() == DType::float16, count_of(call.input("gamma")) >= 32,
               count_of(scales) >= 32);
  const bool wide_scales = scales.dtype() == DType::float32;
  const DType zeros = wide_scales ? DType::int32 : DType::bfloat16;
  for (const Operand* given : {&call.input("zero_points1"), &call.input("zero_points2")}) {
    call.require("L2", !given->present() || given->dtype() == zeros);
  }
  call.require("L2", dst_type == DType::int8, call.integer("div_mode") != 0, x1.dtype() != DType::float32,
               scales.dtype() != DType::float16);
  // Nothing says whether a scalar starts the second quantisation, or stands for an absent input.
  if ((has_scales || has_zeros) &&
      (has_scales ? call.input("scales2") : call.input("zero_points2")).rank() == 0)
    call.unspecified();
  // Where zero points alone do not start the second quantisation, nothing is said of y2.
  if (call.require("L2", has_scales || !has_zeros)) {
    call.output("y2", has_scales || has_zeros ? Dims(x1) : Dims{1}, dst_type);
  }
  return true;
}

void add_rms_norm_quant(Call& call) {
  const Operand& x1 = call.input("x1");
  if (!require_addends(call) || !quantise_sum(call, call.input("beta"))) return;
  call.require("C7", quantisers_have_shape(call, call.input("gamma")));
  call.output("x", x1, shared_dtype(x1, call.input("x2")));
}

void add_rms_norm_quant_v2(Call& call) {
  const Operand& x1 = call.input("x1");
  const Operand& bias = call.input("bias");
  if (!require_addends(call)) return;
  if (has_disputed_gamma(call, x1)) return call.unspecified();
  if (!quantise_sum(call, bias)) return;
  const Condition single = both(quantisers_have_shape(call, {1}), call.input("gamma").rank() == 1);
  call.require("C7", either(single, quantisers_have_shape(call, call.input("gamma"))));
  const bool gives_result = call.integer("output_res") != 0;
  if (gives_result) call.require("L2", single, !bias.present(), !call.input("scales2").present());
  // The earlier chips give only one of x and resOut.
  call.output(gives_result ? Name("resOut") : Name("x"), x1, shared_dtype(x1, call.input("x2")));
}

/// Gives y1 and y2, and returns the first axis that is normalised unless the case is invalid or unspecified.
std::optional<std::int64_t> quantise_alone(Call& call) {
  const Operand& x = call.input("x");
  const Operand& gamma = call.input("gamma");
  const DType dst_type = call.dtype("dst_type");
  const bool has_scales = call.input("scales2").present();
  if (!call.require("C6", kBytes.contains(dst_type) || dst_type == DType::int4)) return {};
  if (has_disputed_gamma(call, x)) {
    call.unspecified();
    return {};
  }
  const auto first = quantise(call, x, call.input("beta"));
  if (!first) return {};
  call.require("C4", has_listed_dtypes(call, x, true));
  call.require("C7", gamma.rank() == 1,
               either(quantisers_have_shape(call, gamma), quantisers_have_shape(call, {1})));
  call.require("C8", has_scales || !call.input("zero_points2").present(),
               x[-1].multiple_of(dst_type == DType::int4 ? 2 : 1));
  // The placeholder is empty if x is.
  call.output("y2", has_scales ? Dims(x) : Dims{min(x.product(), 1)}, dst_type);
  return first;
}

void rms_norm_quant_v3(Call& call) {
  const auto first = quantise_alone(call);
  if (first && call.integer("output_rstd") != 0) {
    call.output("rstd", reduced_from(call.input("x"), *first), DType::float32);
  }
}

constexpr Clause kLimits = device(
    "C2", "The data has format ND and at most 8 dims that fit in int32, gamma is not empty, and epsilon > 0");
constexpr Clause kDTypes = device(
    "C4", "gamma and the bias have the data's dtype, and the scales and zero points have a documented pair");
constexpr Clause kChannels = semantic(
    "C5", "Scales, zero points and the bias hold one value, or one for each column or each element of gamma");
constexpr Clause kByteType = semantic("C6", "dst_type is int8, hifloat8, float8_e5m2 or float8_e4m3fn");
constexpr Clause kAnyType = semantic("C6", "dst_type is int8, int4, hifloat8, float8_e5m2 or float8_e4m3fn");
constexpr Clause kVectors =
    device("C7", "gamma and beta are [H], and the scales and zero points are all [H] or all [1]");
constexpr Clause kAxis = device("C8", "axis is -1");
constexpr Clause kPairs = device("C8", "zero_points2 comes only with scales2, and H is even for int4");
constexpr Clause kNarrowChips = device(
    "L1", "On Atlas inference chips, the data is float16, and gamma and scales1 hold 32 elements or more",
    "Ascend310P");

/// Source: ops-nn's proto, README and aclnn page of AddRmsNormQuant.
const Family kAddRmsNormQuant{
    .operators =
        {"AddRmsNormQuant(x1: {float32 float16 bfloat16}, x2: {float32 float16 bfloat16}, gamma, "
         "scales1, scales2: optional, zero_points1: optional, zero_points2: optional, beta: optional, "
         "axis: int = -1, epsilon: float = 1e-06, div_mode: bool = true, dst_type: int = 2) -> y1, y2, x"},
    .constraints = {kGamma, kLimits, kAddends, kDTypes, kChannels, kByteType,
                    device("C7", "The scales, the zero points and beta have gamma's shape"), kAxis,
                    kNarrowChips,
                    device(
                        "L2",
                        "Before Ascend 950, 16-bit data is divided into int8, by float32 scales with int32 "
                        "zero points or in bfloat16, and zero_points2 comes only with scales2",
                        kBefore950)},
    .rule = add_rms_norm_quant,
    .identities = {"unknown-rank(x1, x2, gamma)"},
    .examples =
        {
            "(x1=float16[2,3,32], x2=float16[2,3,32], gamma=float16[32], scales1=float32[32], "
            "zero_points1=int32[32]) on Ascend310P",
            "(x1=bfloat16[5,8], x2=bfloat16[5,8], gamma=bfloat16[8], scales1=bfloat16[8], "
            "scales2=bfloat16[8], "
            "beta=bfloat16[8])",
            "(x1=float32[2,3,4], x2=float32[2,3,4], gamma=float32[3,4], scales1=float32[3,4], "
            "zero_points2=float32[3,4], div_mode=false, dst_type=36)",
        },
};

/// Source: ops-nn's proto, README and aclnn page of AddRmsNormQuantV2.
const Family kAddRmsNormQuantV2{
    .operators =
        {"AddRmsNormQuantV2(x1: {float32 float16 bfloat16}, x2: {float32 float16 bfloat16}, gamma, "
         "scales1, scales2: optional, zero_points1: optional, zero_points2: optional, bias: optional, "
         "axis: int = -1, epsilon: float = 1e-06, div_mode: bool = true, dst_type: int = 2, "
         "output_res: bool = false) -> y1, y2, x, resOut"},
    .constraints = {kGamma, kLimits, kAddends, kDTypes, kChannels, kByteType,
                    device("C7",
                           "bias has gamma's shape, and the scales and zero points all have it, or are all "
                           "[1] beside a vector gamma"),
                    kAxis, kNarrowChips,
                    device("L2",
                           "Before Ascend 950, the limits of AddRmsNormQuant hold, and resOut comes only "
                           "with one scale of [1] and no bias",
                           kBefore950)},
    .rule = add_rms_norm_quant_v2,
    .identities = {"unknown-rank(x1, x2, gamma)"},
    .examples =
        {
            "(x1=float16[2,3,32], x2=float16[2,3,32], gamma=float16[32], scales1=float32[32], "
            "zero_points1=int32[32], bias=float16[32]) on Ascend310P",
            "(x1=bfloat16[5,8], x2=bfloat16[5,8], gamma=bfloat16[8], scales1=bfloat16[1], "
            "zero_points1=bfloat16[1], output_res=true)",
            "(x1=float32[2,3,4], x2=float32[2,3,4], gamma=float32[3,4], scales1=float32[3,4], "
            "scales2=float32[3,4], dst_type=35)",
        },
};

/// Source: ops-nn's proto and README of RmsNormQuantV2, and the aclnn page of RmsNormQuant.
const Family kRmsNormQuantV2{
    .operators = {"RmsNormQuantV2(x: {float32 float16 bfloat16}, gamma, scales1, scales2: optional, "
                  "zero_points1: optional, zero_points2: optional, beta: optional, epsilon: float = 1e-06, "
                  "div_mode: bool = true, dst_type: int = 2) -> y1, y2"},
    .constraints = {kGamma, kLimits, kDTypes, kChannels, kAnyType, kVectors, kPairs},
    .rule = [](Call& call) { quantise_alone(call); },
    .identities = {"unknown-rank(x, gamma)"},
    .examples =
        {
            "(x=float16[2,3,16], gamma=float16[16], scales1=float16[1], zero_points1=int8[1], "
            "beta=float16[16])",
            "(x=float32[5,8], gamma=float32[8], scales1=float32[8], scales2=float32[8], dst_type=29)",
        },
};

/// Source: ops-nn's proto, README and aclnn page of RmsNormQuantV3.
const Family kRmsNormQuantV3{
    .operators = {"RmsNormQuantV3(x: {float32 float16 bfloat16}, gamma, scales1, scales2: optional, "
                  "zero_points1: optional, zero_points2: optional, beta: optional, epsilon: float = 1e-06, "
                  "div_mode: bool = true, dst_type: int = 2, output_rstd: bool = false) -> y1, y2, rstd"},
    .constraints = {kGamma, kLimits, kDTypes, kChannels, kAnyType, kVectors, kPairs},
    .rule = rms_norm_quant_v3,
    .identities = {"unknown-rank(x, gamma)"},
    .examples =
        {
            "(x=float16[2,3,16], gamma=float16[16], scales1=float32[16], zero_points1=int32[16], "
            "output_rstd=true)",
            "(x=bfloat16[5,8], gamma=bfloat16[8], scales1=bfloat16[1], scales2=bfloat16[1], dst_type=34)",
        },
};

}  // namespace
}  // namespace infercheck::reference::norm::rms_quant
