"""Resizing and upsampling, from interpolate. A gradient is what autograd gives for it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from random import Random

import torch
from common import Case, Input, Tables, vector
from torch.nn import functional

SPATIAL_RANKS = {"ND1": 1, "ND2": 2, "ND3": 3, "NCHW": 2, "NHWC": 2, "NCDHW": 3, "NDHWC": 3}
EITHER = ["NCHW", "NHWC"]
# Exact in binary, so that the precision of a product cannot matter.
SCALES = [0.125, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0]


@dataclass(frozen=True)
class Resize:
    """One forward call. `shape` has the channels second, whatever the layout."""

    mode: str
    layout: str
    shape: list[int]
    sizes: list[int]
    scales: list[float] | None = None

    def arranged(self, shape: list[int]) -> list[int]:
        return [shape[0], *shape[2:], shape[1]] if self.layout.endswith("C") else shape

    def image(self, shape: list[int]) -> Input:
        return Input(self.arranged(shape), format="ND" if self.layout[-1].isdigit() else self.layout)

    def in_layout(self, y: torch.Tensor) -> torch.Tensor:
        return y.movedim(1, -1) if self.layout.endswith("C") else y

    def run(self, x: torch.Tensor) -> torch.Tensor:
        mode = self.mode.removesuffix("-aa")
        return functional.interpolate(x, self.sizes or None, self.scales, mode, antialias=mode != self.mode)

    def forward(self) -> torch.Tensor:
        return self.in_layout(self.run(torch.zeros(self.shape)))

    def draw_gradient(self, random: Random, axes: int) -> list[int]:
        """The output's shape, or now and then with one of the first `axes` dims off by one."""
        try:
            shape = list(self.run(torch.zeros(self.shape)).shape)
        except (RuntimeError, ValueError):
            shape = list(self.shape)
        if random.random() < 0.25:
            shape[random.randrange(min(axes, len(shape)))] += 1
        return shape

    def backward(self, gradient: list[int]) -> torch.Tensor:
        x = torch.zeros(self.shape, requires_grad=True)
        return self.in_layout(torch.autograd.grad(self.run(x), x, torch.zeros(gradient))[0])


def draw_resize(random: Random, mode: str, layouts: list[str], *, faults: bool = True) -> Resize:
    layout = random.choice(layouts)
    rank = SPATIAL_RANKS[layout]
    shape = [random.randint(1, 6) for _ in range(rank + 2)]
    sizes = [random.randint(1, 9) for _ in range(rank)]
    fault = random.randrange(12) if faults else None
    if fault == 0:
        sizes[random.randrange(rank)] = random.choice([0, -2])
    elif fault == 1:
        sizes += [2, 3]
    elif fault == 2:
        shape[random.randrange(2, rank + 2)] = 0
    return Resize(mode, layout, shape, sizes)


def draw_scaled(random: Random, mode: str, *, both: bool) -> Resize:
    resize = draw_resize(random, mode, ["NCDHW"])
    if random.random() < 0.4:
        return resize
    sizes = resize.sizes if both and random.random() < 0.1 else []
    return replace(resize, sizes=sizes, scales=random.choices(SCALES, k=3))


def by_input(mode: str, layouts: list[str], random: Random) -> Case:
    resize = draw_resize(random, mode, layouts)
    return Case({"x": resize.image(resize.shape), "size": vector(resize.sizes, "int32")}, resize.forward)


def by_attribute(mode: str, layout: str, port: str, random: Random) -> Case:
    resize = draw_resize(random, mode, [layout])
    return Case({port: resize.image(resize.shape), "output_size": resize.sizes}, resize.forward)


def by_size_or_scales(mode: str, random: Random) -> Case:
    resize = draw_scaled(random, mode, both=True)
    arguments = {"x": resize.image(resize.shape), "output_size": resize.sizes, "scales": resize.scales}
    return Case(arguments, resize.forward)


def strip(random: Random) -> Case:
    resize = draw_resize(random, "bilinear", EITHER)
    arguments = {"x": resize.image(resize.shape), "size": vector(resize.sizes, "int32")}
    if min(resize.sizes) < 1 or random.random() < 0.4:
        return Case(arguments, resize.forward)
    width = random.randint(1, resize.sizes[1])
    start = random.randint(0, resize.sizes[1] - width)
    window = {"split_size": [resize.sizes[0], width], "dst_start_w": start}
    return Case(
        {**arguments, **window}, lambda: resize.forward().narrow(resize.layout.index("W"), start, width)
    )


def onnx_resize(random: Random) -> Case:
    resize = draw_resize(random, "nearest", EITHER)
    x = resize.image(resize.shape)
    if random.random() < 0.7:
        return Case(
            {"x": x, "sizes": vector(resize.arranged(resize.shape[:2] + resize.sizes))}, resize.forward
        )
    factors = [random.randint(1, 3), random.randint(1, 3)]
    scaled = replace(resize, sizes=[], scales=[float(factor) for factor in factors])
    return Case({"x": x, "scales": vector(resize.arranged([1, 1, *factors]), "float32")}, scaled.forward)


def draw_signal_or_image(random: Random) -> tuple[Resize, str, Callable[[list[int]], list[int]]]:
    """Also gives the operator's name for the mode, and what makes an image 1 high of a signal."""
    if random.random() < 0.5:
        return draw_resize(random, "bicubic", ["ND2"]), "cubic", list
    return draw_resize(random, "linear", ["ND1"]), "linear", lambda shape: [*shape[:2], 1, *shape[2:]]


def as_image(y: torch.Tensor) -> torch.Tensor:
    return y.unsqueeze(2) if y.dim() == 3 else y


def onnx_by_attribute(random: Random) -> Case:
    resize, mode, lift = draw_signal_or_image(random)
    arguments = {"x": Input(lift(resize.shape), format="NCHW"), "sizes": resize.sizes, "mode": mode}
    return Case(arguments, lambda: as_image(resize.forward()))


def draw_onnx_gradient(random: Random) -> tuple[Resize, str, list[int], Callable[[], torch.Tensor]]:
    resize, mode, lift = draw_signal_or_image(random)
    # The operator is not told the forward sizes, so only a fault in the image can count.
    resize = replace(resize, sizes=[random.randint(1, 9) for _ in resize.shape[2:]])
    gradient = resize.draw_gradient(random, 2)
    return resize, mode, lift(gradient), lambda: as_image(resize.backward(gradient))


def onnx_gradient_by_attribute(random: Random) -> Case:
    resize, mode, gradient, run = draw_onnx_gradient(random)
    return Case({"grads": Input(gradient, format="NCHW"), "original_size": resize.shape, "mode": mode}, run)


def onnx_gradient(random: Random) -> Case:
    resize, mode, gradient, run = draw_onnx_gradient(random)
    swapped = mode == "cubic" and random.random() < 0.5
    order = [2, 3, 0, 1] if swapped else [0, 1, 2, 3]
    arguments = {
        "grads": Input([gradient[axis] for axis in order]),
        "original_size": vector(resize.shape),
        "mode": mode,
        "data_format": "HWNC" if swapped else "NCHW",
    }
    return Case(arguments, lambda: run().permute(order))


def nearest_gradient(random: Random) -> Case:
    resize = draw_resize(random, "nearest", EITHER, faults=False)
    if random.random() < 0.25:
        resize.shape[random.randint(2, 3)] = 0
    gradient = resize.shape[:2] + resize.sizes
    arguments = {"grads": resize.image(gradient), "size": vector(resize.shape[2:], "int32")}
    return Case(arguments, lambda: resize.backward(gradient))


def gradient_by_image(mode: str, layouts: list[str], random: Random, *, placeholders: bool = True) -> Case:
    resize = draw_resize(random, mode, layouts, faults=False)
    gradient = resize.draw_gradient(random, 2)
    image = resize.image(resize.shape)
    arguments: dict[str, object] = {"grads": resize.image(gradient), "original_image": image}
    if placeholders and random.random() < 0.3:
        arguments |= {"original_image": replace(image, shape=[0]), "input_size": image.shape}
    return Case(arguments, lambda: resize.backward(gradient))


def upsampled_gradient(resize: Resize, random: Random) -> Case:
    gradient = resize.draw_gradient(random, 5)
    arguments = {
        "grad_output": resize.image(gradient),
        "input_size": resize.shape,
        "output_size": resize.sizes or None,
        "scales": resize.scales,
    }
    return Case(arguments, lambda: resize.backward(gradient))


def gradient_by_size(mode: str, layout: str, random: Random) -> Case:
    return upsampled_gradient(draw_resize(random, mode, [layout]), random)


def gradient_by_size_or_scales(mode: str, random: Random) -> Case:
    return upsampled_gradient(draw_scaled(random, mode, both=False), random)


TABLES: Tables = {
    "resize": {
        "ResizeBilinearV2": partial(by_input, "bilinear", EITHER),
        "ResizeNearestNeighborV2": partial(by_input, "nearest", EITHER),
        "ResizeBicubicV2": partial(by_input, "bicubic", EITHER),
        "ResizeTrilinear": partial(by_input, "trilinear", ["NCDHW", "NDHWC"]),
        "ResizeLinear": partial(by_input, "linear", ["ND1"]),
        "UpsampleLinear1d": partial(by_input, "linear", ["ND1"]),
        "UpsampleBilinear2d": partial(by_input, "bilinear", ["ND2"]),
        "SyncResizeBilinearV2": strip,
        "Resize": onnx_resize,
        "ResizeD": onnx_by_attribute,
        "ResizeNearestNeighborV2Grad": nearest_gradient,
        "ResizeBilinearV2Grad": partial(gradient_by_image, "bilinear", EITHER),
        "ResizeBicubicV2Grad": partial(gradient_by_image, "bicubic", EITHER),
        "ResizeLinearGrad": partial(gradient_by_image, "linear", ["ND1"]),
        "SyncResizeBilinearV2Grad": partial(gradient_by_image, "bilinear", EITHER, placeholders=False),
        "ResizeGrad": onnx_gradient,
        "ResizeGradD": onnx_gradient_by_attribute,
    },
    "upsample": {
        "UpsampleBicubic2d": partial(by_attribute, "bicubic", "ND2", "input"),
        "UpsampleBicubic2dAA": partial(by_attribute, "bicubic-aa", "ND2", "x"),
        "UpsampleBilinear2dAA": partial(by_attribute, "bilinear-aa", "ND2", "input"),
        "UpsampleNearest": partial(by_attribute, "nearest", "ND2", "x"),
        "ResizeUpsampleTrilinear": partial(by_attribute, "trilinear", "ND3", "input"),
        "UpsampleNearestExact3d": partial(by_attribute, "nearest-exact", "NCDHW", "x"),
        "UpsampleNearest3d": partial(by_size_or_scales, "nearest"),
        "UpsampleTrilinear3d": partial(by_size_or_scales, "trilinear"),
        "UpsampleBicubic2dAAGrad": partial(gradient_by_size, "bicubic-aa", "ND2"),
        "UpsampleBilinear2dAABackward": partial(gradient_by_size, "bilinear-aa", "ND2"),
        "UpsampleBilinear2dGrad": partial(gradient_by_size, "bilinear", "ND2"),
        "UpsampleNearest2dGrad": partial(gradient_by_size, "nearest", "ND2"),
        "UpsampleNearestExact2dGrad": partial(gradient_by_size, "nearest-exact", "ND2"),
        "UpsampleTrilinear3dBackward": partial(gradient_by_size, "trilinear", "ND3"),
        "UpsampleNearest3dGrad": partial(gradient_by_size_or_scales, "nearest"),
        "UpsampleNearestExact3dGrad": partial(gradient_by_size_or_scales, "nearest-exact"),
        "UpsampleTrilinear3dGrad": partial(gradient_by_size_or_scales, "trilinear"),
    },
}
