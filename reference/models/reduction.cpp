// Reducing over a list of axes, which are dropped or kept as 1.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math. Checked against PyTorch or
// NumPy in corpus/oracle/reduction.cases.
#include "reference/models/indexing.h"

namespace infercheck::reference {
namespace {

Dims over_listed_axes(Call& call, Dims x, Dims axes, bool keep_dims) {
  const AxisSet reduced = axis_set(call, "C2", axes, x.rank());
  if (reduced.has_repeats) call.unspecified();
  Dims y = x;
  for (std::int64_t axis = x.size() - 1; axis >= 0; --axis) {
    if (reduced.members[axis]) y = keep_dims ? y.with(axis, 1) : y.without(axis);
  }
  return y;
}

/// Covers every choice of `count` different axes.
Dims over_any_axes(Dims x, std::int64_t count, bool keep_dims) {
  if (count == x.size()) return Dims::repeat(1, keep_dims ? count : 0);
  Dims y;
  for (std::int64_t axis = 0; axis < x.size() - (keep_dims ? 0 : count); ++axis) {
    const Dims candidates = keep_dims ? Dims{x[axis], 1} : x.from(axis).before(count + 1);
    y = y + Dims{candidates.any()};
  }
  return y;
}

enum class NoAxes { keep_all, reduce_all, unspecified };

Dims reduced_shape(Call& call, NoAxes no_axes) {
  const Operand& x = call.input("x");
  const Operand& axes = call.input("axes");
  const bool keep_dims = call.integer("keep_dims") != 0;
  call.require("C3", x.rank() <= kKernelRank);
  insist(call, "C1", axes.rank() <= 1);
  const Dims listed = axes.values();
  if (listed.rank() == 0) {
    if (no_axes == NoAxes::unspecified) call.unspecified();
    return no_axes == NoAxes::reduce_all ? over_any_axes(x, x.size(), keep_dims) : Dims(x);
  }
  if (axes.constant()) {
    excuse_scalar(call, x, listed);
    return over_listed_axes(call, x, listed, keep_dims);
  }
  if (listed.rank() > x.rank()) call.unspecified();
  return over_any_axes(x, listed.size(), keep_dims);
}

void reduce_numbers(Call& call) {
  const NoAxes no_axes = call.integer("noop_with_empty_axes") != 0 ? NoAxes::keep_all : NoAxes::reduce_all;
  const DType dtype = call.input("x").dtype();
  // A sum of bools has the dtype of x in the operator's comments, and int64 in its definition.
  call.output("y", reduced_shape(call, no_axes),
              dtype == DType::boolean ? std::nullopt : std::optional(dtype));
}

void reduce_to_extreme(Call& call) {
  reduce_numbers(call);
  call.require("C4", call.input("x").all_positive());
}

/// Their documentation reads no axes as all of them, and their TensorFlow counterparts as none.
void reduce_truths(Call& call) { call.output("y", reduced_shape(call, NoAxes::unspecified), DType::boolean); }

constexpr Clause kAxesList = semantic("C1", "axes is a scalar or a vector");
constexpr Clause kAxesInRange = semantic("C2", "Each of the axes is in [-r, r), for x of rank r");
constexpr Clause kReducedRank = device("C3", "x has rank 8 at most");

const Family kReduceNumbers{
    .operators = {"ReduceSum(x, axes: const {int32 int64}, keep_dims: bool = false, "
                  "noop_with_empty_axes: bool = true) -> y",
                  "ReduceMean(x, axes: const {int32 int64}, keep_dims: bool = false, "
                  "noop_with_empty_axes: bool = true) -> y",
                  "ReduceProd(x, axes: const {int32 int64}, keep_dims: bool = false, "
                  "noop_with_empty_axes: bool = true) -> y"},
    .constraints = {kAxesList, kAxesInRange, kReducedRank},
    .rule = reduce_numbers,
    .identities = {"axis-alias(x, axes)", "unknown-rank(x, axes)"},
    .examples = {"(x=float32[2,3,4], axes=int32[1]{1})",
                 "(x=float16[2,3,4,5], axes=int64[2]{-1,0}, keep_dims=true)",
                 "(x=float32[3,4], axes=int64[]{-2})", "(x=float32[2,3], axes=int32[0]{})",
                 "(x=float32[2,3], axes=int32[0]{}, noop_with_empty_axes=false)"},
};

const Family kReduceToExtreme{
    .operators = {"ReduceMax(x, axes: const {int32 int64}, keep_dims: bool = false, "
                  "noop_with_empty_axes: bool = true) -> y",
                  "ReduceMin(x, axes: const {int32 int64}, keep_dims: bool = false, "
                  "noop_with_empty_axes: bool = true) -> y"},
    .constraints = {kAxesList, kAxesInRange, kReducedRank, device("C4", "x is not empty")},
    .rule = reduce_to_extreme,
    .identities = kReduceNumbers.identities,
    .examples = kReduceNumbers.examples,
};

const Family kReduceTruths{
    .operators = {"ReduceAll(x, axes: const {int32 int64}, keep_dims: bool = false) -> y",
                  "ReduceAny(x, axes: const {int32 int64}, keep_dims: bool = false) -> y"},
    .constraints = {kAxesList, kAxesInRange, kReducedRank},
    .rule = reduce_truths,
    .identities = {"axis-alias(x, axes)", "unknown-rank(x)"},
    .examples = {"(x=bool[2,3,4], axes=int32[1]{1})",
                 "(x=bool[2,3,4,5], axes=int64[2]{-1,0}, keep_dims=true)", "(x=bool[3,4], axes=int64[]{-2})"},
};

}  // namespace
}  // namespace infercheck::reference
