"""Matrix products, gathers, normalisations and gated activations."""

from collections.abc import Callable
from functools import partial
from random import Random

import numpy as np
import torch
from common import Case, Input, Tables, draw_shape, scalar, vector
from torch.nn import functional


def spoiled(random: Random, shape: list[int], chance: float = 0.15) -> list[int]:
    """Mostly the shape itself, and otherwise with one dim enlarged."""
    shape = list(shape)
    if shape and random.random() < chance:
        shape[random.randrange(len(shape))] += random.randint(1, 3)
    return shape


def draw_axis(random: Random, rank: int) -> int:
    """Sometimes just out of range."""
    return random.randint(-rank - 1, rank)


def matmul(flags: tuple[str, str], max_batch_rank: int, random: Random) -> Case:
    m, k, n = draw_shape(random, 3, 3, high=9)
    batch = draw_shape(random, 0, max_batch_rank, high=4)
    transposes = [random.random() < 0.5 for _ in flags]

    def operand(matrix: list[int], transposed: bool) -> Input:
        own = [random.choice([dim, dim, 1]) for dim in batch[random.randint(0, len(batch) // 2) :]]
        return Input(spoiled(random, own + (matrix[::-1] if transposed else matrix)))

    x1, x2 = operand([m, k], transposes[0]), operand([k, n], transposes[1])
    bias = Input(spoiled(random, random.choice([[n], [1, n]]))) if random.random() < 0.4 else None

    def run() -> torch.Tensor:
        a, b = (x.torch().mT if flip else x.torch() for x, flip in zip((x1, x2), transposes, strict=True))
        return a @ b if bias is None else (a @ b).add_(bias.torch())

    return Case({"x1": x1, "x2": x2, "bias": bias, **dict(zip(flags, transposes, strict=True))}, run)


def gated(activation: Callable[[torch.Tensor, int], torch.Tensor], random: Random) -> Case:
    x = Input([random.choice([0, 1, 2, 3, 4, 6, 8, 10]) for _ in range(random.randint(1, 5))])
    dim = draw_axis(random, len(x.shape))
    return Case({"x": x, "dim": dim}, lambda: activation(x.torch(), dim))


def swiglu(x: torch.Tensor, dim: int) -> torch.Tensor:
    gate, value = np.split(x.numpy(), 2, axis=dim)
    return functional.silu(torch.from_numpy(gate)) * torch.from_numpy(value)


def gather_v2(random: Random) -> Case:
    batch = draw_shape(random, 0, 2, high=3)
    x = Input(batch + draw_shape(random, 1, 3))
    indices = Input(spoiled(random, batch) + draw_shape(random, 0, 2), "int64")
    rank = len(x.shape)
    axis = random.choice([*range(len(batch), rank + 1), *range(len(batch) - rank, 0), -rank - 1])
    counts_back = len(batch) < len(indices.shape) and random.random() < 0.3
    batch_dims = len(batch) - len(indices.shape) if counts_back else len(batch)

    def take(data: np.ndarray, index: np.ndarray, depth: int) -> np.ndarray:
        if depth == len(batch):
            return np.asarray(np.take(data, index, axis=axis - depth if axis >= 0 else axis))
        return np.stack([take(row, part, depth + 1) for row, part in zip(data, index, strict=True)])

    arguments = {"x": x, "indices": indices, "axis": scalar(axis), "batch_dims": batch_dims}
    return Case(arguments, lambda: take(x.numpy(), indices.numpy(), 0))


def gather_nd(random: Random) -> Case:
    x = Input(draw_shape(random, 1, 4))
    indices = Input([*draw_shape(random, 0, 3), random.randint(1, 4)], "int64")
    return Case({"x": x, "indices": indices}, lambda: x.torch()[indices.torch().unbind(-1)])


def gather_elements(random: Random) -> Case:
    x = Input(draw_shape(random, 1, 4))
    shape = spoiled(random, [random.randint(1, dim) for dim in x.shape], 0.5)
    index = Input(shape + [1] * (random.random() < 0.1), "int64")
    dim = draw_axis(random, len(x.shape))
    return Case({"x": x, "index": index, "dim": dim}, lambda: torch.gather(x.torch(), dim, index.torch()))


def embedding(random: Random) -> Case:
    x = Input(draw_shape(random, 1, 3))
    indices = Input(draw_shape(random, 0, 4, low=0), random.choice(["int32", "int64"]))
    return Case({"x": x, "indices": indices}, lambda: functional.embedding(indices.torch(), x.torch()))


def draw_normalised(random: Random) -> tuple[Input, list[int]]:
    """The data, and mostly some of its last dims."""
    shape = draw_shape(random, 1, 5)
    return Input(shape), spoiled(random, shape[random.randrange(len(shape)) :])


def rms_norm_of(x: torch.Tensor, gamma: torch.Tensor) -> list[torch.Tensor]:
    y = functional.rms_norm(x, list(gamma.shape), gamma)
    return [y, x.square().mean(tuple(range(-gamma.dim(), 0)), keepdim=True).rsqrt()]


def rms_norm(random: Random) -> Case:
    x, last = draw_normalised(random)
    gamma = Input(last)
    return Case({"x": x, "gamma": gamma}, lambda: rms_norm_of(x.torch(), gamma.torch()))


def add_rms_norm(random: Random) -> Case:
    x1, last = draw_normalised(random)
    x2, gamma = Input(spoiled(random, list(x1.shape))), Input(last)

    def run() -> list[torch.Tensor]:
        total = torch.stack([x1.torch(), x2.torch()]).sum(0)
        return [*rms_norm_of(total, gamma.torch()), total]

    return Case({"x1": x1, "x2": x2, "gamma": gamma}, run)


def layer_norm_v3(random: Random) -> Case:
    x, last = draw_normalised(random)
    gamma, beta = Input(last), Input(spoiled(random, last))
    first = len(x.shape) - len(last)
    axes = {
        name: first - random.choice([0, len(x.shape)]) for name in ("begin_norm_axis", "begin_params_axis")
    }
    return Case(
        {"x": x, "gamma": gamma, "beta": beta, **axes},
        lambda: torch.native_layer_norm(x.torch(), x.shape[first:], gamma.torch(), beta.torch(), 1e-5),
    )


def layer_norm_v4(random: Random) -> Case:
    x, last = draw_normalised(random)
    gamma, beta = (Input(spoiled(random, last)) if random.random() < 0.7 else None for _ in range(2))
    weight, bias = (None if given is None else given.torch() for given in (gamma, beta))
    return Case(
        {"x": x, "normalized_shape": vector(last, "int32"), "gamma": gamma, "beta": beta},
        lambda: torch.native_layer_norm(x.torch(), last, weight, bias, 1e-5),
    )


def group_norm(random: Random) -> Case:
    groups = random.randint(1, 4)
    batch, channels = spoiled(random, [random.randint(1, 4), groups * random.randint(1, 4)], 0.4)
    x = Input([batch, channels, *draw_shape(random, 0, 3)])
    gamma, beta = (Input(spoiled(random, [channels])) for _ in range(2))
    pixels = int(np.prod(x.shape[2:]))
    return Case(
        {"x": x, "gamma": gamma, "beta": beta, "num_groups": groups},
        lambda: torch.native_group_norm(
            x.torch(), gamma.torch(), beta.torch(), batch, channels, pixels, groups, 1e-5
        ),
    )


def batch_norm(random: Random) -> Case:
    layout = random.choice(["NCHW", "NHWC", "NCDHW", "NDHWC"])
    x = Input(draw_shape(random, len(layout), len(layout), low=2), format=layout)
    channel_axis = layout.index("C")
    names = ("weight", "bias", "running_mean", "running_var")
    vectors = {name: Input(spoiled(random, [x.shape[channel_axis]], 0.1)) for name in names}

    def run() -> list[torch.Tensor]:
        data = x.torch().movedim(channel_axis, 1)
        weight, bias, mean, variance = (given.torch() for given in vectors.values())
        # The native function below trusts the sizes that this one checks.
        y = functional.batch_norm(data, mean, variance, weight, bias, training=True)
        _, *saved = torch.native_batch_norm(data, weight, bias, mean, variance, True, 0.1, 1e-5)
        return [y.movedim(1, channel_axis), mean, variance, *saved]

    return Case({"x": x, **vectors}, run)


TABLES: Tables = {
    "matmul": {
        "MatMulV3": partial(matmul, ("transpose_x1", "transpose_x2"), 0),
        "BatchMatMulV3": partial(matmul, ("adj_x1", "adj_x2"), 4),
    },
    "gated": {"GLU": partial(gated, functional.glu), "SwiGlu": partial(gated, swiglu)},
    "gather": {
        "GatherV2": gather_v2,
        "GatherNd": gather_nd,
        "GatherElements": gather_elements,
        "Embedding": embedding,
    },
    "normalisation": {
        "RmsNorm": rms_norm,
        "AddRmsNorm": add_rms_norm,
        "LayerNormV3": layer_norm_v3,
        "LayerNormV4": layer_norm_v4,
        "GroupNormV2": group_norm,
        "BatchNormV3": batch_norm,
    },
}
