// Matrix products of quantised factors. The scales never bear on y's shape, so the ways of combining
// dtypes, scale layouts and group sizes are device limits.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/quant_matmul.cases.
#include <algorithm>

#include "matmul.h"
#include "quantised.h"

namespace infercheck::reference {
namespace {

using enum DType;

constexpr DTypeSet kQuantisedFactors{int8, int4, hifloat8, float8_e5m2, float8_e4m3fn, float4_e2m1};
constexpr DTypeSet kResults{float16, bfloat16, float32, int8, int32};
constexpr std::int64_t kTile = 128;

/// group_size holds how many elements share a scale along M, N and K, in 16 bits each.
constexpr std::int64_t group_size(std::int64_t m, std::int64_t n, std::int64_t k) {
  return m << 32 | n << 16 | k;
}

struct Product {
  const Operand& x1;
  const Operand& x2;
  const Operand& x1_scale;
  const Operand& x2_scale;
  const Operand& x2_offset;
  const Operand& bias;
  Factor left;
  Factor right;
  DType dtype;
  std::int64_t groups;
  Dims y;

  Dim m() const { return y[-2]; }
  Dim n() const { return y[-1]; }
  Dim k() const { return left.columns(); }
};

Condition all_of(std::initializer_list<Condition> conditions) {
  Condition all = true;
  for (const Condition condition : conditions) all = both(all, condition);
  return all;
}

Condition is_vector_for(Dims input, Dim length) { return either(input == Dims{1}, input == Dims{length}); }

/// States C1 to C5. Absent if the case is invalid or unspecified before y has a shape.
std::optional<Product> multiply(Call& call, Name x1_scale, Name x2_scale, Name x2_offset) {
  const Operand& x1 = call.input("x1");
  const Operand& x2 = call.input("x2");
  // A tiled format, or a wide dtype that packs eight values, has other dims than the matrix that it holds.
  for (const Operand* x : {&x1, &x2}) {
    if (x->format() == Format::fractal_nz || !kQuantisedFactors.contains(x->dtype())) call.unspecified();
  }
  if (!call.require("C1", x1.rank() >= 1, x2.rank() >= 1)) return {};
  // One page allows vectors, and gives them no result.
  if (either(x1.rank() == 1, x2.rank() == 1)) call.unspecified();

  const Factor left{x1, call.integer("transpose_x1") != 0};
  const Factor right{x2, call.integer("transpose_x2") != 0};
  const Product p{x1,
                  x2,
                  call.input(x1_scale),
                  call.input(x2_scale),
                  call.input(x2_offset),
                  call.input("bias"),
                  left,
                  right,
                  call.dtype("dtype"),
                  call.integer("group_size"),
                  matrix_product(call, "C2", left, right)};
  if (p.bias.present() && call.require("C3", p.bias.rank() <= p.y.rank())) {
    call.require("C3", p.bias.rank().known() ? stretches_to(p.bias, p.y) : Condition(true));
  }
  for (const Operand* input : {&p.x1_scale, &p.x2_scale, &p.x2_offset}) {
    const Dim length = input == &p.x1_scale ? p.m() : p.n();
    call.require("C4", (input->rank() == 1).certain() ? is_vector_for(*input, length) : Condition(true));
  }
  for (const Operand* input : {&x1, &x2, &p.x1_scale, &p.x2_scale, &p.x2_offset, &p.bias}) {
    call.require("C5", input->format() == Format::nd);
  }
  call.require("C5", is_plain(x1, 6), is_plain(x2, 6));
  return p;
}

constexpr Clause kNoScalars = semantic("C1", "x1 and x2 are not scalars");
constexpr Clause kVectors =
    semantic("C4", "A scale or offset that is a vector has 1 element, or M for x1 and N for x2");
constexpr Clause kPlain =
    device("C5", "The formats are ND, and x1 and x2 have at most 6 dims and are not empty");

/// Dtypes that go together. `undefined` stands for an absent input.
struct DTypeRow {
  DTypeSet x1, x2, x1_scale, x2_scale, x2_offset, bias, y;

  bool admits(const Product& p) const {
    return x1.contains(p.x1.dtype()) && x2.contains(p.x2.dtype()) && x1_scale.contains(p.x1_scale.dtype()) &&
           x2_scale.contains(p.x2_scale.dtype()) && x2_offset.contains(p.x2_offset.dtype()) &&
           bias.contains(p.bias.dtype()) && y.contains(p.dtype);
  }
};

constexpr DTypeSet kAbsent{undefined};
constexpr DTypeSet kFixed{uint64, int64};
constexpr DTypeSet kHalves{float16, bfloat16};
constexpr DTypeSet kFloats{float16, bfloat16, float32};
constexpr DTypeSet kIntBias{undefined, int32};
constexpr DTypeSet kFloatBias{undefined, float32};
constexpr DTypeSet kFloat16Bias{undefined, int32, float32, float16};
constexpr DTypeSet kBfloat16Bias{undefined, int32, float32, bfloat16};

constexpr DTypeRow kRowsOfV3[] = {
    {{int8}, {int8}, kAbsent, kFixed, kAbsent, kIntBias, kHalves},
    {{int8}, {int8}, kAbsent, kFixed, {undefined, float32}, kIntBias, {int8}},
    {{int8}, {int8}, kAbsent, {float32, bfloat16}, kAbsent, kIntBias, {int32}},
    {{int8}, {int8}, {undefined, float32}, {float32, bfloat16}, kAbsent, kBfloat16Bias, {bfloat16}},
    {{int8}, {int8}, {float32}, {float32}, kAbsent, kFloat16Bias, {float16}},
    {{int4}, {int4}, kAbsent, kFixed, kAbsent, kIntBias, {float16}},
    {{int4}, {int4}, {float32}, {float32, bfloat16}, kAbsent, kBfloat16Bias, {bfloat16}},
    {{int4}, {int4}, {float32}, {float32}, kAbsent, kFloat16Bias, {float16}},
    {{hifloat8}, {hifloat8}, kAbsent, kFixed, kAbsent, kFloatBias, kFloats},
    {{hifloat8}, {hifloat8}, {float32}, {float32}, kAbsent, kFloatBias, kFloats},
    {kFloat8, kFloat8, kAbsent, kFixed, kAbsent, kFloatBias, kFloats},
    {kFloat8, kFloat8, {float32}, {float32}, kAbsent, kFloatBias, kFloats},
    {kFloat8, kFloat8, {float8_e8m0}, {float8_e8m0}, kAbsent, kFloatBias, kFloats},
    {{float4_e2m1}, {float4_e2m1}, {float8_e8m0}, {float8_e8m0}, kAbsent, kFloatBias, kFloats},
};

bool has_integer_factors(const Product& p) { return p.x1.dtype() == int8 || p.x1.dtype() == int4; }

Condition has_micro_scales(const Product& p) {
  return both(p.x1_scale == paired_scales(p.x1, p.left.column_axis()),
              p.x2_scale == paired_scales(p.x2, p.right.row_axis()));
}

/// x2 is scaled in square tiles, and x1 in tiles of so many rows.
Condition has_tile_scales(const Product& p, Dim rows) {
  const Dims x1_tiles =
      block_scales(block_scales(p.x1, p.left.row_axis(), rows), p.left.column_axis(), kTile);
  return both(p.x1_scale == x1_tiles, p.x2_scale == tile_scales(p.x2, kTile, kTile));
}

Condition has_vector_scales(const Product& p) {
  Condition fits = p.x2_scale.rank() == 1;
  if (p.x2_offset.present()) fits = both(fits, p.x2_offset.rank() == 1);
  if (!p.x1_scale.present()) return fits;
  return both(fits, has_integer_factors(p) ? p.x1_scale == Dims{p.m()} : p.x1_scale.rank() == 1);
}

Condition has_scales_of_v3(const Product& p) {
  if (p.x2_scale.dtype() == float8_e8m0) {
    return p.groups == group_size(1, 1, kMicroBlock) ? has_micro_scales(p) : false;
  }
  if (p.groups == 0) return has_vector_scales(p);
  if (has_integer_factors(p) || p.bias.present()) return false;
  if (p.groups == group_size(1, kTile, kTile)) return has_tile_scales(p, 1);
  return p.groups == group_size(kTile, kTile, kTile) ? has_tile_scales(p, kTile) : false;
}

void quant_matmul_v3(Call& call) {
  const DType dtype = call.dtype("dtype");
  const std::optional<Product> product = multiply(call, "pertoken_scale", "scale", "offset");
  call.require("C6", kResults.contains(dtype));
  if (!product) return;
  const Product& p = *product;
  call.require("C7", std::any_of(std::begin(kRowsOfV3), std::end(kRowsOfV3),
                                 [&](const DTypeRow& row) { return row.admits(p); }));
  call.require("C8", has_scales_of_v3(p));
  if (p.bias.present()) {
    call.require("C9", either(p.bias == Dims{p.n()}, p.y.size() == 3 ? p.bias == p.y.with(-2, 1) : false));
  }
  if (p.x1.dtype() == int4 || p.x1.dtype() == float4_e2m1) {
    call.require("C10", p.x1[-1].multiple_of(2), p.x2[-1].multiple_of(2),
                 p.x1.dtype() == int4 ? both(p.y.rank() == 2, !p.left.transposed) : p.k() > 2);
  }
  const bool fixed = kFixed.contains(p.x2_scale.dtype());
  call.require("C11", has_integer_factors(p), !fixed || dtype != bfloat16, p.x1[-1] <= 65535,
               p.x2[-1] <= 65535);
  call.require("C12", p.x1.dtype() == int8, fixed);
  call.output("y", p.y, dtype);
}

const Family kQuantMatmulV3{
    .operators = {"QuantBatchMatmulV3(x1: {int8 int4 hifloat8 float8_e5m2 float8_e4m3fn float4_e2m1}, "
                  "x2: {int8 int4 hifloat8 float8_e5m2 float8_e4m3fn float4_e2m1}, "
                  "scale: {uint64 float32 int64 bfloat16 float8_e8m0}, offset: optional {float32}, "
                  "bias: optional {int32 bfloat16 float16 float32}, "
                  "pertoken_scale: optional {float32 float8_e8m0}, dtype: int, transpose_x1: bool = false, "
                  "transpose_x2: bool = false, group_size: int = 0) -> y"},
    .constraints =
        {
            kNoScalars,
            kBatchedFactors,
            kBias,
            kVectors,
            kPlain,
            semantic("C6", "dtype is float16, bfloat16, float32, int8 or int32"),
            device("C7", "The dtypes, and the inputs that are given, are a documented combination"),
            device("C8",
                   "The scales are as group_size says: vectors for 0; for 8-bit floats without a bias, tiles "
                   "of [1,128,128] or [128,128,128]; in float8_e8m0, paired blocks of [1,1,32]"),
            device("C9", "bias is [N], or [B,1,N] if y is [B,M,N]"),
            device("C10",
                   "4-bit factors have even last dims; int4 has no batch and no transpose_x1, and "
                   "float4_e2m1 has K > 2"),
            device("C11",
                   "Before Ascend 950, the factors are integers with last dims up to 65535, and a 64-bit "
                   "scale gives no bfloat16",
                   "Ascend310P Ascend910B Ascend910_93"),
            device("C12", "On Ascend 310P, the factors are int8 and the scale has 64 bits", "Ascend310P"),
        },
    .rule = quant_matmul_v3,
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span two lines.
    .examples =
        {
            "(x1=int8[2,3], x2=int8[3,4], scale=uint64[4], offset=float32[4], dtype=2)",
            "(x1=int8[2,3], x2=int8[4,3], scale=int64[1], dtype=1, transpose_x2=true) on Ascend310P",
            "(x1=int8[5,3,2], x2=int8[3,4], scale=bfloat16[4], bias=int32[5,1,4], pertoken_scale=float32[2], "
            "dtype=27, transpose_x1=true)",
            "(x1=int8[6,1,2,3], x2=int8[5,3,4], scale=float32[1], bias=int32[4], dtype=3) on Ascend910B",
            "(x1=int4[3,8], x2=int4[8,4], scale=uint64[4], dtype=1)",
            "(x1=hifloat8[2,130], x2=hifloat8[130,4], scale=float32[2,1], pertoken_scale=float32[2,2], "
            "dtype=0, group_size=4303356032)",
            "(x1=float8_e5m2[3,130], x2=float8_e4m3fn[3,4], scale=float32[1,1], pertoken_scale=float32[1,2], "
            "dtype=1, transpose_x1=true, group_size=549764202624)",
            "(x1=float4_e2m1[3,64], x2=float4_e2m1[4,64], scale=float8_e8m0[4,1,2], "
            "pertoken_scale=float8_e8m0[3,1,2], dtype=27, transpose_x2=true, group_size=4295032864)",
        },
    // NOLINTEND(bugprone-suspicious-missing-comma)
};

bool has_micro_groups(const Product& p) {
  return p.groups == kMicroBlock || p.groups == group_size(1, 1, kMicroBlock);
}

/// The four modes on which V4's declaration, manual and dtype rows agree. It may refuse the others.
Condition is_mode_of_v4(const Product& p, const Operand& y_scale) {
  const DTypeSet as_y{p.dtype};
  const DTypeRow weight_blocks{{float8_e4m3fn}, {float4_e2m1}, kAbsent, as_y, kAbsent, kAbsent, kHalves};
  const DTypeRow microscaled{{float8_e4m3fn}, {float4_e2m1},        {float8_e8m0}, {float8_e8m0},
                             kAbsent,         {undefined, p.dtype}, kHalves};
  const DTypeRow tiled{{int8}, {int8}, {float32}, {float32}, kAbsent, {float32}, {bfloat16}};
  const DTypeRow asymmetric{{int4}, {int4}, {float32}, {float32}, {float16}, kAbsent, kHalves};
  const Dims row{1, p.n()};

  if (weight_blocks.admits(p) && has_micro_groups(p) && y_scale.dtype() == uint64) {
    return all_of({p.k().multiple_of(kMicroBlock), p.x2_scale == block_scales(p.x2, -1, kMicroBlock),
                   y_scale == row, y_scale.format() == Format::nd});
  }
  if (y_scale.present()) return false;
  if (microscaled.admits(p) && has_micro_groups(p)) {
    return all_of({p.k().multiple_of(8), has_micro_scales(p), p.bias.present() ? p.bias == row : true});
  }
  if (tiled.admits(p) && p.groups == group_size(1, kTile, kTile)) {
    return both(has_tile_scales(p, 1), either(p.bias == row, p.bias == Dims{p.n()}));
  }
  if (!asymmetric.admits(p) || p.groups != 256) return false;
  const Dims groups{p.k() / 256, p.n()};
  return all_of({p.k().multiple_of(1024), p.n().multiple_of(256), p.x1_scale == Dims{p.m(), 1},
                 p.x2_scale == groups, p.x2_offset == groups});
}

void quant_matmul_v4(Call& call) {
  // What a table of weights would do to x2 is not documented.
  if (call.input("x2_table").present()) return call.unspecified();
  // -1 is the OpDef's placeholder. Kernel tests pass it, and no document says what y then is.
  const bool has_dtype = call.integer("dtype") != -1;
  const std::optional<Product> product = multiply(call, "x1_scale", "x2_scale", "x2_offset");
  call.require("C6", !has_dtype || kResults.contains(call.dtype("dtype")));
  if (!product) return;
  const Product& p = *product;
  call.require("C7", p.y.rank() == 2, !p.left.transposed, p.right.transposed);
  call.require("C8", !call.input("x1_offset").present(), !call.input("y_offset").present(),
               is_among(call.integer("compute_type"), {-1, 4}));
  call.require("C9", is_mode_of_v4(p, call.input("y_scale")));
  call.require("C10", has_integer_factors(p), p.dtype == bfloat16, p.k().multiple_of(512),
               p.n().multiple_of(256), p.bias.rank() <= 1);
  call.output("y", p.y, has_dtype ? std::optional(p.dtype) : std::nullopt);
}

const Family kQuantMatmulV4{
    .operators =
        {"QuantBatchMatmulV4(x1: {float8_e5m2 float8_e4m3fn int8 int4}, x2: {float4_e2m1 int4 int8}, "
         "bias: optional {bfloat16 float16 float32}, "
         "x1_scale: optional {float16 bfloat16 float8_e8m0 float32}, "
         "x2_scale: optional {float16 bfloat16 float8_e8m0 uint64 float32}, "
         "y_scale: optional {uint64}, x1_offset: optional {float16 bfloat16}, "
         "x2_offset: optional {float16 bfloat16}, y_offset: optional {float16 bfloat16 float32}, "
         "x2_table: optional {int8}, dtype: int, compute_type: int = -1, "
         "transpose_x1: bool = false, transpose_x2: bool = false, group_size: int = -1) -> y"},
    .constraints =
        {
            kNoScalars,
            kBatchedFactors,
            kBias,
            kVectors,
            kPlain,
            semantic("C6", "dtype is float16, bfloat16, float32, int8, int32 or -1"),
            device("C7", "There is no batch, x1 is [M,K] and x2 is [N,K]"),
            device("C8", "There is no x1_offset or y_offset, and compute_type is -1 or 4"),
            device("C9",
                   "The dtypes, side inputs and group_size are those of float8 by float4 with blocks of x2 "
                   "or MX scales, of int8 with tiles, or of int4 with offsets"),
            device("C10",
                   "On Atlas A2 and A3, the factors are integers, y is bfloat16, bias is a vector, and K "
                   "and N are multiples of 512 and 256",
                   kAtlasA2A3),
        },
    .rule = quant_matmul_v4,
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long cases span two lines.
    .examples =
        {
            "(x1=float8_e4m3fn[3,64], x2=float4_e2m1[5,64], x2_scale=bfloat16[5,2], y_scale=uint64[1,5], "
            "dtype=27, transpose_x2=true, group_size=32)",
            "(x1=float8_e4m3fn[3,8], x2=float4_e2m1[4,8], bias=float16[1,4], x1_scale=float8_e8m0[3,1,2], "
            "x2_scale=float8_e8m0[4,1,2], dtype=1, compute_type=4, transpose_x2=true, group_size=4295032864)",
            "(x1=int8[3,512], x2=int8[256,512], bias=float32[256], x1_scale=float32[3,4], "
            "x2_scale=float32[2,4], dtype=27, transpose_x2=true, group_size=4303356032) on Ascend910B",
            "(x1=int8[2,3], x2=int8[4,3], bias=float32[1,4], x1_scale=float32[2,1], x2_scale=float32[1,1], "
            "dtype=27, transpose_x2=true, group_size=4303356032)",
            "(x1=int4[3,1024], x2=int4[256,1024], x1_scale=float32[3,1], x2_scale=float32[4,256], "
            "x2_offset=float16[4,256], dtype=1, transpose_x2=true, group_size=256)",
        },
    // NOLINTEND(bugprone-suspicious-missing-comma)
};

}  // namespace
}  // namespace infercheck::reference
