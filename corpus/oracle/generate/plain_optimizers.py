"""Optimizers, dense and sparse."""

from functools import partial
from random import Random

import optimizer_steps as steps
import torch
from common import Case, Input, Tables, draw_shape
from members import FLOAT32, Counterpart, Member, alike_or_clashing, call_of, clashing, element_wise, family
from torch import Tensor

ADADELTA = "var accum accum_update lr* rho* epsilon* grad"
ADAM = "var m v beta1_power* beta2_power* lr* beta1* beta2* epsilon* grad"
CENTRED = "var mg ms mom lr** rho** momentum** epsilon** grad"
MOMENTUM = "var accum lr* grad momentum*"
FUSED = "var accum lr* x1 momentum* x2*"
PROXIMAL = "var accum lr* l1* l2* grad"
RMS_PROP = "var ms mom lr* rho* momentum* epsilon* grad"


def first(step: Counterpart, count: int = 1) -> Counterpart:
    """For an operator that has outputs for only some of what it updates."""
    return lambda *inputs: step(*inputs)[:count]


def scaling(step: Counterpart) -> Counterpart:
    return lambda var, accum, lr, grad, decay, scale: step(var, accum, lr, grad * scale.item(), decay)


def momentum_with_copy(*inputs: Tensor) -> list[Tensor]:
    var, accum = scaling(steps.momentum)(*inputs[:-1])
    return [var, inputs[-1].sub_(accum * inputs[2]), accum]


DENSE = {
    "ApplyAdaMax": Member("var m v beta1_power* lr* beta1* beta2* epsilon* grad", first(steps.adamax)),
    "ApplyAdadelta": Member(ADADELTA, first(steps.adadelta)),
    "ApplyAdagrad": Member("var accum lr* grad", first(steps.adagrad)),
    "ApplyAdagradD": Member("var accum lr* grad", steps.adagrad),
    "ApplyAdam": Member(ADAM, first(steps.adam)),
    "ApplyAdamD": Member(ADAM, steps.adam),
    "ApplyAdamV2": Member(
        "var m v lr* beta1* beta2* epsilon* grad global_grad_norm* weight_decay*", steps.adam_v2
    ),
    "ApplyAdamWV2": Member("var m v grad step*:int64", first(steps.adam_w, 0)),
    "ApplyCenteredRMSProp": Member(CENTRED, first(steps.centred_rms_prop)),
    "ApplyFtrl": Member("var accum linear grad lr* l1* l2* lr_power*", first(steps.ftrl)),
    "ApplyFtrlV2": Member(
        "var accum linear grad lr** l1** l2** l2_shrinkage** lr_power**", first(steps.ftrl)
    ),
    "ApplyFusedEmaAdam": Member("grad var m v s step*:int64", steps.ema_adam),
    "ApplyGradientDescent": Member("var alpha* delta", steps.descent),
    "ApplyKerasMomentum": Member(MOMENTUM, first(steps.keras_momentum)),
    "ApplyMomentum": Member(MOMENTUM, first(steps.momentum)),
    "ApplyProximalAdagrad": Member(PROXIMAL, first(steps.proximal_adagrad)),
    "ApplyProximalGradientDescent": Member("var alpha* l1* l2* delta", steps.proximal_descent),
    "ApplyRMSProp": Member(RMS_PROP, first(steps.rms_prop)),
    "FusedMulAddN": Member("x1 x2 x3*", lambda a, b, scale: torch.add(b, a, alpha=scale.item())),
    "FusedMulAddNL2loss": Member(
        "x1 x2 x3*", lambda a, b, scale: [torch.add(b, a, alpha=scale.item()), None]
    ),
    "FusedMulApplyKerasMomentum": Member(FUSED, scaling(steps.keras_momentum)),
    "FusedMulApplyMomentum": Member(FUSED, scaling(steps.momentum)),
    "FusedMulApplyMomentumExtern": Member(f"{FUSED} var_copy:float16", momentum_with_copy, FLOAT32, range(2)),
    "InplaceApplyAdadelta": Member(ADADELTA, steps.adadelta),
    "InplaceApplyAdagradDA": Member(
        "var gradient_accumulator gradient_squared_accumulator grad lr* l1* l2* global_step*:int64",
        steps.dual_averaging,
    ),
    "InplaceApplyAdagradV2": Member("var accum lr* grad", steps.adagrad, attributes={"epsilon": [1.0, 0.5]}),
    "InplaceApplyCenteredRMSProp": Member(CENTRED, steps.centred_rms_prop),
    "InplaceApplyKerasMomentum": Member(MOMENTUM, steps.keras_momentum),
    "InplaceApplyMomentum": Member(MOMENTUM, steps.momentum),
    "InplaceApplyPowerSign": Member("var m lr* logbase* sign_decay* beta* grad", steps.power_sign),
    "InplaceApplyProximalAdagrad": Member(PROXIMAL, steps.proximal_adagrad),
    "LarsV2Update": Member(
        "w g w_square_sum** g_square_sum** weight_decay** learning_rate**", steps.lars, FLOAT32
    ),
    "SGD": Member("parameters gradient learning_rate* accum momentum* stat", first(steps.sgd)),
}


def on_rows(step: Counterpart, count: int) -> Counterpart:
    """Takes the step on the listed rows of the first `count` inputs. The indices come last."""

    def run(*inputs: Tensor) -> list[Tensor]:
        *operands, indices = inputs
        rows = indices.long() - 1
        updated = step(*(target[rows] for target in operands[:count]), *operands[count:])
        return [
            target.index_copy_(0, rows, new) for target, new in zip(operands[:count], updated, strict=True)
        ]

    return run


def sparse(member: Member, random: Random) -> Case:
    target = draw_shape(random, 2, 4)
    indices = [random.randint(1, 5)]
    grad = indices + target[1:]
    shapes = {"indices": indices, "grad": clashing(random, grad) if random.random() < 0.3 else grad}
    inputs = {
        port.name: port.scalar() if port.is_scalar else Input(shapes.get(port.name, target), port.dtype)
        for port in member.parsed_ports(random)
    }
    return call_of(member, random, inputs)


def rows_of(ports: str, step: Counterpart, count: int) -> Member:
    return Member(f"{ports} indices:int32", on_rows(step, count), FLOAT32)


SPARSE = {
    "SparseApplyAdadelta": rows_of(ADADELTA, steps.adadelta, 3),
    "SparseApplyAdagradV2": rows_of(
        "var accum lr* grad epsilon*",
        lambda var, accum, lr, grad, eps: steps.adagrad(var, accum, lr, grad, eps.item()),
        2,
    ),
    "SparseApplyFtrl": rows_of("var accum linear grad lr** l1** l2** lr_power**", steps.ftrl, 3),
    "SparseApplyFtrlV2": rows_of("var accum linear grad lr* l1* l2* l2_shrinkage* lr_power*", steps.ftrl, 3),
    "SparseApplyProximalAdagrad": rows_of(PROXIMAL, steps.proximal_adagrad, 2),
    "SparseApplyRMSProp": rows_of(RMS_PROP, steps.rms_prop, 3),
}

TABLES: Tables = {
    "dense_optimizer": family(partial(element_wise, alike_or_clashing, long_scalars=True), DENSE),
    "sparse_optimizer": family(sparse, SPARSE),
}
