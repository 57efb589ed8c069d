// RMS normalisation of the last dim, then quantisation with a scale computed for each row. x is [..., H].
#include <span>

#include "norm.h"

namespace infercheck::reference::norm::dynamic_quant {
namespace {

constexpr DTypeSet kResultTypes{DType::int8, DType::int4, DType::hifloat8, DType::float8_e5m2,
                                DType::float8_e4m3fn};

/// Requires C1, C2 and C4, and says whether the case may be valid.
bool normalise(Call& call, const Operand& x, const auto&... vectors) {
  if (!call.require("C1", x.rank() >= 1)) return false;
  const Operand& gamma = call.input("gamma");
  if (!require_shape(call, "C1", gamma, {x[-1]})) return false;
  (require_shape(call, "C1", vectors, gamma), ...);
  call.require("C2", is_plain_data(x), x[-1] >= 1, call.real("epsilon") > 0);
  call.require("C4", alike(x, gamma, vectors...));
  return true;
}

void give_quantised(Call& call, Name y, Name scale, Dims x, std::optional<DType> dtype) {
  call.output(y, x, dtype);
  call.output(scale, x.before(-1), DType::float32);
}

void rms_norm_dynamic_quant(Call& call) {
  const Operand& x = call.input("x");
  if (!normalise(call, x, call.input("smooth_scales"), call.input("beta"))) return;
  call.require("C5", x.all_positive(), x[-1] <= 8192);
  const bool usual = call.require("C6", call.dtype("dst_type") == DType::int8);
  give_quantised(call, "y", "scale", x, usual ? std::optional(DType::int8) : std::nullopt);
}

std::span<const std::int64_t> output_mask(Call& call) { return call.attribute("output_mask").ints; }

/// Gives the sum and the quantisations that are switched on, and says whether the case may be valid.
bool quantise_sum(Call& call, std::size_t mask_length) {
  const Operand& x1 = call.input("x1");
  const Operand& x2 = call.input("x2");
  const Operand& smooth1 = call.input("smooth_scale1");
  const Operand& smooth2 = call.input("smooth_scale2");
  const DType dst_type = call.dtype("dst_type");
  const auto mask = output_mask(call);
  call.require("C5", kResultTypes.contains(dst_type));
  if (!call.require("C6", mask.empty() || mask.size() == mask_length) || !require_addends(call)) return false;
  if (!normalise(call, x1, smooth1, smooth2, call.input("beta"))) return false;
  call.require("C4", alike(x1, x2));
  call.require("C7", x1.rank() >= 2, x1[-1].multiple_of(dst_type == DType::int4 ? 2 : 1));
  const bool first = mask.empty() || mask[0] != 0;
  const bool second = mask.empty() ? smooth1.present() && smooth2.present() : mask[1] != 0;
  call.require("C8", first || second, first || !smooth1.present(), second || !smooth2.present());
  if (first) give_quantised(call, "y1", "scale1", x1, dst_type);
  if (second) give_quantised(call, "y2", "scale2", x1, dst_type);
  call.output("x", x1, shared_dtype(x1, x2));
  return true;
}

void add_rms_norm_dynamic_quant(Call& call) {
  call.require("L1", call.dtype("dst_type") == DType::int8 || call.dtype("dst_type") == DType::int4);
  quantise_sum(call, 2);
}

void add_rms_norm_dynamic_quant_v2(Call& call) {
  const Operand& x1 = call.input("x1");
  const auto mask = output_mask(call);
  // Atlas A2 ignores these attributes, so there it need neither refuse nor follow them.
  if (!call.require("L1", mask.empty(), call.dtype("dst_type") == DType::int8)) return call.unspecified();
  call.require("L1", x1.dtype() == DType::float16, !call.input("beta").present());
  if (!quantise_sum(call, 4)) return;
  if (mask.empty() || mask[2] != 0) call.output("y3", x1, DType::float32);
  if (mask.empty() || mask[3] != 0) call.output("y4", x1, shared_dtype(x1, call.input("x2")));
}

void multi_add_rms_norm_dynamic_quant(Call& call) {
  const Operand& x2 = call.input("x2");
  const Operand& smooth1 = call.input("smooth_scale1");
  const Operand& smooth2 = call.input("smooth_scale2");
  const auto addends = call.inputs("x1");
  if (!call.require("C3", !addends.empty())) return;
  bool one_dtype = true;
  for (const Operand& addend : addends) {
    if (!require_shape(call, "C3", addend, x2)) return;
    one_dtype = one_dtype && alike(x2, addend);
  }
  if (!normalise(call, x2, smooth1, smooth2)) return;
  call.require("C4", one_dtype);
  call.require("C5", addends.size() <= 5);
  // Nothing says whether an empty smooth_scale2 counts as given.
  if (x2[-1] == 0) return call.unspecified();
  const Dims scale = x2.size() == 1 ? Dims{1} : x2.before(-1);
  const auto dtype = one_dtype ? std::optional(x2.dtype()) : std::nullopt;
  call.output("y1", x2, DType::int8);
  call.output("x", x2, dtype);
  call.output("y", x2, dtype);
  call.output("scale1", scale, DType::float32);
  if (!call.require("C6", smooth1.present() || !smooth2.present())) return;
  call.output("y2", smooth2.present() ? Dims(x2) : Dims{1}, DType::int8);
  call.output("scale2", smooth2.present() ? scale : Dims{1}, DType::float32);
}

constexpr Clause kVectors = semantic("C1", "The data is [..., H], and the other inputs are [H]");
constexpr Clause kLimits =
    device("C2", "The data has format ND and at most 8 dims, H is not 0, and epsilon > 0");
constexpr Clause kOneDType = device("C4", "The inputs have one dtype");
constexpr Clause kResultType =
    semantic("C5", "dst_type is int8, int4, hifloat8, float8_e5m2 or float8_e4m3fn");
constexpr Clause kRows = device("C7", "The data has 2 dims or more, and H is even for int4");
constexpr Clause kSwitches =
    device("C8", "A quantisation is switched on, and so is each that has smooth scales");

/// Source: ops-nn's README and aclnn page of RmsNormDynamicQuant.
const Family kRmsNormDynamicQuant{
    .operators =
        {"RmsNormDynamicQuant(x: {float16 bfloat16}, gamma, smooth_scales: optional, beta: optional, "
         "epsilon: float = 1e-06, dst_type: int = 2) -> y, scale"},
    .constraints = {kVectors, kLimits, kOneDType, device("C5", "x is not empty, and H is at most 8192"),
                    device("C6", "dst_type is int8")},
    .rule = rms_norm_dynamic_quant,
    .identities = {"unknown-rank(x)"},
    .examples = {"(x=float16[2,3,16], gamma=float16[16])",
                 "(x=bfloat16[5,8], gamma=bfloat16[8], smooth_scales=bfloat16[8], beta=bfloat16[8])"},
};

/// Source: ops-nn's proto and README of AddRmsNormDynamicQuant.
const Family kAddRmsNormDynamicQuant{
    .operators = {"AddRmsNormDynamicQuant(x1: {float16 bfloat16}, x2: {float16 bfloat16}, gamma, "
                  "smooth_scale1: optional, smooth_scale2: optional, beta: optional, epsilon: float = 1e-06, "
                  "output_mask: [bool] = [], dst_type: int = 2) -> y1, y2, x, scale1, scale2"},
    .constraints = {kVectors, kLimits, kAddends, kOneDType, kResultType,
                    semantic("C6", "output_mask is empty or has 2 entries"), kRows, kSwitches,
                    device("L1", "On Atlas A2 and A3, dst_type is int8 or int4", kAtlasA2A3)},
    .rule = add_rms_norm_dynamic_quant,
    .identities = {"unknown-rank(x1, x2)"},
    .examples =
        {
            "(x1=float16[2,3,16], x2=float16[2,3,16], gamma=float16[16]) on Ascend910B",
            "(x1=bfloat16[5,8], x2=bfloat16[5,8], gamma=bfloat16[8], smooth_scale1=bfloat16[8], "
            "smooth_scale2=bfloat16[8], beta=bfloat16[8], dst_type=36)",
            "(x1=float16[5,8], x2=float16[5,8], gamma=float16[8], output_mask=[false,true], dst_type=29)",
        },
};

/// Source: ops-nn's proto and README of AddRmsNormDynamicQuantV2.
const Family kAddRmsNormDynamicQuantV2{
    .operators = {"AddRmsNormDynamicQuantV2(x1: {float16 bfloat16}, x2: {float16 bfloat16}, gamma, "
                  "smooth_scale1: optional, smooth_scale2: optional, beta: optional, epsilon: float = 1e-06, "
                  "output_mask: [bool] = [], dst_type: int = 2) -> y1, y2, y3, y4, x, scale1, scale2"},
    .constraints = {kVectors, kLimits, kAddends, kOneDType, kResultType,
                    semantic("C6", "output_mask is empty or has 4 entries"), kRows, kSwitches,
                    device("L1",
                           "On Atlas A2, the data is float16, and beta, output_mask and dst_type are unset",
                           "Ascend910B")},
    .rule = add_rms_norm_dynamic_quant_v2,
    .identities = {"unknown-rank(x1, x2)"},
    .examples =
        {
            "(x1=float16[2,3,16], x2=float16[2,3,16], gamma=float16[16]) on Ascend910B",
            "(x1=bfloat16[5,8], x2=bfloat16[5,8], gamma=bfloat16[8], smooth_scale1=bfloat16[8], "
            "smooth_scale2=bfloat16[8], beta=bfloat16[8], dst_type=36)",
            "(x1=float16[5,8], x2=float16[5,8], gamma=float16[8], output_mask=[false,true,true,false])",
        },
};

/// Source: ops-nn's proto and README of MultiAddRmsNormDynamicQuant.
const Family kMultiAddRmsNormDynamicQuant{
    .operators =
        {"MultiAddRmsNormDynamicQuant(x1: dynamic {float16 bfloat16}, x2: {float16 bfloat16}, gamma, "
         "smooth_scale1: optional, smooth_scale2: optional, epsilon: float = 1e-06) "
         "-> y1, y2, x, y, scale1, scale2"},
    .constraints = {kVectors, kLimits, semantic("C3", "x1 holds one or more tensors of x2's shape"),
                    kOneDType, device("C5", "x1 holds at most 5 tensors"),
                    device("C6", "smooth_scale2 comes only with smooth_scale1")},
    .rule = multi_add_rms_norm_dynamic_quant,
    .examples =
        {
            "(x1=(float16[2,3,16], float16[2,3,16]), x2=float16[2,3,16], gamma=float16[16])",
            "(x1=(bfloat16[5,8]), x2=bfloat16[5,8], gamma=bfloat16[8], smooth_scale1=bfloat16[8], "
            "smooth_scale2=bfloat16[8])",
        },
};

}  // namespace
}  // namespace infercheck::reference::norm::dynamic_quant
