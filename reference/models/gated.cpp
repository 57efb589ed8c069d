// Activations in which one half of an axis gates the other.
#include "reference/family.h"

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

}  // namespace
}  // namespace infercheck::reference
