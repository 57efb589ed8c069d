// SwiGLU over rows that are weighted and grouped by expert: its quantised form, and its gradient.
// x is [..., 2H].
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/swiglu_group.cases.
#include "by_role.h"
#include "quantised.h"

namespace infercheck::reference {
namespace {

enum Mode : std::int64_t { kBlock, kMicro, kStatic, kDynamic };

/// Requires that group_index is a vector, and gives the number of groups, which is 1 without it.
Dim count_groups(Call& call, Name is_vector, Name is_usual) {
  const Operand& groups = call.input("group_index");
  if (!groups.present() || !call.require(is_vector, groups.rank() == 1)) return 1;
  call.require(is_usual, is_plain(groups, 1));
  return groups[0];
}

void require_row_weights(Call& call, Dims x) {
  const Operand& weight = call.input("weight");
  if (!weight.present()) return;
  by_role::require_plain(call, "C8", weight);
  // A weight of unknown rank can hold any number of elements.
  if (weight.rank().known()) call.require("C4", weight.product() == x.before(-1).product());
}

/// The modes with a scale for each block of a row.
void quantise_blocks(Call& call, Dims y, bool micro) {
  const DType dst_type = call.dtype("dst_type");
  const std::int64_t block = micro ? kMicroBlock : 128;
  call.require("C3", micro ? is_microscaled(dst_type) : kFloat8.contains(dst_type));
  call.require("C10", call.input("x").dtype() != DType::float32, call.integer("output_origin") == 0,
               !micro || call.integer("round_scale") != 0);
  call.output("y", y, dst_type);
  // Whether another block_size would be obeyed or ignored is not documented.
  if (!call.require("C10", is_among(call.integer("block_size"), {0, block}))) return;
  call.output("y_scale", micro ? paired_scales(y, -1) : block_scales(y, -1, block),
              micro ? DType::float8_e8m0 : DType::float32);
}

/// The modes with a scale for each group. They ignore dst_type, block_size and round_scale.
void quantise_groups(Call& call, Dims y, Dim groups, bool dynamic) {
  call.require("C11", y.rank() <= 3, is_among(y[-1], {512, 768, 1024, 1536, 1792, 2048, 2560, 4096}),
               is_hifloat8_peak(call.real("dst_type_max")));
  if (y.size() == 3) call.require("C11", y[0] <= 31, y[1] <= 131072);
  call.output("y", y, DType::hifloat8);
  if (dynamic) return call.output("y_scale", {groups}, DType::float32);
  // The documents give the static mode's y_scale as [G] and as [0], so it is left open.
  const Operand& scale = call.input("scale");
  if (call.require("C6", scale.present(), scale.rank() == 1)) call.require("C6", scale[0] == groups);
}

void swiglu_group_quant(Call& call) {
  const Operand& x = call.input("x");
  const Operand& scale = call.input("scale");
  const std::int64_t mode = call.integer("quant_mode");
  const double clamp_limit = call.real("clamp_limit");
  // Releases keep adding modes.
  if (mode > kDynamic) return call.unspecified();
  const bool has_mode = call.require("C2", mode >= kBlock);
  const Dim groups = count_groups(call, "C5", "C8");
  if (!call.require("C1", x.rank() >= 1) || !call.require("C1", x[-1].multiple_of(2)) || !has_mode) return;
  require_row_weights(call, x);
  call.require("C7", x.rank() >= 2, is_plain(x, mode == kMicro ? 7 : 8), x[-1].multiple_of(256));
  call.require("C8", scale.format() == Format::nd, mode == kStatic || !scale.present());
  call.require("C9", clamp_limit == -1 || clamp_limit > 0);

  const Dims y = x.with(-1, x[-1] / 2);
  if (mode == kBlock || mode == kMicro) {
    quantise_blocks(call, y, mode == kMicro);
  } else {
    quantise_groups(call, y, groups, mode == kDynamic);
  }
  // Without output_origin it is not written, but the graph still gives it this shape.
  call.output("y_origin", y, x.dtype());
}

const Family kSwigluGroupQuant{
    .operators = {"SwigluGroupQuant(x: {float16 bfloat16 float32}, weight: optional {float32}, "
                  "group_index: optional {int64}, scale: optional {float32}, dst_type: int = 36, "
                  "quant_mode: int = 0, block_size: int = 0, round_scale: bool = false, "
                  "clamp_limit: float = -1.0, dst_type_max: float = 15.0, output_origin: bool = false) "
                  "-> y, y_scale, y_origin"},
    .constraints =
        {
            semantic("C1", "x has a last dim, which is even"),
            semantic("C2", "quant_mode is not negative"),
            semantic("C3",
                     "In modes 0 and 1, dst_type is float8_e5m2 or float8_e4m3fn; in mode 1 it may be a "
                     "float4 type"),
            semantic("C4", "weight has one element for each row of x"),
            semantic("C5", "group_index is a vector, [G]"),
            semantic("C6", "In mode 2 there is a scale, which is [G], or [1] without group_index"),
            device("C7",
                   "x has format ND and 2 to 8 dims, or 7 in mode 1; it is not empty, and its last dim is "
                   "a multiple of 256"),
            device("C8",
                   "The other inputs have format ND and 1 to 8 dims and are not empty, and only mode 2 "
                   "has a scale"),
            device("C9", "clamp_limit is -1 or positive"),
            device("C10",
                   "In modes 0 and 1, x is not float32, output_origin is false, and block_size is 0 or the "
                   "mode's 128 or 32; mode 1 has round_scale"),
            device("C11",
                   "In modes 2 and 3, x is [T,2H] or [B,S,2H] with B <= 31 and S <= 131072; H is 512, 768, "
                   "1024, 1536, 1792, 2048, 2560 or 4096; dst_type_max is 15, 56, 224 or 32768"),
        },
    .rule = swiglu_group_quant,
    .identities = {"unknown-rank(x)"},
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span two lines.
    .examples =
        {
            "(x=float16[3,256])",
            "(x=bfloat16[2,3,768], weight=float32[6,1], group_index=int64[4], dst_type=35, block_size=128, "
            "clamp_limit=2.0)",
            "(x=float16[3,512], weight=float32[3], quant_mode=1, round_scale=true)",
            "(x=float16[2,3,256], dst_type=40, quant_mode=1, block_size=32, round_scale=true)",
            "(x=bfloat16[3,256], dst_type=41, quant_mode=1, round_scale=true)",
            "(x=float16[3,1024], scale=float32[1], quant_mode=2)",
            "(x=float32[3,1024], group_index=int64[2], scale=float32[2], quant_mode=2, output_origin=true)",
            "(x=float16[3,1536], dst_type=34, quant_mode=3)",
            "(x=float32[2,3,1024], group_index=int64[4], quant_mode=3, dst_type_max=56.0, "
            "output_origin=true)",
        },
    // NOLINTEND(bugprone-suspicious-missing-comma)
};

void require_like(Call& call, const Operand& input, Dims shape) {
  if (!input.present() || !call.require("C2", input.rank() == shape.rank())) return;
  call.require("C2", input == shape);
  call.require("C4", input.format() == Format::nd);
}

void swiglu_group_grad(Call& call) {
  const Operand& grad_y = call.input("grad_y");
  const Operand& x = call.input("x");
  const Operand& weight = call.input("weight");
  const Operand& y_origin = call.input("y_origin");
  count_groups(call, "C3", "C7");
  if (!call.require("C1", grad_y.rank() >= 1, x.rank() == grad_y.rank())) return;
  call.require("C1", equal_off_axis(x, grad_y, -1), x[-1] == 2 * grad_y[-1]);
  const Dims column = grad_y.with(-1, 1);
  require_like(call, weight, column);
  require_like(call, y_origin, grad_y);
  call.require("C4", x.format() == Format::nd, grad_y.format() == Format::nd, x.rank().within(2, 3),
               grad_y[-1] >= 1);
  call.require("C5", x.dtype() == grad_y.dtype(), !y_origin.present() || y_origin.dtype() == grad_y.dtype());
  call.require("C6", weight.present() == y_origin.present(), call.real("clamp_limit") >= 0);

  call.output("grad_x", x, grad_y.dtype());
  if (weight.present() && y_origin.present()) call.output("grad_weight", column, DType::float32);
}

const Family kSwigluGroupGrad{
    .operators = {"SwigluGroupGrad(grad_y: {float16 bfloat16 float32}, x: {float16 bfloat16 float32}, "
                  "weight: optional {float32}, y_origin: optional {float16 bfloat16 float32}, "
                  "group_index: optional {int64}, clamp_limit: float = 0.0) -> grad_x, grad_weight"},
    .constraints =
        {
            semantic("C1", "grad_y is [...,H] and x is [...,2H]"),
            semantic("C2", "weight is [...,1] and y_origin is [...,H]"),
            semantic("C3", "group_index is a vector"),
            device("C4", "These four have format ND and 2 or 3 dims, and H is positive"),
            device("C5", "grad_y, x and y_origin have one dtype"),
            device("C6", "weight and y_origin come together, and clamp_limit is not negative"),
            device("C7", "group_index has format ND and is not empty"),
        },
    .rule = swiglu_group_grad,
    .identities = {"unknown-rank(grad_y, x, weight, y_origin)"},
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span two lines.
    .examples =
        {
            "(grad_y=float16[3,4], x=float16[3,8])",
            "(grad_y=float32[5,1], x=float32[5,2], weight=float32[5,1], y_origin=float32[5,1])",
            "(grad_y=bfloat16[2,3,4], x=bfloat16[2,3,8], weight=float32[2,3,1], y_origin=bfloat16[2,3,4], "
            "group_index=int64[2], clamp_limit=7.0)",
            "(grad_y=float16[2,3,1], x=float16[2,3,2], group_index=int64[1])",
        },
    // NOLINTEND(bugprone-suspicious-missing-comma)
};

}  // namespace
}  // namespace infercheck::reference
