"""Grouped matrix products: one `matmul` for each group, joined as the scenario says."""

from random import Random

import torch
from common import Case, Input, Tables
from moe_layer import Layer
from moe_steps import total
from torch import Tensor


def placeholders(dtype: str) -> dict[str, tuple[Input]]:
    dtypes = {
        "bias": "float16" if dtype == "float16" else "float32",
        "scale": "uint64",
        "offset": "float32",
        "antiquant_scale": "float16",
        "antiquant_offset": "float16",
    }
    return {port: (Input([0], unused),) for port, unused in dtypes.items()}


def along_k(x: Input, weight: Input, groups: int) -> Tensor:
    pairs = zip(x.torch().tensor_split(groups), weight.torch().tensor_split(groups), strict=True)
    return torch.stack([rows.T @ columns for rows, columns in pairs])


def along_m(x: Input, weights: list[Tensor]) -> Tensor:
    pairs = zip(x.torch().tensor_split(len(weights)), weights, strict=True)
    return torch.cat([rows @ weight for rows, weight in pairs])


def grouped_product(random: Random) -> Case:
    """A scenario's letters say whether x, weight and y are single or multiple."""
    layer = Layer.draw(random)
    scenario = random.choice(["MMM", "SSS", "SMS", "MMS", "along K"])
    groups, width, depth = random.randint(2, 3), layer.experts, layer.hidden
    transposed = scenario == "SSS" and layer.chance()
    xs = [layer.floats(random.randint(1, 9), depth) for _ in range(groups if scenario[0] == "M" else 1)]
    weights = [layer.floats(layer.near(depth), layer.near(width)) for _ in range(groups)]
    if scenario == "SSS":
        weights = [layer.floats(groups, *weights[0].shape[:: -1 if transposed else 1])]
    elif scenario == "along K":
        weights = [layer.floats(layer.near(xs[0].shape[0]), width)]

    def run() -> Tensor | list[Tensor]:
        if scenario == "along K":
            return along_k(xs[0], weights[0], groups)
        matrices = [weight.torch().mT if transposed else weight.torch() for weight in weights]
        if scenario[0] == "S":
            return along_m(xs[0], list(matrices[0]) if scenario == "SSS" else matrices)
        products = [x.torch() @ matrix for x, matrix in zip(xs, matrices, strict=True)]
        return products if scenario == "MMM" else torch.cat(products)

    arguments = {
        "x": tuple(xs),
        "weight": tuple(weights),
        **placeholders(layer.dtype),
        "group_list": None if scenario[0] == "M" else Input([groups], "int64"),
        "split_item": random.randint(0, 1) + (0 if scenario == "MMM" else 2),
        "transpose_weight": transposed or None,
        "transpose_x": scenario == "along K" or None,
        "group_type": {"MMM": -1, "along K": 2}.get(scenario, 0),
        "out.y": 1 if scenario == "MMS" else None,
    }
    return Case(arguments, run)


def grouped_accumulation(random: Random) -> Case:
    layer = Layer.draw(random)
    dtype, groups = random.choice(["float16", "bfloat16"]), layer.top_k
    x = Input([layer.tokens, layer.hidden], dtype)
    weight = Input([layer.near(layer.tokens), layer.experts], dtype)
    y = Input([layer.near(groups), layer.near(layer.hidden), layer.experts])
    return Case(
        {"x": x, "weight": weight, "group_list": Input([groups], "int64"), "y": y},
        lambda: total(y.torch(), along_k(x, weight, groups).float()),
    )


TABLES: Tables = {
    "grouped_matmul": {"GroupedMatmul": grouped_product, "GroupedMatmulAdd": grouped_accumulation},
}
