// Joining tensors along an axis that they already have.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math. Checked against PyTorch or
// NumPy in corpus/oracle/concat.cases and core.cases.
#include "reference/family.h"

namespace infercheck::reference {
namespace {

/// A function that accepts a scalar must treat it as [1].
Dims promoted(const Operand& x) { return (x.rank() == 0).certain() ? Dims{1} : Dims(x); }

void join_along(Call& call, Dim concat_dim) {
  const std::span<const Operand> xs = call.inputs("x");
  if (!call.require("C2", !xs.empty())) return;
  const Dims first = promoted(xs[0]);
  const DType dtype = xs[0].dtype();
  Condition one_rank = true;
  Condition no_scalar = true;
  bool one_dtype = true;
  for (const Operand& x : xs) {
    one_rank = both(one_rank, promoted(x).rank() == first.rank());
    no_scalar = both(no_scalar, x.rank() != 0);
    one_dtype = one_dtype && x.dtype() == dtype;
  }
  call.require("C4", one_dtype);
  call.require("C5", no_scalar);
  call.require("C6", xs.size() >= 2, call.integer("N") == std::ssize(xs));
  if (!call.require("C2", one_rank)) return;

  if (!first.rank().known()) {
    call.require("C2", -first.rank() <= concat_dim, concat_dim < first.rank());
    return call.output("y", Dims::unknown_rank(), dtype);
  }
  const std::int64_t axis = call.axis("C2", concat_dim, first.rank());
  Dim total = first[axis];
  for (const Operand& x : xs.subspan(1)) {
    const Dims shape = promoted(x);
    call.require("C3", equal_off_axis(shape, first, axis));
    total = total + shape[axis];
  }
  // Not used to narrow: one unknown makes the sum unknown, however close the rest comes to the limit.
  call.require("C3", (total <= kMaxSize).possible());
  call.output("y", first.with(axis, total), dtype);
}

void concat_by_input(Call& call) {
  const Operand& concat_dim = call.input("concat_dim");
  const bool is_index = DTypeSet{DType::int32, DType::int64}.contains(concat_dim.dtype());
  if (!call.require("C1", !call.inputs("x").empty(), is_index, concat_dim.rank() <= 1)) return;
  if (call.require("C1", concat_dim.product() == 1)) join_along(call, concat_dim.values()[0]);
}

void concat_by_attribute(Call& call) { join_along(call, call.integer("concat_dim")); }

constexpr Clause kRank =
    semantic("C2", "The x have one rank r, a scalar counting as [1], and -r <= axis < r");
constexpr Clause kDims = semantic("C3", "All x agree off the axis, and the total along it fits in int64");
constexpr Clause kDType = semantic("C4", "All x have one dtype");
constexpr Clause kNoScalar = device("C5", "No x is a scalar");
constexpr Clause kCount = device("C6", "There are at least two x, and N is their count");

const Family kConcat{
    .operators = {"Concat(concat_dim: const {int32 int64}, x: dynamic, N: int = 1) -> y",
                  "ConcatV2(x: dynamic, concat_dim: const {int32 int64}, N: int = 1) -> y"},
    .constraints = {semantic("C1", "There is an x, and concat_dim is one int32 or int64, as [] or [1]"),
                    kRank, kDims, kDType, kNoScalar, kCount},
    .rule = concat_by_input,
    .identities = {"concat-sum(x, concat_dim)", "concat-order(x, concat_dim)", "axis-alias(x, concat_dim)",
                   "unknown-rank(x)"},
    .examples = {"(concat_dim=int64[]{0}, x=(float16[2,3], float16[4,3]), N=2)",
                 "(concat_dim=int32[1]{-1}, x=(float32[2,3,1], float32[2,3,4], float32[2,3,2]), N=3)",
                 "(concat_dim=int32[]{0}, x=(int32[2], int32[3]), N=2)"},
};

const Family kConcatD{
    .operators = {"ConcatD(x: dynamic, concat_dim: int, N: int = 1) -> y"},
    .constraints = {kRank, kDims, kDType, kNoScalar, kCount},
    .rule = concat_by_attribute,
    .identities = kConcat.identities,
    .examples = {"(x=(float16[2,3], float16[4,3]), concat_dim=0, N=2)",
                 "(x=(float32[2,3,1], float32[2,3,4], float32[2,3,2]), concat_dim=-1, N=3)",
                 "(x=(int32[2], int32[3]), concat_dim=0, N=2)"},
};

}  // namespace
}  // namespace infercheck::reference
