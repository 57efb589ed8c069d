// Element-wise operators of two tensors that broadcast as in NumPy.
#include "reference/family.h"

namespace infercheck::reference {
namespace {

void broadcast_pair(Call& call) {
  const Operand& a = call.input(0);
  const Operand& b = call.input(1);
  const auto dtype = call.require("C2", a.dtype() == b.dtype()) ? std::optional(a.dtype()) : std::nullopt;
  call.output(0, call.broadcast("C1", a, b), dtype);
}

const Family kBroadcast{
    .operators = {"Add(x1, x2) -> y"},
    .constraints = {semantic("C1", "Aligned from the right, the inputs' dims are equal or one of them is 1"),
                    device("C2", "The inputs have one dtype")},
    .rule = broadcast_pair,
    .identities = {"commutative($0, $1)", "associative($0, $1)", "identity($0, $1)", "unknown-rank($0, $1)"},
    .examples = {"($0=float16[2,3], $1=float16[2,3])", "($0=float32[4,1,3], $1=float32[2,1])",
                 "($0=int32[], $1=int32[5])"},
};

}  // namespace
}  // namespace infercheck::reference
