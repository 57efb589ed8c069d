"""Gradients of pools, sorted segments and batch statistics.

A gradient is what autograd gives for the forward pool, which raises if the shapes do not fit.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from random import Random

import torch
from common import Case, Input, Tables, draw_shape, vector
from nn_windows import (
    LAYOUTS,
    Window,
    arranged,
    avg_pool3d_attributes,
    channels_first,
    draw_mode,
    draw_pool,
    in_layout,
    sometimes_more,
)
from torch.nn import functional

MAX_POOLS: dict[int, Callable[..., torch.Tensor]] = {2: functional.max_pool2d, 3: functional.max_pool3d}
AVG_POOLS: dict[int, Callable[..., torch.Tensor]] = {2: functional.avg_pool2d, 3: functional.avg_pool3d}


@dataclass(frozen=True)
class Forward:
    pool: Callable[..., torch.Tensor]
    x: Input
    window: Window
    mode: str = "CALCULATED"
    ceil: bool = False

    def __call__(self, source: torch.Tensor) -> torch.Tensor:
        data, padding = self.window.padded(source, self.mode)
        return self.pool(data, self.window.kernel, self.window.strides, padding, ceil_mode=self.ceil)

    def draw_gradient(self, random: Random) -> Input:
        """Of the output's shape, or now and then with a dim that is off by one."""
        try:
            shape = list(in_layout(self(channels_first(self.x)), self.x.format).shape)
        except RuntimeError:
            shape = list(self.x.shape)
        if random.random() < 0.2:
            shape[random.randrange(len(shape))] += 1
        return replace(self.x, shape=shape)

    def backward(self, gradient: Input) -> torch.Tensor:
        source = channels_first(self.x).requires_grad_()
        (result,) = torch.autograd.grad(self(source), source, channels_first(gradient))
        return in_layout(result, self.x.format)

    def attributes(self) -> dict[str, object]:
        return {
            "ksize": arranged(self.x.format, 1, 1, self.window.kernel),
            "strides": arranged(self.x.format, 1, 1, self.window.strides),
            "data_format": self.x.format,
        }


def images(ports: str, x: Input, gradient: Input) -> dict[str, Input]:
    """The first port is the forward input, or its shape, and the others have the gradient's shape."""
    first, *others = ports.split()
    pooled = {port: replace(gradient, dtype="int64") if port == "argmax" else gradient for port in others}
    return {first: vector(x.shape, "int32") if first == "orig_input_shape" else x, **pooled}


def same_or_valid(pool: Callable[..., torch.Tensor], rank: int, ports: str, random: Random) -> Case:
    x, window = draw_pool(random, rank, dilated=False, symmetric=True)
    forward = Forward(pool, x, window, random.choice(["SAME", "VALID"]))
    gradient = forward.draw_gradient(random)
    padding = {"padding": forward.mode, "pads": [0] * 6 if rank == 3 else None}
    arguments = {**images(ports, x, gradient), **forward.attributes(), **padding}
    return Case(arguments, lambda: forward.backward(gradient))


def in_any_mode(pool: Callable[..., torch.Tensor], ports: str, random: Random) -> Case:
    mode, ceil = draw_mode(random)
    x, window = draw_pool(random, 2, dilated=False, symmetric=ceil)
    # What becomes of a window that overhangs, or starts outside the image, is left open.
    window.kernel[:] = map(min, window.kernel, window.sizes)
    if ceil:
        window.strides[:] = map(min, window.strides, [(size + 1) // 2 for size in window.kernel])
    stated = Forward(pool, x, window, mode, ceil)
    whole = random.random() < 0.1 and all(window.strides)
    forward = Forward(pool, x, replace(window, kernel=window.sizes), "VALID") if whole else stated
    gradient = forward.draw_gradient(random)
    modes = {"padding_mode": mode, "pads": window.pads, "global_pooling": whole, "ceil_mode": ceil}
    arguments = {**images(ports, x, gradient), **stated.attributes(), **modes}
    return Case(arguments, lambda: forward.backward(gradient))


def avg_pool3d(random: Random) -> Case:
    ceil = random.random() < 0.5
    x, window = draw_pool(random, 3, dilated=False, symmetric=ceil)
    forward = Forward(AVG_POOLS[3], x, window, ceil=ceil)
    gradient = forward.draw_gradient(random)
    attributes = avg_pool3d_attributes(random, x.format, window, ceil)
    arguments = {**images("orig_input_shape grads", x, gradient), **attributes}
    return Case(arguments, lambda: forward.backward(gradient))


def through_argmax(rank: int, random: Random) -> Case:
    x, window = draw_pool(random, rank, dilated=True, symmetric=True)
    forward = Forward(
        partial(MAX_POOLS[rank], dilation=window.dilations), x, window, ceil=random.random() < 0.5
    )
    gradient = forward.draw_gradient(random)
    attributes = {
        "ksize": window.kernel,
        "strides": window.strides,
        "pads": window.pads[::2],
        "dtype": 9 if rank == 2 else None,
        "dilation": window.dilations,
        "ceil_mode": forward.ceil,
        "data_format": x.format,
    }
    return Case({**images("x grad argmax", x, gradient), **attributes}, lambda: forward.backward(gradient))


def sorted_segments(reduction: str, sparse: bool, random: Random) -> Case:
    x = Input(draw_shape(random, 1, 4))
    rows = random.randint(1, 6) if sparse else x.shape[0]
    lowest = -2 if random.random() < 0.2 else 0
    ids = vector(sorted(random.randint(lowest, 8) for _ in range(sometimes_more(random, rows))))
    indices = Input([rows], "int32") if sparse else None

    def run() -> torch.Tensor:
        data = x.torch() if indices is None else x.torch().index_select(0, indices.torch())
        return torch.segment_reduce(data, reduction, lengths=torch.bincount(ids.torch()))

    return Case({"x": x, "indices": indices, "segment_ids": ids}, run)


def batch_statistics(rank: int, random: Random) -> Case:
    """A mean and a variance have the shape of the sums."""
    dims = rank + 2 + random.choice([0, 0, 0, 0, 1, -1 - rank])
    x = Input(draw_shape(random, dims, dims, low=2), format=random.choice(LAYOUTS[rank]))
    return Case({"x": x}, lambda: torch.batch_norm_update_stats(channels_first(x), None, None, 0.1))


TABLES: Tables = {
    "pool_gradient": {
        "MaxPoolGrad": partial(same_or_valid, MAX_POOLS[2], 2, "x1 x2 grad"),
        "MaxPoolGradWithArgmax": partial(same_or_valid, MAX_POOLS[2], 2, "x grad argmax"),
        "MaxPool3DGrad": partial(same_or_valid, MAX_POOLS[3], 3, "orig_x orig_y grads"),
        "AvgPoolGrad": partial(same_or_valid, AVG_POOLS[2], 2, "orig_input_shape input_grad"),
        "MaxPoolV3Grad": partial(in_any_mode, MAX_POOLS[2], "orig_input orig_output grad"),
        "AvgPoolV2Grad": partial(in_any_mode, AVG_POOLS[2], "orig_input_shape input_grad"),
        "AvgPool3DGrad": avg_pool3d,
        "MaxPoolGradWithArgmaxV3": partial(through_argmax, 2),
        "MaxPool3DGradWithArgmax": partial(through_argmax, 3),
    },
    "segment": {
        "SegmentSum": partial(sorted_segments, "sum", False),
        "SparseSegmentSum": partial(sorted_segments, "sum", True),
        "SparseSegmentMean": partial(sorted_segments, "mean", True),
    },
    "training_statistics": {
        "BNTrainingReduce": partial(batch_statistics, 2),
        "BN3DTrainingReduce": partial(batch_statistics, 3),
    },
}
