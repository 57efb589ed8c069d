"""Element-wise operators whose inputs broadcast, to each other or to one target."""

from functools import partial
from random import Random

import torch
from common import Case, Input, Tables
from members import (
    BOOL,
    FLOAT32,
    INTEGERS,
    NUMBERS,
    Counterpart,
    Member,
    broadcasting,
    call_of,
    clashing,
    draw_operand,
    element_wise,
    family,
    shrunk,
)
from optimizer_steps import (
    adam_one,
    adam_one_with_decay,
    lamb_moments,
    lamb_next,
    lamb_next_right,
    lamb_update_v2,
    lamb_weights,
)
from torch import Tensor
from torch.nn import functional

aten = torch.ops.aten
pair = partial(Member, "x1 x2")
activation = partial(Member, "gradients features")
LAMB_NEXT = (
    "input_mul3 input_mul2 input_realdiv1* input_mul1 input_mul0 input_realdiv0* input_mul4 mul0_x* "
    "mul1_sub* mul2_x* mul3_sub1* mul4_x* add2_y*"
)


def loss_gradient(loss: Counterpart) -> Counterpart:
    """The documents give the gradient the shape to which all three broadcast; autograd would sum it back."""

    def run(predict: Tensor, label: Tensor, dout: Tensor) -> Tensor:
        predict, label, dout = torch.broadcast_tensors(predict, label, dout)
        source = predict.clone().requires_grad_()
        return torch.autograd.grad(loss(source, label, reduction="none"), source, dout)[0]

    return run


ANY_RANK = {
    "Add": pair(torch.add, NUMBERS),
    "AddV2": pair(torch.add, NUMBERS),
    "Atan2": pair(torch.atan2),
    "Axpy": pair(torch.add, untyped=[0], attributes={"alpha": [1.0, 2.5]}),
    "BitwiseAnd": pair(torch.bitwise_and, INTEGERS),
    "BitwiseOr": pair(torch.bitwise_or, INTEGERS),
    "BitwiseXor": pair(torch.bitwise_xor, INTEGERS),
    "ClipByValue": Member("x clip_value_min clip_value_max", torch.clamp, NUMBERS),
    "ClipByValueV2": Member("x clip_value_min clip_value_max", torch.clamp, NUMBERS),
    "Div": pair(torch.div),
    "DivNoNan": pair(lambda a, b: torch.where(b == 0, 0, a / b)),
    "Equal": pair(torch.eq, NUMBERS),
    "FloorDiv": pair(torch.floor_divide, NUMBERS),
    "FloorMod": pair(torch.remainder, NUMBERS),
    "FusedBiasLeakyReluGrad": Member(
        "y_grad features", lambda dy, x: aten.leaky_relu_backward(dy, x, 0.2, False) * 2**0.5
    ),
    "FusedMulAdd": Member("x1 x2 x3", lambda a, b, c: torch.addcmul(c, a, b)),
    "Gcd": pair(torch.gcd, INTEGERS),
    "Greater": pair(torch.gt, NUMBERS),
    "GreaterEqual": pair(torch.ge, NUMBERS),
    "L1LossGrad": Member("grads predict label", lambda dy, x, y: loss_gradient(functional.l1_loss)(x, y, dy)),
    "LeakyReluGrad": activation(lambda dy, x: aten.leaky_relu_backward(dy, x, 0.0, False)),
    "Lerp": Member("start end weight", torch.lerp),
    "Less": pair(torch.lt, NUMBERS),
    "LessEqual": pair(torch.le, NUMBERS),
    "LogAddExp": pair(torch.logaddexp, untyped=[0]),
    "LogicalAnd": pair(torch.logical_and, BOOL),
    "LogicalOr": pair(torch.logical_or, BOOL),
    # masked_fill takes only a value of no dims, where the documents let it broadcast.
    "MaskedFill": Member(
        "x mask:bool value", lambda x, mask, value: torch.where(mask, value, x), untyped=[0]
    ),
    "Maximum": pair(torch.maximum, NUMBERS),
    "Minimum": pair(torch.minimum, NUMBERS),
    "Mod": pair(torch.fmod, NUMBERS),
    "MseLossGrad": Member("predict label dout", loss_gradient(functional.mse_loss), FLOAT32),
    "MseLossGradV2": Member("predict label dout", loss_gradient(functional.mse_loss), FLOAT32, [0]),
    "Mul": pair(torch.mul, NUMBERS),
    "MulNoNan": pair(lambda a, b: torch.where(b == 0, 0, a * b)),
    "NotEqual": pair(torch.ne, NUMBERS),
    "Polar": Member("abs angle", torch.polar, FLOAT32),
    "Pow": pair(torch.pow, NUMBERS),
    "RealDiv": pair(torch.true_divide, untyped=[0]),
    "Relu6Grad": activation(lambda dy, x: aten.hardtanh_backward(dy, x, 0, 6)),
    "ReluGrad": activation(lambda dy, x: aten.threshold_backward(dy, x, 0), untyped=[0]),
    "RightShift": Member("x y", torch.bitwise_right_shift, INTEGERS),
    "SelectV2": Member("condition:bool then else", torch.where, NUMBERS),
    "SmoothL1LossGradV2": Member("predict label dout", loss_gradient(functional.smooth_l1_loss), FLOAT32),
    "SoftMarginLossGrad": Member("predict label dout", loss_gradient(functional.soft_margin_loss), FLOAT32),
    "SoftplusGrad": activation(lambda dy, x: aten.softplus_backward(dy, x, 1, 20)),
    "SoftplusV2Grad": Member(
        "input_gradients input_features", lambda dy, x: aten.softplus_backward(dy, x, 1, 20)
    ),
    "SquaredDifference": pair(lambda a, b: (a - b).square(), NUMBERS),
    "Sub": pair(torch.sub, NUMBERS),
    "TruncateDiv": pair(partial(torch.div, rounding_mode="trunc"), NUMBERS),
    "TruncateMod": pair(torch.fmod, NUMBERS),
    "Xdivy": pair(lambda a, b: torch.where(a == 0, 0, a / b)),
    "Xlog1py": Member("x y", torch.special.xlog1py),
    "Xlogy": pair(torch.xlogy, untyped=[0]),
}


def jointly(formula: Counterpart) -> Counterpart:
    """The documents give every output the shape to which all the inputs broadcast."""
    return lambda *inputs: torch.broadcast_tensors(*formula(*inputs))


# The models leave scalar operands beside side inputs unspecified.
WITH_SCALARS = {
    "AdamApplyOneWithDecay": Member(
        "input0 input1 input2 input3 input4* mul0_x* mul1_x* mul2_x* mul3_x* mul4_x* add2_y*",
        jointly(adam_one_with_decay),
    ),
    "Addcdiv": Member("input_data x1 x2 value*", lambda x, a, b, v: torch.addcdiv(x, a, b, value=v.item())),
    "Addcmul": Member(
        "input_data x1 x2 value*", lambda x, a, b, v: torch.addcmul(x, a, b, value=v.item()), NUMBERS
    ),
    "AxpyV2": Member("x1 x2 alpha*", lambda a, b, alpha: torch.add(a, b, alpha=alpha.item()), untyped=[0]),
    "LambNextMV": Member(LAMB_NEXT, jointly(partial(lamb_next, False)), untyped=range(4)),
    "LambNextMVWithDecay": Member(LAMB_NEXT, jointly(partial(lamb_next, True)), untyped=range(4)),
    "LambNextRight": Member(
        "input_square input_mul2 mul2_x* mul3_x* truediv1_recip* add2_y*", lamb_next_right, untyped=range(2)
    ),
    "LambUpdateWithLrV2": Member("x1* x2* x3* x4 x5 greater_y* select_e*", lamb_update_v2, untyped=[0]),
}


def into_target(member: Member, random: Random) -> Case:
    """No input would stretch the target: the counterparts differ on that, and the models leave it open."""
    ports = member.parsed_ports(random)
    target = draw_operand(random)
    spoilt = random.choice([port for port in ports if not port.mark]) if random.random() < 0.3 else None
    inputs = {}
    for port in ports:
        shape = (
            target if port.mark else clashing(random, target) if port is spoilt else shrunk(random, target, 1)
        )
        inputs[port.name] = port.scalar() if port.is_scalar else Input(shape, port.dtype)
    return call_of(member, random, inputs)


def kl_gradient(of_target: bool, grad: Tensor, x: Tensor, target: Tensor) -> Tensor:
    source = (target if of_target else x).requires_grad_()
    loss = functional.kl_div(x, target, reduction="none")
    return torch.autograd.grad(loss, source, grad.expand_as(loss))[0]


def logit_loss_gradient(predict: Tensor, target: Tensor, dout: Tensor) -> Tensor:
    loss = functional.binary_cross_entropy_with_logits(predict.requires_grad_(), target, reduction="none")
    return torch.autograd.grad(loss, predict, dout.expand_as(loss))[0]


def log_sigmoid_gradient(grads: Tensor, features: Tensor) -> Tensor:
    source = features.expand_as(grads).clone().requires_grad_()
    return torch.autograd.grad(functional.logsigmoid(source), source, grads)[0]


INTO_TARGET = {
    "AcoshGrad": Member("y^ dy", lambda y, dy: dy / y.sinh()),
    "AdamApplyOneAssign": Member(
        "input0 input1^ input2^ input3^ input4 mul0_x mul1_x mul2_x mul3_x add2_y", adam_one
    ),
    "AddMatMatElements": Member(
        "c^ a b beta* alpha*", lambda c, a, b, beta, alpha: c.mul_(beta).addcmul_(a, b, value=alpha.item())
    ),
    "Heaviside": Member("input^ values", torch.heaviside),
    "KlDivLossGrad": Member("grad input^ target", partial(kl_gradient, False)),
    "KlDivTargetLossGrad": Member("grad input target^", partial(kl_gradient, True), untyped=[0]),
    "LambApplyOptimizerAssign": Member(
        "grad inputv^ inputm^ input3 mul0_x* mul1_x* mul2_x* mul3_x* add2_y* steps* do_use_weight* "
        "weight_decay_rate*",
        lamb_moments,
        untyped=[0],
    ),
    "LambApplyWeightAssign": Member("input0* input1* input2* input3 input_param^", lamb_weights),
    "LogSigmoidGrad": Member("grads^ features", log_sigmoid_gradient),
    "SigmoidCrossEntropyWithLogitsGrad": Member("predict^ target^ dout", logit_loss_gradient),
}

TABLES: Tables = {
    "broadcast": {
        **family(partial(element_wise, broadcasting), ANY_RANK),
        **family(partial(element_wise, partial(broadcasting, min_rank=1)), WITH_SCALARS),
    },
    "broadcast_into": family(into_target, INTO_TARGET),
}
