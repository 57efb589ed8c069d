// Outputs whose dims are the values of constant inputs.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math and ops-nn. Checked against
// PyTorch or NumPy in corpus/oracle/from_values.cases.
#include "reference/models/indexing.h"

namespace infercheck::reference {
namespace {

void fill(Call& call) {
  const Dims y = shape_values(call, "C1", call.input("dims"));
  const Operand& value = call.input("value");
  insist(call, "C2", value.rank() <= 1);
  call.require("C2", value.product() == 1);
  call.require("C3", y.rank() <= kKernelRank);
  call.output("y", y, value.dtype());
}

void one_hot(Call& call) {
  const Operand& x = call.input("x");
  const Operand& depth = call.input("depth");
  const Operand& on_value = call.input("on_value");
  const Operand& off_value = call.input("off_value");
  for (const Operand* scalar : {&depth, &on_value, &off_value}) {
    if (scalar->rank().known()) insist(call, "C2", scalar->all_positive());
    call.require("C5", scalar->rank() <= kKernelRank);
  }
  call.require("C3", on_value.dtype() == off_value.dtype());
  call.require("C4", x.rank().within(1, kKernelRank - 1));
  const std::int64_t axis = call.integer("axis");
  insist(call, "C1", Dim(axis).within(-1, x.rank()));
  // A negative depth is an error to TensorFlow, 0 to the golden script, and "count the classes" to PyTorch.
  const Dim classes = depth.constant() ? depth.values()[0] : Dim::unknown();
  if (classes < 0) return call.unspecified();
  call.output("y", with_inserted(x, axis < 0 ? x.size() : axis, classes), on_value.dtype());
}

void scatter_nd(Call& call) {
  const Operand& indices = call.input("indices");
  const Operand& x = call.input("x");
  const Dims y = shape_values(call, "C1", call.input("shape"));
  call.require("C4", indices.rank() <= kKernelRank, x.rank().within(1, kKernelRank),
               y.rank().within(1, kKernelRank - 1));
  insist(call, "C2", indices.rank() >= 1);
  insist(call, "C2", indices[-1] <= y.rank());
  call.require("C5", indices[-1] >= 1);
  insist(call, "C3", x.rank() == indices.rank() - 1 + y.rank() - indices[-1]);
  call.require("C3", x == indices.before(-1) + y.from(indices[-1].each()));
  call.output("y", y, x.dtype());
}

const Family kFill{
    .operators = {"Fill(dims: const {int32 int64}, value) -> y"},
    .constraints = {semantic("C1", "dims is a vector of sizes, none negative"),
                    semantic("C2", "value is one value, as [] or [1]"), device("C3", "y has rank 8 at most")},
    .rule = fill,
    .identities = {"unknown-rank(dims)"},
    .examples = {"(dims=int32[2]{2,3}, value=float16[])", "(dims=int64[3]{4,1,2}, value=float32[1])"},
};

const Family kOneHot{
    .operators = {"OneHot(x: {uint8 int32 int64}, depth: const {int32 int64}, on_value, off_value, "
                  "axis: int = -1) -> y"},
    .constraints = {semantic("C1", "axis is from -1 to the rank of x"),
                    semantic("C2", "depth, on_value and off_value each have a first element"),
                    semantic("C3", "on_value and off_value have one dtype"),
                    device("C4", "x has rank 1 to 7"),
                    device("C5", "depth, on_value and off_value have rank 8 at most")},
    .rule = one_hot,
    .identities = {"axis-alias(x, axis, +1)", "unknown-rank(x)"},
    .examples = {"(x=int32[2,3], depth=int32[]{4}, on_value=float32[], off_value=float32[])",
                 "(x=int64[4,2], depth=int64[1]{3}, on_value=float16[1], off_value=float16[1], axis=1)"},
};

const Family kScatterNd{
    .operators = {"ScatterNd(indices: {int32 int64}, x, shape: const {int32 int64}) -> y"},
    .constraints = {semantic("C1", "shape is a vector of sizes, none negative"),
                    semantic("C2", "indices is [..., K], and K is at most the length of shape"),
                    semantic("C3", "x is the leading dims of indices followed by shape[K:]"),
                    device("C4", "indices and x have rank 1 to 8, and y has rank 1 to 7"),
                    device("C5", "K is at least 1")},
    .rule = scatter_nd,
    .examples = {"(indices=int32[4,1], x=float32[4,3], shape=int32[2]{5,3})",
                 "(indices=int64[3,4,2], x=float16[3,4], shape=int64[2]{5,3})"},
};

}  // namespace
}  // namespace infercheck::reference
