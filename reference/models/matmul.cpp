// Matrix products with optional transposes and a bias.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/matmul.cases.
#include "matmul.h"

namespace infercheck::reference {
namespace {

/// Whether `bias` is [N], [1,N] or [B...,1,N].
Condition is_row_of(Dims bias, Dims y) {
  if (bias.size() == 0) return false;
  if (bias.size() <= 2) return both(bias[-1] == y[-1], bias.size() == 1 ? true : bias[0] == 1);
  return bias == y.with(-2, 1);
}

void multiply(Call& call, Dim max_rank, Dim max_device_rank) {
  const Operand& x1 = call.input("x1");
  const Operand& x2 = call.input("x2");
  const Operand& bias = call.input("bias");
  // A tiled format has other dims than the matrix that it holds.
  if (x1.format() == Format::fractal_nz || x2.format() == Format::fractal_nz) return call.unspecified();
  if (!call.require("C1", x1.rank().within(1, max_rank), x2.rank().within(1, max_rank))) return;
  // NumPy gives vectors a meaning; the declarations give them none.
  if (either(x1.rank() == 1, x2.rank() == 1)) return call.unspecified();
  call.require("C5", x1.dtype() == x2.dtype(), !call.input("offset_w").present(),
               max(x1.rank(), x2.rank()) <= max_device_rank, Dim(call.integer("offset_x")).within(-128, 127));

  const Dims y = matrix_product(call, "C2", {x1, call.integer(0) != 0}, {x2, call.integer(1) != 0});

  if (bias.present() && call.require("C3", bias.rank() <= y.rank())) {
    call.require("C3", stretches_to(bias, y));
    call.require("C4", is_row_of(bias, y), x1.all_positive(), x2.all_positive());
  }
  call.output("y", y, x1.dtype() == x2.dtype() ? std::optional(x1.dtype()) : std::nullopt);
}

const Family kMatMul{
    .operators = {"MatMulV3(x1: {float16 bfloat16 float32}, x2: {float16 bfloat16 float32}, "
                  "bias: optional {float32 float16 bfloat16}, offset_w: optional {int8 int4}, "
                  "transpose_x1: bool = false, transpose_x2: bool = false, offset_x: int = 0, "
                  "opImplMode: int = 1) -> y"},
    .constraints =
        {
            semantic("C1", "x1 and x2 are not scalars and have at most 2 dims"),
            semantic("C2", "After the transposes, x1 is [M,K] and x2 is [K,N]"),
            kBias,
            device("C4", "With a bias, it is [N] or [1,N], and neither matrix is empty"),
            device("C5", "x1 and x2 have one dtype, there is no offset_w, and offset_x fits in int8"),
        },
    .rule = [](Call& call) { multiply(call, 2, 2); },
    .examples =
        {
            "(x1=float16[2,3], x2=float16[3,4])",
            "(x1=float32[3,2], x2=float32[3,4], bias=float32[4], transpose_x1=true, opImplMode=64)",
            "(x1=float16[2,3], x2=float16[4,3], bias=float16[1,4], transpose_x2=true, opImplMode=16)",
            "(x1=bfloat16[32,4], x2=bfloat16[16,32], transpose_x1=true, transpose_x2=true)",
        },
};

const Family kBatchMatMul{
    .operators = {"BatchMatMulV3(x1: {float16 bfloat16 float32}, x2: {float16 bfloat16 float32}, "
                  "bias: optional {float16 float32 bfloat16}, offset_w: optional {int8 int4}, "
                  "adj_x1: bool = false, adj_x2: bool = false, offset_x: int = 0, "
                  "enable_hf32: bool = false) -> y"},
    .constraints =
        {
            semantic("C1", "x1 and x2 are not scalars"),
            kBatchedFactors,
            kBias,
            device("C4", "With a bias, it is [N], [1,N] or [B...,1,N], and neither matrix is empty"),
            device("C5",
                   "x1 and x2 have one dtype and at most 6 dims, there is no offset_w, and offset_x "
                   "fits in int8"),
        },
    .rule = [](Call& call) { multiply(call, kMaxSize, 6); },
    .identities = {"unknown-rank(x1, x2)"},
    .examples =
        {
            "(x1=float16[5,2,3], x2=float16[5,3,4])",
            "(x1=float32[5,3,2], x2=float32[3,4], bias=float32[4], adj_x1=true, enable_hf32=true)",
            "(x1=float16[2,3], x2=float16[5,4,3], bias=float16[5,1,4], adj_x2=true)",
            "(x1=bfloat16[6,1,3,2], x2=bfloat16[5,4,3], adj_x1=true, adj_x2=true)",
        },
};

}  // namespace
}  // namespace infercheck::reference
