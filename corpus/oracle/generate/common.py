"""What the modules that draw oracle cases share.

A module defines `TABLES: Tables`. A drawer takes a seeded `Random` and returns a `Case`, whose
`run` really calls PyTorch or NumPy.
"""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch

Array = torch.Tensor | np.ndarray | np.generic


@dataclass(frozen=True)
class Input:
    """A tensor as a case writes it. `values` makes it a constant."""

    shape: Sequence[int]
    dtype: str = "float32"
    values: Sequence[float] | None = None
    format: str = "ND"

    def __str__(self) -> str:
        values = "" if self.values is None else "{" + ",".join(map(str, self.values)) + "}"
        layout = "" if self.format == "ND" else "@" + self.format
        return f"{self.dtype}{spell(list(self.shape))}{values}{layout}"

    def torch(self) -> torch.Tensor:
        dtype = getattr(torch, self.dtype)
        if self.values is None:
            return torch.zeros(tuple(self.shape), dtype=dtype)
        return torch.tensor(self.values, dtype=dtype).reshape(tuple(self.shape))

    def numpy(self) -> np.ndarray:
        return self.torch().numpy()


def scalar(value: float, dtype: str = "int64") -> Input:
    return Input([], dtype, [value])


def vector(values: Sequence[float], dtype: str = "int64") -> Input:
    return Input([len(values)], dtype, values)


def draw_shape(random: Random, min_rank: int, max_rank: int, low: int = 1, high: int = 6) -> list[int]:
    return [random.randint(low, high) for _ in range(random.randint(min_rank, max_rank))]


@dataclass(frozen=True)
class Case:
    """`arguments` go by name: a tuple is a dynamic input, and None is left out.

    `run` returns the outputs in order, with None for one that it says nothing about. If it raises,
    the case expects `reject`. Unless `dtypes` is set, only shapes are expected. `untyped` has the
    positions of single outputs whose dtype is not expected.
    """

    arguments: Mapping[str, object]
    run: Callable[[], Array | Sequence[Array | None]]
    dtypes: bool = True
    untyped: Collection[int] = ()


Drawer = Callable[[Random], Case]
# The name of a `.cases` file, then an operator in it.
Tables = Mapping[str, Mapping[str, Drawer]]


@dataclass(frozen=True)
class Quota:
    """A drawer with the number of rows that it is to fill. A bare drawer gets the defaults."""

    draw: Drawer
    accepted: int = 45
    rejected: int = 15

    def __call__(self, random: Random) -> Case:
        return self.draw(random)


def spell(value: object) -> str:
    if isinstance(value, Input):
        return str(value)
    if isinstance(value, tuple):
        return "(" + ", ".join(map(spell, value)) + ")"
    return json.dumps(value, separators=(",", ":"))


def spell_output(output: Array | None, with_dtype: bool) -> str:
    if output is None:
        return "_"
    # PyTorch's float8_e8m0fnu is CANN's float8_e8m0.
    dtype = str(output.dtype).removeprefix("torch.").replace("e8m0fnu", "e8m0") if with_dtype else ""
    return dtype + spell(list(output.shape))


def expectation(case: Case) -> str:
    try:
        result = case.run()
    except (RuntimeError, ValueError, IndexError, ZeroDivisionError):
        return "reject"
    outputs = result if isinstance(result, Sequence) else [result]
    spelt = (spell_output(y, case.dtypes and index not in case.untyped) for index, y in enumerate(outputs))
    return ", ".join(spelt) or "()"


def row(op: str, case: Case) -> str:
    arguments = (f"{name}={spell(value)}" for name, value in case.arguments.items() if value is not None)
    return f"{op}({', '.join(arguments)}) -> {expectation(case)}"
