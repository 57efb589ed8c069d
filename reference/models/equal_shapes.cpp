// Operators of several tensors of one shape, which their outputs have too.
// Source: the operators' READMEs, REG_OP comments and aclnn pages in ops-math and ops-nn. Checked against
// PyTorch or NumPy in corpus/oracle/equal_shapes.cases and dense_optimizer.cases.
#include "by_role.h"

namespace infercheck::reference::by_role {
namespace {

/// Gives the operands' dtype.
std::optional<DType> require_usual(Call& call, const Roles& roles, std::int64_t scalar_rank = 1) {
  expect_scalars(call, "C3", roles, scalar_rank);
  for_each_operand(call, roles.main, [&](const Operand& operand) { require_plain(call, "C3", operand); });
  return common_dtype(call, "C2", roles);
}

void finish(Call& call, const Roles& roles, Dims shape) {
  write_results(call, roles, shape, require_usual(call, roles));
}

void must_be_equal(Call& call, const Roles& roles) { finish(call, roles, require_equal(call, "C1", roles)); }

/// The declaration lets a scalar pass for [1] and the README does not, so that pair is unspecified.
void equal_but_for_scalars(Call& call, const Roles& roles) {
  const Operand& y = call.input(roles.main[0]);
  const Operand& dy = call.input(roles.main[1]);
  const auto is_scalar_and_vector = [](Dims a, Dims b) {
    return (a.rank() == 0).certain() && !certainly_differ(b, {1});
  };
  if (is_scalar_and_vector(y, dy) || is_scalar_and_vector(dy, y)) return call.unspecified();
  must_be_equal(call, roles);
}

/// Without validation the target takes the value's shape, but the attribute is also called reserved.
void assign(Call& call, const Roles& roles) {
  if (call.integer(roles.key) == 0) return call.unspecified();
  must_be_equal(call, roles);
}

void add_in_place(Call& call, const Roles& roles) {
  const Operand& target = call.input(roles.main[0]);
  const bool limited = target.dtype() == DType::int64 && target.rank().known();
  call.require("L1", limited ? target.all_within(1, 1) : Condition(true));
  must_be_equal(call, roles);
}

template <std::int64_t kScalarRank>
void optimize(Call& call, const Roles& roles) {
  require_single_elements(call, "C4", roles);
  const Dims shape = require_equal(call, "C1", roles);
  write_results(call, roles, shape, require_usual(call, roles, kScalarRank));
}

void if_equal(Call& call, const Roles& roles) { finish(call, roles, expect_equal(call, roles)); }

void sum_list(Call& call, const Roles& roles) {
  constexpr std::int64_t kLongest = 32;
  const std::int64_t count = std::ssize(call.inputs(0));
  if (count == 0) return call.unspecified();
  call.require("C4", call.integer(roles.key) == count, count <= kLongest);
  must_be_equal(call, roles);
}

/// Whether a reduced loss is [] or [1] differs even between one operator's documents, so it is left open.
void reduce_loss(Call& call, const Roles& roles) {
  const std::string_view reduction = call.text(roles.key);
  if (reduction == "none") return if_equal(call, roles);
  if (reduction != "mean" && reduction != "sum") return call.unspecified();
  expect_equal(call, roles);
  require_usual(call, roles);
}

void reduce_to_scalar(Call& call, const Roles& roles) {
  const std::string_view reduction = call.text(roles.key);
  if (reduction != "none" && reduction != "mean" && reduction != "sum") return call.unspecified();
  const Dims shape = require_equal(call, "C1", roles);
  finish(call, roles, reduction == "none" ? shape : Dims());
}

constexpr Clause kCounted = device("C4", "N is the number of operands, and at most 32");

/// The documentation rules out broadcasting.
const Family kEqualShapes{
    .name = "equal-shapes",
    // clang-format off
    .operators = {
        "AbsGrad(y, dy) -> z",
        "AcosGrad(y, dy) -> z",
        "AsinGrad(y, dy) -> z",
        "ConfusionSoftmaxGrad(grad, x) -> y",
        "EluGrad(grads, activations) -> y",
        "EluGradV2(grads, activations, alpha: float = 1.0, scale: float = 1.0, input_scale: float = 1.0, is_result: bool = false) -> y",
        "FusedBiasLeakyRelu(x, bias, negative_slope: float = 0.2, scale: float = 1.414213562373) -> y",
        "HardShrinkGrad(gradients, features, lambd: float = 0.5) -> backprops",
        "HardSwishGradV2(gradOutput, self) -> out",
        "HardtanhGrad(result, grad, min_val: float = -1.0, max_val: float = 1.0) -> y",
        "InvGrad(x, grad) -> y",
        "LogitGrad(x, dy, eps: float = -1.0) -> dx",
        "RsqrtGrad(y, dy) -> z",
        "SeluGrad(gradients, outputs) -> y",
        "SigmoidCrossEntropyWithLogits(predict, target) -> loss",
        "SiluGrad(dy, x) -> dx",
        "SmoothL1Loss(predict, label, sigma: float = 1.0) -> loss: untyped",
        "SmoothL1LossGrad(predict, label, dout, sigma: float = 1.0) -> gradient",
        "SoftShrinkGrad(input_grad, input_x, lambd: float = 0.5) -> output_y",
        "SoftsignGrad(gradients, features) -> output",
        "SwishGrad(grad, x, y, scale: float = 1.0) -> grad_x",
        "ActsULQInputGrad(y_grad, clamp_min_mask: untyped, clamp_max_mask: untyped) -> x_grad",
        "MaskedScale(x, mask: untyped, value: float = 1.0) -> y",
    },
    // clang-format on
    .constraints = {one_shape("C1"), one_dtype("C2"), plain_tensors("C3")},
    .rule_by_role = must_be_equal,
    .examples = {"($main=float16[2,3], $scalar=float16[1])", "($main=float32[5], $scalar=float32[1])",
                 "($main=float32[2,1,4,3], $scalar=float32[1])"},
};

const Family kAsinhGradient{
    .name = "equal-shapes",
    .operators = {"AsinhGrad(y, dy) -> z"},
    .constraints = kEqualShapes.constraints,
    .rule_by_role = equal_but_for_scalars,
    .examples = kEqualShapes.examples,
};

const Family kAssign{
    .name = "equal-shapes",
    // clang-format off
    .operators = {
        "Assign(ref, value, validate_shape: key bool = true, use_locking: bool = false) -> ref",
    },
    // clang-format on
    .constraints = kEqualShapes.constraints,
    .rule_by_role = assign,
    .examples = kEqualShapes.examples,
};

const Family kAssignAdd{
    .name = "equal-shapes",
    .operators = {"AssignAdd(ref, value, use_locking: bool = false) -> ref"},
    .constraints = {one_shape("C1"), one_dtype("C2"), plain_tensors("C3"),
                    device("L1", "An int64 operand holds one element")},
    .rule_by_role = add_in_place,
    .examples = kEqualShapes.examples,
};

const Family kOptimizer{
    .name = "optimizer",
    // clang-format off
    .operators = {
        "ApplyGradientDescent(var, alpha: scalar, delta, use_locking: bool = false) -> var",
        "ApplyAdaMax(var, m, v, beta1_power: scalar, lr: scalar, beta1: scalar, beta2: scalar, epsilon: scalar, grad, use_locking: bool = false) -> var",
        "ApplyAdadelta(var, accum, accum_update, lr: scalar, rho: scalar, epsilon: scalar, grad, use_locking: bool = false) -> var",
        "ApplyAdagrad(var, accum, lr: scalar, grad, update_slots: bool = true, use_locking: bool = false) -> var",
        "ApplyAdagradD(var, accum, lr: scalar, grad, update_slots: bool = true, use_locking: bool = false) -> var, accum",
        "ApplyAdam(var, m, v, beta1_power: scalar, beta2_power: scalar, lr: scalar, beta1: scalar, beta2: scalar, epsilon: scalar, grad, use_locking: bool = false, use_nesterov: bool = false) -> var",
        "ApplyAdamD(var, m, v, beta1_power: scalar, beta2_power: scalar, lr: scalar, beta1: scalar, beta2: scalar, epsilon: scalar, grad, use_locking: bool = false, use_nesterov: bool = false) -> var, m, v",
        R"(ApplyAdamV2(var, m, v, lr: scalar, beta1: scalar, beta2: scalar, epsilon: scalar, grad, max_grad_norm: scalar optional, global_grad_norm: scalar, weight_decay: scalar, step_size: scalar optional, adam_mode: string = "adam") -> var, m, v)",
        "ApplyAdamWV2(var, m, v, grad, step: scalar, max_grad_norm: optional, lr: float = 0.1, beta1: float = 0.1, beta2: float = 0.1, weight_decay: float = 0.1, eps: float = 0.1, amsgrad: bool = false, maximize: bool = false) -> ()",
        "ApplyFtrl(var, accum, linear, grad, lr: scalar, l1: scalar, l2: scalar, lr_power: scalar, use_locking: bool = false) -> var",
        "ApplyFusedEmaAdam(grad, var, m, v, s, step: scalar, lr: float = 0.001, ema_decay: float = 0.9999, beta1: float = 0.9, beta2: float = 0.999, eps: float = 1e-08, mode: int = 1, bias_correction: bool = true, weight_decay: float = 0.0) -> var, m, v, s",
        "ApplyKerasMomentum(var, accum, lr: scalar, grad, momentum: scalar, use_locking: bool = false, use_nesterov: bool = false) -> var",
        "ApplyMomentum(var, accum, lr: scalar, grad, momentum: scalar, use_nesterov: bool = false, use_locking: bool = false) -> var",
        "ApplyProximalAdagrad(var, accum, lr: scalar, l1: scalar, l2: scalar, grad, use_locking: bool = false) -> var",
        "ApplyProximalGradientDescent(var, alpha: scalar, l1: scalar, l2: scalar, delta, use_locking: bool = false) -> var",
        "ApplyRMSProp(var, ms, mom, lr: scalar, rho: scalar, momentum: scalar, epsilon: scalar, grad, use_locking: bool = false) -> var",
        "FusedMulApplyKerasMomentum(var, accum, lr: scalar, x1, momentum: scalar, x2: scalar, use_locking: bool = false, use_nesterov: bool = false) -> var, accum",
        "FusedMulApplyMomentum(var, accum, lr: scalar, x1, momentum: scalar, x2: scalar, use_nesterov: bool = false, use_locking: bool = false) -> var, accum",
        "FusedMulApplyMomentumExtern(var: untyped, accum, lr: scalar, x1, momentum: scalar, x2: scalar, var_copy: untyped, use_nesterov: bool = false, use_locking: bool = false) -> var: untyped, var_copy: untyped, accum",
        "InplaceApplyAdadelta(var, accum, accum_update, lr: scalar, rho: scalar, epsilon: scalar, grad, use_locking: bool = false) -> var, accum, accum_update",
        "InplaceApplyAdagradDA(var, gradient_accumulator, gradient_squared_accumulator, grad, lr: scalar, l1: scalar, l2: scalar, global_step: scalar, use_locking: bool = false) -> var, gradient_accumulator, gradient_squared_accumulator",
        "InplaceApplyAdagradV2(var, accum, lr: scalar, grad, epsilon: float = 1.0, update_slots: bool = true, use_locking: bool = false) -> var, accum",
        "InplaceApplyKerasMomentum(var, accum, lr: scalar, grad, momentum: scalar, use_locking: bool = false, use_nesterov: bool = false) -> var, accum",
        "InplaceApplyMomentum(var, accum, lr: scalar, grad, momentum: scalar, use_nesterov: bool = false, use_locking: bool = false) -> var, accum",
        "InplaceApplyPowerSign(var, m, lr: scalar, logbase: scalar, sign_decay: scalar, beta: scalar, grad, use_locking: bool = false) -> var, m",
        "InplaceApplyProximalAdagrad(var, accum, lr: scalar, l1: scalar, l2: scalar, grad, use_locking: bool = false) -> var, accum",
        "SGD(parameters, gradient, learning_rate: scalar, accum, momentum: scalar, stat, dampening: float = 0.0, weight_decay: float = 0.0, nesterov: bool = false) -> parameters",
        "FusedMulAddN(x1, x2, x3: scalar) -> y",
        "FusedMulAddNL2loss(x1, x2, x3: scalar) -> y1, y2: open",
    },
    // clang-format on
    .constraints = {one_shape("C1"), one_dtype("C2"), plain_tensors("C3"), single_elements("C4")},
    .rule_by_role = optimize<1>,
    .examples = {"($main=float16[2,3], $scalar=float16[1])", "($main=float32[5], $scalar=float32[1])",
                 "($main=float32[2,1,4,3], $scalar=float32[1])"},
};

/// The documentation asks for scalars of no dims.
const Family kOptimizerOfTrueScalars{
    .name = "optimizer",
    // clang-format off
    .operators = {
        "ApplyCenteredRMSProp(var, mg, ms, mom, lr: scalar, rho: scalar, momentum: scalar, epsilon: scalar, grad, use_locking: bool = false) -> var",
        "ApplyFtrlV2(var, accum, linear, grad, lr: scalar, l1: scalar, l2: scalar, l2_shrinkage: scalar, lr_power: scalar, use_locking: bool = false) -> var",
        "InplaceApplyCenteredRMSProp(var, mg, ms, mom, lr: scalar, rho: scalar, momentum: scalar, epsilon: scalar, grad, use_locking: bool = false) -> var, mg, ms, mom",
        "LarsV2Update(w, g, w_square_sum: scalar, g_square_sum: scalar, weight_decay: scalar, learning_rate: scalar, hyperpara: float = 0.001, epsilon: float = 1e-05, use_clip: bool = false) -> g_new",
    },
    // clang-format on
    .constraints = kOptimizer.constraints,
    .rule_by_role = optimize<0>,
    .examples = {"($main=float16[2,3], $scalar=float16[])", "($main=float32[5], $scalar=float32[])",
                 "($main=float32[2,1,4,3], $scalar=float32[])"},
};

/// The documentation is silent on broadcasting, or contradicts itself.
const Family kGradient{
    .name = "gradient",
    // clang-format off
    .operators = {
        "AtanGrad(y, dy) -> z",
        "AssignSub(var, value, use_locking: bool = false) -> var",
        "FastGeluGrad(dy, x) -> z",
        "GeluGrad(dy, x, y) -> z",
        R"(GeluGradV2(dy, x, approximate: string = "none") -> z)",
        "HardSigmoidGrad(grads, input_x, alpha: float = 0.16666666, beta: float = 0.5) -> y",
        "HardSwishGrad(grad_output, self) -> grad_input: untyped",
        "MishGrad(grad, x, tanhx: optional) -> x_grad",
        "SigmoidGrad(y, dy, complex_conj: bool = false) -> z",
        "SqrtGrad(y, dy) -> z",
        "TanhGrad(y, dy, complex_conj: bool = false) -> z: untyped",
        "ThresholdGradV2D(gradients, features, threshold: float = 1.0) -> backprops",
        "AdamApplyOne(input0, input1, input2, input3, input4, mul0_x, mul1_x, mul2_x, mul3_x, add2_y) -> output0, output1, output2",
        "IsClose(x1, x2, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = false) -> y: {bool}",
        "Zeta(x, q) -> z",
        "Select(condition: untyped, x1, x2) -> y",
        "AdamApplyOneWithDecayAssign(input0, input1, input2, input3, input4: scalar, mul0_x: scalar, mul1_x: scalar, mul2_x: scalar, mul3_x: scalar, mul4_x: scalar, add2_y: scalar) -> input1: untyped, input2: untyped, input3: untyped",
        "LambUpdateWithLr(input_greater1: scalar, input_greater_realdiv: scalar, input_realdiv: scalar, input_mul0: scalar, input_mul1, input_sub, greater_y: scalar, select_e: scalar, minimum_y: scalar) -> y: untyped",
    },
    // clang-format on
    .constraints = {one_dtype("C2"), plain_tensors("C3")},
    .rule_by_role = if_equal,
    .examples = {"($main=float16[2,3], $scalar=float16[1])", "($main=float32[4,5], $scalar=float32[1])"},
};

const Family kListSum{
    .name = "list-sum",
    // clang-format off
    .operators = {
        "AddN(x: dynamic, N: key int) -> y",
        "Eltwise(x: dynamic, N: key int, mode: int = 1, coeff: [float] = []) -> y",
        "AccumulateNV2(x: dynamic, N: key int) -> y",
    },
    // clang-format on
    .constraints = {one_shape("C1"), one_dtype("C2"), plain_tensors("C3"), kCounted},
    .rule_by_role = sum_list,
    .examples = {"($0=(float16[2,3], float16[2,3]), $key=2)",
                 "($0=(float32[4], float32[4], float32[4]), $key=3)"},
};

const Family kLoss{
    .name = "loss",
    // clang-format off
    .operators = {
        R"(MseLoss(predict, label, reduction: key string = "mean") -> y)",
        R"(BinaryCrossEntropy(x, y, weight: optional, reduction: key string = "mean") -> output: untyped)",
        R"(KLDivV2(x, target, reduction: key string = "mean", log_target: bool = false) -> y)",
        R"(MSELossV2(input, target, reduction: key string = "mean") -> output: untyped)",
        R"(SmoothL1LossV2(predict, label, sigma: float = 1.0, reduction: key string = "mean") -> loss: untyped)",
        R"(SoftMarginLoss(input_x, input_y, reduction: key string = "mean") -> output_z)",
    },
    // clang-format on
    .constraints = {one_dtype("C2"), plain_tensors("C3")},
    .rule_by_role = reduce_loss,
    .examples = {R"x(($main=float16[2,3], $key="none"))x", R"x(($main=float32[4], $key="mean"))x",
                 R"x(($main=float32[4,2], $key="sum"))x"},
};

/// Their declarations and READMEs agree that nothing broadcasts, and that a reduced loss has no dims.
const Family kScalarLoss{
    .name = "loss",
    // clang-format off
    .operators = {
        R"(LpLoss(predict, label, p: int = 1, reduction: key string = "mean") -> y)",
        R"(PoissonNllLoss(input_x, target, log_input: bool = true, full: bool = false, eps: float = 1e-08, reduction: key string = "mean") -> loss)",
    },
    // clang-format on
    .constraints = kEqualShapes.constraints,
    .rule_by_role = reduce_to_scalar,
    .examples = kLoss.examples,
};

/// One of its documents reduces the gradient as if it were a loss.
const Family kLossGradient{
    .name = "loss",
    // clang-format off
    .operators = {
        R"(BinaryCrossEntropyGrad(x, y, grad_output, weight: optional, reduction: key string = "mean") -> output: untyped)",
    },
    // clang-format on
    .constraints = {one_dtype("C2"), plain_tensors("C3"), device("L1", "x has at most 2 dims")},
    .rule_by_role = up_to_rank<reduce_loss, 2>,
    .examples = kLoss.examples,
};

}  // namespace
}  // namespace infercheck::reference::by_role
