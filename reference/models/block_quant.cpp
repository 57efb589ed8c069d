// Quantisation with one computed scale for each block of x.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/block_quant.cases.
#include "quantised.h"

namespace infercheck::reference {
namespace {

void block_quant(Call& call) {
  const Operand& x = call.input("x");
  const DType dst_type = call.dtype("dst_type");
  const Dim rows = call.integer("row_block_size");
  const Dim columns = call.integer("col_block_size");
  const double peak = call.real("dst_type_max");
  const bool hifloat8 = dst_type == DType::hifloat8;

  call.require("C3", dst_type == DType::int8 || hifloat8 || kFloat8.contains(dst_type));
  const bool has_blocks = call.require("C2", rows >= 1, columns >= 1);
  if (!call.require("C1", x.rank() >= 2) || !has_blocks) return;
  call.require("C4", is_plain(x, 3));
  call.require("C5", is_among(rows, {1, 128, 256, 512}), is_among(columns, {64, 128, 192, 256}));
  call.require("C6", call.text("round_mode") == (hifloat8 ? "round" : "rint"), call.real("min_scale") >= 0,
               peak == 0 || (hifloat8 && is_hifloat8_peak(peak)));
  call.require("C7", x.rank() == 2, x.dtype() != DType::float32, dst_type == DType::int8, rows == 1,
               columns == 128);

  call.output("y", x, dst_type);
  call.output("scale", tile_scales(x, rows, columns), DType::float32);
}

const Family kBlockQuant{
    .operators = {"DynamicBlockQuant(x: {float16 bfloat16 float32}, min_scale: float = 0.0, "
                  "round_mode: string = \"rint\", dst_type: int = 35, row_block_size: int = 1, "
                  "col_block_size: int = 128, dst_type_max: float = 0.0) -> y, scale"},
    .constraints =
        {
            semantic("C1", "x has 2 dims or more"),
            semantic("C2", "The block sizes are positive"),
            semantic("C3", "dst_type is int8, hifloat8, float8_e5m2 or float8_e4m3fn"),
            device("C4", "x has format ND and at most 3 dims, and is not empty"),
            device("C5", "A block has 1, 128, 256 or 512 rows, and 64, 128, 192 or 256 columns"),
            device("C6",
                   "round_mode is round for hifloat8 and otherwise rint, min_scale is not negative, and "
                   "dst_type_max is 0, or for hifloat8 15, 56, 224 or 32768"),
            device("C7", "On Atlas A2 and A3, x is a 16-bit matrix, y is int8 and a block is 1 by 128",
                   kAtlasA2A3),
        },
    .rule = block_quant,
    .identities = {"unknown-rank(x)"},
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span two lines.
    .examples =
        {
            "(x=float16[3,200])",
            "(x=bfloat16[2,130,65], dst_type=36, row_block_size=128, col_block_size=64, min_scale=0.5)",
            R"((x=float32[513,192], round_mode="round", dst_type=34, row_block_size=256, )"
            "col_block_size=192, dst_type_max=224.0)",
            "(x=float16[3,4,257], dst_type=2, row_block_size=512, col_block_size=256)",
            "(x=float16[4,256], dst_type=2) on Ascend910B",
        },
    // NOLINTEND(bugprone-suspicious-missing-comma)
};

constexpr std::string_view kMicroRounding =
    "round_mode is rint; for a 4-bit dst_type it may be floor or round, and x's last dim is even";

void require_micro_rounding(Call& call, Name label, Dims x, DType dst_type) {
  const std::string_view mode = call.text("round_mode");
  if (kFloat4.contains(dst_type)) {
    call.require(label, is_one_of(mode, {"rint", "floor", "round"}), x[-1].multiple_of(2));
  } else {
    call.require(label, mode == "rint");
  }
}

void mx_quant(Call& call) {
  const Operand& x = call.input("x");
  const DType dst_type = call.dtype("dst_type");
  const std::int64_t block = call.integer("blocksize");
  const std::int64_t algorithm = call.integer("scale_alg");
  const double peak = call.real("dst_type_max");
  const double least_peak = call.real("max_low_bound");
  // Only the declaration's list of output dtypes has these.
  const bool float6 = dst_type == DType::float6_e3m2 || dst_type == DType::float6_e2m3;

  call.require("C3", is_microscaled(dst_type) || float6);
  call.require("C2", block >= 1);
  const std::int64_t axis = call.axis("C1", call.integer("axis"), x.rank());
  call.require("C4", is_plain(x, 7), !float6);
  call.require("C5", block % kMicroBlock == 0, block <= 1024,
               block == kMicroBlock || (algorithm != 2 && peak == 0));
  if (x.dtype() == DType::float32) call.require("C5", block == kMicroBlock, x[axis] >= kMicroBlock);
  require_micro_rounding(call, "C6", x, dst_type);
  call.require("C7", algorithm == 0 || (algorithm == 1 && kFloat8.contains(dst_type)) ||
                         (algorithm == 2 && dst_type == DType::float4_e2m1));
  call.require("C8", is_unset_or_float4_peak(peak, dst_type),
               least_peak == 0 || (algorithm == 1 && least_peak > 0));

  call.output("y", x, dst_type);
  call.output("mxscale", paired_scales(x, axis, block), DType::float8_e8m0);
}

const Family kMxQuant{
    .operators = {"DynamicMxQuant(x: {float16 bfloat16 float32}, axis: int = -1, "
                  "round_mode: string = \"rint\", dst_type: int = 40, blocksize: int = 32, "
                  "scale_alg: int = 0, dst_type_max: float = 0.0, max_low_bound: float = 0.0) -> y, mxscale"},
    .constraints =
        {
            semantic("C1", "axis is an axis of x"),
            semantic("C2", "blocksize is positive"),
            semantic("C3", "dst_type is a float4 or float6 type, float8_e5m2 or float8_e4m3fn"),
            device("C4", "x has format ND and at most 7 dims and is not empty, and dst_type is no float6"),
            device("C5",
                   "blocksize is a multiple of 32 up to 1024. It is 32 with scale_alg 2 or a dst_type_max, "
                   "and for a float32 x, whose axis then holds at least one block"),
            device("C6", kMicroRounding),
            device("C7", "scale_alg is 0, or 1 for float8, or 2 for float4_e2m1"),
            device("C8",
                   "dst_type_max is 0, or 6 to 12 for float4_e2m1; max_low_bound is 0, or positive with "
                   "scale_alg 1"),
        },
    .rule = mx_quant,
    .identities = {"axis-alias(x, axis)", "unknown-rank(x)"},
    .examples =
        {
            "(x=float16[3,130])",
            R"((x=bfloat16[200,4], axis=0, round_mode="floor", dst_type=41, blocksize=64))",
            "(x=float32[2,65,3], axis=-2, dst_type=36, scale_alg=1, max_low_bound=0.5)",
            "(x=float16[7], dst_type=35, blocksize=1024)",
            R"((x=float16[2,64], round_mode="round", scale_alg=2, dst_type_max=7.0))",
        },
};

void block_mx_quant(Call& call) {
  const Operand& x = call.input("x");
  const DType dst_type = call.dtype("dst_type");
  const std::int64_t algorithm = call.integer("scale_alg");
  const double peak = call.real("dst_type_max");

  call.require("C2", is_microscaled(dst_type));
  if (!call.require("C1", x.rank() >= 2)) return;
  call.require("C3", is_plain(x, 3));
  require_micro_rounding(call, "C4", x, dst_type);
  call.require("C5", algorithm == 0 || algorithm == 2, peak == 0 || peak == 6 || peak == 7,
               dst_type == DType::float4_e2m1 || (algorithm == 0 && peak == 0));

  call.output("y", x, dst_type);
  call.output("scale1", paired_scales(x, -1), DType::float8_e8m0);
  call.output("scale2", paired_scales(x, -2), DType::float8_e8m0);
}

const Family kBlockMxQuant{
    .operators = {"DynamicBlockMxQuant(x: {float16 bfloat16}, round_mode: string = \"rint\", "
                  "dst_type: int = 40, scale_alg: int = 0, dst_type_max: float = 0.0) -> y, scale1, scale2"},
    .constraints =
        {
            semantic("C1", "x has 2 dims or more"),
            semantic("C2", "dst_type is a float4 type, float8_e5m2 or float8_e4m3fn"),
            device("C3", "x has format ND and at most 3 dims, and is not empty"),
            device("C4", kMicroRounding),
            device("C5", "scale_alg and dst_type_max are 0; for float4_e2m1 they may be 2, and 6 or 7"),
        },
    .rule = block_mx_quant,
    .identities = {"unknown-rank(x)"},
    .examples =
        {
            "(x=float16[65,130])",
            "(x=bfloat16[2,129,33], dst_type=35)",
            "(x=float16[3,64], dst_type=36)",
            R"((x=float16[4,2], round_mode="floor", dst_type=41))",
            R"((x=bfloat16[3,64,6], round_mode="round", scale_alg=2, dst_type_max=6.0))",
        },
};

}  // namespace
}  // namespace infercheck::reference
