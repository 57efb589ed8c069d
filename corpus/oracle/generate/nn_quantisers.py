"""Quantisers, quantised products and SwiGLU's variants, as compositions that follow the documented formulas.

PyTorch cannot cast to the 4-bit dtypes or hifloat8, so those are not drawn or not expected. The documents let
no weight or scale broadcast beyond what is drawn here.
"""

from functools import partial
from random import Random

import torch
from common import Case, Input, Tables, draw_shape
from members import FLOATS, mostly, shrunk
from torch import Tensor
from torch.nn import functional

HALVES = ("float16", "bfloat16")
FLOAT8 = {35: torch.float8_e5m2, 36: torch.float8_e4m3fn}
BYTES = {2: torch.int8, **FLOAT8}
FLOAT4_E2M1 = 40


def perhaps(random: Random, x: Input) -> Input | None:
    return x if random.random() < 0.5 else None


def draw_rows(random: Random, min_rank: int) -> list[int]:
    """Long enough for several blocks, the last of which may be short."""
    return [random.choice([1, 3, 32, 33, 64, 65, 130, 257]) for _ in range(random.randint(min_rank, 2))]


def block_peaks(x: Tensor, axis: int, size: int) -> Tensor:
    return torch.stack([block.amax(axis) for block in x.float().abs().split(size, axis)], axis)


def paired_peaks(x: Tensor, axis: int, size: int = 32) -> Tensor:
    peaks = block_peaks(x, axis, size).movedim(axis, -1)
    pairs = functional.pad(peaks, (0, peaks.shape[-1] % 2)).unflatten(-1, (-1, 2))
    return pairs.movedim(-2, axis % x.ndim).to(torch.float8_e8m0fnu)


def dynamic_quant(modes: list[str], random: Random) -> Case:
    """Only DynamicQuantV2 has modes, and an offset."""
    mode = random.choice(modes) if modes else None
    axis = -2 if mode == "perchannel" else -1
    shape = draw_shape(random, 1, 4, low=2)
    x = Input(shape, "float16")
    smooth = perhaps(random, mostly(random, [shape[axis % len(shape)]], x.dtype))
    dst_type = random.choice(list(BYTES))

    def run() -> list[Tensor]:
        rows = x.torch().float().movedim(axis, -1)
        rows = rows if smooth is None else rows * smooth.torch()
        reduced = rows.flatten()[None] if mode == "pertensor" else rows
        low, high = reduced.aminmax(dim=-1)
        y = rows.movedim(-1, axis).to(BYTES[dst_type])
        return [y, (high - low) / 255, 127 - high] if modes else [y, rows.abs().amax(-1) / 127]

    return Case({"x": x, "smooth_scales": smooth, "dst_type": dst_type, "quant_mode": mode}, run)


def block_quant(random: Random) -> Case:
    x = Input(draw_shape(random, 0, 1) + draw_rows(random, 1), random.choice(FLOATS))
    rows, columns = random.choice([1, 1, 128, 128, 256, 0]), random.choice([64, 128, 192, 256])
    dst_type = random.choice(list(BYTES))
    return Case(
        {"x": x, "dst_type": dst_type, "row_block_size": rows, "col_block_size": columns},
        lambda: [x.torch().to(BYTES[dst_type]), block_peaks(block_peaks(x.torch(), -1, columns), -2, rows)],
    )


def mx_quant(random: Random) -> Case:
    x = Input(draw_shape(random, 0, 2) + draw_rows(random, 1), random.choice(HALVES))
    axis = random.randint(-len(x.shape) - 1, len(x.shape))
    dst_type, size = random.choice(list(FLOAT8)), random.choice([32, 32, 64, 96, 0])
    return Case(
        {"x": x, "axis": axis, "dst_type": dst_type, "blocksize": size},
        lambda: [x.torch().to(FLOAT8[dst_type]), paired_peaks(x.torch(), axis, size)],
    )


def block_mx_quant(random: Random) -> Case:
    """A tile's scale is repeated for each of its rows and columns, so their own peaks stand in for it."""
    x = Input(draw_shape(random, 0, 1) + draw_rows(random, 1), random.choice(HALVES))
    dst_type = random.choice(list(FLOAT8))
    return Case(
        {"x": x, "dst_type": dst_type},
        lambda: [x.torch().to(FLOAT8[dst_type]), paired_peaks(x.torch(), -1), paired_peaks(x.torch(), -2)],
    )


def flat_quant(random: Random) -> Case:
    rank = random.choice([3] * 8 + [2, 4])
    x = Input(draw_shape(random, rank, rank, low=2, high=12), "float16")
    left, right = (Input([size + (random.random() < 0.1)] * 2, x.dtype) for size in x.shape[-2:])
    microscaled = random.random() < 0.5

    def run() -> list[Tensor]:
        y = torch.einsum("ab,mbc,cd->mad", left.torch(), x.torch(), right.torch()).float()
        return (
            [y.flatten(1), paired_peaks(y.flatten(1), -1)] if microscaled else [y, y.abs().amax((1, 2)) / 7]
        )

    dst_dtype = FLOAT4_E2M1 if microscaled else None
    return Case(
        {"x": x, "kronecker_p1": left, "kronecker_p2": right, "dst_dtype": dst_dtype}, run, untyped=[0]
    )


def quant_matmul(left_scale: str, right_scale: str, random: Random) -> Case:
    """A scale for each row and each column. Other layouts do not bear on the result's shape."""
    m, k, n = draw_shape(random, 3, 3, low=2)
    batch = draw_shape(random, 0, 2, high=4)
    turn1, turn2 = random.random() < 0.3, random.random() < 0.5
    x1 = Input(shrunk(random, batch) + ([k, m] if turn1 else [m, k]), "int8")
    x2 = mostly(random, shrunk(random, batch) + ([n, k] if turn2 else [k, n]), "int8")
    rows, columns = mostly(random, [m], "float32"), mostly(random, [n], "float32")
    bias = perhaps(random, mostly(random, [n], "float32"))
    code, dtype = random.choice([(1, torch.float16), (27, torch.bfloat16)])

    def run() -> Tensor:
        a, b = x1.torch().int(), x2.torch().int()
        y = ((a.mT if turn1 else a) @ (b.mT if turn2 else b)) * columns.torch() * rows.torch()[:, None]
        return (y if bias is None else y + bias.torch()).to(dtype)

    inputs = {"x1": x1, "x2": x2, left_scale: rows, right_scale: columns, "bias": bias}
    return Case({**inputs, "dtype": code, "transpose_x1": turn1, "transpose_x2": turn2}, run)


def swiglu(x: Tensor, dim: int = -1) -> Tensor:
    gate, value = x.unflatten(dim, (2, -1)).unbind(dim % x.ndim)
    return functional.silu(gate) * value


def draw_halved(random: Random, shape: list[int], axis: int, dtype: str) -> tuple[Input, Input]:
    """The gradient, and an x that is about twice as long along the axis."""
    doubled = list(shape)
    doubled[axis] = 2 * shape[axis] + (random.random() < 0.1)
    return mostly(random, shape, dtype), Input(doubled, dtype)


def swiglu_gradient(random: Random) -> Case:
    shape = draw_shape(random, 1, 4)
    dim = random.randint(-len(shape) - 1, len(shape))
    gradient, x = draw_halved(random, shape, dim % len(shape), random.choice(FLOATS))

    def run() -> Tensor:
        source = x.torch().requires_grad_()
        return torch.autograd.grad(swiglu(source, dim), source, gradient.torch())[0]

    return Case({"y_grad": gradient, "x": x, "dim": dim}, run)


def swiglu_group_gradient(random: Random) -> Case:
    shape = draw_shape(random, 2, 3, low=2)
    gradient, x = draw_halved(random, shape, -1, random.choice(FLOATS))
    weight = perhaps(random, mostly(random, [*shape[:-1], 1], "float32"))

    def run() -> list[Tensor | None]:
        source = x.torch().requires_grad_()
        if weight is None:
            return [*torch.autograd.grad(swiglu(source), source, gradient.torch()), None]
        factors = weight.torch().requires_grad_()
        return [*torch.autograd.grad(swiglu(source) * factors, (source, factors), gradient.torch().float())]

    origin = None if weight is None else Input(shape, x.dtype)
    return Case({"grad_y": gradient, "x": x, "weight": weight, "y_origin": origin}, run)


def swiglu_group_quant(random: Random) -> Case:
    """The modes with a scale for each block. The other two give hifloat8."""
    rows = draw_shape(random, 1, 2)
    x = Input([*rows, random.choice([2, 66, 256, 258, 512, 768, 255])], random.choice(HALVES))
    weight = perhaps(random, mostly(random, rows, "float32"))
    mode, dst_type = random.randint(0, 1), random.choice(list(FLOAT8))

    def run() -> list[Tensor]:
        origin = swiglu(x.torch())
        y = origin if weight is None else origin * weight.torch().reshape_as(origin[..., :1])
        return [y.to(FLOAT8[dst_type]), paired_peaks(y, -1) if mode else block_peaks(y, -1, 128), origin]

    return Case(
        {"x": x, "weight": weight, "dst_type": dst_type, "quant_mode": mode, "round_scale": mode == 1}, run
    )


TABLES: Tables = {
    "dynamic_quant": {
        "DynamicQuant": partial(dynamic_quant, []),
        "DynamicQuantV2": partial(dynamic_quant, ["pertoken", "perchannel", "pertensor"]),
    },
    "block_quant": {
        "DynamicBlockQuant": block_quant,
        "DynamicMxQuant": mx_quant,
        "DynamicBlockMxQuant": block_mx_quant,
    },
    "flat_quant": {"FlatQuant": flat_quant},
    "quant_matmul": {
        "QuantBatchMatmulV3": partial(quant_matmul, "pertoken_scale", "scale"),
        "QuantBatchMatmulV4": partial(quant_matmul, "x1_scale", "x2_scale"),
    },
    "swiglu_group": {
        "SwiGluGrad": swiglu_gradient,
        "SwigluGroupGrad": swiglu_group_gradient,
        "SwigluGroupQuant": swiglu_group_quant,
    },
}
