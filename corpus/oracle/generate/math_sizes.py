"""Operators that slice, repeat or pad, or whose dims are the values of their inputs."""

from random import Random
from types import EllipsisType

import numpy as np
import torch
from common import Case, Input, Tables, draw_shape, scalar, vector
from math_axes import draw_axes

Index = slice | int | EllipsisType | None


def slice_by_size(random: Random) -> Case:
    x = Input(draw_shape(random, 1, 4, 0, 8))
    offsets = [random.randint(0, size) for size in x.shape]
    sizes = [random.randint(0, size - offset) for size, offset in zip(x.shape, offsets, strict=True)]
    sizes[random.randrange(len(sizes))] += random.choice([0, 0, 0, 1, 3, -10])

    def run() -> torch.Tensor:
        y = x.torch()
        for axis, (offset, size) in enumerate(zip(offsets, sizes, strict=True)):
            y = y.narrow(axis, offset, size)
        return y

    return Case({"x": x, "offsets": vector(offsets), "size": vector(sizes)}, run)


def draw_step(random: Random) -> int:
    return random.choice([1, 1, 1, 1, 2, 2, 3, -1, -1, -2, 0])


def draw_index(random: Random) -> Index:
    begin, end = (random.choice([None, random.randint(-9, 9)]) for _ in range(2))
    choices: list[Index] = [slice(begin, end, draw_step(random))] * 5
    return random.choice([*choices, random.randint(-5, 5), ..., None])


def mask(bits: list[bool]) -> int | None:
    return sum(bit << position for position, bit in enumerate(bits)) or None


def strided_slice(random: Random) -> Case:
    """Encodes a NumPy index as TensorFlow does."""
    x = Input(draw_shape(random, 1, 4, 1, 8))
    index = [draw_index(random) for _ in range(random.randint(1, len(x.shape) + 1))]
    ranges = [
        item
        if isinstance(item, slice)
        else slice(item, item + 1, 1)
        if isinstance(item, int)
        else slice(0, 0, 1)
        for item in index
    ]
    arguments = {
        "x": x,
        "begin": vector([item.start or 0 for item in ranges]),
        "end": vector([item.stop or 0 for item in ranges]),
        "strides": vector([item.step for item in ranges]),
        "begin_mask": mask([item.start is None for item in ranges]),
        "end_mask": mask([item.stop is None for item in ranges]),
        "ellipsis_mask": mask([item is ... for item in index]),
        "new_axis_mask": mask([item is None for item in index]),
        "shrink_axis_mask": mask([isinstance(item, int) for item in index]),
    }
    return Case(arguments, lambda: x.numpy()[tuple(index)])


def strided_slice_v3(random: Random) -> Case:
    x = Input(draw_shape(random, 2, 4, 4, 9))
    rank = len(x.shape)
    listed = draw_axes(random, rank, 1)[-rank:] if random.random() < 0.7 else None
    axes = listed or list(range(random.randint(1, rank)))
    begin = [random.randint(-4, 4) for _ in axes]
    end = [random.choice([random.randint(-11, 11), 2**63 - 1]) for _ in axes]
    steps = [draw_step(random) for _ in axes] if random.random() < 0.7 else None

    def run() -> np.ndarray:
        index = [slice(None)] * rank
        for entry, axis in enumerate(axes):
            index[axis] = slice(begin[entry], end[entry], steps[entry] if steps else 1)
        return x.numpy()[tuple(index)]

    optional = {"axes": listed and vector(listed), "strides": steps and vector(steps)}
    return Case({"x": x, "begin": vector(begin), "end": vector(end), **optional}, run)


def draw_stretch(random: Random) -> tuple[Input, list[int]]:
    """A tensor and a shape that mostly broadcast, in one direction or both."""
    common = draw_shape(random, 1, 5, 0)
    x = [random.choice([size, size, size, 1, 1, 2]) for size in common[random.randint(0, len(common)) :]]
    shape = [random.choice([size] * 12 + [1, 1, -2]) for size in common[random.choice([0, 0, 0, 1]) :]]
    return Input(x), shape


def broadcast_to(random: Random) -> Case:
    x, shape = draw_stretch(random)
    return Case({"x": x, "shape": vector(shape)}, lambda: np.broadcast_to(x.numpy(), shape))


def expand(random: Random) -> Case:
    """ONNX defines Expand as a product with ones of the shape."""
    x, shape = draw_stretch(random)
    return Case({"x": x, "shape": vector(shape)}, lambda: x.torch() * torch.ones(shape))


def tile(random: Random) -> Case:
    x = Input(draw_shape(random, 1, 4))
    count = random.choice([len(x.shape), len(x.shape), random.randint(1, 5)])
    multiples = draw_shape(random, count, count, -1, 4)
    return Case({"x": x, "multiples": vector(multiples)}, lambda: x.torch().tile(multiples))


def draw_sizes(random: Random, fewest: int) -> list[int]:
    return [random.choice([*range(7), -2]) for _ in range(random.randint(fewest, 4))]


def fill(random: Random) -> Case:
    dims, value = draw_sizes(random, 0), Input([], random.choice(["float16", "int32"]))
    return Case({"dims": vector(dims), "value": value}, lambda: np.full(dims, value.numpy()))


def arange(random: Random) -> Case:
    dtype, unit = random.choice([("int32", 1), ("int64", 1), ("float32", 0.25)])
    start, limit, delta = (random.randint(-bound, bound) * unit for bound in (20, 20, 5))
    closed = random.random() < 0.3
    # Only the deprecated torch.range includes the limit.
    sequence = torch.range if closed else torch.arange
    bounds = {"start": scalar(start, dtype), "limit": scalar(limit, dtype), "delta": scalar(delta, dtype)}
    return Case(
        {**bounds, "is_closed": closed}, lambda: sequence(start, limit, delta, dtype=getattr(torch, dtype))
    )


def one_hot(random: Random) -> Case:
    x, value = Input(draw_shape(random, 0, 4), "int64"), Input([], random.choice(["float16", "int32"]))
    depth, axis = random.randint(1, 9), random.randint(-1, len(x.shape) + 1)

    def run() -> torch.Tensor:
        hot = torch.nn.functional.one_hot(x.torch(), depth).movedim(-1, axis)
        return torch.where(hot == 1, value.torch(), value.torch())

    return Case({"x": x, "depth": scalar(depth), "on_value": value, "off_value": value, "axis": axis}, run)


def scatter_nd(random: Random) -> Case:
    shape, leading = draw_shape(random, 1, 4, 2), draw_shape(random, 1, 2, 2)
    depth = random.randint(1, len(shape) + 1)
    updates = leading + shape[depth:]
    # No dim is 1, so NumPy cannot broadcast where the operator would not.
    updates[random.randrange(len(updates))] += random.choice([0, 0, 0, 1])
    indices, x = Input([*leading, depth], "int64"), Input(updates)

    def run() -> np.ndarray:
        y = np.zeros(shape, np.float32)
        y[tuple(np.moveaxis(indices.numpy(), -1, 0))] = x.numpy()
        return y

    return Case({"indices": indices, "x": x, "shape": vector(shape)}, run)


def torch_pad(x: Input, margins: list[list[int]], mode: str) -> torch.Tensor:
    """PyTorch lists the last axis first, and wants a batch axis in the modes that copy."""
    flat = [margin for pair in reversed(margins) for margin in pair]
    if mode == "constant":
        return torch.nn.functional.pad(x.torch(), flat)
    return torch.nn.functional.pad(x.torch()[None], flat, "replicate" if mode == "edge" else mode)[0]


def draw_margins(random: Random, x: Input, low: int) -> list[list[int]]:
    return [draw_shape(random, 2, 2, low, 4) for _ in x.shape]


def matrix(margins: list[list[int]]) -> Input:
    return Input([len(margins), 2], "int64", [margin for pair in margins for margin in pair])


def pad(random: Random) -> Case:
    x = Input(draw_shape(random, 1, 4, 0))
    margins = draw_margins(random, x, random.choice([0, -3])) + random.choice([[]] * 9 + [[[1, 1]]])
    return Case({"x": x, "paddings": matrix(margins)}, lambda: torch_pad(x, margins, "constant"))


def pad_v3(random: Random) -> Case:
    x = Input(draw_shape(random, 1, 3))
    mode = random.choice(["constant", "edge", "reflect", "circular"] * 4 + ["mean"])
    margins = draw_margins(random, x, -3 if mode == "constant" else 0)
    in_pairs = random.random() < 0.5
    paddings = matrix(margins) if in_pairs else vector([pair[side] for side in (0, 1) for pair in margins])
    return Case(
        {"x": x, "paddings": paddings, "mode": mode, "paddings_contiguous": in_pairs},
        lambda: torch_pad(x, margins, mode),
    )


def mirror_pad(random: Random) -> Case:
    x = Input(draw_shape(random, 1, 3))
    margins = draw_margins(random, x, 0)
    if random.random() < 0.6:
        return Case(
            {"x": x, "paddings": matrix(margins), "mode": "REFLECT"}, lambda: torch_pad(x, margins, "reflect")
        )
    # Only NumPy has this mode, and it mirrors again where the operator refuses, so the margins fit.
    fitted = [[min(margin, size) for margin in pair] for pair, size in zip(margins, x.shape, strict=True)]
    return Case(
        {"x": x, "paddings": matrix(fitted), "mode": "SYMMETRIC"},
        lambda: np.pad(x.numpy(), fitted, "symmetric"),
    )


TABLES: Tables = {
    "slicing": {"Slice": slice_by_size, "StridedSlice": strided_slice, "StridedSliceV3": strided_slice_v3},
    "repetition": {"BroadcastTo": broadcast_to, "Expand": expand, "Tile": tile},
    "from_values": {"Fill": fill, "OneHot": one_hot, "ScatterNd": scatter_nd},
    "range": {"Range": arange},
    "padding": {"Pad": pad, "PadV3": pad_v3, "MirrorPad": mirror_pad},
}
