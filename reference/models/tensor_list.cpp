// Operators that map over lists of tensors: each output has the shape of the tensors in its place.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math and ops-nn. Checked against
// PyTorch or NumPy in corpus/oracle/tensor_list.cases.
#include "by_role.h"

namespace infercheck::reference::by_role {
namespace {

/// Lists that differ in length or in shapes are unspecified: some members ask only for equal sizes.
void map_lists(Call& call, const Roles& roles) {
  constexpr std::size_t kLongest = 50;
  const std::span<const Operand> first = call.inputs(roles.main[0]);
  if (first.empty()) return call.unspecified();
  for (const int port : roles.main) {
    const std::span<const Operand> list = call.inputs(port);
    if (list.size() != first.size()) return call.unspecified();
    for (std::size_t index = 0; index < list.size(); ++index) {
      if (certainly_differ(first[index], list[index])) return call.unspecified();
      require_plain(call, "C3", list[index]);
    }
  }
  call.require("C3", first.size() <= kLongest);
  const std::optional<DType> dtype = common_dtype(call, "C2", roles);
  for (const Operand& x : first) write_results(call, roles, x, dtype);
}

void map_with_scalar(Call& call, const Roles& roles) {
  require_single_elements(call, "C4", roles);
  expect_scalars(call, "C3", roles);
  map_lists(call, roles);
}

void map_with_scalar_list(Call& call, const Roles& roles) {
  const Operand& scalars = call.input(roles.scalars[0]);
  const std::int64_t count = std::ssize(call.inputs(roles.main[0]));
  if (count == 0) return call.unspecified();
  call.require("C4", !scalars.rank().known() || (scalars.product() == count).possible());
  if (certainly_differ(scalars, {count})) return call.unspecified();
  call.require("C3", scalars.format() == Format::nd);
  map_lists(call, roles);
}

void require_matching(Call& call, std::span<const Operand> a, std::span<const Operand> b) {
  if (!call.require("C1", a.size() == b.size())) return;
  for (std::size_t index = 0; index < a.size(); ++index) {
    if (a[index].rank().known() && b[index].rank().known()) call.require("C1", a[index] == b[index]);
  }
}

/// Compares every pair of lists, since an unknown rank in the first would hide a conflict between others.
template <auto kRule>
void match_lists(Call& call, const Roles& roles) {
  for (const int a : roles.main) {
    for (const int b : roles.main) {
      if (a < b) require_matching(call, call.inputs(a), call.inputs(b));
    }
  }
  kRule(call, roles);
}

constexpr Clause kMatching = semantic("C1", "The lists have one length, and one shape in each place");
constexpr Clause kPlainLists =
    device("C3", "No list has over 50 tensors; each has format ND and 1 to 8 dims, and is not empty");

const Family kList{
    .name = "list",
    // clang-format off
    .operators = {
        "ForeachAbs(x: dynamic) -> y: dynamic",
        "ForeachACosInplace(x: dynamic) -> ()",
        "ForeachAcos(x: dynamic) -> y: dynamic",
        "ForeachAsin(x: dynamic) -> y: dynamic",
        "ForeachAtan(x: dynamic) -> y: dynamic",
        "ForeachCopy(x: dynamic) -> y: untyped dynamic",
        "ForeachCos(x: dynamic) -> y: dynamic",
        "ForeachCosh(x: dynamic) -> y: dynamic",
        "ForeachErf(x: dynamic) -> y: dynamic",
        "ForeachErfc(x: dynamic) -> y: dynamic",
        "ForeachExp(x: dynamic) -> y: dynamic",
        "ForeachExpm1(x: dynamic) -> y: dynamic",
        "ForeachLog(x: dynamic) -> y: dynamic",
        "ForeachLog10(x: dynamic) -> y: dynamic",
        "ForeachLog1p(x: dynamic) -> y: dynamic",
        "ForeachLog2(x: dynamic) -> y: dynamic",
        "ForeachLogInplace(x: dynamic) -> ()",
        "ForeachNeg(x: dynamic) -> y: dynamic",
        "ForeachReciprocal(x: dynamic) -> y: dynamic",
        "ForeachSigmoid(x: dynamic) -> y: dynamic",
        "ForeachSign(x: dynamic) -> y: dynamic",
        "ForeachSin(x: dynamic) -> y: dynamic",
        "ForeachSinh(x: dynamic) -> y: dynamic",
        "ForeachSqrt(x: dynamic) -> y: dynamic",
        "ForeachTan(x: dynamic) -> y: dynamic",
        "ForeachTanh(x: dynamic) -> y: dynamic",
        "ForeachZeroInplace(x: dynamic) -> ()",
        "IdentityN(x: dynamic) -> y: dynamic",
    },
    // clang-format on
    .constraints = {one_dtype("C2"), kPlainLists},
    .rule_by_role = map_lists,
    .examples = {"($main=(float16[2,3], float16[4]))", "($main=(float32[5]))"},
};

const Family kListScalar{
    .name = "list-scalar",
    // clang-format off
    .operators = {
        "ForeachAddScalar(x: dynamic, scalar: scalar) -> y: dynamic",
        "ForeachDivScalar(x: dynamic, scalar: scalar) -> y: dynamic",
        "ForeachLerpScalar(x1: dynamic, x2: dynamic, weight: scalar) -> y: dynamic",
        "ForeachMaximumScalar(x: dynamic, scalar: scalar) -> y: dynamic",
        "ForeachMinimumScalar(x: dynamic, scalar: scalar) -> y: dynamic",
        "ForeachMulScalar(x: dynamic, scalar: scalar) -> y: dynamic",
        "ForeachMulScalarInplace(x: dynamic, scalar: scalar) -> ()",
        "ForeachPowScalar(x: dynamic, scalar: scalar) -> y: dynamic",
        "ForeachRoundOffNumber(x: dynamic, roundMode: scalar) -> y: dynamic",
        "ForeachSubScalar(x: dynamic, scalar: scalar) -> y: dynamic",
        "ForeachSubScalarInplace(x: dynamic, scalar: scalar) -> ()",
        "ForeachPowScalarAndTensor(scalar: scalar, x: dynamic) -> y: dynamic",
        "ForeachNonFiniteCheckAndUnscale(scaled_grads: dynamic, found_inf: scalar, inv_scale: scalar) -> ()",
    },
    // clang-format on
    .constraints = {one_dtype("C2"), kPlainLists, single_elements("C4")},
    .rule_by_role = map_with_scalar,
    .examples = {"($main=(float16[2,3], float16[4]), $scalar=float16[1])",
                 "($main=(float32[5]), $scalar=float32[1])"},
};

/// The side input holds one scalar for each tensor.
const Family kListScalars{
    .name = "list-scalars",
    // clang-format off
    .operators = {
        "ForeachAddScalarList(x: dynamic, scalars: scalar) -> y: dynamic",
        "ForeachAddcdivList(x1: dynamic, x2: dynamic, x3: dynamic, scalars: scalar) -> y: dynamic",
        "ForeachAddcdivScalarList(x1: dynamic, x2: dynamic, x3: dynamic, scalars: scalar) -> y: dynamic",
        "ForeachAddcmulList(x1: dynamic, x2: dynamic, x3: dynamic, scalars: scalar) -> y: dynamic",
        "ForeachAddcmulScalarList(x1: dynamic, x2: dynamic, x3: dynamic, scalars: scalar) -> y: dynamic",
        "ForeachDivScalarList(x: dynamic, scalars: scalar) -> y: dynamic",
        "ForeachMaximumScalarList(x: dynamic, scalars: scalar) -> y: dynamic",
        "ForeachMinimumScalarList(x: dynamic, scalars: scalar) -> y: dynamic",
        "ForeachMulScalarList(x: dynamic, scalars: scalar) -> y: dynamic",
        "ForeachPowScalarList(x: dynamic, scalars: scalar) -> y: dynamic",
        "ForeachSubScalarList(x: dynamic, scalars: scalar) -> y: dynamic",
    },
    // clang-format on
    .constraints = {one_dtype("C2"), kPlainLists, semantic("C4", "There is one scalar for each tensor")},
    .rule_by_role = map_with_scalar_list,
    .examples = {"($main=(float16[2,3], float16[4]), $scalar=float16[2])",
                 "($main=(float32[5]), $scalar=float32[1])"},
};

const Family kEqualLists{
    .name = "equal-lists",
    // clang-format off
    .operators = {
        "ForeachDivList(x1: dynamic, x2: dynamic) -> y: dynamic",
        "ForeachBinaryOp(x1: dynamic, x2: dynamic, op_code: int = 0) -> y: dynamic",
        "ForeachDivListInplace(x1: dynamic, x2: dynamic) -> ()",
        "ForeachLerpList(x1: dynamic, x2: dynamic, weight: dynamic) -> y: dynamic",
        "ForeachMaximumList(x1: dynamic, x2: dynamic) -> y: dynamic",
        "ForeachMulList(x1: dynamic, x2: dynamic) -> y: dynamic",
        "ForeachMulListInplace(x1: dynamic, x2: dynamic) -> ()",
        "ForeachPowList(x1: dynamic, x2: dynamic) -> y: dynamic",
        "ForeachMinimumList(x1: dynamic, x2: dynamic) -> y: dynamic",
    },
    // clang-format on
    .constraints = {kMatching, one_dtype("C2"), kPlainLists},
    .rule_by_role = match_lists<map_lists>,
    .examples = kList.examples,
};

const Family kEqualListsScalar{
    .name = "equal-lists",
    // clang-format off
    .operators = {
        "ForeachAddList(x1: dynamic, x2: dynamic, alpha: scalar) -> y: dynamic",
        "ForeachAddListInplace(x1: dynamic, x2: dynamic, alpha: scalar) -> ()",
        "ForeachAddcdivScalar(x1: dynamic, x2: dynamic, x3: dynamic, scalar: scalar) -> y: dynamic",
        "ForeachAddcmulScalar(x1: dynamic, x2: dynamic, x3: dynamic, scalar: scalar) -> y: dynamic",
        "ForeachSubList(x1: dynamic, x2: dynamic, alpha: scalar) -> y: dynamic",
        "ForeachSubListInplace(x1: dynamic, x2: dynamic, alpha: scalar) -> ()",
    },
    // clang-format on
    .constraints = {kMatching, one_dtype("C2"), kPlainLists, single_elements("C4")},
    .rule_by_role = match_lists<map_with_scalar>,
    .examples = kListScalar.examples,
};

}  // namespace
}  // namespace infercheck::reference::by_role
