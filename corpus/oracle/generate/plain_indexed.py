"""Operators that work along an axis, or update part of a tensor, and keep its shape."""

import math
import operator
from functools import partial
from random import Random

import numpy as np
import torch
from common import Case, Input, Tables, draw_shape, vector
from members import Counterpart, Member, call_of, clashing, family, filled
from torch import Tensor

NUMPY_FLOATS = ("float16", "float32")


def along(member: Member, random: Random) -> Case:
    """The last port names the axis: as an `int` or a `list` attribute, or as an `int32` input."""
    *ports, key = member.parsed_ports(random)
    shape = draw_shape(random, 1, 4)
    axis = random.randint(-len(shape) - 1, len(shape))
    inputs = {port.name: Input(shape, port.dtype) for port in ports}
    if len(ports) > 1 and random.random() < 0.15:
        inputs[ports[-1].name] = Input(clashing(random, shape), ports[-1].dtype)
    spelt = {"int": axis, "list": [axis], "int32": vector([axis], "int32")}[key.dtype]
    return Case(
        {**inputs, key.name: spelt},
        lambda: member.run(*map(filled, inputs.values()), axis),
        untyped=member.untyped,
    )


def sort_with_index(x: Tensor, index: Tensor, axis: int) -> list[Tensor]:
    # Stacking refuses an index of another shape, which gather alone would take.
    torch.stack([x, index])
    y, order = x.sort(axis)
    return [y, index.gather(axis, order)]


def log_softmax_gradient(grad: Tensor, y: Tensor, axis: int) -> Tensor:
    return grad - y.exp() * grad.sum(axis, keepdim=True).expand_as(grad)


ALONG = {
    "Cummin": Member("x axis:int", torch.cummin, untyped=range(2)),
    "Cumsum": Member("x axis:int32", torch.cumsum),
    "CumulativeLogsumexp": Member("x axis:int32", torch.logcumsumexp),
    "LogSoftmaxGrad": Member("grad x axis:list", log_softmax_gradient),
    "LogSoftmaxV2": Member("logits axes:list", torch.log_softmax),
    "ReverseV2": Member("x axis:int32", lambda x, axis: x.flip(axis)),
    "SoftmaxV2": Member("x axes:list", torch.softmax, untyped=[0]),
    "Sort": Member("x axis:int", torch.sort, untyped=[1]),
    "SortWithIndex": Member("x index:int32 axis:int", sort_with_index, untyped=[1]),
}


def scatter(member: Member, random: Random, most_dims: int = 3, by_slices: bool = False) -> Case:
    """NumPy would broadcast the updates and the documents do not, so they either fit or clash."""
    target_port, indices_port, updates_port = member.parsed_ports(random)
    shape = draw_shape(random, 1, 4)
    places = draw_shape(random, 1, most_dims, high=4)
    depth = random.randint(1, len(shape) + 1) if by_slices else 1
    fitting = places + shape[depth:]
    target = Input(shape, target_port.dtype)
    indices = Input([*places, depth] if by_slices else places, indices_port.dtype)
    updates = Input(clashing(random, fitting) if random.random() < 0.3 else fitting, updates_port.dtype)

    def run() -> np.ndarray:
        result = target.numpy()
        where = tuple(np.moveaxis(indices.numpy(), -1, 0)) if by_slices else indices.numpy()
        member.run(result, where, filled(updates).numpy())
        return result

    return Case({target_port.name: target, indices_port.name: indices, updates_port.name: updates}, run)


def updates(ports: str, **counterparts: Counterpart) -> dict[str, Member]:
    return {op: Member(ports, run, NUMPY_FLOATS) for op, run in counterparts.items()}


ROWS = updates(
    "var indices:int32 updates",
    ScatterAdd=np.add.at,
    ScatterDiv=np.divide.at,
    ScatterMax=np.maximum.at,
    ScatterMin=np.minimum.at,
    ScatterMul=np.multiply.at,
    ScatterUpdate=operator.setitem,
)
LISTED_ROWS = updates(
    "x indices:int32 v", InplaceAdd=np.add.at, InplaceSub=np.subtract.at, InplaceUpdate=operator.setitem
)
SLICES = updates(
    "var indices:int64 updates",
    ScatterNdAdd=np.add.at,
    ScatterNdMax=np.maximum.at,
    ScatterNdMin=np.minimum.at,
    ScatterNdSub=np.subtract.at,
    ScatterNdUpdate=operator.setitem,
) | updates("x indices:int64 updates", ScatterNonAliasingAdd=np.add.at)


def drop_out(member: Member, random: Random) -> Case:
    """The mask is whole blocks of 16 bytes: enough, or one too few. NumPy would take a longer one too."""
    x, mask, *scalars = member.parsed_ports(random)
    shape = draw_shape(random, 1, 3, high=12)
    blocks = math.ceil(math.prod(shape) / 128) - (random.random() < 0.3)
    inputs = {x.name: Input(shape, x.dtype), mask.name: Input([16 * blocks], mask.dtype)}
    return call_of(member, random, inputs | {port.name: port.scalar() for port in scalars})


def masked(x: Tensor, mask: Tensor, scale: float) -> Tensor:
    bits = torch.from_numpy(np.unpackbits(mask.numpy(), bitorder="little"))[: x.numel()].view_as(x)
    kept: Tensor = torch.ops.aten.native_dropout_backward(x, bits.bool(), scale)
    return kept


def kept_with_probability(x: Tensor, mask: Tensor, keep_prob: Tensor | float) -> Tensor:
    return masked(x, mask, 1 / float(keep_prob))


DROP_OUTS = {
    "DropOutDoMask": Member("x mask:uint8 keep_prob*", kept_with_probability),
    "DropOutDoMaskV3": Member("x mask:uint8 keep_prob*", kept_with_probability),
    "DropOutDoMaskV3D": Member("x mask:uint8", kept_with_probability, attributes={"keep_prob": [1.0, 0.5]}),
    "DropOutV3Grad": Member(
        "grad_y mask:uint8 scale*", lambda dy, mask, scale: masked(dy, mask, scale.item()), untyped=[0]
    ),
}

TABLES: Tables = {
    "keep_shape": {
        **family(along, ALONG),
        **family(scatter, ROWS),
        **family(partial(scatter, most_dims=1), LISTED_ROWS),
        **family(partial(scatter, by_slices=True), SLICES),
        **family(drop_out, DROP_OUTS),
    }
}
