// Stretching a tensor to a shape, or repeating it along each axis.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math. Checked against PyTorch or
// NumPy in corpus/oracle/repetition.cases.
#include "reference/models/indexing.h"

namespace infercheck::reference {
namespace {

Condition expands_to(Dims x, Dims shape) {
  if (x.rank() > shape.rank()) return false;
  Condition fits = true;
  for (std::int64_t back = 1; back <= x.size(); ++back) {
    fits = both(fits, either(x[-back] == 1, x[-back] == shape[-back]));
  }
  return fits;
}

void broadcast_to(Call& call) {
  const Operand& x = call.input("x");
  const Dims shape = shape_values(call, "C1", call.input("shape"));
  call.require("C3", shape.rank() <= kKernelRank);
  call.require("C2", expands_to(x, shape));
  call.output("y", shape, x.dtype());
}

/// ONNX stretches the shape as well as x. PyTorch, which the kernel follows, stretches only x.
void expand(Call& call) {
  const Operand& x = call.input("x");
  const Dims shape = shape_values(call, "C1", call.input("shape"));
  call.require("C3", shape.rank() <= kKernelRank);
  call.require("C4", expands_to(x, shape));
  call.require("C5", x.all_positive(), shape.rank() >= 1);
  call.output("y", call.broadcast("C2", x, shape), x.dtype());
}

void tile(Call& call) {
  const Operand& x = call.input("x");
  const Dims multiples = vector_values(call, "C1", call.input("multiples"));
  if (!multiples.rank().within(1, kHighestRank)) return call.unspecified();
  call.require("C3", multiples.rank() <= kKernelRank, x.rank() <= kKernelRank);
  call.require("C4", multiples.rank() == x.rank());
  call.require("C2", multiples.all_within(0, kMaxSize));
  Dims y;
  for (std::int64_t back = std::max(x.size(), multiples.size()); back >= 1; --back) {
    y = y + Dims{(back <= x.size() ? x[-back] : 1) * (back <= multiples.size() ? multiples[-back] : 1)};
  }
  call.output("y", y, x.dtype());
}

constexpr Clause kTargetShape = semantic("C1", "shape is a vector of sizes, none negative");
constexpr Clause kRepeatedRank = device("C3", "y has rank 8 at most");

const Family kBroadcastTo{
    .operators = {"BroadcastTo(x, shape: const {int32 int64}) -> y"},
    .constraints = {kTargetShape,
                    semantic("C2", "Aligned from the right, each dim of x is 1 or that of shape"),
                    kRepeatedRank},
    .rule = broadcast_to,
    .examples = {"(x=float16[1,4], shape=int32[2]{2,4})", "(x=float32[3,1], shape=int64[3]{2,3,4})",
                 "(x=float32[], shape=int64[1]{3})"},
};

const Family kExpand{
    .operators = {"Expand(x, shape: const {int32 int64}) -> y"},
    .constraints = {kTargetShape, semantic("C2", "x and shape broadcast"), kRepeatedRank,
                    device("C4", "Only x is stretched, so that y has the given shape"),
                    device("C5", "Neither input is empty")},
    .rule = expand,
    .examples = kBroadcastTo.examples,
};

const Family kTileModel{
    .operators = {"Tile(x, multiples: const {int32 int64}) -> y"},
    .constraints = {semantic("C1", "multiples is a vector"), semantic("C2", "No multiple is negative"),
                    kRepeatedRank,
                    device("C4",
                           "There is a multiple for each axis of x; if not, the shorter gains leading 1s")},
    .rule = tile,
    .examples = {"(x=float16[2,3], multiples=int32[2]{2,1})",
                 "(x=float32[2,1,4], multiples=int64[3]{1,3,2})"},
};

}  // namespace
}  // namespace infercheck::reference
