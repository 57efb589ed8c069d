"""Attention, its sparse kinds, the merging of its results, and paged caches.

Dims start at 2, so that PyTorch does not broadcast one that has been spoilt.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

import torch
from common import Case, Input, Tables, vector
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

HALVES = ("float16", "bfloat16")
COPIES = 8


def spoilt(random: Random, tensor: Input, axes: Sequence[int] | None = None) -> Input:
    """Now and then one dim grows by a prime that is larger than any count or size of heads."""
    shape = list(tensor.shape)
    if random.random() < 0.15:
        shape[random.choice(axes or range(len(shape)))] += 13
    return replace(tensor, shape=shape)


def unpack(x: torch.Tensor, layout: str, heads: int = -1, size: int = -1) -> torch.Tensor:
    """To BNSD. A packed layout holds one sequence."""
    if "H" in layout:
        x, layout = x.unflatten(-1, (heads, size)), layout.replace("H", "ND")
    if "T" in layout:
        x, layout = x.unsqueeze(0), "B" + layout.replace("T", "S")
    return torch.einsum(f"{layout}->BNSD", x)


def pack(x: torch.Tensor, layout: str) -> torch.Tensor:
    if "T" in layout:
        return torch.einsum(f"NTD->{layout}", x.squeeze(0))
    x = torch.einsum(f"BNSD->{layout.replace('H', 'ND')}", x)
    return x.flatten(-2) if "H" in layout else x


def attend(query: torch.Tensor, key: torch.Tensor, value: torch.Tensor) -> torch.Tensor:
    # The fused backends do not check that key and value have the same tokens.
    with sdpa_kernel(SDPBackend.MATH):
        return functional.scaled_dot_product_attention(query, key, value, enable_gqa=True)


def scores(query: torch.Tensor, key: torch.Tensor) -> torch.Tensor:
    """[B, key's N, the group, query's S, key's S]."""
    return query.float().unflatten(1, (key.shape[1], -1)) @ key.float().unsqueeze(2).mT


def statistic(query: torch.Tensor, key: torch.Tensor, copies: int) -> torch.Tensor:
    return scores(query, key).flatten(1, 2).logsumexp(-1, keepdim=True).expand(-1, -1, -1, copies)


@dataclass(frozen=True)
class Sizes:
    dtype: str
    batch: int
    heads: int
    key_heads: int
    tokens: int
    key_tokens: int
    size: int
    value_size: int

    @staticmethod
    def draw(random: Random, layout: str, one_size: bool) -> "Sizes":
        key_heads, size = random.randint(2, 4), random.choice((4, 6, 8))
        return Sizes(
            dtype=random.choice(HALVES),
            batch=1 if "T" in layout else random.randint(2, 4),
            heads=key_heads * random.randint(1, 3),
            key_heads=key_heads,
            tokens=random.randint(2, 7),
            key_tokens=random.randint(2, 9),
            size=size,
            value_size=size if one_size else random.randint(2, size),
        )

    def tensor(self, layout: str, heads: int, tokens: int, size: int) -> Input:
        return Input(list(pack(torch.empty(self.batch, heads, tokens, size), layout).shape), self.dtype)

    def operands(self, random: Random, layout: str) -> dict[str, Input]:
        value = self.tensor(layout, self.key_heads, self.key_tokens, self.value_size)
        return {
            "query": self.tensor(layout, self.heads, self.tokens, self.size),
            "key": spoilt(random, self.tensor(layout, self.key_heads, self.key_tokens, self.size)),
            "value": spoilt(random, value, range(len(layout) - 1)),
        }

    def ends(self, layout: str, query: str, key: str) -> dict[str, Input]:
        return {query: vector([self.tokens]), key: vector([self.key_tokens])} if "T" in layout else {}


def training(backward: bool, random: Random) -> Case:
    layout = random.choice(("BSH", "SBH", "BSND", "BNSD", "TND"))
    sizes = Sizes.draw(random, layout, one_size=False)
    operands = sizes.operands(random, layout)
    dy = spoilt(random, sizes.tensor(layout, sizes.heads, sizes.tokens, sizes.value_size))

    def run() -> Sequence[torch.Tensor | None]:
        leaves = [operand.torch().requires_grad_() for operand in operands.values()]
        query = unpack(leaves[0], layout, heads=sizes.heads)
        key = unpack(leaves[1], layout, size=query.shape[-1])
        result = pack(attend(query, key, unpack(leaves[2], layout, heads=key.shape[1])), layout)
        if backward:
            return torch.autograd.grad(result, leaves, dy.torch())
        kept = pack(statistic(query, key, COPIES), "TND" if layout == "TND" else "BNSD")
        return kept, kept, None, result

    arguments = {
        **operands,
        "dy": dy if backward else None,
        **sizes.ends(layout, "actual_seq_qlen", "actual_seq_kvlen"),
        "head_num": sizes.heads,
        "input_layout": layout,
        "softmax_out_layout": "same_as_input" if layout == "TND" and not backward else None,
    }
    return Case(arguments, run)


def inference(kind: str, layouts: str, random: Random) -> Case:
    name = random.choice(layouts.split())
    layout, result_layout = name.split("_")[0], name.split("_")[-1]
    own_size = name == "TND" or (kind == "fused" and result_layout not in ("NBSD", "NTD"))
    sizes = Sizes.draw(random, layout, one_size=not own_size)
    if kind == "incremental":
        sizes = replace(sizes, tokens=1)
    operands = sizes.operands(random, layout)
    with_lse = kind == "fused" and random.random() < 0.5

    def run() -> Sequence[torch.Tensor]:
        query = unpack(operands["query"].torch(), layout, sizes.heads)
        key, value = (unpack(operands[port].torch(), layout, sizes.key_heads) for port in ("key", "value"))
        result = pack(attend(query, key, value), result_layout)
        if not with_lse:
            return [result]
        return result, pack(statistic(query, key, 1), "TND" if "T" in layout else "BNSD")

    arguments = {
        **operands,
        **({} if kind == "prompt" else {port: (operands[port],) for port in ("key", "value")}),
        **sizes.ends(layout, "actual_seq_lengths", "actual_seq_lengths_kv"),
        "num_heads": sizes.heads,
        "input_layout": name,
        "num_key_value_heads": sizes.key_heads,
        "softmax_lse_flag": with_lse or None,
    }
    return Case(arguments, run)


def selection(kind: str, random: Random) -> Case:
    """A selection is a mask on the scores, scattered from a row of indices for each token and head of key."""
    layout = "TND" if kind == "blocks" else random.choice(("BSND", "TND"))
    sizes = Sizes.draw(random, layout, one_size=kind == "tokens")
    operands = sizes.operands(random, layout)
    count = random.randint(1, sizes.key_tokens)
    indices = replace(sizes.tensor(layout, sizes.key_heads, sizes.tokens, count), dtype="int32")
    indices = spoilt(random, indices, range(len(layout) - 1))

    def run() -> Sequence[torch.Tensor]:
        query, key, value = (unpack(operand.torch(), layout) for operand in operands.values())
        rows = unpack(indices.torch(), layout).long()
        mask = torch.full((*rows.shape[:-1], key.shape[2]), -torch.inf).scatter(-1, rows, 0.0)
        maxima = (scores(query, key) + mask.unsqueeze(2)).amax(-1)
        result = pack(attend(query, key, value), layout)
        if kind == "tokens":
            kept = pack(maxima.mT, "NTD" if layout == "TND" else "BNSD")
            return result, kept, kept
        kept = pack(maxima.flatten(1, 2).unsqueeze(-1).expand(-1, -1, -1, COPIES), layout)
        return kept, kept, result

    if kind == "tokens":
        modes = {"layout_query": layout, "layout_kv": layout, "return_softmax_lse": True}
        return Case({**operands, "sparse_indices": indices, "scale_value": 1.0, **modes}, run)
    modes = {"head_num": sizes.heads, "input_layout": layout, "selected_block_count": count}
    return Case({**operands, "topk_indices": indices, **modes}, run)


def indexer(random: Random) -> Case:
    layout = random.choice(("BSND", "TND"))
    sizes = Sizes.draw(random, layout, one_size=True)
    query, key, _ = sizes.operands(random, layout).values()
    weights = spoilt(random, replace(query, shape=query.shape[:-1]))
    count = random.randint(1, sizes.key_tokens)

    def run() -> torch.Tensor:
        products = scores(unpack(query.torch(), layout), unpack(key.torch(), layout)).relu()
        factors = unpack(weights.torch().unsqueeze(-1), layout).unflatten(1, products.shape[1:3])
        return pack((factors * products).sum(2).topk(count).indices.int(), layout)

    modes = {"layout_query": layout, "layout_key": layout, "sparse_count": count}
    return Case({"query": query, "key": key, "weights": weights, **modes}, run)


def merge_list(random: Random) -> Case:
    parts, rows, size = random.randint(1, 3), random.randint(2, 9), 8 * random.randint(1, 4)
    result = Input([rows, size], random.choice((*HALVES, "float32")))
    lse = tuple(spoilt(random, Input([rows])) for _ in range(parts))
    results = tuple(spoilt(random, result) for _ in range(parts))

    def run() -> Sequence[torch.Tensor]:
        local, stacked = (torch.stack([part.torch() for part in group]) for group in (lse, results))
        total = local.logsumexp(0)
        return (stacked * (local - total).exp().unsqueeze(-1)).sum(0).to(stacked.dtype), total

    return Case({"lse": lse, "go": results, "update_type": 1, "sp": parts}, run)


def merge_pair(random: Random) -> Case:
    layout = random.choice(("SBH", "TND"))
    kept_layout = "TND" if layout == "TND" else "BNSD"
    sizes = Sizes.draw(random, layout, one_size=True)
    result = sizes.tensor(layout, sizes.heads, sizes.tokens, sizes.size)
    kept = replace(sizes.tensor(kept_layout, sizes.heads, sizes.tokens, COPIES), dtype="float32")
    inputs = {
        "prev_attn_out": result,
        "prev_softmax_max": kept,
        "prev_softmax_sum": kept,
        "cur_attn_out": spoilt(random, result, (0, 1)),
        "cur_softmax_max": spoilt(random, kept),
        "cur_softmax_sum": spoilt(random, kept),
    }

    def run() -> Sequence[torch.Tensor]:
        old, old_max, old_sum, new, new_max, new_sum = (tensor.torch() for tensor in inputs.values())
        maximum = torch.maximum(old_max, new_max)
        shares = old_sum * (old_max - maximum).exp(), new_sum * (new_max - maximum).exp()
        total = shares[0] + shares[1]
        first, second = (
            unpack(part, layout, sizes.heads) * unpack(share / total, kept_layout)[..., :1]
            for part, share in zip((old, new), shares, strict=True)
        )
        return pack(first + second, layout).to(old.dtype), maximum, total

    return Case({**inputs, "input_layout": layout}, run)


def paged(gather: bool, random: Random) -> Case:
    dtype = random.choice((*HALVES, "int8"))
    blocks, block, tokens, heads = (random.randint(2, high) for high in (6, 8, 4, 4))
    sizes = random.randint(2, 9), random.randint(2, 9)
    key, value = (spoilt(random, Input([tokens, heads, size], dtype), (1, 2)) for size in sizes)
    key_cache, value_cache = (Input([blocks, block, heads, size], dtype) for size in sizes)
    slots = torch.arange(tokens)

    def move(rows: Input, cache: Input) -> torch.Tensor:
        store = cache.torch()
        if gather:
            return rows.torch().copy_(store.flatten(0, 1)[slots])
        store.flatten(0, 1).index_copy_(0, slots, rows.torch())
        return store

    indices = (
        {"block_tables": Input([1, blocks], "int32"), "seq_lens": vector([0, tokens], "int32")}
        if gather
        else {"slot_mapping": vector(range(tokens), "int32")}
    )
    return Case(
        {"key": key, "value": value, "key_cache": key_cache, "value_cache": value_cache, **indices},
        lambda: (move(key, key_cache), move(value, value_cache)),
    )


FUSED_LAYOUTS = (
    "BSH BSND BNSD TND NTD BNSD_BSND BSND_BNSD BSH_BNSD BNSD_NBSD BSND_NBSD BSH_NBSD NTD_TND TND_NTD"
)

TABLES: Tables = {
    "attention": {
        "FlashAttentionScore": partial(training, False),
        "FlashAttentionScoreGrad": partial(training, True),
        "PromptFlashAttention": partial(inference, "prompt", "BSH BSND BNSD BNSD_BSND TND"),
        "IncreFlashAttention": partial(inference, "incremental", "BSH BSND BNSD"),
        "FusedInferAttentionScore": partial(inference, "fused", FUSED_LAYOUTS),
        "SparseFlashAttention": partial(selection, "tokens"),
        "NsaSelectedAttention": partial(selection, "blocks"),
        "LightningIndexer": indexer,
        "AttentionUpdate": merge_list,
        "RingAttentionUpdate": merge_pair,
    },
    "paged_cache": {"ScatterPaKvCache": partial(paged, False), "GatherPaKvCache": partial(paged, True)},
}
