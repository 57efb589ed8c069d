// Cutting a tensor along an axis, and stacking tensors along a new one.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math. Checked against PyTorch or
// NumPy in corpus/oracle/split.cases.
#include "reference/models/indexing.h"

namespace infercheck::reference {
namespace {

void pack(Call& call) {
  const std::span<const Operand> xs = call.inputs("x");
  // The engine sets N from the inputs that it connects.
  if (xs.empty() || call.integer("N") != std::ssize(xs)) return call.unspecified();
  const Operand& first = xs[0];
  for (const Operand& x : xs) {
    call.require("C2", x.rank() == first.rank());
    call.require("C3", x.dtype() == first.dtype());
  }
  call.require("C4", first.rank() < kKernelRank);
  const std::int64_t axis = call.axis("C1", call.integer("axis"), first.rank() + 1);
  for (const Operand& x : xs) call.require("C2", x == first);
  call.output("y", with_inserted(first, axis, std::ssize(xs)), first.dtype());
}

/// The engine makes as many outputs as the attribute asks for.
std::int64_t count_parts(Call& call, Name attribute) {
  const std::int64_t parts = call.integer(attribute);
  if (parts >= 1 && parts != call.instances("y")) call.unspecified();
  call.require("C3", call.input("x").rank() <= kKernelRank);
  return parts;
}

void output_equal_parts(Call& call, Dims shape) {
  for (std::int64_t left = call.instances("y"); left > 0; --left) {
    call.output("y", shape, call.input("x").dtype());
  }
}

void unpack(Call& call) {
  const Operand& x = call.input("x");
  const std::int64_t parts = count_parts(call, "num");
  const std::int64_t axis = call.axis("C1", call.integer("axis"), x.rank());
  call.require("C2", x[axis] == parts);
  if (parts == 0) return call.unspecified();
  output_equal_parts(call, x.without(axis));
}

std::int64_t split_axis(Call& call) {
  insist(call, "C5", count_parts(call, "num_split") >= 1);
  return call.axis("C1", single_value(call, "C4", call.input("split_dim")), call.input("x").rank());
}

void split_evenly(Call& call) {
  const Operand& x = call.input("x");
  const std::int64_t axis = split_axis(call);
  const std::int64_t parts = call.integer("num_split");
  call.require("C2", x[axis].multiple_of(parts));
  output_equal_parts(call, x.with(axis, x[axis] / parts));
}

/// The sizes, with the first -1 replaced by what the others leave of the whole.
Dims with_remainder(Dims sizes, Dim whole) {
  Dim left = whole;
  for (const Dim size : sizes) left = left - size;
  for (std::int64_t part = 0; part < sizes.size(); ++part) {
    if (sizes[part].known() == -1) return sizes.with(part, left - 1);
  }
  return sizes;
}

void split_by_sizes(Call& call) {
  const Operand& x = call.input("x");
  const std::int64_t axis = split_axis(call);
  const Dims given = vector_values(call, "C6", call.input("size_splits"));
  insist(call, "C6", given.rank() == call.integer("num_split"));
  call.require("C7", given.all_positive());
  const Dims sizes = with_remainder(given, x[axis]);
  Dim total = 0;
  for (const Dim size : sizes) total = total + size;
  call.require("C2", sizes.all_within(0, kMaxSize), total == x[axis]);
  for (const Dim size : sizes) call.output("y", x.with(axis, size), x.dtype());
}

constexpr Clause kCutAxis = semantic("C1", "The axis is in [-r, r), for x of rank r");
constexpr Clause kCutRank = device("C3", "x has rank 8 at most");
constexpr Clause kOneSplitDim = semantic("C4", "split_dim is one value, as [] or [1]");
constexpr Clause kSomeParts = semantic("C5", "num_split is at least 1");

const Family kPack{
    .operators = {"Pack(x: dynamic, axis: int = 0, N: int = 1) -> y"},
    .constraints = {semantic("C1", "axis is in [-r-1, r], for x of rank r"),
                    semantic("C2", "All x have one shape"), semantic("C3", "All x have one dtype"),
                    device("C4", "y has rank 8 at most")},
    .rule = pack,
    .identities = {"axis-alias(x, axis, +1)", "unknown-rank(x)"},
    .examples = {"(x=(float16[3,4], float16[3,4]), axis=1, N=2)", "(x=(float32[2,3]), axis=-1, N=1)",
                 "(x=(int32[], int32[], int32[]), N=3)"},
};

const Family kUnpack{
    .operators = {"Unpack(x, num: int, axis: int = 0) -> y: dynamic"},
    .constraints = {kCutAxis, semantic("C2", "num is the size of the axis"), kCutRank},
    .rule = unpack,
    .identities = {"axis-alias(x, axis)", "unknown-rank(x)"},
    .examples = {"(x=float16[2,3,4], num=2, axis=0)", "(x=float32[4,3], num=3, axis=-1)"},
};

const Family kSplit{
    .operators = {"Split(split_dim: const {int32 int64}, x, num_split: int) -> y: dynamic"},
    .constraints = {kCutAxis, semantic("C2", "num_split divides the size of the axis"), kCutRank,
                    kOneSplitDim, kSomeParts},
    .rule = split_evenly,
    .identities = {"axis-alias(x, split_dim)", "unknown-rank(x)"},
    .examples = {"(split_dim=int32[]{1}, x=float16[3,4,5], num_split=2)",
                 "(split_dim=int32[1]{-1}, x=float32[2,6], num_split=3)"},
};

const Family kSplitV{
    .operators = {"SplitV(x, size_splits: const {int32 int64}, split_dim: const {int32 int64}, "
                  "num_split: int) -> y: dynamic"},
    .constraints =
        {kCutAxis,
         semantic("C2", "The sizes add up to the axis; none is negative, but one may be -1 for the rest"),
         kCutRank, kOneSplitDim, kSomeParts, semantic("C6", "size_splits is a vector of num_split entries"),
         device("C7", "Every entry of size_splits is at least 1")},
    .rule = split_by_sizes,
    .identities = kSplit.identities,
    .examples = {"(x=float16[3,4,5], size_splits=int32[2]{1,3}, split_dim=int32[]{1}, num_split=2)",
                 "(x=float32[2,6], size_splits=int64[3]{1,2,3}, split_dim=int32[1]{-1}, num_split=3)"},
};

}  // namespace
}  // namespace infercheck::reference
