"""Operators of several tensors of one shape: gradients, sums of lists and element-wise losses."""

from collections.abc import Callable
from functools import partial, reduce
from random import Random

import torch
from common import Case, Input, Tables
from members import (
    FLOAT32,
    NUMBERS,
    Counterpart,
    Member,
    alike,
    alike_or_clashing,
    element_wise,
    family,
    filled,
)
from optimizer_steps import adam_one, adam_one_with_decay, lamb_update
from torch import Tensor
from torch.nn import functional

aten = torch.ops.aten
UNREDUCED = {"reduction": ["none"]}
REDUCTIONS = {"reduction": ["none", "mean", "sum"]}


def backward(forward: Callable[[Tensor], Tensor]) -> Counterpart:
    """What autograd gives for the forward input, from that and the output's gradient."""
    return lambda x, dy: torch.autograd.grad(forward(x.requires_grad_()), x, dy)[0]


def swapped(counterpart: Counterpart) -> Counterpart:
    return lambda a, b: counterpart(b, a)


def swish_gradient(grad: Tensor, x: Tensor, y: Tensor) -> Tensor:
    return grad * (y + x.sigmoid() * (1 - y))


MUST_BE_EQUAL = {
    "AbsGrad": Member("y dy", backward(torch.abs)),
    "AcosGrad": Member("y dy", backward(torch.acos)),
    "ActsULQInputGrad": Member("y_grad clamp_min_mask:bool clamp_max_mask:bool", lambda dy, a, b: dy * a * b),
    "AsinGrad": Member("y dy", backward(torch.asin)),
    "AsinhGrad": Member("y dy", lambda y, dy: dy / y.cosh()),
    "Assign": Member("ref value", Tensor.copy_, NUMBERS),
    "AssignAdd": Member("ref value", Tensor.add_),
    "ConfusionSoftmaxGrad": Member("grad x", lambda grad, x: grad - (grad * x).sum(-1, keepdim=True)),
    "EluGrad": Member("grads activations", lambda dy, y: aten.elu_backward(dy, 1, 1, 1, True, y)),
    "EluGradV2": Member("grads activations", lambda dy, x: aten.elu_backward(dy, 1, 1, 1, False, x)),
    "FusedBiasLeakyRelu": Member("x bias", lambda x, bias: functional.leaky_relu(x + bias, 0.2) * 2**0.5),
    "HardShrinkGrad": Member("gradients features", lambda dy, x: aten.hardshrink_backward(dy, x, 0.5)),
    "HardSwishGradV2": Member("gradOutput self", aten.hardswish_backward),
    "HardtanhGrad": Member("result grad", lambda y, dy: aten.hardtanh_backward(dy, y, -1, 1)),
    "InvGrad": Member("x grad", lambda y, dy: -dy * y.square()),
    "LogitGrad": Member("x dy", swapped(aten.logit_backward)),
    "LpLoss": Member("predict label", functional.l1_loss, attributes=REDUCTIONS),
    "MaskedScale": Member("x mask:int8", lambda x, mask: aten.native_dropout_backward(x, mask.bool(), 1.0)),
    "PoissonNllLoss": Member("input_x target", functional.poisson_nll_loss, attributes=REDUCTIONS),
    "RsqrtGrad": Member("y dy", lambda y, dy: -0.5 * dy * y**3),
    "SeluGrad": Member("gradients outputs", lambda dy, y: aten.elu_backward(dy, 1.6733, 1.0507, 1, True, y)),
    "SigmoidCrossEntropyWithLogits": Member(
        "predict target", partial(functional.binary_cross_entropy_with_logits, reduction="none")
    ),
    "SiluGrad": Member("dy x", aten.silu_backward),
    "SmoothL1Loss": Member("predict label", lambda x, y: aten.smooth_l1_loss(x, y, 0), untyped=[0]),
    "SmoothL1LossGrad": Member(
        "predict label dout", lambda x, y, dout: aten.smooth_l1_loss_backward(dout, x, y, 0, 1.0), FLOAT32
    ),
    "SoftShrinkGrad": Member("input_grad input_x", lambda dy, x: aten.softshrink_backward(dy, x, 0.5)),
    "SoftsignGrad": Member("gradients features", swapped(backward(functional.softsign))),
    "SwishGrad": Member("grad x y", swish_gradient),
}

# Most counterparts broadcast, but these operators' documents are silent on that or contradict each other. So
# only equal shapes are drawn, and losses are not reduced.
IF_EQUAL = {
    "AdamApplyOne": Member("input0 input1 input2 input3 input4 mul0_x mul1_x mul2_x mul3_x add2_y", adam_one),
    "AdamApplyOneWithDecayAssign": Member(
        "input0 input1 input2 input3 input4* mul0_x* mul1_x* mul2_x* mul3_x* mul4_x* add2_y*",
        adam_one_with_decay,
        untyped=range(3),
    ),
    "AssignSub": Member("var value", Tensor.sub_, NUMBERS),
    "AtanGrad": Member("y dy", backward(torch.atan)),
    "BinaryCrossEntropy": Member("x y weight", functional.binary_cross_entropy, FLOAT32, [0], UNREDUCED),
    "BinaryCrossEntropyGrad": Member(
        "x y grad_output weight",
        lambda x, y, dy, weight, reduction: aten.binary_cross_entropy_backward(dy, x, y, weight, 0),
        FLOAT32,
        [0],
        UNREDUCED,
    ),
    "FastGeluGrad": Member("dy x", swapped(backward(lambda x: x * torch.sigmoid(1.702 * x)))),
    "GeluGrad": Member("dy x y", lambda dy, x, _: aten.gelu_backward(dy, x, approximate="tanh")),
    "GeluGradV2": Member("dy x", aten.gelu_backward, attributes={"approximate": ["none", "tanh"]}),
    "HardSigmoidGrad": Member("grads input_x", aten.hardsigmoid_backward),
    "HardSwishGrad": Member("grad_output self", aten.hardswish_backward, untyped=[0]),
    "IsClose": Member("x1 x2", torch.isclose),
    "KLDivV2": Member("x target", functional.kl_div, attributes={**UNREDUCED, "log_target": [False, True]}),
    "LambUpdateWithLr": Member(
        "input_greater1* input_greater_realdiv* input_realdiv* input_mul0* input_mul1 input_sub greater_y* "
        "select_e* minimum_y*",
        lamb_update,
        untyped=[0],
    ),
    "MSELossV2": Member("input target", functional.mse_loss, untyped=[0], attributes=UNREDUCED),
    "MishGrad": Member("grad x", aten.mish_backward),
    "MseLoss": Member("predict label", functional.mse_loss, attributes=UNREDUCED),
    "Select": Member("condition:bool x1 x2", torch.where, NUMBERS),
    "SigmoidGrad": Member("y dy", swapped(aten.sigmoid_backward)),
    "SmoothL1LossV2": Member("predict label", functional.smooth_l1_loss, untyped=[0], attributes=UNREDUCED),
    "SoftMarginLoss": Member("input_x input_y", functional.soft_margin_loss, attributes=UNREDUCED),
    "SqrtGrad": Member("y dy", lambda y, dy: 0.5 * dy / y),
    "TanhGrad": Member("y dy", swapped(aten.tanh_backward), untyped=[0]),
    "ThresholdGradV2D": Member("gradients features", lambda dy, x: aten.threshold_backward(dy, x, 1.0)),
    "Zeta": Member("x q", torch.special.zeta, ["float32", "float64"]),
}


def list_sum(member: Member, random: Random) -> Case:
    dtype = random.choice(member.dtypes)
    xs = tuple(Input(shape, dtype) for shape in alike_or_clashing(random, random.randint(1, 4)))
    attributes = member.drawn_attributes(random)
    return Case(
        {"x": xs, "N": len(xs), **attributes}, lambda: member.run(list(map(filled, xs)), **attributes)
    )


LIST_SUMS = {
    "AccumulateNV2": Member("x", lambda xs: torch.stack(xs).sum(0)),
    "AddN": Member("x", lambda xs: reduce(torch.add, xs), NUMBERS),
    "Eltwise": Member(
        "x",
        lambda xs, mode: (torch.prod, torch.sum, torch.amax)[mode](torch.stack(xs), 0),
        attributes={"mode": [0, 1, 2]},
    ),
}


def clamp_gradient(mask: str, random: Random) -> Case:
    member = Member(f"y_grad {mask}:bool x_clamped_loss", lambda dy, kept, loss: (dy * (loss + kept)).sum())
    return element_wise(alike_or_clashing, member, random)


TABLES: Tables = {
    "equal_shapes": {
        **family(partial(element_wise, alike_or_clashing), MUST_BE_EQUAL),
        **family(partial(element_wise, alike), IF_EQUAL, rejected=0),
        **family(list_sum, LIST_SUMS),
    },
    "clamp_gradient": {
        "ActULQClampMaxGrad": partial(clamp_gradient, "clamp_max_mask"),
        "ActULQClampMinGrad": partial(clamp_gradient, "clamp_min_mask"),
    },
}
