// Element-wise operators of tensors that broadcast as in NumPy.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math and ops-nn. Checked against
// PyTorch or NumPy in corpus/oracle/broadcast.cases.
#include "by_role.h"

namespace infercheck::reference::by_role {
namespace {

/// Gives the outputs' shape.
Dims write_broadcast(Call& call, const Roles& roles) {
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
  return shape;
}

void broadcast_all(Call& call, const Roles& roles) { write_broadcast(call, roles); }

void take_remainder(Call& call, const Roles& roles) {
  constexpr std::int64_t kMostElements = 1'000'000;
  const Dims shape = write_broadcast(call, roles);
  if (shape.rank().known()) call.require("L1", shape.product() <= kMostElements);
}

void clip(Call& call, const Roles& roles) {
  constexpr DTypeSet kBroadcastDTypes{DType::bfloat16, DType::float16, DType::float32, DType::int32,
                                      DType::int64};
  if (!kBroadcastDTypes.contains(call.input(roles.main[0]).dtype())) expect_equal(call, roles);
  broadcast_all(call, roles);
}

/// Never forks: of an unknown rank it asks only whether the ranks match.
Condition look_alike(Dims a, Dims b) {
  return a.rank().known() && b.rank().known() ? a == b : a.rank() == b.rank();
}

void limit_features(Call& call, const Roles& roles) {
  const Operand& gradients = call.input("gradients");
  const Operand& features = call.input("features");
  write_broadcast(call, roles);
  call.require("L1", either(look_alike(features, gradients), look_alike(features, {1})));
}

void limit_to_one_shape(Call& call, const Roles& roles) {
  write_broadcast(call, roles);
  for (const int port : roles.main) call.require("L1", look_alike(call.input(0), call.input(port)));
}

constexpr Clause kPlain = device("C3", "Each operand has format ND and at most 8 dims, and is not empty");

const Family kBroadcast{
    .name = "broadcast",
    // clang-format off
    .operators = {
        "Add(x1, x2) -> y",
        "AddV2(x1, x2) -> y",
        "Atan2(x1, x2) -> y",
        "Axpy(x1, x2, alpha: float = 1.0) -> y: untyped",
        "BitwiseAnd(x1, x2) -> y",
        "BitwiseOr(x1, x2) -> y",
        "BitwiseXor(x1, x2) -> y",
        "Div(x1, x2) -> y",
        "DivNoNan(x1, x2) -> y",
        "FloorDiv(x1, x2) -> y",
        "FusedBiasLeakyReluGrad(y_grad, features, negative_slope: float = 0.2, scale: float = 1.414213562373) -> x_grad",
        "Gcd(x1, x2) -> y",
        "LeakyReluGrad(gradients, features, negative_slope: float = 0.0) -> backprops",
        "LogicalAnd(x1, x2) -> y",
        "Maximum(x1, x2) -> y",
        "Minimum(x1, x2) -> y",
        "Mul(x1, x2) -> y",
        "MulNoNan(x1, x2) -> y",
        "Pow(x1, x2) -> y",
        "RealDiv(x1, x2) -> y: untyped",
        "ReluGrad(gradients, features) -> backprops: untyped",
        "SoftplusGrad(gradients, features) -> backprops",
        "SquaredDifference(x1, x2) -> y",
        "Sub(x1, x2) -> y",
        "TruncateDiv(x1, x2) -> y",
        "Xdivy(x1, x2) -> y",
        "Xlog1py(x, y) -> z",
        "Xlogy(x1, x2) -> y: untyped",
        "AxpyV2(x1, x2, alpha: scalar) -> y: untyped",
        "LogAddExp(x1, x2, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> y: untyped",
        "Polar(abs, angle) -> y: {complex64}",
        "RightShift(x, y) -> z",
        "SoftplusV2Grad(input_gradients, input_features, beta: float = 1.0, threshold: float = 20.0) -> output_backprops",
    },
    // clang-format on
    .constraints = {broadcastable("C1"), one_dtype("C2"), kPlain},
    .rule_by_role = broadcast_all,
    .identities = {"commutative($0, $1)", "associative($0, $1)", "identity($0, $1)", "unknown-rank($0, $1)"},
    .examples = {"($0=float16[2,3], $1=float16[2,3], $scalar=float16[1])",
                 "($0=float32[4,1,3], $1=float32[2,1], $scalar=float32[1])",
                 "($0=int32[], $1=int32[5], $scalar=int32[1])"},
};

const Family kRemainder{
    .name = "broadcast",
    // clang-format off
    .operators = {
        "FloorMod(x1, x2) -> y",
        "Mod(x1, x2) -> y",
        "TruncateMod(x1, x2) -> y",
    },
    // clang-format on
    .constraints = {broadcastable("C1"), one_dtype("C2"), kPlain,
                    device("L1", "There are at most 1,000,000 elements")},
    .rule_by_role = take_remainder,
    .identities = kBroadcast.identities,
    .examples = kBroadcast.examples,
};

const Family kRelu6Gradient{
    .name = "broadcast",
    .operators = {"Relu6Grad(gradients, features) -> backprops"},
    .constraints = {broadcastable("C1"), one_dtype("C2"), kPlain,
                    device("L1", "On Atlas A2 and A3, features is [1] or has the shape of gradients",
                           kAtlasA2A3)},
    .rule_by_role = limit_features,
    .identities = {"unknown-rank($0, $1)"},
    .examples = {"($0=float32[4,1,3], $1=float32[2,1])", "($main=float16[2,3]) on Ascend910B",
                 "($0=float16[2,3], $1=float16[1]) on Ascend910B"},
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
    .constraints = {broadcastable("C1"), one_dtype("C2"), kPlain},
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
        "Lerp(start, end, weight) -> y",
        R"(SoftMarginLossGrad(predict, label, dout, reduction: string = "mean") -> gradient)",
        "AdamApplyOneWithDecay(input0, input1, input2, input3, input4: scalar, mul0_x: scalar, mul1_x: scalar, mul2_x: scalar, mul3_x: scalar, mul4_x: scalar, add2_y: scalar) -> output0, output1, output2",
        "SelectV2(condition: untyped, then, else) -> result",
        "MaskedFill(x, mask: untyped, value: untyped) -> y: untyped",
        "LambNextRight(input_square, input_mul2, mul2_x: scalar, mul3_x: scalar, truediv1_recip: scalar, add2_y: scalar) -> y1: untyped, y2: untyped",
        "Addcdiv(input_data, x1, x2, value: scalar) -> y",
        "Addcmul(input_data, x1, x2, value: scalar) -> y",
        R"(MseLossGrad(predict, label, dout, reduction: string = "mean") -> y)",
        R"(MseLossGradV2(predict, label, dout, reduction: string = "mean") -> y: untyped)",
        R"(SmoothL1LossGradV2(predict, label, dout, sigma: float = 1.0, reduction: string = "mean") -> gradient)",
        "LambNextMV(input_mul3, input_mul2, input_realdiv1: scalar, input_mul1, input_mul0, input_realdiv0: scalar, input_mul4, mul0_x: scalar, mul1_sub: scalar, mul2_x: scalar, mul3_sub1: scalar, mul4_x: scalar, add2_y: scalar) -> y1: untyped, y2: untyped, y3: untyped, y4: untyped",
        "LambNextMVWithDecay(input_mul3, input_mul2, input_realdiv1: scalar, input_mul1, input_mul0, input_realdiv0: scalar, input_mul4, mul0_x: scalar, mul1_sub: scalar, mul2_x: scalar, mul3_sub1: scalar, mul4_x: scalar, add2_y: scalar) -> y1: untyped, y2: untyped, y3: untyped, y4: untyped",
    },
    // clang-format on
    .constraints = {broadcastable("C1"), one_dtype("C2"), kPlain},
    .rule_by_role = broadcast_all,
    .identities = {"commutative($0, $1)"},
    .examples = {"($main=float16[2,3], $scalar=float16[1])", "($main=float32[4,1,3], $scalar=float32[1])"},
};

const Family kL1LossGradient{
    .name = "broadcast-many",
    .operators = {R"(L1LossGrad(grads, predict, label, reduction: string = "mean") -> y)"},
    .constraints = {broadcastable("C1"), one_dtype("C2"), kPlain,
                    device("L1", "On Atlas A2 and A3, the inputs have one shape", kAtlasA2A3)},
    .rule_by_role = limit_to_one_shape,
    .identities = kBroadcastMany.identities,
    .examples = {"($0=float32[1], $1=float32[4,1,3], $2=float32[2,1])", "($main=float16[2,3]) on Ascend910B"},
};

/// They are documented to broadcast only some dtypes.
const Family kClip{
    .name = "broadcast-many",
    // clang-format off
    .operators = {
        "ClipByValue(x, clip_value_min, clip_value_max) -> y",
        "ClipByValueV2(x, clip_value_min, clip_value_max) -> y",
    },
    // clang-format on
    .constraints = kBroadcastMany.constraints,
    .rule_by_role = clip,
    .identities = kBroadcastMany.identities,
    .examples = kBroadcastMany.examples,
};

/// Its first inputs are scalars, so swapping those shows nothing.
const Family kBroadcastAfterScalars{
    .name = "broadcast-many",
    // clang-format off
    .operators = {
        "LambUpdateWithLrV2(x1: scalar, x2: scalar, x3: scalar, x4, x5, greater_y: scalar, select_e: scalar) -> y: untyped",
    },
    // clang-format on
    .constraints = kBroadcastMany.constraints,
    .rule_by_role = broadcast_all,
    .examples = kBroadcastMany.examples,
};

}  // namespace
}  // namespace infercheck::reference::by_role
