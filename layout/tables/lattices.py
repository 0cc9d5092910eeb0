"""Lattices: rulings that meet one another to enclose rows and columns."""

from bisect import bisect
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from ..geometry import Box
from .rulings import SNAP, Ruling, Rulings

MAX_CROSSINGS = 1_000_000
DOUBLE_RULING = 4.0  # points; TeX breaks the vertical rulings between its two lines
MIN_CELL_SIDE = 6.0  # points; rulings nearer to a frame than this belong to it


class Lattice(NamedTuple):
    box: Box  # as tall as the rulings between its columns: a title or notes in the same frame stay out
    rulings: Rulings
    ys: list[float]  # the lines that run at least half of the way through it
    xs: list[float]

    def cells_holding(self, boxes: list[Box]) -> set[tuple[int, int]]:
        return {(bisect(self.ys, box.centre[1]), bisect(self.xs, box.centre[0])) for box in boxes}

    @property
    def cell_count(self) -> int:
        return (len(self.ys) + 1) * (len(self.xs) + 1)


def find_lattices(rulings: Rulings) -> list[Lattice]:
    if not 0 < len(rulings.horizontal) * len(rulings.vertical) <= MAX_CROSSINGS:
        return []
    return [lattice for group in _connected(rulings) if (lattice := _lattice(group))]


def _connected(rulings: Rulings) -> list[Rulings]:
    """The groups of rulings that are joined by crossings."""
    y, x0, x1 = np.array(rulings.horizontal).T[:, :, None]
    x, y0, y1 = np.array(rulings.vertical).T[:, None, :]
    meets = (x0 - SNAP <= x) & (x <= x1 + SNAP) & (y0 - DOUBLE_RULING <= y) & (y <= y1 + DOUBLE_RULING)
    groups = []
    unseen = meets.any(axis=1)
    while unseen.any():
        # Start from one horizontal ruling, and add all that it reaches until the group stops growing.
        horizontal = np.arange(len(unseen)) == unseen.argmax()
        count = 0
        while horizontal.sum() > count:
            count = horizontal.sum()
            vertical = meets[horizontal].any(axis=0)
            horizontal = meets[:, vertical].any(axis=1)
        unseen &= ~horizontal
        groups.append(
            Rulings(
                list(compress(rulings.horizontal, horizontal)), list(compress(rulings.vertical, vertical))
            )
        )
    return groups


def _lattice(rulings: Rulings) -> Lattice | None:
    left, right = _reach(rulings.horizontal)
    inner = [
        ruling for ruling in rulings.vertical if left + MIN_CELL_SIDE < ruling.at < right - MIN_CELL_SIDE
    ]
    if not inner:
        return None
    top, bottom = _reach(inner)
    box = Box(left, top, right, bottom)
    horizontal, vertical = rulings.within(box.grown(-MIN_CELL_SIDE))
    return Lattice(box, rulings, _long_lines(horizontal, box.width), _long_lines(vertical, box.height))


def _long_lines(rulings: list[Ruling], side: float) -> list[float]:
    lines = groupby(rulings, key=lambda ruling: ruling.at)
    return [at for at, pieces in lines if sum(piece.end - piece.start for piece in pieces) >= side / 2]


def _reach(rulings: list[Ruling]) -> tuple[float, float]:
    return min(ruling.start for ruling in rulings), max(ruling.end for ruling in rulings)
