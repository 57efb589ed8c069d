"""Sorting tokens by expert, undoing that, and the gradients of both."""

from functools import partial
from random import Random

import moe_steps as steps
from common import Case, Input, Tables
from moe_layer import Layer, Outputs, combination_gradients, ints, settled, tensor


def permute(ranged: bool, random: Random) -> Case:
    layer = Layer.draw(random)
    x = layer.floats(layer.near(layer.tokens), layer.hidden)
    shape = [layer.tokens] if layer.top_k == 1 and layer.chance() else [layer.tokens, layer.top_k]
    chosen = Input(shape, random.choice(["int32", "int64"]))
    probs = layer.floats(*shape) if ranged and layer.chance() else None
    start, end = layer.window() if ranged else (0, random.choice([0, random.randint(-12, 24)]))
    kept = slice(start, end or None)

    def run() -> Outputs:
        weights = None if probs is None else probs.torch().flatten()[steps.order_of(chosen.torch())][kept]
        return settled(
            steps.dispatch(x.torch(), chosen.torch())[kept], steps.places_of(chosen.torch()), weights
        )

    limit = {"range": [start, end]} if ranged else {"num_out_tokens": end}
    return Case({"tokens": x, "indices": chosen, "probs": probs, **limit}, run)


def permute_gradient(ranged: bool, random: Random) -> Case:
    layer = Layer.draw(random)
    places = ints(layer.near(layer.routes))
    start, end = layer.window() if ranged else (0, places.shape[0])
    rows = layer.floats(end - start, layer.hidden)
    probs = layer.floats(end - start) if ranged and layer.chance() else None

    def run() -> Outputs:
        weights = None if probs is None else probs.torch()[places.torch()].view(-1, layer.top_k)
        return settled(steps.combine(rows.torch(), places.torch(), layer.top_k), weights)

    arguments = {
        "permuted_tokens_output_grad" if ranged else "permuted_output_grad": rows,
        "sorted_indices": places,
        "permuted_probs_output_grad": probs,
        "num_topk": layer.top_k,
        "range": [start, end] if ranged else None,
    }
    return Case(arguments, run)


def unpermute(ranged: bool, random: Random) -> Case:
    layer = Layer.draw(random)
    places = ints(layer.near(layer.routes))
    start, end = layer.window() if ranged else (0, places.shape[0])
    rows = layer.floats(end - start, layer.hidden)
    probs = layer.floats(layer.tokens, layer.top_k) if layer.chance(0.7) else None
    modes = {"num_topk": layer.top_k, "range": [start, end]} if ranged else {}
    return Case(
        {"permuted_tokens": rows, "sorted_indices": places, "probs": probs, **modes},
        lambda: steps.combine(rows.torch(), places.torch(), layer.top_k if ranged else 1, tensor(probs)),
    )


def unpermute_gradient(ranged: bool, random: Random) -> Case:
    layer = Layer.draw(random)
    probs = layer.floats(layer.tokens, layer.top_k) if layer.chance(0.7) else None
    top_k = layer.top_k if ranged or probs is not None else 1
    places = ints(layer.tokens * top_k)
    rows = layer.floats(*places.shape, layer.hidden)
    y = layer.floats(layer.near(layer.tokens), layer.near(layer.hidden))
    inputs = {"permuted_tokens": rows, "unpermuted_tokens_grad": y, "sorted_indices": places, "probs": probs}
    modes = {"range": layer.window(), "topk_num": top_k} if ranged else {}
    return Case({**inputs, **modes}, partial(combination_gradients, rows, places, top_k, probs, y))


TABLES: Tables = {
    "moe_permutation": {
        "MoeTokenPermute": partial(permute, False),
        "MoeTokenPermuteWithEp": partial(permute, True),
        "MoeTokenPermuteGrad": partial(permute_gradient, False),
        "MoeTokenPermuteWithEpGrad": partial(permute_gradient, True),
        "MoeTokenUnpermute": partial(unpermute, False),
        "MoeTokenUnpermuteWithEp": partial(unpermute, True),
        "MoeTokenUnpermuteGrad": partial(unpermute_gradient, False),
        "MoeTokenUnpermuteWithEpGrad": partial(unpermute_gradient, True),
    },
}
