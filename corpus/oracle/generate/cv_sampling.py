"""Sampling at a grid, and folding columns into an image."""

from dataclasses import dataclass
from functools import partial
from random import Random

import torch
from common import Case, Input, Tables, draw_shape, vector
from torch.nn import functional


def off_by_one(random: Random, shape: list[int], chance: float) -> list[int]:
    axis = random.randrange(len(shape)) if random.random() < chance else None
    return [size + (index == axis) for index, size in enumerate(shape)]


def image(shape: list[int], layout: str) -> Input:
    """`shape` has the channels second."""
    return Input([shape[0], *shape[2:], shape[1]] if layout.endswith("C") else shape, format=layout)


def in_layout(y: torch.Tensor, layout: str) -> torch.Tensor:
    return y.movedim(1, -1) if layout.endswith("C") else y


@dataclass(frozen=True)
class Sampling:
    x: list[int]
    grid: list[int]
    mode: str
    padding: str

    def __call__(self, x: torch.Tensor, grid: torch.Tensor) -> torch.Tensor:
        return functional.grid_sample(x, grid, self.mode, self.padding, align_corners=False)

    def forward(self) -> torch.Tensor:
        return self(torch.zeros(self.x), torch.zeros(self.grid))

    def arguments(self) -> dict[str, object]:
        return {"grid": Input(self.grid), "interpolation_mode": self.mode, "padding_mode": self.padding}


def draw_sampling(random: Random, rank: int) -> Sampling:
    x = draw_shape(random, rank + 2, rank + 2)
    grid = off_by_one(random, [x[0], *draw_shape(random, rank, rank), rank], 0.3)
    if random.random() < 0.05:
        x[-1] = 0
    mode = random.choices(["bilinear", "nearest", "bicubic", "area"], [8, 8, 3, 1])[0]
    return Sampling(x, grid, mode, random.choice(["zeros", "border", "reflection"]))


def grid_sample(random: Random) -> Case:
    rank = random.randint(2, 3)
    sampling = draw_sampling(random, rank)
    last = rank == 2 and random.random() < 0.5
    x = Input(image(sampling.x, "NHWC" if last else "ND").shape)
    return Case({"x": x, **sampling.arguments(), "channel_last": last}, sampling.forward)


def grid_sampler(rank: int, layouts: list[str], random: Random) -> Case:
    sampling = draw_sampling(random, rank)
    layout = random.choice(layouts)
    arguments = {
        "x": image(sampling.x, layout),
        **sampling.arguments(),
        "data_format": layout if rank == 3 else None,
    }
    return Case(arguments, lambda: in_layout(sampling.forward(), layout))


def grid_sampler_gradients(rank: int, layouts: list[str], random: Random) -> Case:
    sampling = draw_sampling(random, rank)
    layout = random.choice(layouts)
    gradient = off_by_one(random, sampling.x[:2] + sampling.grid[1:-1], 0.15)

    def run() -> list[torch.Tensor]:
        x, grid = (torch.zeros(shape, requires_grad=True) for shape in (sampling.x, sampling.grid))
        dx, dgrid = torch.autograd.grad(sampling(x, grid), (x, grid), torch.zeros(gradient))
        return [in_layout(dx, layout), dgrid]

    return Case(
        {"grad": image(gradient, layout), "x": image(sampling.x, layout), **sampling.arguments()}, run
    )


def fold(random: Random) -> Case:
    sizes, kernel = draw_shape(random, 2, 2, high=9), draw_shape(random, 2, 2, high=3)
    window = {
        "dilation": draw_shape(random, 2, 2, high=2),
        "padding": draw_shape(random, 2, 2, low=0, high=2),
        "stride": draw_shape(random, 2, 2, high=3),
    }
    source = torch.zeros(draw_shape(random, 2, 2, high=3) + sizes)
    try:
        columns = list(functional.unfold(source, tuple(kernel), *map(tuple, window.values())).shape)
    except RuntimeError:
        columns = [1, kernel[0] * kernel[1], 1]
    x = Input(off_by_one(random, columns, 0.3))
    arguments = {
        "x": x,
        "output_size": vector(sizes, "int32"),
        "kernel_size": vector(kernel, "int32"),
        **window,
    }
    return Case(
        arguments,
        lambda: functional.fold(x.torch(), tuple(sizes), tuple(kernel), *map(tuple, window.values())),
    )


TABLES: Tables = {
    "grid_sample": {
        "GridSample": grid_sample,
        "GridSampler2D": partial(grid_sampler, 2, ["NCHW"]),
        "GridSampler3D": partial(grid_sampler, 3, ["NCDHW", "NDHWC"]),
        "GridSampler2DGrad": partial(grid_sampler_gradients, 2, ["NCHW", "NHWC", "ND"]),
        "GridSampler3DGrad": partial(grid_sampler_gradients, 3, ["NCDHW", "NDHWC", "ND"]),
    },
    "fold": {"Col2ImV2": fold},
}
