// Quantisation with scales that are computed per token, per channel or per tensor. x is [..., M, H].
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/dynamic_quant.cases.
#include "choices.h"
#include "reference/family.h"

namespace infercheck::reference {
namespace {

constexpr DTypeSet kQuantised{DType::int8, DType::int4, DType::hifloat8, DType::float8_e5m2,
                              DType::float8_e4m3fn};

/// Gives y and scale, and returns the scale's shape unless the case is invalid.
std::optional<Dims> quantise(Call& call, std::string_view mode) {
  const Operand& x = call.input("x");
  const Operand& smooth = call.input("smooth_scales");
  const Operand& groups = call.input("group_index");
  const DType dst_type = call.dtype("dst_type");
  const bool per_token = mode == "pertoken";
  const bool per_channel = mode == "perchannel";
  const bool per_tensor = mode == "pertensor";
  const std::int64_t reduced = per_channel ? -2 : -1;

  if (!per_tensor && !call.require("C3", x.rank() >= -reduced)) return {};
  call.require("C6", x.rank().within(2, 8));
  if (groups.present()) call.require("C7", smooth.present(), per_token);
  call.require("C9", !smooth.present() || smooth.dtype() == x.dtype());

  if (smooth.present() && groups.present()) {
    if (!call.require("C5", !per_channel, x.rank() >= 1, smooth.rank() == 2, groups.rank() == 1)) return {};
    const Dim experts = groups[0];
    call.require("C5", smooth == Dims{experts, x[-1]});
    call.require("C8", experts.within(1, 1024), experts <= x.before(-1).product());
  } else if (smooth.present()) {
    if (!call.require("C4", x.rank() >= 1, smooth.rank() == 1)) return {};
    call.require("C4", smooth[0] == x[reduced]);
  }
  if (dst_type == DType::int4 && (x.rank() >= 1).certain()) call.require("C9", x[-1].multiple_of(2));

  const Dims scale = per_tensor ? Dims{1} : x.without(reduced);
  call.output("y", x, dst_type);
  call.output("scale", scale, DType::float32);
  return scale;
}

void dynamic_quant_v2(Call& call) {
  const std::string_view mode = call.text("quant_mode");
  const double dst_type_max = call.real("dst_type_max");
  call.require("C2", kQuantised.contains(call.dtype("dst_type")));
  if (!call.require("C1", is_one_of(mode, {"pertoken", "perchannel", "pertensor"}))) return;
  call.require("C9", 0 <= dst_type_max, dst_type_max <= 32768);
  if (const auto scale = quantise(call, mode)) call.output("offset", *scale, DType::float32);
}

void dynamic_quant(Call& call) {
  const Operand& x = call.input("x");
  const DType dst_type = call.dtype("dst_type");
  call.require("C2", kQuantised.contains(dst_type));
  if (!quantise(call, "pertoken")) return;
  call.require("C6", x.format() == Format::nd);
  call.require("C10", dst_type == DType::int8 || dst_type == DType::int4);
  call.require("C11", dst_type == DType::int8, x.dtype() == DType::float16, x[-1].multiple_of(32));
}

constexpr Clause kDstType = semantic("C2", "dst_type is int8, int4, hifloat8, float8_e5m2 or float8_e4m3fn");
constexpr Clause kExperts = device("C8", "E is from 1 to 1024, and at most the number of rows of x");

const Family kDynamicQuantV2{
    .operators = {"DynamicQuantV2(x: {float16 bfloat16}, smooth_scales: optional {float16 bfloat16}, "
                  "group_index: optional {int32}, dst_type: int = 2, is_symmetrical: bool = false, "
                  "quant_mode: string = \"pertoken\", dst_type_max: float = 0.0) -> y, scale, offset"},
    .constraints =
        {
            semantic("C1", "quant_mode is pertoken, pertensor or perchannel"),
            kDstType,
            semantic("C3", "x has rank 1 or more for pertoken, and 2 or more for perchannel"),
            semantic("C4", "Without group_index, smooth_scales is [H], or [M] for perchannel"),
            semantic("C5", "Together, smooth_scales is [E, H] and group_index [E], and not for perchannel"),
            device("C6", "x has rank 2 to 8"),
            device("C7", "group_index comes only with smooth_scales, and only for pertoken"),
            kExperts,
            device("C9", "H is even for int4, smooth_scales has x's dtype, and 0 <= dst_type_max <= 32768"),
        },
    .rule = dynamic_quant_v2,
    .identities = {"unknown-rank(x)"},
    .examples =
        {
            "(x=float16[3,8])",
            "(x=bfloat16[2,3,8], smooth_scales=bfloat16[8], dst_type=29, is_symmetrical=true)",
            "(x=float16[4,8], smooth_scales=float16[2,8], group_index=int32[2], dst_type=34)",
            R"((x=float16[2,3,8], smooth_scales=float16[3], dst_type=35, quant_mode="perchannel"))",
            R"((x=float16[3,8], quant_mode="perchannel"))",
            R"((x=float16[3,8], dst_type=36, quant_mode="pertensor"))",
        },
};

/// The labels are those of DynamicQuantV2, whose C1 is about an attribute that this operator lacks.
const Family kDynamicQuant{
    .operators = {"DynamicQuant(x: {float16 bfloat16}, smooth_scales: optional {float16 bfloat16}, "
                  "group_index: optional {int32}, dst_type: int = 2) -> y, scale"},
    .constraints =
        {
            kDstType,
            semantic("C3", "x is not a scalar"),
            semantic("C4", "Without group_index, smooth_scales is [H]"),
            semantic("C5", "Together, smooth_scales is [E, H] and group_index [E]"),
            device("C6", "x has format ND and rank 2 to 8"),
            device("C7", "group_index comes only with smooth_scales"),
            kExperts,
            device("C9", "H is even for int4, and smooth_scales has x's dtype"),
            device("C10", "On Atlas A2 and A3, y is int8 or int4", kAtlasA2A3),
            device("C11", "On the first Atlas chips, x is float16, y is int8 and H is a multiple of 32",
                   "Ascend310P Ascend910"),
        },
    .rule = dynamic_quant,
    .identities = {"unknown-rank(x)"},
    .examples =
        {
            "(x=float16[3,8], dst_type=35)",
            "(x=bfloat16[2,3,8], smooth_scales=bfloat16[8], dst_type=36)",
            "(x=float16[4,8], smooth_scales=float16[2,8], group_index=int32[2], dst_type=34)",
            "(x=float16[3,8], dst_type=29) on Ascend910B",
            "(x=float16[3,32]) on Ascend310P",
        },
};

}  // namespace
}  // namespace infercheck::reference
