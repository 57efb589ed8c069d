"""Fused normalisations, their gradients, and the quantisers that follow them.

PyTorch broadcasts where these operators do not, so the compositions stack what must have one shape.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import torch
from common import Case, Input, Tables, draw_shape
from nn_tensors import rms_norm_of, spoiled
from torch import Tensor
from torch.nn import functional

Tensors = dict[str, Tensor]
Outputs = Sequence[Tensor | None]
Shapes = dict[str, list[int]]
EPSILON = 1e-5


def case_of(
    random: Random,
    shapes: Shapes,
    run: Callable[[Tensors], Outputs],
    dtypes: dict[str, str] | None = None,
    **attributes: object,
) -> Case:
    """Inputs of these shapes, one of which is sometimes spoiled. `dtypes["*"]` replaces float32."""
    dtypes = {"*": "float32", **(dtypes or {})}
    victim = random.choice(list(shapes))
    shapes = {**shapes, victim: spoiled(random, shapes[victim], 0.3)}
    inputs = {name: Input(shape, dtypes.get(name, dtypes["*"])) for name, shape in shapes.items()}
    return Case({**inputs, **attributes}, lambda: run({name: x.torch() for name, x in inputs.items()}))


def draw_split(random: Random, most_normalised: int = 2) -> tuple[list[int], list[int]]:
    """The data's shape and its normalised dims. No dim is 1, which would broadcast."""
    last = draw_shape(random, 1, most_normalised, low=2)
    return draw_shape(random, 1, 3, low=2) + last, last


def some(random: Random, shape: list[int], *names: str) -> Shapes:
    """The first few of these optional inputs."""
    return dict.fromkeys(names[: random.randint(0, len(names))], shape)


def total(given: Tensors, *names: str) -> Tensor:
    return torch.stack([given[name] for name in names if name in given]).sum(0)


def layer_norm_of(x: Tensor, given: Tensors) -> tuple[Tensor, Tensor, Tensor]:
    return torch.native_layer_norm(x, given["gamma"].shape, given["gamma"], given.get("beta"), EPSILON)


def rms_of(x: Tensor, given: Tensors) -> Tensor:
    y = functional.rms_norm(x, list(given["gamma"].shape), given["gamma"])
    return y + given.get("beta", 0)


def biased_sum(given: Tensors) -> Tensor:
    return total(given, "x1", "x2") + given.get("bias", 0)


def to_int8(y: Tensor, scale: Tensor, offset: Tensor | int = 0) -> Tensor:
    return (y * scale + offset).round().to(torch.int8)


def per_row(y: Tensor, smooth: Tensor | None = None) -> tuple[Tensor, Tensor]:
    y = y.float() if smooth is None else y.float() * smooth
    scale = y.abs().amax(-1) / 127
    return to_int8(y, scale.unsqueeze(-1).reciprocal()), scale


def gemma_rms_norm(random: Random) -> Case:
    shape, last = draw_split(random)
    return case_of(random, {"x": shape, "gamma": last}, lambda t: rms_norm_of(t["x"], 1 + t["gamma"]))


def add_rms_norm(casts: bool, random: Random) -> Case:
    shape, last = draw_split(random)

    def run(given: Tensors) -> Outputs:
        x = total(given, "x1", "x2")
        y, rstd = rms_norm_of(x.float(), given["gamma"].float())
        return [*([y] if casts else []), y.to(x.dtype), rstd, x]

    return case_of(random, {"x1": shape, "x2": shape, "gamma": last}, run, {"*": "float16"})


def layer_norm(random: Random) -> Case:
    shape, last = draw_split(random)
    first = len(shape) - len(last)

    def run(given: Tensors) -> Outputs:
        x = given["x"]
        y, mean, rstd = torch.native_layer_norm(x, x.shape[first:], given["gamma"], given["beta"], EPSILON)
        return [y, mean, rstd**-2 - EPSILON]

    shapes = {"x": shape, "gamma": last, "beta": last}
    return case_of(random, shapes, run, begin_norm_axis=first, begin_params_axis=-len(last))


def add_layer_norm(random: Random) -> Case:
    shape, last = draw_split(random)
    shapes = {"x1": shape, "x2": shape, "gamma": last, "beta": last}
    shapes |= some(random, random.choice([shape, last]), "bias")
    return case_of(
        random, shapes, lambda t: [*layer_norm_of(biased_sum(t), t), biased_sum(t)], additional_output=True
    )


def deep_norm(random: Random) -> Case:
    shape, last = draw_split(random)

    def run(given: Tensors) -> Outputs:
        y, mean, rstd = layer_norm_of(total(given, "x", "gx"), given)
        return [mean, rstd, y]

    return case_of(random, {"x": shape, "gx": shape, "beta": last, "gamma": last}, run)


def draw_groups(random: Random) -> tuple[list[int], int]:
    groups = random.randint(2, 4)
    return [random.randint(2, 5), groups * random.randint(1, 4), *draw_shape(random, 0, 3)], groups


def group_norm_of(given: Tensors, groups: int) -> tuple[Tensor, Tensor, Tensor]:
    x = given["x"]
    sizes = (x.shape[0], x.shape[1], math.prod(x.shape[2:]))
    return torch.native_group_norm(x, given["gamma"], given.get("beta"), *sizes, groups, EPSILON)


def group_norm(activation: Callable[[Tensor], Tensor], random: Random) -> Case:
    shape, groups = draw_groups(random)

    def run(given: Tensors) -> Outputs:
        y, *statistics = group_norm_of(given, groups)
        return [activation(y), *statistics]

    return case_of(random, {"x": shape, "gamma": shape[1:2], "beta": shape[1:2]}, run, num_groups=groups)


def group_norm_silu_quant(random: Random) -> Case:
    shape, groups = draw_groups(random)

    def run(given: Tensors) -> Outputs:
        y, *statistics = group_norm_of(given, groups)
        return [to_int8(functional.silu(y).movedim(1, -1), given["quantScale"]).movedim(-1, 1), *statistics]

    shapes = {
        "x": shape,
        "gamma": shape[1:2],
        "beta": shape[1:2],
        "quantScale": random.choice([[1], shape[1:2]]),
    }
    return case_of(random, shapes, run, {"*": "float16", "quantScale": "float32"}, num_groups=groups)


def tracked(given: Tensors) -> Tensors:
    """The inputs as leaves of autograd, with a beta if there is none."""
    given = {"beta": torch.zeros_like(given["gamma"]), **given}
    return {name: tensor.requires_grad_() for name, tensor in given.items()}


def check_saved(given: Tensors, computed: Tensor, *names: str) -> None:
    """Raises unless the saved statistics are shaped like those of the forward pass."""
    torch.stack([computed, *(given[name] for name in names)])


def group_norm_grad(swish: bool, random: Random) -> Case:
    shape, groups = draw_groups(random)

    def run(given: Tensors) -> Outputs:
        given = tracked(given)
        y, mean, _ = group_norm_of(given, groups)
        check_saved(given, mean, "mean", "rstd")
        leaves = [given[name] for name in ("x", "gamma", "beta")]
        return torch.autograd.grad(functional.silu(y) if swish else y, leaves, given["dy"])

    saved = [shape[0], groups]
    shapes = {"dy": shape, "mean": saved, "rstd": saved, "x": shape, "gamma": shape[1:2]}
    return case_of(random, shapes | ({"beta": shape[1:2]} if swish else {}), run, num_groups=groups)


def draw_backward(random: Random, data: Sequence[str], statistics: Sequence[str]) -> Shapes:
    shape, last = draw_split(random)
    saved = shape[: -len(last)] + [1] * len(last)
    return {**dict.fromkeys(["dy", *data], shape), **dict.fromkeys(statistics, saved), "gamma": last}


def layer_norm_grad(data: Sequence[str], spread: str, wanted: Sequence[str], random: Random) -> Case:
    def run(given: Tensors) -> Outputs:
        given = tracked(given)
        y, mean, _ = layer_norm_of(total(given, *data), given)
        check_saved(given, mean, "mean", spread)
        return torch.autograd.grad(y, [given[name] for name in wanted], given["dy"])

    return case_of(random, draw_backward(random, data, ["mean", spread]), run)


def rms_norm_grad(random: Random) -> Case:
    def run(given: Tensors) -> Outputs:
        given = tracked(given)
        y, rstd = rms_norm_of(given["x"], given["gamma"])
        check_saved(given, rstd, "rstd")
        return torch.autograd.grad(y, [given["x"], given["gamma"]], given["dy"])

    return case_of(random, draw_backward(random, ["x"], ["rstd"]), run)


def draw_quantisers(random: Random, last: list[int]) -> Shapes:
    return {"scales1": last, "scales2": last} | some(random, last, "zero_points1", "zero_points2")


def twice(y: Tensor, given: Tensors) -> list[Tensor]:
    return [to_int8(y, given[f"scales{n}"], given.get(f"zero_points{n}", 0)) for n in (1, 2)]


def add_rms_norm_quant(random: Random) -> Case:
    shape, last = draw_split(random, 1)

    def run(given: Tensors) -> Outputs:
        x = total(given, "x1", "x2")
        return [*twice(rms_of(x, given), given), x]

    return case_of(random, {"x1": shape, "x2": shape, "gamma": last} | draw_quantisers(random, last), run)


def rms_norm_quant_twice(gives_rstd: bool, random: Random) -> Case:
    shape, last = draw_split(random, 1)

    def run(given: Tensors) -> Outputs:
        y, rstd = rms_norm_of(given["x"], given["gamma"])
        return [*twice(y, given), *([rstd] if gives_rstd else [])]

    shapes = {"x": shape, "gamma": last} | draw_quantisers(random, last)
    return case_of(random, shapes, run, output_rstd=gives_rstd or None)


def quantise_with_one_scale(normalise: Callable[..., Tensor], random: Random) -> Case:
    shape, last = draw_split(random, 1)

    def run(given: Tensors) -> Outputs:
        y = normalise(given["x"], given["x"].shape[-1:]) * given["gamma"] + given["beta"]
        return [to_int8(y, given["scale"], given["offset"])]

    # Only the last dims are spoiled, since a gamma of several rows would broadcast.
    gamma, beta = ([1, *spoiled(random, last, 0.1)] for _ in range(2))
    fixed = {"gamma": Input(gamma, "float16"), "beta": Input(beta, "float16")}
    tensors = {name: given.torch() for name, given in fixed.items()}
    shapes = {"x": shape, "scale": [1], "offset": [1]}
    return case_of(random, shapes, lambda t: run(t | tensors), {"*": "float16", "offset": "int8"}, **fixed)


def add_layer_norm_quant(random: Random) -> Case:
    shape, last = draw_split(random, 1)
    mode = random.choice(["static", "dynamic"])

    def run(given: Tensors) -> Outputs:
        x = biased_sum(given)
        y = layer_norm_of(x, given)[0]
        if mode == "static":
            return [*twice(y, given), x]
        (y1, scale1), (y2, scale2) = per_row(y, given["scales1"]), per_row(y, given["scales2"])
        return [y1, y2, x, scale1, scale2]

    shapes = {"x1": shape, "x2": shape} | dict.fromkeys(["gamma", "beta", "scales1", "scales2"], last)
    shapes |= some(random, last, "bias")
    return case_of(random, shapes, run, {"*": "float16"}, quant_mode=mode, additional_output=True)


def quantize_add_layer_norm(scales: Sequence[str], random: Random) -> Case:
    shape, last = draw_split(random, 1)

    def run(given: Tensors) -> Outputs:
        x = biased_sum(given)
        return [*(to_int8(layer_norm_of(x, given)[0], given[name]) for name in scales), x]

    shapes = {"x1": shape, "x2": shape} | dict.fromkeys(["gamma", "beta", "bias", *scales], last)
    return case_of(random, shapes, run, dtype=2, additional_output=True)


def rms_norm_dynamic_quant(random: Random) -> Case:
    shape, last = draw_split(random, 1)
    shapes = {"x": shape, "gamma": last} | some(random, last, "smooth_scales", "beta")
    return case_of(
        random, shapes, lambda t: per_row(rms_of(t["x"], t), t.get("smooth_scales")), {"*": "float16"}
    )


def add_rms_norm_dynamic_quant(between: Callable[[Tensor, Tensor], Outputs], random: Random) -> Case:
    """`between` makes the outputs between the results and their scales, from the sum and its norm."""
    shape, last = draw_split(random, 1)

    def run(given: Tensors) -> Outputs:
        x = total(given, "x1", "x2")
        y = rms_of(x, given)
        (y1, scale1), (y2, scale2) = per_row(y, given["smooth_scale1"]), per_row(y, given["smooth_scale2"])
        return [y1, y2, *between(x, y), scale1, scale2]

    shapes = {"x1": shape, "x2": shape} | dict.fromkeys(["gamma", "smooth_scale1", "smooth_scale2"], last)
    return case_of(random, shapes, run, {"*": "float16"})


def multi_add_rms_norm_dynamic_quant(random: Random) -> Case:
    """The list repeats one addend, which leaves every shape as it is."""
    case = add_rms_norm_dynamic_quant(lambda x, y: [x, y], random)
    return Case({**case.arguments, "x1": (case.arguments["x1"],) * random.randint(1, 5)}, case.run)


def swiglu_of(x: Tensor, axis: int) -> Tensor:
    gate, value = x.unflatten(axis, (2, -1)).unbind(axis % x.dim())
    return functional.silu(gate) * value


def swi_glu_quant(random: Random) -> Case:
    shape = [*draw_shape(random, 1, 3), 2 * random.randint(1, 8)]
    scale = Input([1])
    return case_of(
        random, {"x": shape}, lambda t: per_row(swiglu_of(t["x"], -1), scale.torch()), smooth_scales=scale
    )


def dequant_swiglu_quant(random: Random) -> Case:
    shape = draw_shape(random, 2, 4, low=2)
    axis = random.choice([-1, random.randrange(len(shape))])
    shape[axis] *= 2

    def run(given: Tensors) -> Outputs:
        x = given["x"] * given["weight_scale"] * given["activation_scale"].unsqueeze(-1)
        return per_row(swiglu_of(x, axis))

    shapes = {"x": shape, "weight_scale": shape[-1:], "activation_scale": shape[:-1]}
    return case_of(random, shapes, run, {"x": "int32"}, quant_mode="dynamic", activate_dim=axis)


TABLES: Tables = {
    "fused_norm": {
        "GemmaRmsNorm": gemma_rms_norm,
        "InplaceAddRmsNorm": partial(add_rms_norm, False),
        "AddRmsNormCast": partial(add_rms_norm, True),
        "LayerNorm": layer_norm,
        "AddLayerNorm": add_layer_norm,
        "InplaceAddLayerNorm": add_layer_norm,
        "DeepNorm": deep_norm,
        "GroupNorm": partial(group_norm, torch.clone),
        "GroupNormSilu": partial(group_norm, functional.silu),
        "GroupNormSwish": partial(group_norm, functional.silu),
    },
    "norm_gradient": {
        "LayerNormGrad": partial(layer_norm_grad, ["x"], "variance", ["x", "gamma", "beta"]),
        "LayerNormGradV3": partial(layer_norm_grad, ["x"], "rstd", ["x", "gamma", "beta"]),
        "AddLayerNormGrad": partial(layer_norm_grad, ["x1", "x2"], "rstd", ["x1", "gamma", "beta"]),
        "DeepNormGrad": partial(layer_norm_grad, ["x", "gx"], "rstd", ["x", "gx", "beta", "gamma"]),
        "RmsNormGrad": rms_norm_grad,
        "GroupNormGrad": partial(group_norm_grad, False),
        "GroupNormSwishGrad": partial(group_norm_grad, True),
    },
    "norm_quant": {
        "AddRmsNormQuant": add_rms_norm_quant,
        "AddRmsNormQuantV2": add_rms_norm_quant,
        "RmsNormQuant": partial(quantise_with_one_scale, functional.rms_norm),
        "RmsNormQuantV2": partial(rms_norm_quant_twice, False),
        "RmsNormQuantV3": partial(rms_norm_quant_twice, True),
        "LayerNormQuant": partial(quantise_with_one_scale, functional.layer_norm),
        "AddLayerNormQuant": add_layer_norm_quant,
        "QuantizeAddLayerNorm": partial(quantize_add_layer_norm, ["scales"]),
        "DuaQuantizeAddLayerNorm": partial(quantize_add_layer_norm, ["scales1", "scales2"]),
        "GroupNormSiluQuant": group_norm_silu_quant,
        "RmsNormDynamicQuant": rms_norm_dynamic_quant,
        "AddRmsNormDynamicQuant": partial(add_rms_norm_dynamic_quant, lambda x, _: [x]),
        "AddRmsNormDynamicQuantV2": partial(add_rms_norm_dynamic_quant, lambda x, y: [y.float(), y, x]),
        "MultiAddRmsNormDynamicQuant": multi_add_rms_norm_dynamic_quant,
        "SwiGluQuant": swi_glu_quant,
        "DequantSwigluQuant": dequant_swiglu_quant,
    },
}
