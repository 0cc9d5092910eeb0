"""Lattices: rulings that meet one another to enclose rows and columns."""

from bisect import bisect
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np

from ..geometry import Box
from .rulings import SNAP, Ruling, Rulings

MAX_CROSSINGS = 1_000_000
MIN_CELL_SIDE = 6.0  # points; rules nearer to a frame than this belong to it


class Lattice(NamedTuple):
    box: Box  # as tall as the rules between its columns: a title or notes in the same frame stay out
    rules: Rulings
    ys: list[float]  # the lines that run at least half of the way through it
    xs: list[float]

    def cells_holding(self, boxes: list[Box]) -> set[tuple[int, int]]:
        return {(bisect(self.ys, box.centre[1]), bisect(self.xs, box.centre[0])) for box in boxes}

    @property
    def cell_count(self) -> int:
        return (len(self.ys) + 1) * (len(self.xs) + 1)


def find_lattices(rules: Rulings) -> list[Lattice]:
    if not 0 < len(rules.across) * len(rules.down) <= MAX_CROSSINGS:
        return []
    return [lattice for group in _connected(rules) if (lattice := _lattice(group))]


def _connected(rules: Rulings) -> list[Rulings]:
    """The groups of rulings that are joined by crossings."""
    y, x0, x1 = np.array(rules.across).T[:, :, None]
    x, y0, y1 = np.array(rules.down).T[:, None, :]
    meets = (x0 - SNAP <= x) & (x <= x1 + SNAP) & (y0 - SNAP <= y) & (y <= y1 + SNAP)
    groups = []
    unseen = meets.any(axis=1)
    while unseen.any():
        # Start from one horizontal ruling, and add all that it reaches until the group stops growing.
        across = np.arange(len(unseen)) == unseen.argmax()
        count = 0
        while across.sum() > count:
            count = across.sum()
            down = meets[across].any(axis=0)
            across = meets[:, down].any(axis=1)
        unseen &= ~across
        groups.append(Rulings(list(compress(rules.across, across)), list(compress(rules.down, down))))
    return groups


def _lattice(rules: Rulings) -> Lattice | None:
    left, right = _reach(rules.across)
    inner = [rule for rule in rules.down if left + MIN_CELL_SIDE < rule.at < right - MIN_CELL_SIDE]
    if not inner:
        return None
    top, bottom = _reach(inner)
    box = Box(left, top, right, bottom)
    across, down = rules.within(box.grown(-MIN_CELL_SIDE))
    return Lattice(box, rules, _long_lines(across, box.width), _long_lines(down, box.height))


def _long_lines(rules: list[Ruling], side: float) -> list[float]:
    lines = groupby(rules, key=lambda rule: rule.at)
    return [at for at, pieces in lines if sum(piece.end - piece.start for piece in pieces) >= side / 2]


def _reach(rules: list[Ruling]) -> tuple[float, float]:
    return min(rule.start for rule in rules), max(rule.end for rule in rules)
