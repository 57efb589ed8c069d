// Gathering: the dims of an index tensor take the place of dims of the data.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-nn. Checked against PyTorch or NumPy
// in corpus/oracle/gather.cases.
#include "reference/family.h"

namespace infercheck::reference {
namespace {

void require_device_ranks(Call& call, const Operand& x, const Operand& indices, Dims y) {
  call.require("C5", x.rank() <= 8, indices.rank().within(1, 8), y.rank() <= 8, x.all_positive());
}

void gather_slices(Call& call) {
  const Operand& x = call.input("x");
  const Operand& indices = call.input("indices");
  const Operand& axis_input = call.input("axis");
  const std::int64_t batch_dims = call.integer("batch_dims");
  if (!call.require("C1", axis_input.rank() <= 1) || !call.require("C1", axis_input.product() == 1)) return;
  if (!call.require("C3", Dim(batch_dims).within(-indices.rank(), indices.rank()))) return;
  const std::int64_t axis = call.axis("C2", axis_input.values()[0], x.rank());
  const std::int64_t batch = batch_dims < 0 ? batch_dims + indices.size() : batch_dims;
  if (!call.require("C3", batch <= axis)) return;
  call.require("C4", x.before(batch) == indices.before(batch));

  const Dims y = x.before(axis) + indices.from(batch) + x.from(axis + 1);
  require_device_ranks(call, x, indices, y);
  // The declaration bounds a negative batch_dims by the rank of x as well.
  const bool counts_back_in_x = batch_dims >= 0 || (batch_dims >= -x.size() && batch_dims + x.size() <= axis);
  call.require("C6", axis_input.rank() == 0, batch == 0 || batch < indices.size(), counts_back_in_x);
  call.output("y", y, x.dtype());
}

void gather_by_coordinates(Call& call) {
  const Operand& x = call.input("x");
  const Operand& indices = call.input("indices");
  if (!call.require("C1", x.rank() >= 1, indices.rank() >= 1)) return;
  if (!call.require("C2", indices[-1] <= x.size())) return;
  const std::int64_t depth = indices[-1].each();
  const Dims y = indices.before(-1) + x.from(depth);
  call.require("C3", depth >= 1);
  require_device_ranks(call, x, indices, y);
  call.output("y", y, x.dtype());
}

void gather_elements(Call& call) {
  const Operand& x = call.input("x");
  const Operand& index = call.input("index");
  // PyTorch reads a scalar as [1]; the declaration is silent.
  if (either(x.rank() == 0, index.rank() == 0)) return call.unspecified();
  if (!call.require("C1", x.rank() == index.rank())) return;
  const std::int64_t axis = call.axis("C2", call.integer("dim"), x.rank());
  call.require("C3", true);
  for (std::int64_t other = 0; other < x.size(); ++other) {
    if (other != axis) call.require("C3", index[other] <= x[other]);
  }
  require_device_ranks(call, x, index, index);
  call.output("y", index, x.dtype());
}

void embed(Call& call) {
  const Operand& x = call.input("x");
  const Operand& indices = call.input("indices");
  if (!call.require("C1", x.rank() == 2)) return;
  const Dims y = indices + x.from(1);
  call.require("C2", x.product() <= INT32_MAX, y.product() <= INT32_MAX);
  require_device_ranks(call, x, indices, y);
  call.output("y", y, x.dtype());
}

constexpr Clause kGatherRanks =
    device("C5", "No tensor has more than 8 dims, the indices are not a scalar, and x is not empty");

const Family kGatherV2{
    .operators = {"GatherV2(x, indices: {int32 int64}, axis: const {int32 int64}, batch_dims: int = 0, "
                  "is_preprocessed: bool = false, negative_index_support: bool = false) -> y"},
    .constraints =
        {
            semantic("C1", "axis holds one value, as [] or [1]"),
            semantic("C2", "That value is an axis of x"),
            semantic("C3",
                     "batch_dims counts dims of indices, from the end if negative, and is at most axis"),
            semantic("C4", "x and indices agree on the batch dims"),
            kGatherRanks,
            device("C6",
                   "axis is a scalar, indices has a dim beyond the batch, and a negative batch_dims "
                   "counted from the end of x is also at most axis"),
        },
    .rule = gather_slices,
    .identities = {"axis-alias(x, axis)", "unknown-rank(x, indices)"},
    .examples =
        {
            "(x=float16[5,3], indices=int32[2], axis=int32[]{0})",
            "(x=float32[2,5,3], indices=int64[4,6], axis=int64[]{-2}, negative_index_support=true)",
            "(x=int32[2,5,3], indices=int32[2,4], axis=int64[]{1}, batch_dims=1)",
            "(x=float16[2,5,3], indices=int64[2,4], axis=int32[]{2}, batch_dims=-1)",
        },
};

const Family kGatherNd{
    .operators = {"GatherNd(x, indices: {int32 int64}, negative_index_support: bool = false) -> y"},
    .constraints = {semantic("C1", "x and indices are not scalars"),
                    semantic("C2", "The last dim of indices is at most the rank of x"),
                    device("C3", "The last dim of indices is at least 1"), kGatherRanks},
    .rule = gather_by_coordinates,
    .identities = {"unknown-rank(x, indices)"},
    .examples = {"(x=float16[5,3], indices=int32[4,1])", "(x=float32[5,3,6], indices=int64[4,7,2])",
                 "(x=int32[4,5], indices=int64[2], negative_index_support=true)"},
};

const Family kGatherElements{
    .operators = {"GatherElements(x, index: {int32 int64}, dim: int = 0) -> y"},
    .constraints = {semantic("C1", "x and index have one rank"), semantic("C2", "dim is an axis of x"),
                    semantic("C3", "Off that axis, index is no larger than x"), kGatherRanks},
    .rule = gather_elements,
    .identities = {"axis-alias(x, dim)", "unknown-rank(x, index)"},
    .examples = {"(x=float16[5,3], index=int32[7,3])", "(x=float32[4,3,5], index=int64[2,3,6], dim=-1)"},
};

const Family kEmbedding{
    .operators = {"Embedding(x, indices: {int32 int64}) -> y"},
    .constraints = {semantic("C1", "x is a matrix"),
                    device("C2", "The element counts of x and y fit in int32"), kGatherRanks},
    .rule = embed,
    .identities = {"unknown-rank(x, indices)"},
    .examples = {"(x=float16[5,3], indices=int32[4])", "(x=float32[7,3], indices=int64[2,4])"},
};

}  // namespace
}  // namespace infercheck::reference
