"""What the drawers for mixtures of experts share."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import moe_steps as steps
from common import Input
from torch import Tensor

Outputs = Sequence[Tensor | None]


@dataclass(frozen=True)
class Layer:
    """The sizes of one layer, and inputs that are made of them."""

    random: Random
    tokens: int
    top_k: int
    hidden: int
    experts: int
    dtype: str

    @classmethod
    def draw(cls, random: Random) -> "Layer":
        sizes = (random.randint(low, high) for low, high in ((3, 9), (1, 4), (2, 16), (4, 8)))
        tokens, top_k, hidden, experts = sizes
        return cls(random, tokens, top_k, hidden, experts, random.choice(["float16", "float32", "bfloat16"]))

    @property
    def routes(self) -> int:
        return self.tokens * self.top_k

    def near(self, size: int) -> int:
        """The size, or now and then one more."""
        return size + self.chance(0.15)

    def chance(self, probability: float = 0.5) -> bool:
        return self.random.random() < probability

    def floats(self, *shape: int) -> Input:
        return Input(shape, self.dtype)

    def window(self) -> list[int]:
        return sorted(self.random.sample(range(self.routes + 1), 2))


def ints(*shape: int) -> Input:
    return Input(shape, "int32")


def tensor(given: Input | None) -> Tensor | None:
    return None if given is None else given.torch()


def settled(*outputs: Tensor | None) -> Outputs:
    """A case lists its outputs up to the last one that the documents settle."""
    kept = list(outputs)
    while kept[-1] is None:
        kept.pop()
    return kept


def combination_gradients(rows: Input, places: Input, top_k: int, weights: Input | None, y: Input) -> Outputs:
    inputs = [given.torch() for given in (rows, weights) if given is not None]
    return steps.gradients(lambda x, *rest: steps.combine(x, places.torch(), top_k, *rest), inputs, y.torch())
