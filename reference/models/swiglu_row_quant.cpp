// SwiGLU, then quantisation of each row. x is [..., W], the result is [..., H], and the rows form G groups.
#include "choices.h"
#include "norm.h"
#include "quantised.h"

namespace infercheck::reference::norm::swiglu {
namespace {

/// Requires C1, and gives the shape of the result.
Dims halve(Call& call, std::int64_t axis) {
  const Operand& x = call.input("x");
  call.require("C1", x[axis].multiple_of(2));
  call.require("C2", is_plain_data(x), x.rank() >= 2, x.all_positive());
  return x.with(axis, x[axis] / 2);
}

/// G, which is 1 without group_index.
Dim count_groups(const Operand& index) {
  if (!index.present()) return 1;
  if (!index.rank().known()) return Dim::unknown();
  return index.size() == 0 ? 1 : index[0];
}

/// Whether a table of scales, if given, is [G, width]; without groups it may also be [width].
Condition is_table(const Operand& table, const Operand& index, Dim groups, Dim width) {
  return either(has_shape(table, {groups, width}), both(!index.present(), has_shape(table, {width})));
}

void swi_glu_quant(Call& call) {
  const Operand& x = call.input("x");
  const Operand& smooth = call.input("smooth_scales");
  const Operand& offsets = call.input("offsets");
  const Operand& index = call.input("group_index");
  const std::string_view mode = call.text("quant_mode");
  const DType dst_type = call.dtype("dst_type");
  // The mode is named, but never defined.
  if (mode == "dynamic_msd") return call.unspecified();
  call.require("C3", is_one_of(mode, {"static", "dynamic"}),
               is_among(call.integer("group_list_type"), {0, 1}));
  call.require("C4", dst_type == DType::int8 || dst_type == DType::int4);
  if (!call.require("C1", x.rank() >= 1)) return;
  const Dims y = halve(call, -1);
  const Dim width = y[-1];
  const Dim groups = count_groups(index);
  if (index.present()) {
    call.require("C5", index.rank() == 1, holds(smooth, 1, width, groups, groups * width));
    call.require("C6", groups.within(1, x.before(-1).product()));
  }
  call.require("C6", x[-1] <= 8192, width.multiple_of(dst_type == DType::int4 ? 2 : 1));
  call.require("C7", smooth.present(),
               either(has_shape(smooth, {groups, width}), has_shape(smooth, {groups})),
               offsets.present() == (mode == "static"), has_shape(offsets, smooth));
  call.output("y", y, dst_type);
  call.output("scale", y.before(-1), DType::float32);
}

void require_dequantisers(Call& call, Dim groups) {
  const Operand& x = call.input("x");
  const Operand& weight = call.input("weight_scale");
  const Operand& activation = call.input("activation_scale");
  const Operand& bias = call.input("bias");
  const Operand& index = call.input("group_index");
  if (x.dtype() != DType::int32) {
    call.require("C7", !weight.present(), !activation.present(), !bias.present(),
                 x.dtype() == DType::bfloat16 || !index.present());
    return;
  }
  const Dims rows = x.before(-1);
  call.require("C5", weight.present(), width_of(weight) == x[-1], holds(activation, rows.product()));
  if (bias.present()) call.require("C5", width_of(bias) == x[-1]);
  call.require("C8", is_table(weight, index, groups, x[-1]), is_table(bias, index, groups, x[-1]),
               either(has_shape(activation, rows), has_shape(activation, rows + Dims{1})));
}

void require_quantisers(Call& call, Dim groups, Dim width, bool dynamic) {
  const Operand& scale = call.input("quant_scale");
  const Operand& offset = call.input("quant_offset");
  const Condition per_group = both(!dynamic, has_shape(scale, {groups}));
  call.require("C9", either(per_group, is_table(scale, call.input("group_index"), groups, width)),
               dynamic ? !offset.present() : scale.present() && offset.present(), has_shape(offset, scale),
               !scale.present() || scale.dtype() == DType::float32, alike(scale, offset));
}

bool rounds_to(std::string_view mode, DType dtype) {
  return kFloat4.contains(dtype) || mode == (dtype == DType::hifloat8 ? "round" : "rint");
}

void dequant_swiglu_quant(Call& call) {
  const Operand& x = call.input("x");
  const Operand& index = call.input("group_index");
  const std::string_view rounding = call.text("round_mode");
  const std::int64_t variant = call.integer("swiglu_mode");
  const DType dst_type = call.dtype("dst_type");
  const bool dynamic = call.text("quant_mode") == "dynamic";
  call.require("C3", dynamic || call.text("quant_mode") == "static", 0 <= variant && variant <= 3,
               is_one_of(rounding, {"rint", "round", "floor", "ceil", "trunc"}));
  call.require("C4", dst_type == DType::int8 || dst_type == DType::hifloat8 || is_microscaled(dst_type));
  const std::int64_t axis = call.axis("C1", call.integer("activate_dim"), x.rank());
  const bool along_rows = axis == x.size() - 1;
  const Dims y = halve(call, axis);
  const Dim groups = count_groups(index);
  require_dequantisers(call, groups);
  require_quantisers(call, groups, y[-1], dynamic);
  call.require("C6", along_rows || (dynamic && !index.present()), either(along_rows, y[-1] < 5120),
               y[-1].multiple_of(kFloat4.contains(dst_type) ? 2 : 1));
  call.require("C8", has_shape(index, {groups}), groups >= 1);
  call.require("C10", rounds_to(rounding, dst_type), call.real("clamp_limit") > 0,
               variant != 1 || call.integer("activate_left") != 0);
  call.require("L1", x.rank() == 2, x[-1].multiple_of(64), x[-1] <= 7232, call.integer("activate_dim") == -1,
               dst_type == DType::int8, variant == 0 || index.present() || !call.input("bias").present());
  call.require("L2", dynamic, variant == 0, y[-1] <= 5120, !index.present() || index.dtype() == DType::int64);
  call.output("y", y, dst_type);
  if (dynamic) call.output("scale", y.before(-1), DType::float32);
}

constexpr Clause kLimits = device("C2", "x has format ND and 2 to 8 dims, and is not empty");

/// Source: ops-nn's proto, README and aclnn pages of SwiGluQuant. They give scale one shape in both modes.
const Family kSwiGluQuant{
    .operators =
        {"SwiGluQuant(x: {float16 bfloat16 float32}, smooth_scales: optional {float32}, "
         "offsets: optional {float32}, group_index: optional {int32}, activate_left: bool = false, "
         "quant_mode: string = \"dynamic\", group_list_type: int = 0, dst_type: int = 2) -> y, scale"},
    .constraints =
        {
            semantic("C1", "x has a last dim, which is even"),
            kLimits,
            semantic("C3", "quant_mode is static or dynamic, and group_list_type is 0 or 1"),
            semantic("C4", "dst_type is int8 or int4"),
            semantic("C5", "group_index is [G], and smooth_scales then holds 1, H, G or G * H values"),
            device("C6", "G is from 1 to the number of rows, W is at most 8192, and H is even for int4"),
            device("C7",
                   "smooth_scales is [G, H] or [G], and offsets of that shape is given just when static"),
        },
    .rule = swi_glu_quant,
    .identities = {"unknown-rank(x)"},
    .examples =
        {
            "(x=float16[3,32], smooth_scales=float32[2,16], group_index=int32[2])",
            "(x=float32[2,3,8], smooth_scales=float32[1,4], dst_type=29)",
            "(x=bfloat16[5,12], smooth_scales=float32[3], offsets=float32[3], group_index=int32[3], "
            "quant_mode=\"static\", group_list_type=1)",
        },
};

/// Source: ops-nn's proto, README and aclnn pages of DequantSwigluQuant. Static quantisation computes no
/// scale.
const Family kDequantSwigluQuant{
    .operators = {"DequantSwigluQuant(x: {float16 bfloat16 int32}, weight_scale: optional {float32}, "
                  "activation_scale: optional {float32}, bias: optional, quant_scale: optional, "
                  "quant_offset: optional, group_index: optional {int32 int64}, activate_left: bool = false, "
                  "quant_mode: string = \"static\", dst_type: int = 2, round_mode: string = \"rint\", "
                  "activate_dim: int = -1, swiglu_mode: int = 0, clamp_limit: float = 7.0, "
                  "glu_alpha: float = 1.702, glu_bias: float = 1.0) -> y, scale"},
    .constraints =
        {
            semantic("C1", "activate_dim is an axis of x, which is even"),
            kLimits,
            semantic("C3", "quant_mode, round_mode and swiglu_mode name documented modes"),
            semantic("C4", "dst_type is int8, hifloat8, or an 8-bit or 4-bit float"),
            semantic("C5",
                     "For int32, weight_scale is given, it and bias end in W, and activation_scale holds "
                     "a value for each row"),
            device("C6",
                   "Halving an earlier axis is dynamic and ungrouped with H below 5120, and H is even for "
                   "a 4-bit float"),
            device("C7", "A floating-point x has no dequantisers, and no groups if it is float16"),
            device("C8",
                   "group_index is [G], weight_scale and bias are [G, W] or without groups [W], and "
                   "activation_scale has the rows' shape, perhaps followed by 1"),
            device("C9",
                   "quant_scale is float32 [G, H], [H] without groups, or [G] if static; if static it is "
                   "given with a like quant_offset, and if dynamic there is no offset"),
            device("C10", "round_mode suits dst_type, clamp_limit > 0, and swiglu_mode 1 activates the left"),
            device("L1",
                   "On Atlas A2 and A3, x is a matrix, W is a multiple of 64 up to 7232, activate_dim is -1, "
                   "y is int8, and a variant takes bias only with groups",
                   kAtlasA2A3),
            device("L2",
                   "On Ascend 950, quantisation is dynamic, swiglu_mode is 0, H is at most 5120, and "
                   "group_index is int64",
                   "Ascend950 Ascend910_95"),
        },
    .rule = dequant_swiglu_quant,
    .identities = {"unknown-rank(x)"},
    .examples =
        {
            "(x=int32[6,64], weight_scale=float32[2,64], activation_scale=float32[6], "
            "quant_scale=float32[2,32], "
            "group_index=int64[2], quant_mode=\"dynamic\") on Ascend910B",
            "(x=int32[2,3,8], weight_scale=float32[8], bias=float32[8], quant_mode=\"dynamic\") on Ascend950",
            "(x=float16[3,32], quant_scale=float32[1], quant_offset=float32[1])",
            "(x=bfloat16[3,4,10], quant_mode=\"dynamic\", dst_type=40, round_mode=\"floor\", activate_dim=1)",
        },
};

}  // namespace
}  // namespace infercheck::reference::norm::swiglu
