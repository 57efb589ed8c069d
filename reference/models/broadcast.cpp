// Element-wise operators of tensors that broadcast as in NumPy.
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

/// The main inputs are the target, and each of the `updates` stretches to it. Only some members' documents
/// forbid an update that would stretch the target, so that is unspecified.
void broadcast_into(Call& call, const Roles& roles) {
  const Dims target = main_shape(call, "C4", roles);
  call.require("C1", true);
  for_each_operand(call, roles.typed, [&](const Operand& operand) {
    require_plain(call, "C3", operand);
    if (!target.rank().known() || !operand.rank().known()) return;
    const Dims joint = call.broadcast("C1", target, operand);
    if (certainly_differ(joint, target)) return call.unspecified();
    call.require("C1", joint == target);
  });
  expect_scalars(call, "C3", roles);
  write_results(call, roles, target, common_dtype(call, "C2", roles));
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
        "FusedBiasLeakyReluGrad(y_grad, features, negative_slope: float = 0.2, scale: float = 1.414213562373) -> x_grad",
        "Gcd(x1, x2) -> y",
        "InvGrad(x, grad) -> y",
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
    },
    // clang-format on
    .constraints = {kBroadcasts, one_dtype("C2"), kPlain},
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
    .constraints = {kBroadcasts, one_dtype("C2"), kPlain,
                    device("L1", "There are at most 1,000,000 elements")},
    .rule_by_role = take_remainder,
    .identities = kBroadcast.identities,
    .examples = kBroadcast.examples,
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
        "Lerp(start, end, weight) -> y",
        R"(SoftMarginLossGrad(predict, label, dout, reduction: string = "mean") -> gradient)",
        "AdamApplyOneAssign(input0, input1, input2, input3, input4, mul0_x, mul1_x, mul2_x, mul3_x, add2_y) -> input1, input2, input3",
        "AdamApplyOneWithDecay(input0, input1, input2, input3, input4: scalar, mul0_x: scalar, mul1_x: scalar, mul2_x: scalar, mul3_x: scalar, mul4_x: scalar, add2_y: scalar) -> output0, output1, output2",
        "SelectV2(condition: untyped, then, else) -> result",
        "MaskedFill(x, mask: untyped, value: untyped) -> y: untyped",
        "AddMatMatElements(c, a, b, beta: scalar, alpha: scalar) -> c",
        "LambNextRight(input_square, input_mul2, mul2_x: scalar, mul3_x: scalar, truediv1_recip: scalar, add2_y: scalar) -> y1: untyped, y2: untyped",
    },
    // clang-format on
    .constraints = {kBroadcasts, one_dtype("C2"), kPlain},
    .rule_by_role = broadcast_all,
    .identities = {"commutative($0, $1)"},
    .examples = {"($main=float16[2,3], $scalar=float16[1])", "($main=float32[4,1,3], $scalar=float32[1])"},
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

/// Their first inputs are scalars, so swapping those shows nothing.
const Family kBroadcastAfterScalars{
    .name = "broadcast-many",
    // clang-format off
    .operators = {
        "LambUpdateWithLr(input_greater1: scalar, input_greater_realdiv: scalar, input_realdiv: scalar, input_mul0: scalar, input_mul1, input_sub, greater_y: scalar, select_e: scalar, minimum_y: scalar) -> y: untyped",
        "LambUpdateWithLrV2(x1: scalar, x2: scalar, x3: scalar, x4, x5, greater_y: scalar, select_e: scalar) -> y: untyped",
    },
    // clang-format on
    .constraints = kBroadcastMany.constraints,
    .rule_by_role = broadcast_all,
    .examples = kBroadcastMany.examples,
};

/// `$updates` names a member's last update, and any other is its first input.
const Family kBroadcastInto{
    .name = "broadcast-into",
    // clang-format off
    .operators = {
        R"(KlDivLossGrad(grad: updates, input, target: updates, reduction: string = "mean", log_target: bool = false) -> y)",
        R"(KlDivTargetLossGrad(grad: updates, input: updates, target, reduction: string = "mean", log_target: bool = false) -> y: untyped)",
        "LambApplyWeightAssign(input0: scalar, input1: scalar, input2: scalar, input3: updates, input_param) -> input_param",
    },
    // clang-format on
    .constraints = {kBroadcasts, one_dtype("C2"), plain_tensors("C3")},
    .rule_by_role = broadcast_into,
    .examples = {"($main=float16[2,3], $updates=float16[2,3], $scalar=float16[1], $0=float16[2,3])",
                 "($main=float32[4,2,3], $updates=float32[2,1], $scalar=float32[1], $0=float32[3])"},
};

const Family kBroadcastIntoSeveral{
    .name = "broadcast-into",
    // clang-format off
    .operators = {
        "SigmoidCrossEntropyWithLogitsGrad(predict, target, dout: updates) -> gradient",
        "LambApplyOptimizerAssign(grad: updates, inputv, inputm, input3: updates, mul0_x: scalar, mul1_x: scalar, mul2_x: scalar, mul3_x: scalar, add2_y: scalar, steps: scalar, do_use_weight: scalar, weight_decay_rate: scalar) -> output0: untyped, inputv, inputm",
    },
    // clang-format on
    .constraints = {kBroadcasts, one_dtype("C2"), plain_tensors("C3"),
                    semantic("C4", "The targets have one shape")},
    .rule_by_role = broadcast_into,
    .examples = kBroadcastInto.examples,
};

}  // namespace
}  // namespace infercheck::reference::by_role
