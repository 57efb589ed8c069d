"""Losses over classes, segments with unsorted ids, and instance statistics."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np
import torch
from common import Case, Input, Tables, draw_shape, scalar
from members import FLOATS, mostly
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class Classes:
    scores: Input
    target: Input
    weight: Input
    reduction: str

    @staticmethod
    def draw(random: Random, ranks: list[int]) -> "Classes":
        rank = random.choice(ranks)
        batch, classes, *rest = shape = draw_shape(random, rank, rank, low=2)
        reduction = random.choice(["none", "mean", "sum"] * 6 + ["max"])
        return Classes(
            Input(shape), mostly(random, [batch, *rest], "int64"), mostly(random, [classes]), reduction
        )

    def arguments(self) -> dict[str, object]:
        return {"target": self.target, "weight": self.weight, "reduction": self.reduction}

    def loss(self, function: Callable[..., Tensor], scores: Tensor) -> Tensor:
        """The documents give a reduced loss the shape [1], where PyTorch has a scalar."""
        loss = function(scores, self.target.torch(), self.weight.torch(), reduction=self.reduction)
        return torch.atleast_1d(loss)

    def draw_gradient(self, random: Random, reduced: list[int]) -> Input:
        if self.reduction == "none":
            return mostly(random, list(self.target.shape))
        return Input([2] if random.random() < 0.1 else reduced)

    def backward(self, function: Callable[..., Tensor], gradient: Input) -> Tensor:
        source = self.scores.torch().requires_grad_()
        return torch.autograd.grad(self.loss(function, source), source, torch.atleast_1d(gradient.torch()))[0]


def cross_entropy(random: Random) -> Case:
    call = Classes.draw(random, [2])
    x = call.scores.torch()
    return Case(
        {"input": call.scores, **call.arguments()},
        lambda: [call.loss(functional.cross_entropy, x), x.log_softmax(1), None, None],
    )


def cross_entropy_gradient(random: Random) -> Case:
    call = Classes.draw(random, [2])
    gradient = call.draw_gradient(random, [])
    arguments = {"grad_loss": gradient, "log_prob": call.scores, **call.arguments()}
    return Case(arguments, lambda: call.backward(functional.cross_entropy, gradient))


def likelihood(random: Random) -> Case:
    call = Classes.draw(random, [2, 4])

    def run() -> list[Tensor | None]:
        loss = call.loss(functional.nll_loss, call.scores.torch())
        total_weight = torch.atleast_1d(call.weight.torch()[call.target.torch()].sum())
        return [loss, None if call.reduction == "none" else total_weight]

    return Case({"x": call.scores, **call.arguments()}, run)


def likelihood_gradient(random: Random) -> Case:
    call = Classes.draw(random, [2, 4])
    gradient = call.draw_gradient(random, [1])
    arguments = {"x": call.scores, "y_grad": gradient, "total_weight": Input([1]), **call.arguments()}
    return Case(arguments, lambda: call.backward(functional.nll_loss, gradient))


def unsorted_segments(reduction: np.ufunc, random: Random) -> Case:
    shape = draw_shape(random, 1, 4)
    x = Input(shape, random.choice(["float16", "float32", "int32"]))
    ids = mostly(random, [*shape, 2][: random.randint(1, len(shape) + 1)], "int32")
    count = random.choice([-1, *range(1, 9)])

    def run() -> np.ndarray:
        segments = (x.numpy()[ids.numpy() == segment] for segment in range(count))
        return np.stack([reduction.reduce(rows, dtype=rows.dtype, initial=0) for rows in segments])

    return Case({"x": x, "segment_ids": ids, "num_segments": scalar(count)}, run)


def sparse_segments_gradient(port: str, reduction: str, random: Random) -> Case:
    gradient = Input(draw_shape(random, 1, 4), random.choice(FLOATS))
    pairs = [random.randint(2, 6)]
    indices, ids = mostly(random, pairs, "int64"), mostly(random, pairs, "int64")
    rows = random.choice([-1, *range(1, 9)])

    def run() -> Tensor:
        grad = gradient.torch()
        source = grad[:1].repeat_interleave(rows, 0).requires_grad_()
        taken = source[indices.torch()]
        zeros = torch.zeros_like(grad)
        y = (
            zeros.index_add(0, ids.torch(), taken)
            if reduction == "sum"
            else zeros.index_reduce(0, ids.torch(), taken, reduction, include_self=False)
        )
        return torch.autograd.grad(y, source, grad)[0]

    arguments = {port: gradient, "indices": indices, "segment_ids": ids, "output_dim0": scalar(rows, "int32")}
    return Case(arguments, run)


def instance_statistics(random: Random) -> Case:
    shape = draw_shape(random, 0, 5, high=12 if random.random() < 0.3 else 5)
    layout = random.choice(["ND", *{4: ["NCHW", "NHWC"], 5: ["NCDHW", "NDHWC"]}.get(len(shape), [])])
    x = Input(shape, random.choice(["float16", "float32"]), format=layout)
    channels = -1 if layout.endswith("C") else 1

    def run() -> list[np.ndarray]:
        data = np.moveaxis(x.numpy().astype(np.float32), channels, 1)
        spatial = tuple(range(2, data.ndim))
        return [np.moveaxis(terms.sum(spatial, keepdims=True), 1, channels) for terms in (data, data**2)]

    return Case({"x": x}, run)


TABLES: Tables = {
    "class_loss": {
        "CrossEntropyLoss": cross_entropy,
        "CrossEntropyLossGrad": cross_entropy_gradient,
        "NLLLoss": likelihood,
        "NLLLossGrad": likelihood_gradient,
    },
    "unsorted_segment": {
        "UnsortedSegmentMax": partial(unsorted_segments, np.maximum),
        "UnsortedSegmentMin": partial(unsorted_segments, np.minimum),
        "UnsortedSegmentProd": partial(unsorted_segments, np.multiply),
        "UnsortedSegmentSum": partial(unsorted_segments, np.add),
    },
    "segment_gradient": {
        "SparseSegmentSumGrad": partial(sparse_segments_gradient, "grad", "sum"),
        "SparseSegmentMeanGrad": partial(sparse_segments_gradient, "x", "mean"),
    },
    "instance_statistics": {"INTrainingReduceV2": instance_statistics},
}
