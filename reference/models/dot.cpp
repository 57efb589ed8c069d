// The inner product of two vectors.
#include "reference/models/indexing.h"

namespace infercheck::reference::dot {
namespace {

/// The output is left open: the REG_OP comment gives it 1 dim, and the aclnn page and PyTorch give it none.
void inner_product(Call& call) {
  const Operand& x = call.input("input_x");
  const Operand& y = call.input("input_y");
  insist(call, "C1", both(x.rank() == 1, y.rank() == 1));
  insist(call, "C2", x[0] == y[0]);
  call.require("L1", x[0] > 0, x.format() == Format::nd, y.format() == Format::nd);
  call.require("L2", x.dtype() == y.dtype());
}

/// Source: ops-math's REG_OP comment, README and aclnn page of Dot; torch.dot.
const Family kDot{
    .operators = {"Dot(input_x: {float16 float32 bfloat16 int8 uint8 int32}, "
                  "input_y: {float16 float32 bfloat16 int8 uint8 int32}) -> output"},
    .constraints = {semantic("C1", "Each input has 1 dim"), semantic("C2", "The inputs have one length"),
                    device("L1", "Each input has the format ND and is not empty"),
                    device("L2", "The inputs have one dtype")},
    .rule = inner_product,
    .examples = {"(input_x=float16[5], input_y=float16[5])", "(input_x=int32[3], input_y=int32[3])"},
};

}  // namespace
}  // namespace infercheck::reference::dot
