"""Operators that reduce, pick along, join, cut or rearrange axes."""

from collections.abc import Callable
from random import Random

import numpy as np
import torch
from common import Array, Case, Drawer, Input, Tables, draw_shape, scalar, vector

INDEX_DTYPES = {3: torch.int32, 9: torch.int64}


def draw_axis(random: Random, rank: int) -> int:
    """Now and then out of range."""
    return random.randint(-rank - 1, rank)


def draw_axes(random: Random, rank: int, fewest: int) -> list[int]:
    """Different axes in either form, and now and then one out of range."""
    axes = [
        axis - random.choice([0, rank]) for axis in random.sample(range(rank), random.randint(fewest, rank))
    ]
    if random.random() < 0.2:
        axes.append(random.choice([rank, -rank - 1]))
    return axes


def reduction(reduce: Callable[..., Array], dtype: str = "float32", low: int = 0) -> Drawer:
    def draw(random: Random) -> Case:
        x = Input(draw_shape(random, 1, 5, low), dtype)
        axes = draw_axes(random, len(x.shape), 1 if dtype == "bool" else 0)
        keep = random.random() < 0.5
        noop = None if dtype == "bool" else random.random() < 0.5
        return Case(
            {"x": x, "axes": vector(axes), "keep_dims": keep, "noop_with_empty_axes": noop},
            lambda: reduce(x.numpy(), axis=tuple(axes) if axes or noop else None, keepdims=keep),
        )

    return draw


def index_of_extreme(find: Callable[[torch.Tensor, int], torch.Tensor]) -> Drawer:
    def draw(random: Random) -> Case:
        x = Input(draw_shape(random, 1, 5, 0))
        axis, dtype = draw_axis(random, len(x.shape)), random.choice([3, 9])
        return Case(
            {"x": x, "dimension": scalar(axis), "dtype": dtype},
            lambda: find(x.torch(), axis).to(INDEX_DTYPES[dtype]),
        )

    return draw


def extreme_with_index(find: Callable[[torch.Tensor, int, bool], tuple[torch.Tensor, ...]]) -> Drawer:
    def draw(random: Random) -> Case:
        x = Input(draw_shape(random, 1, 5, 0), "float16")
        axis, keep = draw_axis(random, len(x.shape)), random.random() < 0.5
        return Case(
            {"x": x, "dimension": axis, "keep_dims": keep, "indice_dtype": 9},
            lambda: tuple(find(x.torch(), axis, keep))[::-1],
        )

    return draw


def top_k(random: Random) -> Case:
    x = Input(draw_shape(random, 1, 5, 0))
    k, axis, largest = random.randint(-1, 5), draw_axis(random, len(x.shape)), random.random() < 0.5
    return Case(
        {"x": x, "k": scalar(k, "int32"), "dim": axis, "largest": largest, "indices_dtype": 9},
        lambda: torch.topk(x.torch(), k, axis, largest),
    )


def draw_alike(random: Random, shape: list[int]) -> list[int]:
    """Mostly the same shape."""
    if random.random() < 0.9:
        return list(shape)
    return draw_shape(random, max(len(shape), 1), len(shape) + 1)


def concat(axis_argument: Callable[[int], object]) -> Drawer:
    def draw(random: Random) -> Case:
        common = draw_shape(random, 1, 4, 0)
        axis = draw_axis(random, len(common))
        shapes = [draw_alike(random, common) for _ in range(random.randint(1, 4))]
        for shape in shapes:
            shape[axis % len(shape)] = random.randint(0, 6)
        xs = tuple(Input(shape, "float16") for shape in shapes)
        return Case(
            {"x": xs, "concat_dim": axis_argument(axis), "N": len(xs)},
            lambda: np.concatenate([x.numpy() for x in xs], axis),
        )

    return draw


def pack(random: Random) -> Case:
    common = draw_shape(random, 0, 4, 0)
    xs = tuple(Input(draw_alike(random, common)) for _ in range(random.randint(1, 4)))
    axis = draw_axis(random, len(common) + 1)
    return Case({"x": xs, "axis": axis, "N": len(xs)}, lambda: torch.stack([x.torch() for x in xs], axis))


def unpack(random: Random) -> Case:
    x = Input(draw_shape(random, 1, 4, 1, 4))
    axis = draw_axis(random, len(x.shape))
    return Case({"x": x, "num": x.shape[axis % len(x.shape)], "axis": axis}, lambda: x.torch().unbind(axis))


def split(random: Random) -> Case:
    x = Input(draw_shape(random, 1, 4, 0, 12))
    axis, parts = draw_axis(random, len(x.shape)), random.choice([0, 1, 2, 2, 3, 3, 4])
    return Case(
        {"split_dim": scalar(axis, "int32"), "x": x, "num_split": parts},
        lambda: np.split(x.numpy(), parts, axis),
    )


def split_v(random: Random) -> Case:
    shape, sizes = draw_shape(random, 1, 4), draw_shape(random, 1, 4, 0)
    axis = draw_axis(random, len(shape))
    shape[axis % len(shape)] = sum(sizes)
    sizes[0] += random.choice([0, 0, 0, 0, 1, -9])
    x = Input(shape)
    return Case(
        {"x": x, "size_splits": vector(sizes), "split_dim": scalar(axis), "num_split": len(sizes)},
        lambda: torch.split(x.torch(), sizes, axis),
    )


def transpose(random: Random) -> Case:
    x = Input(draw_shape(random, 1, 6, 0))
    rank = len(x.shape)
    perm = random.sample(range(rank), rank)
    if random.random() < 0.3:
        perm[random.randrange(rank)] = draw_axis(random, rank)
    perm = random.choice([perm] * 8 + [perm[1:], [*perm, rank]])
    return Case({"x": x, "perm": vector(perm)}, lambda: x.torch().permute(perm))


def squeeze(random: Random) -> Case:
    x = Input([random.choice([1, 1, 1, 0, 2, 5]) for _ in range(random.randint(1, 5))])
    axes = draw_axes(random, len(x.shape), 0)
    return Case({"x": x, "axis": axes}, lambda: np.squeeze(x.numpy(), tuple(axes) or None))


def unsqueeze(random: Random) -> Case:
    x, count = Input(draw_shape(random, 0, 4, 0)), random.randint(0, 3)
    axes = [draw_axis(random, len(x.shape) + count) for _ in range(count)]
    return Case({"x": x, "axes": axes}, lambda: np.expand_dims(x.numpy(), tuple(axes)))


TABLES: Tables = {
    "reduction": {
        "ReduceSum": reduction(np.sum),
        "ReduceMean": reduction(np.mean, low=1),
        "ReduceProd": reduction(np.prod),
        "ReduceMax": reduction(np.max, low=1),
        "ReduceMin": reduction(np.min, low=1),
        "ReduceAll": reduction(np.all, "bool"),
        "ReduceAny": reduction(np.any, "bool"),
    },
    "selection": {
        "ArgMaxV2": index_of_extreme(torch.argmax),
        "ArgMin": index_of_extreme(torch.argmin),
        "ArgMaxWithValue": extreme_with_index(torch.max),
        "ArgMinWithValue": extreme_with_index(torch.min),
        "TopKV2": top_k,
    },
    "concat": {"ConcatV2": concat(scalar), "ConcatD": concat(int)},
    "split": {"Pack": pack, "Unpack": unpack, "Split": split, "SplitV": split_v},
    "rearrangement": {"Transpose": transpose, "Squeeze": squeeze, "Unsqueeze": unsqueeze},
}
