#include "reference/family.h"

using namespace infercheck::reference;

static void halve(Call& call) {
  const Operand& x = call.input("x");
  const std::int64_t axis = call.axis("C1", call.integer("dim"), x.rank());
  call.require("C2", x[axis].multiple_of(2));
  call.require("C3", x.all_positive());
  call.output("y", x.with(axis, x[axis] / 2), x.dtype());
}

const Family kHalve{
    .operators = {"Halve(x, dim: int = -1) -> y"},
    .constraints = {semantic("C1", "dim is an axis of x"), semantic("C2", "That axis is even"),
                    device("C3", "x is not empty")},
    .rule = halve,
    .identities = {"axis-alias(x, dim)", "unknown-rank(x)"},
    .examples = {"(x=float16[3,8])", "(x=float32[4,3], dim=0)"},
};
