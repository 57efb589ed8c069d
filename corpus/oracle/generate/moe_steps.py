"""The steps of a mixture of experts in PyTorch, each following its operator's documented formula.

PyTorch broadcasts and gathers where the operators do not, so `stack` joins tensors that have to match.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional


def total(*terms: Tensor | None) -> Tensor:
    return torch.stack([term for term in terms if term is not None]).sum(0)


def order_of(experts: Tensor) -> Tensor:
    return experts.flatten().argsort(stable=True)


def places_of(experts: Tensor) -> Tensor:
    return order_of(experts).argsort().int()


def dispatch(x: Tensor, experts: Tensor) -> Tensor:
    """A copy of each token for each of its experts, in the experts' order."""
    routed = torch.cat([row.expand(chosen.numel(), -1) for row, chosen in zip(x, experts, strict=True)])
    return routed.index_select(0, order_of(experts))


def pad_to_capacity(rows: Tensor, experts: Tensor, expert_count: int, capacity: int) -> Tensor:
    parts = [part[:capacity] for part in rows.split(histogram(experts, expert_count).tolist())]
    return torch.stack([functional.pad(part, (0, 0, 0, capacity - len(part))) for part in parts])


def histogram(experts: Tensor, expert_count: int) -> Tensor:
    return torch.bincount(experts.flatten(), minlength=expert_count)


def quantise_rows(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = rows.float().abs().amax(-1) / 127
    return (rows / scales.unsqueeze(-1)).nan_to_num().round().to(torch.int8), scales.flatten()


def gather(rows: Tensor, places: Tensor) -> Tensor:
    return rows.flatten(0, -2).index_select(0, places)


def combine(rows: Tensor, places: Tensor, top_k: int, weights: Tensor | None = None) -> Tensor:
    routed = gather(rows, places)
    if weights is None:
        return routed.unflatten(0, (-1, top_k)).sum(1)
    return torch.bmm(weights.unsqueeze(1), routed.unflatten(0, weights.shape)).squeeze(1)


def gradients(forward: Callable[..., Tensor], inputs: Sequence[Tensor], gradient: Tensor) -> Sequence[Tensor]:
    leaves = [tensor.requires_grad_() for tensor in inputs]
    return torch.autograd.grad(forward(*leaves), leaves, gradient)
