"""Gates: a softmax over the experts, then a top-k."""

from functools import partial
from random import Random

import torch
from common import Case, Input, Tables
from moe_layer import Layer, Outputs, settled


def softmax_gate(version: int, random: Random) -> Case:
    layer = Layer.draw(random)
    rows = [layer.tokens] if layer.chance() else [random.randint(1, 3), layer.tokens]
    x = layer.floats(*rows, layer.experts)
    finished = Input([*rows[:-1], layer.near(layer.tokens)], "bool") if layer.chance() else None
    k = random.randint(1, layer.experts + 1)
    renorm, flag = random.randint(0, 1), layer.chance()

    def run() -> Outputs:
        scores = x.torch().float().softmax(-1)
        y, chosen = scores.to(x.torch().dtype).topk(k)
        if finished is not None:
            chosen[finished.torch()] = layer.experts
        if version == 2:
            return settled(y, chosen.int(), scores if flag and renorm == 0 else None)
        return y, chosen.int(), torch.arange(y.numel()).int().view(k, -1).T.reshape(y.shape)

    modes = {"renorm": renorm, "output_softmax_result_flag": flag} if version == 2 else {}
    return Case({"x": x, "finished": finished, "k": k, **modes}, run)


def grouped_gate(random: Random) -> Case:
    layer = Layer.draw(random)
    groups = random.randint(1, 4)
    x = layer.floats(layer.tokens, layer.near(groups * layer.experts))
    bias = layer.floats(layer.near(x.shape[1])) if layer.chance() else None
    kept, k, flag = layer.near(random.randint(1, groups)), random.randint(1, 8), layer.chance()

    def run() -> Outputs:
        scores = x.torch().float().softmax(-1)
        grouped = (scores if bias is None else scores + bias.torch()).unflatten(1, (groups, -1))
        best = grouped.amax(-1).topk(kept).indices
        y, chosen = grouped.take_along_dim(best.unsqueeze(-1), 1).flatten(1).topk(k)
        return settled(y.to(x.torch().dtype), chosen.int(), scores if flag else None)

    return Case({"x": x, "bias": bias, "k": k, "k_group": kept, "group_count": groups, "out_flag": flag}, run)


TABLES: Tables = {
    "moe_gating": {
        "MoeGatingTopK": grouped_gate,
        "MoeGatingTopKSoftmax": partial(softmax_gate, 1),
        "MoeGatingTopKSoftmaxV2": partial(softmax_gate, 2),
    },
}
