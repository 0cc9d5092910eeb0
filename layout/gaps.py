"""Parting things at the gaps between them, along one axis."""

from collections.abc import Callable, Iterable
from math import inf
from operator import attrgetter
from typing import Protocol, TypeVar

from .geometry import Box


class Boxed(Protocol):
    @property
    def box(self) -> Box: ...


Item = TypeVar("Item", bound=Boxed)


def bands_of(items: Iterable[Item], min_gap: float = 0) -> list[list[Item]]:
    """From top to bottom. With a negative `min_gap`, bands may overlap by so much."""
    return _parted(items, attrgetter("box.y0", "box.y1"), min_gap)


def columns_of(items: Iterable[Item], min_gap: float = 0) -> list[list[Item]]:
    """Likewise, from left to right."""
    return _parted(items, attrgetter("box.x0", "box.x1"), min_gap)


def extent_of(items: Iterable[Boxed]) -> Box:
    return Box.around([item.box for item in items])


def _parted(
    items: Iterable[Item], extent: Callable[[Item], tuple[float, float]], min_gap: float
) -> list[list[Item]]:
    groups: list[list[Item]] = []
    reach = -inf
    for item in sorted(items, key=extent):
        start, end = extent(item)
        if start >= reach + min_gap:
            groups.append([])
        groups[-1].append(item)
        if end > reach:
            reach = end
    return groups
