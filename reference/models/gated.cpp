// Activations in which one half of an axis gates the other, and their gradients.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/gated.cases and swiglu_group.cases.
#include "by_role.h"

namespace infercheck::reference {
namespace {

void gate_halves(Call& call) {
  const Operand& x = call.input("x");
  call.require("C3", x.rank() <= 8);
  const std::int64_t axis = call.axis("C1", call.integer("dim"), x.rank());
  call.require("C2", x[axis].multiple_of(2));
  call.output("y", x.with(axis, x[axis] / 2), x.dtype());
}

const Family kGated{
    .operators = {"GLU(x: {float16 float32 bfloat16}, dim: int = -1) -> y",
                  "SwiGlu(x: {float16 float32 bfloat16}, dim: int = -1) -> y"},
    .constraints = {semantic("C1", "dim is an axis of x"), semantic("C2", "That axis is even"),
                    device("C3", "x has at most 8 dims")},
    .rule = gate_halves,
    .identities = {"axis-alias(x, dim)", "unknown-rank(x)"},
    .examples = {"(x=float16[3,8])", "(x=float32[4,3], dim=0)", "(x=bfloat16[2,6,5], dim=-2)"},
};

void gate_gradient(Call& call) {
  const Operand& y_grad = call.input("y_grad");
  const Operand& x = call.input("x");
  if (!call.require("C2", y_grad.rank() == x.rank())) return;
  const std::int64_t axis = call.axis("C1", call.integer("dim"), x.rank());
  call.require("C2", equal_off_axis(x, y_grad, axis), x[axis] == 2 * y_grad[axis]);
  by_role::require_plain(call, "C3", x);
  by_role::require_plain(call, "C3", y_grad);
  const bool one_dtype = call.require("C4", y_grad.dtype() == x.dtype());
  call.require("C5", x[-1].multiple_of(x.dtype() == DType::float32 ? 16 : 32));
  call.output("x_grad", x, one_dtype ? std::optional(x.dtype()) : std::nullopt);
}

const Family kGateGradient{
    .operators = {"SwiGluGrad(y_grad: {float16 float32 bfloat16}, x: {float16 float32 bfloat16}, "
                  "dim: int = -1) -> x_grad"},
    .constraints =
        {
            semantic("C1", "dim is an axis of x"),
            semantic("C2", "y_grad has x's shape with that axis exactly halved"),
            by_role::plain_tensors("C3"),
            by_role::one_dtype("C4"),
            device("C5", "Before Ascend 950, a row of x is a multiple of 64 bytes",
                   "Ascend310P Ascend910B Ascend910_93"),
        },
    .rule = gate_gradient,
    .identities = {"axis-alias(x, dim)", "unknown-rank(y_grad, x)"},
    .examples = {"(y_grad=float16[3,4], x=float16[3,8])", "(y_grad=float32[2,3], x=float32[4,3], dim=0)",
                 "(y_grad=bfloat16[2,1,32], x=bfloat16[2,2,32], dim=-2) on Ascend910B"},
};

}  // namespace
}  // namespace infercheck::reference
