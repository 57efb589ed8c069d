// Element-wise operators of tensors that broadcast as in NumPy.
#include "by_role.h"

namespace infercheck::reference::by_role {
namespace {

void broadcast_all(Call& call, const Roles& roles) {
  expect_scalars(call, "C3", roles);
  // Operands of known rank go first, since an unknown one would hide their conflicts.
  Dims shape;
  for (const bool known : {true, false}) {
    for_each_operand(call, roles.main, [&](const Operand& operand) {
      if (operand.rank().known().has_value() == known) shape = call.broadcast("C1", shape, operand);
    });
  }
  for_each_operand(call, roles.main, [&](const Operand& operand) { require_plain(call, "C3", operand, 0); });
  write_results(call, roles, shape, common_dtype(call, "C2", roles));
}

constexpr Clause kBroadcasts =
    semantic("C1", "Aligned from the right, the inputs' dims are equal or one of them is 1");
constexpr Clause kPlain = device("C3", "Each operand has format ND and at most 8 dims, and is not empty");

const Family kBroadcast{
    .name = "broadcast",
    // clang-format off
    .operators = {
        "Add(x1, x2) -> y",
        "AbsGrad(y, dy) -> z",
        "AddV2(x1, x2) -> y",
        "Atan2(x1, x2) -> y",
        "Axpy(x1, x2, alpha: float = 1.0) -> y: untyped",
        "BitwiseAnd(x1, x2) -> y",
        "BitwiseOr(x1, x2) -> y",
        "BitwiseXor(x1, x2) -> y",
        "Div(x1, x2) -> y",
        "DivNoNan(x1, x2) -> y",
        "FloorDiv(x1, x2) -> y",
        "FloorMod(x1, x2) -> y",
        "FusedBiasLeakyReluGrad(y_grad, features, negative_slope: float = 0.2, scale: float = 1.414213562373) -> x_grad",
        "Gcd(x1, x2) -> y",
        "InvGrad(x, grad) -> y",
        "LeakyReluGrad(gradients, features, negative_slope: float = 0.0) -> backprops",
        "LogAddExp(x1, x2, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> y: untyped",
        "LogicalAnd(x1, x2) -> y",
        "Maximum(x1, x2) -> y",
        "Minimum(x1, x2) -> y",
        "Mod(x1, x2) -> y",
        "Mul(x1, x2) -> y: untyped",
        "MulNoNan(x1, x2) -> y",
        "Pow(x1, x2) -> y",
        "RealDiv(x1, x2) -> y: untyped",
        "ReluGrad(gradients, features) -> backprops: untyped",
        "SoftplusGrad(gradients, features) -> backprops",
        "SquaredDifference(x1, x2) -> y",
        "Sub(x1, x2) -> y",
        "TruncateDiv(x1, x2) -> y",
        "TruncateMod(x1, x2) -> y",
        "Xdivy(x1, x2) -> y",
        "Xlog1py(x, y) -> z",
        "Xlogy(x1, x2) -> y: untyped",
        "AxpyV2(x1, x2, alpha: scalar) -> y: untyped",
    },
    // clang-format on
    .constraints = {kBroadcasts, one_dtype("C2"), kPlain},
    .rule_by_role = broadcast_all,
    .identities = {"commutative($0, $1)", "associative($0, $1)", "identity($0, $1)", "unknown-rank($0, $1)"},
    .examples = {"($0=float16[2,3], $1=float16[2,3], $scalar=float16[1])",
                 "($0=float32[4,1,3], $1=float32[2,1], $scalar=float32[1])",
                 "($0=int32[], $1=int32[5], $scalar=int32[1])"},
};

const Family kComparison{
    .name = "comparison",
    // clang-format off
    .operators = {
        "Equal(x1, x2) -> y: {bool}",
        "Greater(x1, x2) -> y: {bool}",
        "GreaterEqual(x1, x2) -> y: {bool}",
        "Less(x1, x2) -> y: {bool}",
        "LessEqual(x1, x2) -> y: {bool}",
        "LogicalOr(x1, x2) -> y: {bool}",
        "NotEqual(x1, x2) -> y: {bool}",
    },
    // clang-format on
    .constraints = {kBroadcasts, one_dtype("C2"), kPlain},
    .rule_by_role = broadcast_all,
    .identities = {"commutative($0, $1)", "associative($0, $1)", "identity($0, $1)", "unknown-rank($0, $1)"},
    .examples = {"($0=float16[2,3], $1=float16[2,3])", "($0=float32[4,1,3], $1=float32[2,1])",
                 "($0=int32[], $1=int32[5])"},
};

/// With a third operand, only the order of two is free.
const Family kBroadcastMany{
    .name = "broadcast-many",
    // clang-format off
    .operators = {
        "FusedMulAdd(x1, x2, x3) -> y",
        "ClipByValue(x, clip_value_min, clip_value_max) -> y",
        "ClipByValueV2(x, clip_value_min, clip_value_max) -> y",
        "Lerp(start, end, weight) -> y",
        R"(SoftMarginLossGrad(predict, label, dout, reduction: string = "mean") -> gradient)",
        "AdamApplyOneAssign(input0, input1, input2, input3, input4, mul0_x, mul1_x, mul2_x, mul3_x, add2_y) -> input1, input2, input3",
        "SelectV2(condition: untyped, then, else) -> result",
        "MaskedFill(x, mask: untyped, value: untyped) -> y: untyped",
        "Addcdiv(input_data, x1, x2, value: scalar) -> y",
        "Addcmul(input_data, x1, x2, value: scalar) -> y",
        "AddMatMatElements(c, a, b, beta: scalar, alpha: scalar) -> c",
        "LambNextRight(input_square, input_mul2, mul2_x: scalar, mul3_x: scalar, truediv1_recip: scalar, add2_y: scalar) -> y1: untyped, y2: untyped",
    },
    // clang-format on
    .constraints = {kBroadcasts, one_dtype("C2"), kPlain},
    .rule_by_role = broadcast_all,
    .identities = {"commutative($0, $1)"},
    .examples = {"($main=float16[2,3], $scalar=float16[1])", "($main=float32[4,1,3], $scalar=float32[1])"},
};

}  // namespace
}  // namespace infercheck::reference::by_role
