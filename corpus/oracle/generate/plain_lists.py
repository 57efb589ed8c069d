"""Operators over lists of tensors, against torch._foreach_*."""

from functools import partial
from random import Random

import torch
from common import Case, Input, Tables
from members import FLOAT32, NUMBERS, Counterpart, Member, clashing, draw_operand, family, filled
from torch import Tensor


def foreach(name: str) -> Counterpart:
    """An in-place function has no results, as its operator has no outputs."""
    function: Counterpart = getattr(torch, f"_foreach_{name}")
    if not name.endswith("_"):
        return function

    def run(*inputs: object, **attributes: object) -> list[Tensor]:
        function(*inputs, **attributes)
        return []

    return run


def with_alpha(name: str) -> Counterpart:
    return lambda a, b, alpha: foreach(name)(a, b, alpha=alpha)


def copy(xs: list[Tensor]) -> list[Tensor]:
    ys = [torch.empty_like(x) for x in xs]
    torch._foreach_copy_(ys, xs)
    return ys


def unscale(grads: list[Tensor], found_inf: float, inv_scale: float) -> list[Tensor]:
    torch._amp_foreach_non_finite_check_and_unscale_(grads, torch.tensor(found_inf), torch.tensor(inv_scale))
    return []


def over_lists(member: Member, random: Random, must_match: bool = False, each: bool = False) -> Case:
    """Lists differ only if they `must_match`, and never so that PyTorch would broadcast them.

    With `each`, the side input has a scalar for each tensor.
    """
    ports = member.parsed_ports(random)
    shapes = [draw_operand(random) for _ in range(random.randint(1, 3))]
    spoilt = random.choice(ports) if random.random() < 0.4 else None
    inputs: dict[str, Input | tuple[Input, ...]] = {}
    for port in ports:
        if port.is_scalar:
            inputs[port.name] = Input([(len(shapes) if each else 1) + (port is spoilt)], port.dtype)
            continue
        own = shapes
        if must_match and port is spoilt:
            own = random.choice([[*shapes, shapes[0]], [*shapes[:-1], clashing(random, shapes[-1])]])
        inputs[port.name] = tuple(Input(shape, port.dtype) for shape in own)
    attributes = member.drawn_attributes(random)

    def argument(value: Input | tuple[Input, ...]) -> object:
        if isinstance(value, tuple):
            return list(map(filled, value))
        return filled(value).tolist() if each else filled(value).item()

    return Case(
        {**inputs, **attributes},
        lambda: member.run(*map(argument, inputs.values()), **attributes),
        dtypes=not member.untyped,
    )


UNARY = "abs acos asin atan cos cosh erf erfc exp expm1 log log10 log1p log2 neg reciprocal sigmoid sign sin"
LISTS = {
    **{
        f"Foreach{name.capitalize()}": Member("x", foreach(name))
        for name in f"{UNARY} sinh sqrt tan tanh".split()
    },
    "ForeachACosInplace": Member("x", foreach("acos_")),
    "ForeachCopy": Member("x", copy, untyped=[0]),
    "ForeachLogInplace": Member("x", foreach("log_")),
    "ForeachZeroInplace": Member("x", foreach("zero_")),
    "IdentityN": Member("x", torch.nn.Identity(), NUMBERS),
}

ARITHMETIC = ("add", "div", "maximum", "minimum", "mul", "pow", "sub")
WITH_SCALAR = {
    **{f"Foreach{name.capitalize()}Scalar": Member("x scalar*", foreach(name)) for name in ARITHMETIC},
    "ForeachLerpScalar": Member("x1 x2 weight*", foreach("lerp")),
    "ForeachMulScalarInplace": Member("x scalar*", foreach("mul_")),
    "ForeachNonFiniteCheckAndUnscale": Member("scaled_grads found_inf* inv_scale*", unscale, FLOAT32),
    "ForeachPowScalarAndTensor": Member("scalar* x", foreach("pow")),
    # Mode 1 rounds half to even.
    "ForeachRoundOffNumber": Member("x roundMode*:int8", lambda xs, _: foreach("round")(xs)),
    "ForeachSubScalarInplace": Member("x scalar*", foreach("sub_")),
}

WITH_SCALARS = {
    **{f"Foreach{name.capitalize()}ScalarList": Member("x scalars*", foreach(name)) for name in ARITHMETIC},
    **{
        f"Foreach{name.capitalize()}{kind}": Member("x1 x2 x3 scalars*", foreach(name))
        for name in ("addcdiv", "addcmul")
        for kind in ("List", "ScalarList")
    },
}

MATCHING = {
    **{
        f"Foreach{name.capitalize()}List": Member("x1 x2", foreach(name))
        for name in ("div", "maximum", "minimum", "mul", "pow")
    },
    "ForeachAddList": Member("x1 x2 alpha*", with_alpha("add")),
    "ForeachAddListInplace": Member("x1 x2 alpha*", with_alpha("add_")),
    "ForeachAddcdivScalar": Member("x1 x2 x3 scalar*", foreach("addcdiv")),
    "ForeachAddcmulScalar": Member("x1 x2 x3 scalar*", foreach("addcmul")),
    "ForeachBinaryOp": Member(
        "x1 x2",
        lambda a, b, op_code: foreach(("add", "sub", "mul", "div")[op_code])(a, b),
        attributes={"op_code": range(4)},
    ),
    "ForeachDivListInplace": Member("x1 x2", foreach("div_")),
    "ForeachLerpList": Member("x1 x2 weight", foreach("lerp")),
    "ForeachMulListInplace": Member("x1 x2", foreach("mul_")),
    "ForeachSubList": Member("x1 x2 alpha*", with_alpha("sub")),
    "ForeachSubListInplace": Member("x1 x2 alpha*", with_alpha("sub_")),
}

TABLES: Tables = {
    "tensor_list": {
        **family(over_lists, LISTS, rejected=0),
        **family(over_lists, WITH_SCALAR),
        **family(partial(over_lists, each=True), WITH_SCALARS),
        **family(partial(over_lists, must_match=True), MATCHING),
    }
}
