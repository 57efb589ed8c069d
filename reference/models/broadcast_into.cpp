// Element-wise operators whose result has the shape of one input, to which the others stretch.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math and ops-nn. Checked against
// PyTorch or NumPy in corpus/oracle/broadcast_into.cases.
#include "by_role.h"

namespace infercheck::reference::by_role::into {
namespace {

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

/// The kernel reads the update element by element, so it may stretch only by gaining leading dims of 1.
void match_counts(Call& call, const Roles& roles) {
  const Operand& target = call.input(roles.main[0]);
  const Operand& update = call.input(roles.updates);
  broadcast_into(call, roles);
  if (target.rank().known() && update.rank().known())
    call.require("L1", update.product() == target.product());
}

void step(Call& call, const Roles& roles) {
  const Operand& values = call.input("values");
  broadcast_into(call, roles);
  if (certainly_differ(values, call.input("input"))) call.require("L1", values.all_within(1, 1));
}

constexpr Clause kOneTarget = semantic("C4", "The targets have one shape");
constexpr Clause kSameCount = device("L1", "The gradient has as many elements as the result");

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
    .constraints = {broadcastable("C1"), one_dtype("C2"), plain_tensors("C3")},
    .rule_by_role = broadcast_into,
    .examples = {"($main=float16[2,3], $updates=float16[2,3], $scalar=float16[1], $0=float16[2,3])",
                 "($main=float32[4,2,3], $updates=float32[2,1], $scalar=float32[1], $0=float32[3])"},
};

const Family kBroadcastIntoSeveral{
    .name = "broadcast-into",
    // clang-format off
    .operators = {
        "LambApplyOptimizerAssign(grad: updates, inputv, inputm, input3: updates, mul0_x: scalar, mul1_x: scalar, mul2_x: scalar, mul3_x: scalar, add2_y: scalar, steps: scalar, do_use_weight: scalar, weight_decay_rate: scalar) -> output0: untyped, inputv, inputm",
    },
    // clang-format on
    .constraints = {broadcastable("C1"), one_dtype("C2"), plain_tensors("C3"), kOneTarget},
    .rule_by_role = broadcast_into,
    .examples = kBroadcastInto.examples,
};

const Family kLogSigmoidGradient{
    .name = "broadcast-into",
    .operators = {"LogSigmoidGrad(grads, features: updates) -> backprops"},
    .constraints = kBroadcastInto.constraints,
    .rule_by_role = broadcast_into,
    .examples = {"($main=float16[2,3], $updates=float16[2,3])",
                 "($main=float32[4,2,3], $updates=float32[2,1])"},
};

const Family kAddProduct{
    .name = "broadcast-into",
    .operators = {"AddMatMatElements(c, a: updates, b: updates, beta: scalar, alpha: scalar) -> c"},
    .constraints = kBroadcastInto.constraints,
    .rule_by_role = broadcast_into,
    .examples = {"(c=float16[2,3], a=float16[2,3], b=float16[2,3], $scalar=float16[1])",
                 "(c=float32[4,2,3], a=float32[2,1], b=float32[3], $scalar=float32[1])"},
};

const Family kAdamInPlace{
    .name = "broadcast-into",
    // clang-format off
    .operators = {
        "AdamApplyOneAssign(input0: updates, input1, input2, input3, input4: updates, mul0_x: updates, mul1_x: updates, mul2_x: updates, mul3_x: updates, add2_y: updates) -> input1, input2, input3",
    },
    .constraints = kBroadcastIntoSeveral.constraints,
    .rule_by_role = broadcast_into,
    .examples = {
        "($main=float16[2,3], input0=float16[2,3], input4=float16[1], mul0_x=float16[1], mul1_x=float16[1], mul2_x=float16[1], mul3_x=float16[1], add2_y=float16[1])",
        "($main=float32[4,2,3], input0=float32[2,1], input4=float32[3], mul0_x=float32[4,2,3], mul1_x=float32[1], mul2_x=float32[1], mul3_x=float32[1], add2_y=float32[1])",
    },
    // clang-format on
};

const Family kAcoshGradient{
    .name = "broadcast-into",
    .operators = {"AcoshGrad(y, dy: updates) -> z"},
    .constraints = {broadcastable("C1"), one_dtype("C2"), plain_tensors("C3"), kSameCount},
    .rule_by_role = match_counts,
    .examples = {"($main=float16[2,3], $updates=float16[2,3])", "($main=float32[1,5], $updates=float32[5])"},
};

/// The declaration lets dout broadcast, and the README does not.
const Family kLogitLossGradient{
    .name = "broadcast-into",
    .operators = {"SigmoidCrossEntropyWithLogitsGrad(predict, target, dout: updates) -> gradient"},
    .constraints = {broadcastable("C1"), one_dtype("C2"), plain_tensors("C3"), kOneTarget, kSameCount},
    .rule_by_role = match_counts,
    .examples = {"($main=float16[2,3], $updates=float16[2,3])", "($main=float32[5], $updates=float32[5])"},
};

const Family kHeaviside{
    .name = "broadcast-into",
    .operators = {"Heaviside(input, values: updates) -> output"},
    .constraints = {broadcastable("C1"), one_dtype("C2"), plain_tensors("C3"),
                    device("L1", "values has one element, or the shape of input")},
    .rule_by_role = step,
    .examples = {"(input=float16[2,3], values=float16[2,3])", "(input=float32[4,2,3], values=float32[1])"},
};

}  // namespace
}  // namespace infercheck::reference::by_role::into
