// Picking the largest or smallest elements along one axis.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math. Checked against PyTorch or
// NumPy in corpus/oracle/selection.cases.
#include "reference/models/indexing.h"

namespace infercheck::reference {
namespace {

std::int64_t selected_axis(Call& call, Dim axis, DType indices) {
  const Operand& x = call.input("x");
  call.require("C2", kIndexDTypes.contains(indices));
  call.require("C3", x.rank() <= kKernelRank);
  excuse_scalar(call, x, {axis});
  return call.axis("C1", axis, x.rank());
}

Dims shape_of_extreme(Call& call, Dim dimension, DType indices, bool keep_dims) {
  const Operand& x = call.input("x");
  const std::int64_t axis = selected_axis(call, dimension, indices);
  call.require("C4", x[axis] >= 1);
  return keep_dims ? x.with(axis, 1) : x.without(axis);
}

void index_of_extreme(Call& call) {
  const Dim dimension = single_value(call, "C5", call.input("dimension"));
  const DType indices = call.dtype("dtype");
  call.output("y", shape_of_extreme(call, dimension, indices, false), indices);
}

void extreme_with_index(Call& call) {
  const DType indices = call.dtype("indice_dtype");
  const Dims y = shape_of_extreme(call, call.integer("dimension"), indices, call.integer("keep_dims") != 0);
  call.output("indice", y, indices);
  call.output("values", y, call.input("x").dtype());
}

void top_k(Call& call) {
  const Operand& x = call.input("x");
  const Dim k = single_value(call, "C5", call.input("k"));
  const DType indices = call.dtype("indices_dtype");
  const std::int64_t axis = selected_axis(call, call.integer("dim"), indices);
  call.require("C4", k.within(0, x[axis]));
  call.output("values", x.with(axis, k), x.dtype());
  call.output("indices", x.with(axis, k), indices);
}

constexpr Clause kSelectedAxis = semantic("C1", "The axis is in [-r, r), for x of rank r");
constexpr Clause kIndexDType = semantic("C2", "The dtype of the indices is int32 or int64");
constexpr Clause kSelectedRank = device("C3", "x has rank 8 at most");
constexpr Clause kHasExtreme = semantic("C4", "x is not empty along the axis");

const Family kIndexOfExtreme{
    .operators = {"ArgMaxV2(x, dimension: const {int32 int64}, dtype: dtype = int64) -> y",
                  "ArgMin(x, dimension: const {int32 int64}, dtype: dtype = int64) -> y"},
    .constraints = {kSelectedAxis, kIndexDType, kSelectedRank, kHasExtreme,
                    semantic("C5", "dimension is one value, as [] or [1]")},
    .rule = index_of_extreme,
    .identities = {"axis-alias(x, dimension)", "unknown-rank(x)"},
    .examples = {"(x=float32[2,3,4], dimension=int32[]{1}, dtype=int64)",
                 "(x=float16[3,4], dimension=int64[1]{-1}, dtype=int32)"},
};

const Family kExtremeWithIndex{
    .operators = {"ArgMaxWithValue(x, dimension: int, keep_dims: bool = false, indice_dtype: dtype = int32) "
                  "-> indice, values",
                  "ArgMinWithValue(x, dimension: int, keep_dims: bool = false, indice_dtype: dtype = int32) "
                  "-> indice, values"},
    .constraints = {kSelectedAxis, kIndexDType, kSelectedRank, kHasExtreme},
    .rule = extreme_with_index,
    .identities = kIndexOfExtreme.identities,
    .examples = {"(x=float32[2,3,4], dimension=1)",
                 "(x=float16[3,4], dimension=-1, keep_dims=true, indice_dtype=int64)"},
};

const Family kTopK{
    .operators = {"TopKV2(x, k: const {int32 int64}, sorted: bool = true, dim: int = -1, "
                  "largest: bool = true, indices_dtype: int = 3) -> values, indices"},
    .constraints = {kSelectedAxis, kIndexDType, kSelectedRank,
                    semantic("C4", "k is from 0 to the size of the axis"),
                    semantic("C5", "k is one value, as [] or [1]")},
    .rule = top_k,
    .identities = {"axis-alias(x, dim)", "unknown-rank(x)"},
    .examples = {"(x=float32[2,3,4], k=int32[]{2})",
                 "(x=float16[4,3], k=int64[1]{3}, sorted=false, dim=0, largest=false, indices_dtype=9)"},
};

}  // namespace
}  // namespace infercheck::reference
