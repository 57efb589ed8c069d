"""Convolutions, pools and Im2col.

PyTorch refuses some calls that CANN defines: an empty result, or pads above half a pool's kernel.
Those are not drawn.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from random import Random

import torch
from common import Case, Input, Tables, draw_shape, vector
from torch.nn import functional

LAYOUTS = {2: ["NCHW", "NHWC"], 3: ["NCDHW", "NDHWC"]}
FILTER_LAYOUTS = {2: [*LAYOUTS[2], "HWCN"], 3: [*LAYOUTS[3], "DHWCN"]}


def arranged(layout: str, batch: int, channels: int, spatial: list[int]) -> list[int]:
    named = dict(zip(LAYOUTS[len(spatial)][0], [batch, channels, *spatial], strict=True))
    return [named[letter] for letter in layout]


def image(layout: str, batch: int, channels: int, spatial: list[int]) -> Input:
    return Input(arranged(layout, batch, channels, spatial), format=layout)


def channels_first(x: Input) -> torch.Tensor:
    return x.torch().permute([x.format.index(letter) for letter in LAYOUTS[len(x.format) - 2][0]])


def in_layout(y: torch.Tensor, layout: str) -> torch.Tensor:
    return y.movedim(1, layout.index("C"))


@dataclass(frozen=True)
class Window:
    """A window and the image that it slides over. `pads` has both sides of each axis."""

    sizes: list[int]
    kernel: list[int]
    strides: list[int]
    dilations: list[int]
    pads: list[int]

    def extents(self) -> list[int]:
        return [(size - 1) * dilation + 1 for size, dilation in zip(self.kernel, self.dilations, strict=True)]

    def padded(self, x: torch.Tensor, mode: str) -> tuple[torch.Tensor, list[int]]:
        """The image, and the symmetric padding that is left for PyTorch to add."""
        before, after = self.pads[::2], self.pads[1::2]
        none = [0] * len(before)
        if mode == "VALID":
            return x, none
        if mode.startswith("SAME"):
            # What keeps the size at a stride of 1.
            before, after = none, [extent - 1 for extent in self.extents()]
        elif before == after:
            return x, before
        return functional.pad(
            x, [pad for pair in zip(before[::-1], after[::-1], strict=True) for pad in pair]
        ), none


def draw_window(random: Random, rank: int, *, dilated: bool = True, symmetric: bool = False) -> Window:
    """A window that fits, or now and then one that overhangs by far or has a stride of 0."""
    kernel = draw_shape(random, rank, rank, high=4)
    dilations = draw_shape(random, rank, rank, high=3 if dilated else 1)
    pads = [random.randint(0, size // 2) for size in kernel for _ in range(2)]
    if symmetric:
        pads[1::2] = pads[::2]
    window = Window([], kernel, draw_shape(random, rank, rank, high=4), dilations, pads)
    sizes = [extent + random.randint(0, 9) for extent in window.extents()]
    axis, fault = random.randrange(rank), random.random()
    if fault < 0.1:
        kernel[axis] = sizes[axis] + 16
    elif fault < 0.15:
        window.strides[axis] = 0
    return replace(window, sizes=sizes)


def sometimes_more(random: Random, count: int) -> int:
    return count + (random.random() < 0.1)


def convolution(rank: int, modes: list[str], random: Random) -> Case:
    window, layout = draw_window(random, rank), random.choice(LAYOUTS[rank])
    groups, batch, inputs, outputs = draw_shape(random, 4, 4, high=3)
    filters = sometimes_more(random, outputs * groups)
    x = image(layout, batch, sometimes_more(random, inputs * groups), window.sizes)
    weight = image(random.choice(FILTER_LAYOUTS[rank]), filters, inputs, window.kernel)
    bias = Input([sometimes_more(random, filters)]) if random.random() < 0.4 else None
    mode = random.choice(["SPECIFIC"] * 3 + modes)

    def run() -> torch.Tensor:
        data, padding = window.padded(channels_first(x), mode)
        convolve = functional.conv2d if rank == 2 else functional.conv3d
        added = None if bias is None else bias.torch()
        y = convolve(data, channels_first(weight), added, window.strides, padding, window.dilations, groups)
        return in_layout(y, layout)

    attributes = {"groups": groups, "data_format": layout, "pad_mode": mode}
    return Case({"x": x, "filter": weight, "bias": bias, **steps(window, layout), **attributes}, run)


def steps(window: Window, layout: str) -> dict[str, list[int]]:
    return {
        "strides": arranged(layout, 1, 1, window.strides),
        "pads": window.pads,
        "dilations": arranged(layout, 1, 1, window.dilations),
    }


def transposed_convolution(random: Random) -> Case:
    window, layout = draw_window(random, 3, symmetric=True), random.choice(LAYOUTS[3])
    groups, batch, inputs, outputs = draw_shape(random, 4, 4, high=3)
    sizes = draw_shape(random, 3, 3, low=2, high=4)
    x = image(layout, batch, sometimes_more(random, inputs * groups), sizes)
    weight = image(random.choice(FILTER_LAYOUTS[3]), inputs * groups, outputs, window.kernel)
    extra = [random.randrange(max(stride, 1)) for stride in window.strides]
    geometry = (window.strides, window.pads[::2])

    def transpose() -> torch.Tensor:
        data, kernel = channels_first(x), channels_first(weight)
        y = functional.conv_transpose3d(data, kernel, None, *geometry, extra, groups, window.dilations)
        return in_layout(y, layout)

    try:
        stated = list(transpose().shape) if random.random() < 0.7 else [0] * 5
    except RuntimeError:
        stated = [0] * 5
    if any(stated) and random.random() < 0.3:
        stated[layout.index(random.choice("DHW"))] += random.randint(1, 4)

    def gradient() -> torch.Tensor:
        """A stated size is right if the convolution takes it to x."""
        source = channels_first(Input(stated, format=layout)).requires_grad_()
        y = functional.conv3d(source, channels_first(weight), None, *geometry, window.dilations, groups)
        return in_layout(torch.autograd.grad(y, source, channels_first(x))[0], layout)

    tensors = {"input_size": vector(stated, "int32"), "x": x, "filter": weight}
    attributes = {"groups": groups, "data_format": layout, "output_padding": arranged(layout, 0, 0, extra)}
    return Case({**tensors, **steps(window, layout), **attributes}, gradient if any(stated) else transpose)


def draw_pool(random: Random, rank: int, *, dilated: bool, symmetric: bool) -> tuple[Input, Window]:
    window = draw_window(random, rank, dilated=dilated, symmetric=symmetric)
    return image(
        random.choice(LAYOUTS[rank]), random.randint(1, 3), random.randint(1, 4), window.sizes
    ), window


def draw_mode(random: Random) -> tuple[str, bool]:
    """A padding mode, and whether it rounds up."""
    return random.choice(
        [("CALCULATED", False), ("CALCULATED", True)] * 2 + [("SAME", False), ("VALID", False)]
    )


def any_form(random: Random, layout: str, values: list[int]) -> list[int]:
    if len(set(values)) == 1:
        return values[:1]
    return random.choice([values, arranged(layout, 1, 1, values)])


def pooled(
    pool: Callable[..., torch.Tensor], x: Input, window: Window, mode: str, ceil: bool
) -> torch.Tensor:
    data, padding = window.padded(channels_first(x), mode)
    return in_layout(pool(data, window.kernel, window.strides, padding, ceil_mode=ceil), x.format)


def pool2d(average: bool, random: Random) -> Case:
    mode, ceil = draw_mode(random)
    x, window = draw_pool(random, 2, dilated=False, symmetric=ceil)
    if average and ceil:
        # AvgPoolV2 leaves open what becomes of a window that starts outside the image.
        window.strides[:] = [
            min(step, (size + 1) // 2) for step, size in zip(window.strides, window.kernel, strict=True)
        ]
    whole = random.random() < 0.1 and all(window.strides)
    attributes = {
        "ksize": arranged(x.format, 1, 1, window.kernel),
        "strides": arranged(x.format, 1, 1, window.strides),
        "padding_mode": mode,
        "pads": window.pads,
        "data_format": x.format,
        "global_pooling": whole,
        "ceil_mode": ceil,
    }
    pool = functional.avg_pool2d if average else functional.max_pool2d
    used = replace(window, kernel=window.sizes) if whole else window
    return Case({"x": x, **attributes}, lambda: pooled(pool, x, used, "VALID" if whole else mode, ceil))


def max_pool3d(random: Random) -> Case:
    mode, ceil = draw_mode(random)
    x, window = draw_pool(random, 3, dilated=True, symmetric=ceil)
    attributes = {
        "ksize": any_form(random, x.format, window.kernel),
        "strides": any_form(random, x.format, window.strides),
        "padding": mode,
        "pads": window.pads,
        "dilation": arranged(x.format, 1, 1, window.dilations),
        "ceil_mode": int(ceil),
        "data_format": x.format,
    }
    pool = partial(functional.max_pool3d, dilation=window.dilations)
    return Case({"x": x, **attributes}, lambda: pooled(pool, x, window, mode, ceil))


def avg_pool3d_attributes(random: Random, layout: str, window: Window, ceil: bool) -> dict[str, object]:
    return {
        "ksize": any_form(random, layout, window.kernel),
        "strides": any_form(random, layout, window.strides),
        "pads": window.pads[::2] if ceil else window.pads,
        "ceil_mode": ceil,
        "data_format": layout,
    }


def avg_pool3d(random: Random) -> Case:
    ceil = random.random() < 0.5
    x, window = draw_pool(random, 3, dilated=False, symmetric=ceil)
    attributes = avg_pool3d_attributes(random, x.format, window, ceil)
    return Case({"x": x, **attributes}, lambda: pooled(functional.avg_pool3d, x, window, "CALCULATED", ceil))


def max_pool_with_argmax(rank: int, random: Random) -> Case:
    x, window = draw_pool(random, rank, dilated=True, symmetric=True)
    lists = {
        "ksize": window.kernel,
        "strides": window.strides,
        "pads": window.pads[::2],
        "dilation": window.dilations,
    }
    ceil = random.random() < 0.5
    pool = torch.ops.aten.max_pool2d_with_indices if rank == 2 else torch.ops.aten.max_pool3d_with_indices
    return Case(
        {"x": x, **lists, "ceil_mode": ceil, "data_format": x.format, "dtype": 9},
        lambda: [in_layout(y, x.format) for y in pool(channels_first(x), *lists.values(), ceil)],
    )


def im2col(random: Random) -> Case:
    mode, _ = draw_mode(random)
    x, window = draw_pool(random, 2, dilated=True, symmetric=random.random() < 0.5)

    def run() -> torch.Tensor:
        data, padding = window.padded(channels_first(x), mode)
        columns = torch.ops.aten.im2col(data, window.kernel, window.dilations, padding, window.strides)
        # PyTorch flattens the grid of windows; a convolution with the same window keeps it.
        kernel = torch.zeros(1, data.shape[1], *window.kernel)
        grid = functional.conv2d(data, kernel, None, window.strides, padding, window.dilations).shape[2:]
        return in_layout(torch.unflatten(columns, 2, grid), x.format)

    pads = window.pads[::2] if window.pads[::2] == window.pads[1::2] else window.pads
    lists = {"ksizes": window.kernel, "strides": window.strides, "dilations": window.dilations, "pads": pads}
    return Case({"x": x, **lists, "padding_mode": mode}, run)


def adaptive_avg_pool(rank: int, random: Random) -> Case:
    # PyTorch takes some calls with too many axes or a target of all ones by a shortcut that checks nothing.
    x = Input(draw_shape(random, rank + 1, rank + 2))
    target = draw_shape(random, rank, rank + (random.random() < 0.2), low=2, high=8)
    if random.random() < 0.1:
        target[random.randrange(rank)] = -1
    if random.random() < 0.1:
        x = Input(x.shape[-rank:])
    if rank == 2:
        return Case(
            {"x": x, "output_size": target}, lambda: torch.ops.aten.adaptive_avg_pool2d(x.torch(), target)
        )
    layout = random.choice(LAYOUTS[3])

    def run() -> torch.Tensor:
        channel_axis = -1 if layout == "NDHWC" else -4
        y: torch.Tensor = torch.ops.aten.adaptive_avg_pool3d(x.torch().movedim(channel_axis, -4), target)
        return y.movedim(-4, channel_axis)

    return Case({"x": x, "output_size": target, "data_format": layout}, run)


TABLES: Tables = {
    "convolution": {
        "Conv2DV2": partial(convolution, 2, ["VALID", "SAME", "SAME_UPPER", "SAME_LOWER"]),
        "Conv3DV2": partial(convolution, 3, ["VALID", "SAME"]),
        "Conv3DTransposeV2": transposed_convolution,
    },
    "pool": {
        "MaxPoolV3": partial(pool2d, False),
        "AvgPoolV2": partial(pool2d, True),
        "MaxPool3D": max_pool3d,
        "AvgPool3D": avg_pool3d,
        "MaxPoolWithArgmaxV3": partial(max_pool_with_argmax, 2),
        "MaxPool3DWithArgmaxV2": partial(max_pool_with_argmax, 3),
        "Im2col": im2col,
    },
    "adaptive_pool": {
        "AdaptiveAvgPool2d": partial(adaptive_avg_pool, 2),
        "AdaptiveAvgPool3d": partial(adaptive_avg_pool, 3),
    },
}
