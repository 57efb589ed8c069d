// Operators that work along an axis, or update part of a tensor, and keep its shape.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math and ops-nn. Checked against
// PyTorch or NumPy in corpus/oracle/keep_shape.cases and sparse_optimizer.cases.
#include "by_role.h"

namespace infercheck::reference::by_role {
namespace {

/// Gives the main inputs' shape to the outputs.
void keep_shape(Call& call, const Roles& roles) {
  const Dims shape = main_shape(call, "C6", roles);
  for_each_operand(call, roles.main, [&](const Operand& operand) { require_plain(call, "C3", operand); });
  const DType dtype = call.input(roles.main[0]).dtype();
  write_results(call, roles, shape, roles.typed.size() == 1 ? dtype : common_dtype(call, "C2", roles));
}

/// The documentation does not say what the axis of a scalar is, or which sets of several axes are legal.
void along(Call& call, const Roles& roles, Dims axes) {
  const Dim rank = call.input(roles.main[0]).rank();
  if ((rank == 0).certain() || (axes.rank() != 1).certain()) return call.unspecified();
  call.require("C1", axes.rank().known() ? axes[0].within(-rank, rank - 1) : Condition(true));
  keep_shape(call, roles);
}

void along_attribute(Call& call, const Roles& roles) { along(call, roles, call.integers(roles.key)); }

void along_input(Call& call, const Roles& roles) {
  const Operand& axis = call.input(roles.indices);
  if (certainly_differ(axis, {}) && certainly_differ(axis, {1})) return call.unspecified();
  call.require("C3", axis.format() == Format::nd, axis.rank() == 1);
  along(call, roles, axis.rank().known() ? axis.values() : Dims{Dim::unknown(-kMaxSize)});
}

/// `expected` gives the shape of the updates from those of the target and the indices. Some members also
/// take one scalar for all of them.
template <typename Expected>
void update(Call& call, const Roles& roles, Expected expected) {
  const Operand& target = call.input(roles.main[0]);
  const Operand& indices = call.input(roles.indices);
  const Operand& updates = call.input(roles.updates);
  if (either(target.rank() == 0, either(indices.rank() == 0, updates.rank() == 0)).certain()) {
    return call.unspecified();
  }
  call.require("C1", true);
  if (target.rank().known() && indices.rank().known() && updates.rank().known()) {
    call.require("C1", updates == expected(target, indices));
  }
  require_plain(call, "C3", indices);
  require_plain(call, "C3", updates);
  keep_shape(call, roles);
}

void update_rows(Call& call, const Roles& roles) {
  update(call, roles, [](Dims target, Dims indices) { return indices + target.from(1); });
}

void update_listed_rows(Call& call, const Roles& roles) {
  if (call.require("C7", call.input(roles.indices).rank() == 1)) update_rows(call, roles);
}

template <auto kRule>
void count_rows_in_int32(Call& call, const Roles& roles) {
  for (const int port : {roles.main[0], roles.indices}) {
    const Operand& operand = call.input(port);
    if (operand.rank().known().value_or(0) > 0) call.require("L1", operand[0] <= INT32_MAX);
  }
  kRule(call, roles);
}

template <std::int64_t kScalarRank>
void optimize_listed_rows(Call& call, const Roles& roles) {
  require_single_elements(call, "C5", roles);
  call.require("C4", call.input(roles.main[0]).rank() >= 2);
  update_listed_rows(call, roles);
  expect_scalars(call, "C3", roles, kScalarRank);
}

void update_slices(Call& call, const Roles& roles) {
  call.require("C3", call.input(roles.indices).rank() >= 2);
  update(call, roles, [&](Dims target, Dims indices) {
    if (!call.require("C1", indices[-1] <= target.rank())) return Dims();
    call.require("C3", indices[-1] >= 1);
    return indices.before(-1) + target.from(indices[-1].each());
  });
}

/// The mask has a bit for each element, in blocks of 128.
void drop_out(Call& call, const Roles& roles) {
  constexpr std::int64_t kBlock = 128;
  const Operand& x = call.input(roles.main[0]);
  const Operand& mask = call.input(roles.indices);
  const Dim bytes = x.rank().known() ? ceil_div(x.product(), kBlock) * (kBlock / 8) : Dim::unknown();
  if (mask.dtype() != DType::uint8) return call.unspecified();
  // Some declarations and kernel tables give the mask a byte for each element, against the manuals.
  if (certainly_differ(mask, {bytes}) && !certainly_differ(mask, {bytes * 8})) return call.unspecified();
  call.require("C1", !certainly_differ(mask, {bytes}));
  call.require("C3", mask.format() == Format::nd);
  expect_scalars(call, "C3", roles);
  keep_shape(call, roles);
}

constexpr Clause kAxis = semantic("C1", "The axis is one of the input's");
constexpr Clause kRows =
    semantic("C1", "The updates have the indices' dims, then the target's after its first");
constexpr Clause kHasRows = device("C4", "The target has at least 2 dims");
constexpr Clause kVector = semantic("C7", "The indices are a vector");
constexpr Clause kFewRows = device("L1", "The first dims of the target and the indices fit in int32");

const Family kAlongAxis{
    .name = "along-axis",
    // clang-format off
    .operators = {
        "LogSoftmaxV2(logits, axes: key [int] = [-1]) -> logsoftmax",
        "SoftmaxV2(x, axes: key [int] = [-1], half_to_float: bool = false) -> y: untyped",
        "Cummin(x, axis: key int = -1) -> y: untyped, argmin: untyped",
        "Sort(x, axis: key int = -1, descending: bool = false, stable: bool = false, y2_dtype: dtype = int32) -> y1, y2: untyped",
    },
    // clang-format on
    .constraints = {kAxis, plain_tensors("C3")},
    .rule_by_role = along_attribute,
    .examples = {"($main=float16[2,3])", "($main=float32[4,1,5])"},
};

const Family kSortWithIndex{
    .name = "along-axis",
    // clang-format off
    .operators = {
        "SortWithIndex(x, index: untyped, axis: key int = -1, descending: bool = false, stable: bool = false) -> y, sorted_index: untyped",
    },
    // clang-format on
    .constraints = {kAxis, plain_tensors("C3"), one_shape("C6")},
    .rule_by_role = along_attribute,
    .examples = kAlongAxis.examples,
};

const Family kGradientAlongAxis{
    .name = "along-axis-gradient",
    .operators = {"LogSoftmaxGrad(grad, x, axis: key [int] = [-1]) -> y"},
    .constraints = {kAxis, one_dtype("C2"), plain_tensors("C3"), one_shape("C6")},
    .rule_by_role = along_attribute,
    .examples = {"($main=float16[2,3])", "($main=float32[4,1,5])"},
};

const Family kScan{
    .name = "scan",
    // clang-format off
    .operators = {
        "Cumsum(x, axis: indices const, exclusive: bool = false, reverse: bool = false) -> y",
        "ReverseV2(x, axis: indices const) -> y",
    },
    // clang-format on
    .constraints = {kAxis, plain_tensors("C3")},
    .rule_by_role = along_input,
    .identities = {"unknown-rank($0)"},
    .examples = {"($main=float16[2,3], $indices=int32[1]{1})", "($main=float32[4], $indices=int64[1]{-1})"},
};

const Family kShallowScan{
    .name = "scan",
    // clang-format off
    .operators = {
        "CumulativeLogsumexp(x, axis: indices const, exclusive: bool = false, reverse: bool = false) -> y",
    },
    // clang-format on
    .constraints = {kAxis, plain_tensors("C3"), device("L1", "x has at most 6 dims")},
    .rule_by_role = up_to_rank<along_input, 6>,
    .identities = kScan.identities,
    .examples = kScan.examples,
};

const Family kScatter{
    .name = "scatter",
    // clang-format off
    .operators = {
        "ScatterAdd(var, indices: indices, updates: updates, use_locking: bool = false) -> var",
        "ScatterDiv(var, indices: indices, updates: updates, use_locking: bool = false) -> var",
        "ScatterMax(var, indices: indices, updates: updates, use_locking: bool = false) -> var",
        "ScatterMin(var, indices: indices, updates: updates, use_locking: bool = false) -> var",
        "ScatterMul(var, indices: indices, updates: updates, use_locking: bool = false) -> var",
        "ScatterUpdate(var, indices: indices, updates: updates, use_locking: bool = false) -> var",
    },
    // clang-format on
    .constraints = {kRows, one_dtype("C2"), plain_tensors("C3"), kFewRows},
    .rule_by_role = count_rows_in_int32<update_rows>,
    .examples = {"($main=float16[5,3], $indices=int32[2], $updates=float16[2,3])",
                 "($main=float32[5], $indices=int32[2,4], $updates=float32[2,4])"},
};

const Family kSparseUpdate{
    .name = "sparse-update",
    // clang-format off
    .operators = {
        "InplaceAdd(x, indices: indices, v: updates) -> y",
        "InplaceSub(x, indices: indices, v: updates) -> y",
        "InplaceUpdate(x, indices: indices, v: updates) -> y",
    },
    // clang-format on
    .constraints = {kRows, one_dtype("C2"), plain_tensors("C3"), kVector, kFewRows},
    .rule_by_role = count_rows_in_int32<update_listed_rows>,
    .examples = {"($main=float32[5,3], $indices=int32[2], $updates=float32[2,3])"},
};

const Family kSparseOptimizer{
    .name = "sparse-update",
    // clang-format off
    .operators = {
        "SparseApplyAdadelta(var, accum, accum_update, lr: scalar, rho: scalar, epsilon: scalar, grad: updates, indices: indices, use_locking: bool = false) -> var, accum, accum_update",
        "SparseApplyAdagradV2(var, accum, lr: scalar, epsilon: scalar, grad: updates, indices: indices, use_locking: bool = false, update_slots: bool = true) -> var, accum",
        "SparseApplyFtrlV2(var, accum, linear, grad: updates, indices: indices, lr: scalar, l1: scalar, l2: scalar, l2_shrinkage: scalar, lr_power: scalar, use_locking: bool = false) -> var, accum, linear",
        "SparseApplyProximalAdagrad(var, accum, lr: scalar, l1: scalar, l2: scalar, grad: updates, indices: indices, use_locking: bool = false) -> var, accum",
        "SparseApplyRMSProp(var, ms, mom, lr: scalar, rho: scalar, momentum: scalar, epsilon: scalar, grad: updates, indices: indices, use_locking: bool = false) -> var, ms, mom",
    },
    // clang-format on
    .constraints = {kRows, one_dtype("C2"), plain_tensors("C3"), kHasRows, single_elements("C5"),
                    one_shape("C6"), kVector},
    .rule_by_role = optimize_listed_rows<1>,
    .examples = {"($main=float32[5,3], $indices=int32[2], $updates=float32[2,3], $scalar=float32[1])"},
};

/// The documentation asks for scalars of no dims.
const Family kSparseOptimizerOfTrueScalars{
    .name = "sparse-update",
    // clang-format off
    .operators = {
        "SparseApplyFtrl(var, accum, linear, grad: updates, indices: indices, lr: scalar, l1: scalar, l2: scalar, lr_power: scalar, use_locking: bool = false) -> var, accum, linear",
    },
    // clang-format on
    .constraints = kSparseOptimizer.constraints,
    .rule_by_role = optimize_listed_rows<0>,
    .examples = {"($main=float32[5,3], $indices=int32[2], $updates=float32[2,3], $scalar=float32[])"},
};

const Family kScatterSlices{
    .name = "scatter-nd",
    // clang-format off
    .operators = {
        "ScatterNdAdd(var, indices: indices, updates: updates, use_locking: bool = false) -> var",
        "ScatterNdMax(var, indices: indices, updates: updates, use_locking: bool = false) -> var",
        "ScatterNdMin(var, indices: indices, updates: updates, use_locking: bool = false) -> var",
        "ScatterNdSub(var, indices: indices, updates: updates, use_locking: bool = false) -> var",
        "ScatterNdUpdate(var, indices: indices, updates: updates, use_locking: bool = false) -> var",
        "ScatterNonAliasingAdd(x, indices: indices, updates: updates) -> y",
    },
    // clang-format on
    .constraints =
        {semantic("C1",
                  "The indices end in K, and the updates have their other dims, then the target's after K"),
         one_dtype("C2"), plain_tensors("C3")},
    .rule_by_role = update_slices,
    .examples = {"($main=float16[5,3], $indices=int32[2,1], $updates=float16[2,3])",
                 "($main=float32[5,3], $indices=int32[4,2], $updates=float32[4])"},
};

const Family kDropOut{
    .name = "drop-out",
    // clang-format off
    .operators = {
        "DropOutDoMask(x, mask: indices, keep_prob: scalar) -> y",
        "DropOutDoMaskV3(x, mask: indices, keep_prob: scalar) -> y",
        "DropOutDoMaskV3D(x, mask: indices, keep_prob: float = 1.0) -> y",
        "DropOutV3Grad(grad_y, mask: indices, scale: scalar) -> grad_x: untyped",
    },
    // clang-format on
    .constraints = {semantic("C1", "The mask is a vector of 16 bytes for each 128 elements, rounded up"),
                    plain_tensors("C3")},
    .rule_by_role = drop_out,
    .examples = {"($main=float16[2,3], $indices=uint8[16], $scalar=float16[1])",
                 "($main=float32[130], $indices=uint8[32], $scalar=float32[1])"},
};

}  // namespace
}  // namespace infercheck::reference::by_role
