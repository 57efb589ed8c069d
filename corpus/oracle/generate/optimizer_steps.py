"""One step of each optimizer: torch.optim's where it has one, and otherwise the documented formula.

Parameters are in the order of the operators' ports. A step returns the tensors that it updates.
"""

import torch
from torch import Tensor
from torch.optim import Optimizer

Updated = list[Tensor]


def stepped(optimizer: Optimizer, grad: Tensor, **state: Tensor) -> Updated:
    (var,) = optimizer.param_groups[0]["params"]
    var.grad = grad
    optimizer.state[var] = {"step": torch.tensor(1.0), **state}
    optimizer.step()
    return [var, *state.values()]


def descent(var: Tensor, lr: Tensor, grad: Tensor) -> Updated:
    return stepped(torch.optim.SGD([var], lr.item()), grad)


def momentum(var: Tensor, accum: Tensor, lr: Tensor, grad: Tensor, decay: Tensor) -> Updated:
    return stepped(torch.optim.SGD([var], lr.item(), decay.item()), grad, momentum_buffer=accum)


def keras_momentum(var: Tensor, accum: Tensor, lr: Tensor, grad: Tensor, decay: Tensor) -> Updated:
    return [var.add_(accum.mul_(decay.item()).sub_(grad, alpha=lr.item())), accum]


def sgd(var: Tensor, grad: Tensor, lr: Tensor, accum: Tensor, decay: Tensor, is_first: Tensor) -> Updated:
    return momentum(var, accum.masked_fill_(is_first != 0, 0), lr, grad, decay)


def adagrad(var: Tensor, accum: Tensor, lr: Tensor, grad: Tensor, epsilon: float = 0.0) -> Updated:
    return stepped(torch.optim.Adagrad([var], lr.item(), eps=epsilon), grad, sum=accum)


def adadelta(var: Tensor, accum: Tensor, update: Tensor, *rest: Tensor) -> Updated:
    *scalars, grad = rest
    lr, rho, epsilon = map(float, scalars)
    return stepped(torch.optim.Adadelta([var], lr, rho, epsilon), grad, square_avg=accum, acc_delta=update)


def adam(var: Tensor, m: Tensor, v: Tensor, *rest: Tensor) -> Updated:
    """The powers of beta before lr stand for the count of steps, which torch.optim keeps itself."""
    *scalars, grad = rest
    *_, lr, beta1, beta2, epsilon = map(float, scalars)
    return stepped(torch.optim.Adam([var], lr, (beta1, beta2), epsilon), grad, exp_avg=m, exp_avg_sq=v)


def adamax(var: Tensor, m: Tensor, v: Tensor, *rest: Tensor) -> Updated:
    *scalars, grad = rest
    _, lr, beta1, beta2, epsilon = map(float, scalars)
    return stepped(torch.optim.Adamax([var], lr, (beta1, beta2), epsilon), grad, exp_avg=m, exp_inf=v)


def adam_v2(var: Tensor, m: Tensor, v: Tensor, *rest: Tensor) -> Updated:
    *scalars, grad, norm, decay = rest
    lr, beta1, beta2, epsilon = map(float, scalars)
    optimizer = torch.optim.AdamW([var], lr, (beta1, beta2), epsilon, decay.item())
    return stepped(optimizer, grad / max(norm.item(), 1), exp_avg=m, exp_avg_sq=v)


def adam_w(var: Tensor, m: Tensor, v: Tensor, grad: Tensor, step: Tensor) -> Updated:
    return stepped(torch.optim.AdamW([var]), grad, exp_avg=m, exp_avg_sq=v, step=torch.tensor(float(step)))[
        :3
    ]


def ema_adam(grad: Tensor, var: Tensor, m: Tensor, v: Tensor, average: Tensor, step: Tensor) -> Updated:
    return [*adam_w(var, m, v, grad, step), average.lerp_(var, 1e-4)]


def rms_prop(var: Tensor, ms: Tensor, mom: Tensor, *rest: Tensor) -> Updated:
    *scalars, grad = rest
    lr, rho, decay, epsilon = map(float, scalars)
    optimizer = torch.optim.RMSprop([var], lr, rho, epsilon, momentum=decay)
    return stepped(optimizer, grad, square_avg=ms, momentum_buffer=mom)


def centred_rms_prop(var: Tensor, mg: Tensor, ms: Tensor, mom: Tensor, *rest: Tensor) -> Updated:
    *scalars, grad = rest
    lr, rho, decay, epsilon = map(float, scalars)
    optimizer = torch.optim.RMSprop([var], lr, rho, epsilon, momentum=decay, centered=True)
    return stepped(optimizer, grad, grad_avg=mg, square_avg=ms, momentum_buffer=mom)


def shrink(var: Tensor, rate: Tensor, l1: Tensor, l2: Tensor) -> Tensor:
    return var.copy_(var.sign() * (var.abs() - rate * l1.item()).relu() / (1 + rate * l2.item()))


def proximal_descent(var: Tensor, lr: Tensor, l1: Tensor, l2: Tensor, grad: Tensor) -> Updated:
    return [shrink(descent(var, lr, grad)[0], lr, l1, l2)]


def proximal_adagrad(var: Tensor, accum: Tensor, lr: Tensor, l1: Tensor, l2: Tensor, grad: Tensor) -> Updated:
    adagrad(var, accum, lr, grad)
    return [shrink(var, lr * accum.rsqrt(), l1, l2), accum]


def ftrl(var: Tensor, accum: Tensor, linear: Tensor, grad: Tensor, *scalars: Tensor) -> Updated:
    lr, l1, l2, *shrinkage, power = map(float, scalars)
    before = accum**-power
    after = accum.addcmul_(grad, grad) ** -power
    linear.add_(grad + 2 * sum(shrinkage) * var - (after - before) / lr * var)
    return [var.copy_((linear.clamp(-l1, l1) - linear) / (after / lr + 2 * l2)), accum, linear]


def dual_averaging(var: Tensor, total: Tensor, squares: Tensor, grad: Tensor, *scalars: Tensor) -> Updated:
    lr, l1, l2, step = map(float, scalars)
    shrunk = torch.nn.functional.softshrink(total.add_(grad), l1 * step)
    return [var.copy_(-lr * shrunk / (l2 * step * lr + squares.addcmul_(grad, grad).sqrt())), total, squares]


def power_sign(var: Tensor, m: Tensor, *rest: Tensor) -> Updated:
    *scalars, grad = rest
    lr, log_base, decay, beta = map(float, scalars)
    agreement = m.lerp_(grad, 1 - beta).sign() * grad.sign()
    return [var.sub_(lr * torch.exp(log_base * decay * agreement) * grad), m]


def lars(w: Tensor, g: Tensor, *scalars: Tensor) -> Updated:
    w_squares, g_squares, decay, _ = map(float, scalars)
    return [(w * decay + g) * (0.001 * w_squares**0.5 / (decay * w_squares**0.5 + g_squares**0.5 + 1e-5))]


def adam_one(grad: Tensor, v: Tensor, m: Tensor, var: Tensor, lr: Tensor, *factors: Tensor) -> Updated:
    beta1, rest1, beta2, rest2, epsilon = factors
    v, m = grad.square() * rest2 + v * beta2, m * beta1 + grad * rest1
    return [v, m, var - m / (v.sqrt() + epsilon) * lr]


def adam_one_with_decay(
    grad: Tensor, v: Tensor, m: Tensor, var: Tensor, lr: Tensor, *rest: Tensor
) -> Updated:
    *factors, decay, epsilon = rest
    return adam_one(grad, v, m, var - var * decay * lr, lr, *factors, epsilon)


def lamb_next(decays_both: bool, *inputs: Tensor) -> Updated:
    squares, v, bias2, grad, m, bias1, var, beta1, rest1, beta2, rest2, decay, epsilon = inputs
    v, m = v * beta2 + squares * rest2, m * beta1 + grad * rest1
    inner, outer = m / bias1 / (v / bias2 + epsilon).sqrt(), m / bias1 / ((v / bias2).sqrt() + epsilon)
    return [var * decay + inner, m, v, var * decay + outer if decays_both else outer]


def lamb_next_right(grad: Tensor, v: Tensor, *scalars: Tensor) -> Updated:
    beta2, rest2, correction, epsilon = scalars
    v = v * beta2 + grad.square() * rest2
    return [v, (v * correction).sqrt() + epsilon]


def lamb_moments(grad: Tensor, v: Tensor, m: Tensor, var: Tensor, *scalars: Tensor) -> Updated:
    beta1, rest1, beta2, rest2, epsilon, steps, decays, decay = scalars
    v.mul_(beta2).add_(grad.square() * rest2)
    m.mul_(beta1).add_(grad * rest1)
    return [m / (1 - beta1**steps) / ((v / (1 - beta2**steps)).sqrt() + epsilon) + var * decay * decays, v, m]


def lamb_weights(w_norm: Tensor, g_norm: Tensor, lr: Tensor, update: Tensor, var: Tensor) -> Tensor:
    return var.sub_(torch.where((w_norm > 0) & (g_norm > 0), w_norm / g_norm, 1) * update * lr)


def lamb_update(*inputs: Tensor) -> Tensor:
    norm, dividend, divisor, lr, update, var, low, fallback, high = inputs
    return var - torch.where(norm > low, dividend / divisor, fallback).clamp(low, high) * lr * update


def lamb_update_v2(*inputs: Tensor) -> Tensor:
    w_norm, g_norm, lr, update, var, low, fallback = inputs
    return var - lr * torch.where((w_norm > low) & (g_norm > low), w_norm / g_norm, fallback) * update
