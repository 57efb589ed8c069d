"""Draws calls of the plain families' members. Each member runs a counterpart of its own."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

import torch
from common import Case, Drawer, Input, Quota, draw_shape

FLOATS = ("float16", "float32", "bfloat16")
INTEGERS = ("int32", "int64")
NUMBERS = FLOATS + INTEGERS
FLOAT32 = ("float32",)
BOOL = ("bool",)

Counterpart = Callable[..., Any]
# Gives a shape for each of so many ports.
Shapes = Callable[[Random, int], list[list[int]]]


@dataclass(frozen=True)
class Member:
    """`run` takes the inputs in the order of `ports`, then the attributes by name.

    A port is its name, then perhaps a mark, then perhaps `:dtype` if it has a dtype of its own. The marks are
    `*` for a side input of shape [1], `**` for one of shape [], and `^` for a target that others stretch to.
    `attributes` has the values to choose from, and `untyped` the outputs whose dtype the model leaves open.
    """

    ports: str
    run: Counterpart
    dtypes: Sequence[str] = FLOATS
    untyped: Collection[int] = ()
    attributes: Mapping[str, Sequence[object]] = field(default_factory=dict)

    def parsed_ports(self, random: Random) -> list["Port"]:
        shared = random.choice(self.dtypes)
        ports = []
        for word in self.ports.split():
            marked, _, dtype = word.partition(":")
            name = marked.rstrip("*^")
            ports.append(Port(name, marked.removeprefix(name), dtype or shared))
        return ports

    def drawn_attributes(self, random: Random) -> dict[str, object]:
        return {name: random.choice(values) for name, values in self.attributes.items()}


@dataclass(frozen=True)
class Port:
    name: str
    mark: str
    dtype: str

    @property
    def is_scalar(self) -> bool:
        return self.mark.startswith("*")

    def scalar(self, too_long: bool = False) -> Input:
        return Input([3] if too_long else [1] if self.mark == "*" else [], self.dtype)


def filled(x: Input) -> torch.Tensor:
    """Holds no zero and no floating-point one, so that no counterpart refuses a value."""
    tensor = x.torch()
    return tensor.fill_(0.5 if tensor.is_floating_point() else 1)


def draw_operand(random: Random, min_rank: int = 1) -> list[int]:
    return draw_shape(random, min_rank, 4, low=0 if random.random() < 0.1 else 1)


def clashing(random: Random, shape: Sequence[int]) -> list[int]:
    """A shape that does not even broadcast with this one, or this one if it has only dims of 0 and 1."""
    result = list(shape)
    if axes := [axis for axis, dim in enumerate(shape) if dim > 1]:
        result[random.choice(axes)] += random.randint(1, 2)
    return result


def mostly(random: Random, shape: Sequence[int], dtype: str = "float32") -> Input:
    return Input(clashing(random, shape) if random.random() < 0.15 else shape, dtype)


def shrunk(random: Random, shape: Sequence[int], min_rank: int = 0) -> list[int]:
    kept = shape[random.randint(0, len(shape) - min_rank) :] if random.random() < 0.5 else shape
    return [1 if random.random() < 0.3 else dim for dim in kept]


def with_clash(random: Random, shapes: list[list[int]]) -> list[list[int]]:
    if random.random() < 0.3:
        index = random.randrange(len(shapes))
        shapes[index] = clashing(random, shapes[index])
    return shapes


def alike(random: Random, count: int, min_rank: int = 1) -> list[list[int]]:
    return [draw_operand(random, min_rank)] * count


def alike_or_clashing(random: Random, count: int) -> list[list[int]]:
    """For documents that forbid what the counterpart would broadcast: no such shapes are drawn."""
    return with_clash(random, alike(random, count))


def broadcasting(random: Random, count: int, min_rank: int = 0) -> list[list[int]]:
    whole = draw_operand(random)
    return with_clash(random, [shrunk(random, whole, min_rank) for _ in range(count)])


def call_of(member: Member, random: Random, inputs: Mapping[str, Input]) -> Case:
    attributes = member.drawn_attributes(random)
    return Case(
        {**inputs, **attributes},
        lambda: member.run(*map(filled, inputs.values()), **attributes),
        untyped=member.untyped,
    )


def element_wise(shapes: Shapes, member: Member, random: Random, long_scalars: bool = False) -> Case:
    """With `long_scalars`, a side input now and then holds three elements."""
    ports = member.parsed_ports(random)
    drawn = iter(shapes(random, sum(not port.is_scalar for port in ports)))
    spoilt = random.choice(ports) if long_scalars and random.random() < 0.2 else None
    inputs = {
        port.name: port.scalar(port is spoilt) if port.is_scalar else Input(next(drawn), port.dtype)
        for port in ports
    }
    return call_of(member, random, inputs)


def family(
    draw: Callable[[Member, Random], Case], members: Mapping[str, Member], rejected: int = 4
) -> dict[str, Drawer]:
    return {op: Quota(partial(draw, member), 8, rejected) for op, member in members.items()}
