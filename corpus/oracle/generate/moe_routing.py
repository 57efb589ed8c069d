"""Routing tokens to experts and back."""

from functools import partial
from random import Random

import moe_steps as steps
import torch
from common import Case, Input, Tables
from moe_layer import Layer, Outputs, combination_gradients, ints, settled, tensor
from torch import Tensor


def route_by_rows(quantised: bool, random: Random) -> Case:
    layer = Layer.draw(random)
    x = layer.floats(layer.near(layer.tokens), layer.hidden)
    rows, chosen = ints(layer.tokens, layer.near(layer.top_k)), ints(layer.tokens, layer.top_k)
    active = x.shape[0] + random.randint(0, 20)

    def run() -> Outputs:
        keys, _ = torch.stack([chosen.torch(), rows.torch()])
        expanded = steps.dispatch(x.torch(), keys)
        expanded = (expanded * 0.5 + 1).round().to(torch.int8) if quantised else expanded
        return expanded, steps.places_of(keys), keys.flatten().sort().values

    parameters = {"scale": 0.5, "offset": 1.0} if quantised else {}
    return Case({"x": x, "row_idx": rows, "expert_idx": chosen, "active_num": active, **parameters}, run)


def route_v2(quantised: bool, random: Random) -> Case:
    layer = Layer.draw(random)
    x, chosen = layer.floats(layer.near(layer.tokens), layer.hidden), ints(layer.tokens, layer.top_k)
    padded, dynamic, before = layer.chance(), quantised and layer.chance(), layer.chance()
    active, counting = random.choice([0, random.randint(1, 20)]), random.randint(0, 2)
    capacity = random.randint(1, layer.tokens - 1)

    def run() -> Outputs:
        rows, scales = steps.dispatch(x.torch(), chosen.torch()), None
        if padded:
            rows = steps.pad_to_capacity(rows, chosen.torch(), layer.experts, capacity)
        else:
            rows = rows[: active or None]
        if quantised:
            rows, scales = steps.quantise_rows(rows) if dynamic else (rows.round().to(torch.int8), None)
        counts = steps.histogram(chosen.torch(), layer.experts).int()
        tallies = (counts if counting and not padded else None, counts if before and padded else None)
        return settled(rows, steps.places_of(chosen.torch()), *tallies, scales)

    static = Input([1]) if quantised and not dynamic else None
    arguments = {
        "x": x,
        "expert_idx": chosen,
        "scale": static,
        "offset": static,
        "active_num": active,
        "expert_capacity": capacity,
        "expert_num": layer.experts,
        "drop_pad_mode": int(padded),
        "expert_tokens_count_or_cumsum_flag": counting,
        "expert_tokens_before_capacity_flag": before,
        "quant_mode": int(dynamic) if quantised else None,
    }
    return Case(arguments, run)


def route_v3(random: Random) -> Case:
    layer = Layer.draw(random)
    x, chosen = layer.floats(layer.near(layer.tokens), layer.hidden), ints(layer.tokens, layer.top_k)
    padded, dynamic, counted = layer.chance(0.3), layer.chance(), layer.chance(0.7)
    start, end = (0, layer.experts) if padded else sorted(random.sample(range(layer.experts + 1), 2))
    capacity = random.randint(1, layer.tokens)
    scale = Input([layer.near(layer.tokens)]) if not dynamic and layer.chance() else None

    def route(source: Tensor) -> Tensor:
        rows = steps.dispatch(source, chosen.torch())
        return steps.pad_to_capacity(rows, chosen.torch(), layer.experts, capacity) if padded else rows

    def run() -> Outputs:
        rows = route(x.torch())
        scales = None if scale is None else route(scale.torch().unsqueeze(1)).flatten()
        if dynamic:
            rows, scales = steps.quantise_rows(rows)
        counts = steps.histogram(chosen.torch(), layer.experts)[start:end] if counted else None
        return settled(rows, steps.places_of(chosen.torch()), counts, scales)

    arguments = {
        "x": x,
        "expert_idx": chosen,
        "scale": scale,
        "expert_capacity": capacity if padded else None,
        "expert_num": layer.experts,
        "drop_pad_mode": int(padded),
        "expert_tokens_num_type": 1,
        "expert_tokens_num_flag": counted,
        "quant_mode": 1 if dynamic else -1,
        "active_expert_range": [start, end],
    }
    return Case(arguments, run)


def route_gradient(random: Random) -> Case:
    layer = Layer.draw(random)
    places, padded = ints(layer.near(layer.routes)), layer.chance()
    active = 0 if padded or layer.chance() else random.randint(1, layer.routes)
    slots = [layer.experts, random.randint(1, 3)] if padded else [active or places.shape[0]]
    rows = layer.floats(*slots, layer.hidden)
    modes = {"top_k": layer.top_k, "drop_pad_mode": int(padded), "active_num": active}
    return Case(
        {"grad_expanded_x": rows, "expanded_row_idx": places, **modes},
        lambda: steps.combine(rows.torch(), places.torch(), layer.top_k),
    )


def finalize(version: int, random: Random) -> Case:
    layer = Layer.draw(random)
    mode = random.randint(0, 3) if version == 2 else 0
    places = ints(layer.near(layer.routes))
    rows = layer.floats(*([layer.experts, random.randint(1, 3)] if mode % 2 else places.shape), layer.hidden)
    x1 = layer.floats(layer.near(layer.tokens), layer.hidden) if version == 1 or layer.chance() else None
    x2 = x1 if layer.chance() else None
    bias = layer.floats(layer.experts, layer.near(layer.hidden)) if version == 1 or layer.chance() else None
    scales = layer.floats(layer.tokens, layer.top_k) if version == 1 or layer.chance() else None
    chosen = None if bias is None else ints(layer.tokens, layer.top_k)

    def run() -> Tensor:
        y = steps.combine(rows.torch(), places.torch(), layer.top_k, tensor(scales))
        offsets = None
        if bias is not None and chosen is not None:
            offsets = steps.combine(bias.torch(), chosen.torch().flatten(), layer.top_k, tensor(scales))
        return steps.total(y, offsets, tensor(x1), tensor(x2))

    inputs = {
        "expanded_x": rows,
        "expanded_row_idx": places,
        "x1": x1,
        "x2": x2,
        "bias": bias,
        "scales": scales,
    }
    if version == 1:
        return Case({**inputs, "expanded_expert_idx": chosen}, run)
    k = layer.top_k if scales is None or layer.chance() else None
    return Case({**inputs, "expert_idx": chosen, "drop_pad_mode": mode, "k": k}, run)


def finalize_gradient(random: Random) -> Case:
    layer = Layer.draw(random)
    scales = layer.floats(layer.tokens, layer.top_k) if layer.chance(0.7) else None
    places = ints(layer.tokens if scales is None else layer.routes)
    padded, capacity = layer.chance(), random.randint(1, 3)
    active = random.choice([0, random.randint(1, places.shape[0])])
    rows = layer.floats(*([layer.experts, capacity] if padded else [active or places.shape[0]]), layer.hidden)
    y = layer.floats(layer.near(layer.tokens), layer.near(layer.hidden))
    inputs = {"grad_y": y, "expanded_row_idx": places, "expanded_x": rows, "scales": scales}
    sizes = {"active_num": active, "expert_num": layer.experts, "expert_capacity": capacity}
    return Case(
        {**inputs, "drop_pad_mode": int(padded), **sizes},
        partial(combination_gradients, rows, places, 1, scales, y),
    )


def expert_boundaries(random: Random) -> Case:
    routes, experts = ints(random.randint(1, 40)), random.randint(-3, 16)
    return Case(
        {"sorted_experts": routes, "num_experts": experts},
        lambda: torch.searchsorted(routes.torch(), torch.arange(experts), right=True, out_int32=True),
    )


def reroute(version: int, random: Random) -> Case:
    layer = Layer.draw(random)
    x = Input([layer.tokens, layer.hidden], random.choice(["float16", "bfloat16", "int8"]))
    counts = Input([random.randint(1, 4), layer.experts], random.choice(["int32", "int64"]))
    scales = Input([layer.near(layer.tokens)]) if layer.chance() else None
    weights = Input([layer.near(layer.tokens), 1]) if version == 2 and layer.chance() else None

    def run() -> Outputs:
        owners = torch.zeros(len(x.torch()), dtype=torch.int32)

        def reorder(given: Input | None) -> Tensor | None:
            if given is None:
                return None
            return steps.dispatch(given.torch().view(given.shape[0], -1), owners).view(tuple(given.shape))

        totals = counts.torch().sum(0, dtype=counts.torch().dtype)
        return settled(reorder(x), reorder(scales), steps.order_of(owners).int(), totals, reorder(weights))

    inputs = {"tokens": x, "expert_token_num_per_rank": counts, "per_token_scales": scales}
    return Case({**inputs, "expert_topk_weight": weights}, run)


TABLES: Tables = {
    "moe_routing": {
        "MoeInitRouting": partial(route_by_rows, False),
        "MoeInitRoutingQuant": partial(route_by_rows, True),
        "MoeInitRoutingV2": partial(route_v2, False),
        "MoeInitRoutingQuantV2": partial(route_v2, True),
        "MoeInitRoutingV3": route_v3,
        "MoeInitRoutingV2Grad": route_gradient,
        "MoeFinalizeRouting": partial(finalize, 1),
        "MoeFinalizeRoutingV2": partial(finalize, 2),
        "MoeFinalizeRoutingV2Grad": finalize_gradient,
        "MoeComputeExpertTokens": expert_boundaries,
        "MoeReRouting": partial(reroute, 1),
        "MoeReRoutingV2": partial(reroute, 2),
    },
}
