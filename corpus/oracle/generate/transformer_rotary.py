"""Rotary position embedding: x * cos + rotate(x) * sin, its gradients, and the operators fused with it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

import torch
from common import Case, Input, Tables, draw_shape
from torch.nn import functional
from transformer_attention import HALVES, spoilt

HALF, INTERLEAVE, QUARTER, INTERLEAVE_HALF = range(4)


def embed(x: torch.Tensor, cos: torch.Tensor, sin: torch.Tensor, mode: int = HALF) -> torch.Tensor:
    if mode == INTERLEAVE_HALF:
        x = x.unflatten(-1, (-1, 2)).mT.flatten(-2)
    pairs = x.unflatten(-1, {INTERLEAVE: (-1, 2, 1), QUARTER: (2, 2, -1)}.get(mode, (1, 2, -1)))
    first, second = pairs.unbind(-2)
    rotated = torch.stack((-second, first), -2).flatten(-3)
    # The result cannot outgrow x.
    return x * cos.expand_as(x) + rotated * sin.expand_as(x)


def draw_heads(random: Random, min_rank: int, max_rank: int) -> Input:
    size = random.choice((4, 8, 8, 12, 16, 16, 6, 7))
    return Input([*draw_shape(random, min_rank - 1, max_rank - 1), size], random.choice(HALVES))


def draw_table(random: Random, x: Input) -> Input:
    shape = [random.choice((1, dim)) for dim in x.shape[:-1]]
    return spoilt(random, replace(x, shape=[*shape, x.shape[-1]]))


def single(backward: bool, random: Random) -> Case:
    x = draw_heads(random, 3, 4)
    table, mode = draw_table(random, x), random.randrange(4)
    dy = spoilt(random, x)

    def run() -> torch.Tensor | Sequence[torch.Tensor]:
        source, cos, sin = leaves = [tensor.torch().requires_grad_() for tensor in (x, table, table)]
        y = embed(source, cos, sin, mode)
        return torch.autograd.grad(y, leaves, dy.torch()) if backward else y

    return Case({"dy": dy if backward else None, "x": x, "cos": table, "sin": table, "mode": mode}, run)


def interleave(random: Random) -> Case:
    x = draw_heads(random, 4, 4)
    table = draw_table(random, x)
    return Case(
        {"x": x, "cos": table, "sin": table},
        lambda: embed(x.torch(), table.torch(), table.torch(), INTERLEAVE_HALF),
    )


def sliced(port: str, random: Random) -> Case:
    x = draw_heads(random, 4, 4)
    start, length = random.randint(0, 4), random.choice((2, 2, 4, 4, 6, 3))
    table = draw_table(random, replace(x, shape=[*x.shape[:-1], length]))

    def run() -> torch.Tensor:
        source = x.torch().requires_grad_()
        part = embed(source.narrow(-1, start, length), table.torch(), table.torch(), INTERLEAVE)
        y = source.slice_scatter(part, -1, start, start + length)
        return y if port == "x" else torch.autograd.grad(y, source, x.torch())[0]

    modes = {"rotary_mode": INTERLEAVE, "partial_slice": [start, start + length]}
    return Case({port: x, "cos": table, "sin": table, **modes}, run)


def pair_gradient(random: Random) -> Case:
    layout = random.choice((1, 2, 4))
    query = draw_heads(random, *((3, 3) if layout == 4 else (4, 4)))
    *tokens, _, size = query.shape
    key = replace(query, shape=[*tokens, random.randint(1, 4), size])
    table = draw_table(random, replace(query, shape=[*tokens, 1, size]))
    gradients = query, spoilt(random, key)

    def run() -> Sequence[torch.Tensor]:
        *sources, cos, sin = leaves = [each.torch().requires_grad_() for each in (query, key, table, table)]
        results = [embed(source, cos, sin) for source in sources]
        return torch.autograd.grad(results, leaves, [gradient.torch() for gradient in gradients])

    embedded = {"grad_query_embed": gradients[0], "grad_key_embed": gradients[1]}
    return Case({**embedded, "cos": table, "sin": table, "query": query, "key": key, "layout": layout}, run)


def from_positions(random: Random) -> Case:
    dtype, tokens, size = random.choice(HALVES), random.randint(2, 7), random.choice((8, 12, 16))
    counts = random.randint(1, 6), random.randint(1, 3)
    query, key = (spoilt(random, Input([tokens, count * size], dtype)) for count in counts)
    sections = [random.randint(1, 2) for _ in range(random.choice((0, 3, 4)))]
    rotated = 2 * (sum(sections) or random.randint(1, 6))
    positions = Input([len(sections), tokens] if sections else [tokens], "int64")
    table = spoilt(random, Input([20, rotated], dtype))

    def angles(half: torch.Tensor) -> torch.Tensor:
        if sections:
            half = torch.cat([part[index] for index, part in enumerate(half.split(sections, -1))], -1)
        return half.repeat(1, 2).unsqueeze(1)

    def turn(rows: Input, count: int) -> torch.Tensor:
        cos, sin = map(angles, table.torch()[positions.torch()].unflatten(-1, (2, -1)).unbind(-2))
        heads = rows.torch().unflatten(-1, (count, size))
        part = embed(heads.narrow(-1, 0, cos.shape[-1]), cos, sin)
        return heads.slice_scatter(part, -1, 0, cos.shape[-1]).flatten(-2)

    tensors = {"positions": positions, "queryIn": query, "keyIn": key, "cosSinCache": table}
    modes = {"numQHeads": counts[0], "numKHeads": counts[1], "headSize": size}
    return Case(
        {**tensors, **modes, "mropeSection": sections or None},
        lambda: (turn(query, counts[0]), turn(key, counts[1])),
    )


def split_and_store(dequantise: bool, random: Random) -> Case:
    dtype = random.choice(HALVES) if dequantise else "float16"
    tokens = draw_shape(random, 1 if dequantise else 2, 2, low=2)
    size, heads, key_heads = random.choice((4, 8, 16)), random.randint(1, 6), random.randint(2, 3)
    sizes = [heads * size, key_heads * size, key_heads * size]
    x = spoilt(random, Input([*tokens, sum(sizes)], dtype), (-1,))
    table = spoilt(random, Input([*tokens, 1, size] if len(tokens) == 2 else [*tokens, size], dtype), (0, -1))
    cache = spoilt(random, Input([tokens[0], 9, key_heads, size], "int8"), (2, 3))

    def store(rows: torch.Tensor) -> torch.Tensor:
        result, rows = cache.torch(), rows if rows.dim() == 4 else rows.unsqueeze(1)
        return result.index_copy_(1, torch.arange(rows.shape[1]), rows.to(torch.int8))

    def run() -> Sequence[torch.Tensor]:
        q, k, v = (part.unflatten(-1, (-1, size)) for part in x.torch().split(sizes, -1))
        angles = table.torch() if len(tokens) == 2 else table.torch().unsqueeze(1)
        q, k = embed(q, angles, angles), embed(k, angles, angles)
        return q, k, v, store(k), store(v)

    starts, scale = Input(tokens[:1], "int32"), Input([key_heads, size])
    own = (
        {"x": x, "indices": starts, "scale_k": scale, "scale_v": scale}
        if dequantise
        else {
            "qkv": x,
            "indice": starts,
            "quant_scale": Input([size]),
            "quant_offset": Input([size], "int32"),
        }
    )
    shared = {"cos": table, "sin": table, "k_cache": cache, "v_cache": cache}
    return Case({**own, **shared, "size_splits": sizes, "kv_output": True}, run)


def normalise_and_store(random: Random) -> Case:
    dtype, apart = random.choice(HALVES), random.random() < 0.5
    batch, heads, tokens = random.randint(2, 3), random.randint(1, 2), random.randint(2, 5)
    rotated, rest, value_size = 2 * random.randint(1, 4), random.randint(2, 9), random.randint(2, 9)
    kv = Input([batch, heads, tokens, rotated + rest], dtype)
    v = replace(kv, shape=[batch, heads, tokens, value_size]) if apart else None
    gamma = Input([rotated + rest if apart else rest], dtype)
    table = spoilt(random, Input([batch, 1, random.choice((1, tokens)), rotated], dtype))
    k_cache, ckv_cache = (
        spoilt(random, Input([4, 16, heads, size], dtype))
        for size in ((rotated + rest, value_size) if apart else (rotated, rest))
    )

    def store(cache: Input, rows: torch.Tensor) -> torch.Tensor:
        result = cache.torch()
        result.flatten(0, 1).index_copy_(0, torch.arange(batch * tokens), rows.transpose(1, 2).flatten(0, 1))
        return result

    def run() -> Sequence[torch.Tensor]:
        normal = functional.rms_norm(kv.torch()[..., : gamma.shape[0]], list(gamma.shape), gamma.torch())
        turn = partial(embed, cos=table.torch(), sin=table.torch(), mode=INTERLEAVE_HALF)
        if v is None:
            key, value = turn(kv.torch()[..., rest:]), normal
        else:
            key, value = torch.cat((turn(normal[..., :rotated]), normal[..., rotated:]), -1), v.torch()
        return store(k_cache, key), store(ckv_cache, value), key, value

    tensors = {
        "kv": kv,
        "gamma": gamma,
        "cos": table,
        "sin": table,
        "index": Input([batch * tokens], "int64"),
    }
    caches = {"k_cache": k_cache, "ckv_cache": ckv_cache}
    return Case({**tensors, **caches, "v": v, "cache_mode": "PA_BNSD", "is_output_kv": True}, run)


TABLES: Tables = {
    "rotary": {
        "RotaryPositionEmbedding": partial(single, False),
        "RotaryPositionEmbeddingGrad": partial(single, True),
        "InterleaveRope": interleave,
        "InplacePartialRotaryMul": partial(sliced, "x"),
        "InplacePartialRotaryMulGrad": partial(sliced, "dy"),
        "ApplyRotaryPosEmbGrad": pair_gradient,
        "RopeWithSinCosCache": from_positions,
    },
    "rotary_cache": {
        "RopeQuantKvcache": partial(split_and_store, False),
        "DequantRopeQuantKvcache": partial(split_and_store, True),
        "KvRmsNormRopeCache": normalise_and_store,
    },
}
