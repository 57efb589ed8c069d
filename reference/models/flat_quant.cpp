// Each [N1, N2] matrix of x is multiplied by a square matrix on either side, and quantised to 4 bits.
// Source: the operator's README and REG_OP comment in ops-nn. Checked against PyTorch or NumPy in
// corpus/oracle/flat_quant.cases.
#include "quantised.h"

namespace infercheck::reference {
namespace {

void require_groups(Call& call, bool microscaled) {
  const Operand& groups = call.input("group_list");
  const Dim layout = call.integer("group_list_type");
  call.require("C9", !groups.present());
  if (!groups.present()) {
    call.require("C7", layout.within(0, 2));
    return;
  }
  const bool pairs = (layout == 2).certain();
  if (!call.require("C4", layout.within(0, 2), groups.rank() == (pairs ? 2 : 1))) return;
  if (pairs) call.require("C4", groups[1] == 2);
  call.require("C7", groups.format() == Format::nd, groups[0].within(1, 1024), !microscaled);
}

void require_factors(Call& call, const Operand& x, bool microscaled) {
  const Operand& left = call.input("kronecker_p1");
  const Operand& right = call.input("kronecker_p2");
  if (!call.require("C2", left.rank() == 2, right.rank() == 2)) return;
  const Condition right_fits = right == Dims{x[2], x[2]};
  // An empty right factor is not applied. The API allows that, and the declaration does not.
  const Condition right_skipped = both(microscaled, right == Dims{0, 0});
  call.require("C2", left == Dims{x[1], x[1]}, either(right_fits, right_skipped));
  call.require("C6", is_plain(left, 2), is_plain(right, 2), left.dtype() == x.dtype(),
               right.dtype() == x.dtype());
}

void flat_quant(Call& call) {
  const Operand& x = call.input("x");
  const DType dst_dtype = call.dtype("dst_dtype");
  const double clip_ratio = call.real("clip_ratio");
  const bool microscaled = dst_dtype == DType::float4_e2m1;
  const bool packed = dst_dtype == DType::int32;

  call.require("C3", dst_dtype == DType::int4 || packed || microscaled);
  require_groups(call, microscaled);
  if (!call.require("C1", x.rank() == 3)) return;
  require_factors(call, x, microscaled);
  call.require("C5", is_plain(x, 3), x[0] <= 262144, x[1] <= 256, x[2] <= 256, x[2].multiple_of(2));
  call.require("C8", !packed, 0 < clip_ratio && clip_ratio <= 1,
               is_unset_or_float4_peak(call.real("dst_type_max"), dst_dtype));
  call.require("C10", !microscaled);

  if (microscaled) {
    const Dims rows{x[0], x[1] * x[2]};
    call.output("out", rows, dst_dtype);
    call.output("quant_scale", paired_scales(rows, -1), DType::float8_e8m0);
    return;
  }
  // The documents pack eight values into an int32, but the declaration has no such output.
  if (!packed) call.output("out", x, dst_dtype);
  call.output("quant_scale", {x[0]}, DType::float32);
}

const Family kFlatQuant{
    .operators = {"FlatQuant(x: {float16 bfloat16}, kronecker_p1: {float16 bfloat16}, "
                  "kronecker_p2: {float16 bfloat16}, group_list: optional {int64}, clip_ratio: float = 1.0, "
                  "dst_dtype: int = 29, dst_type_max: float = 0.0, group_list_type: int = 0) "
                  "-> out, quant_scale"},
    .constraints =
        {
            semantic("C1", "x is [M,N1,N2]"),
            semantic("C2", "kronecker_p1 is [N1,N1], and kronecker_p2 is [N2,N2], or [0,0] for float4_e2m1"),
            semantic("C3", "dst_dtype is int4, int32 or float4_e2m1"),
            semantic("C4", "A group_list is [G] for group_list_type 0 and 1, and [G,2] for 2"),
            device("C5", "x has format ND, M is 1 to 262144, N1 and N2 are 1 to 256, and N2 is even"),
            device("C6", "The factors have format ND and x's dtype, and are not empty"),
            device("C7",
                   "group_list_type is 0 to 2; a group_list has format ND and 1 to 1024 groups, and does "
                   "not come with float4_e2m1"),
            device("C8",
                   "dst_dtype is not int32, 0 < clip_ratio <= 1, and dst_type_max is 0, or 6 to 12 for "
                   "float4_e2m1"),
            device("C9", "On Ascend 950, there is no group_list", "Ascend950"),
            device("C10", "Before Ascend 950, dst_dtype is not float4_e2m1",
                   "Ascend910B Ascend910_93 Ascend310P Ascend910"),
        },
    .rule = flat_quant,
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span two lines.
    .examples =
        {
            "(x=float16[5,3,8], kronecker_p1=float16[3,3], kronecker_p2=float16[8,8])",
            "(x=bfloat16[3,5,14], kronecker_p1=bfloat16[5,5], kronecker_p2=bfloat16[14,14], dst_dtype=40)",
            "(x=float16[2,4,16], kronecker_p1=float16[4,4], kronecker_p2=float16[16,16], dst_dtype=40, "
            "dst_type_max=7.0) on Ascend950",
            "(x=float16[5,3,8], kronecker_p1=float16[3,3], kronecker_p2=float16[8,8], group_list=int64[4], "
            "clip_ratio=0.5, group_list_type=1) on Ascend910B",
            "(x=float16[5,3,8], kronecker_p1=float16[3,3], kronecker_p2=float16[8,8], "
            "group_list=int64[4,2], group_list_type=2)",
        },
    // NOLINTEND(bugprone-suspicious-missing-comma)
};

}  // namespace
}  // namespace infercheck::reference
