"""A spatial index, so that finding what lies at one place does not mean looking at the whole page."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate, chain, count
from math import inf
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from .geometry import Box

Item = TypeVar("Item")

MAX_CHILDREN = 8
MAX_STRIP = 60  # boxes; a longer strip takes longer to scan than the tree takes to search
MAX_SCANS = 100  # building the tree costs as much as this many looks at every box


class _Node(NamedTuple):
    box: Box
    children: "list[_Node]"
    position: int = -1  # of a leaf's item


class BoxIndex(Generic[Item]):
    """Every answer keeps the order in which the items were given.

    The boxes are sorted from the top, so a query scans only the strip at its height. Where that is often
    long, as beside a tall box, a bounding volume hierarchy takes over.
    """

    def __init__(self, items: Iterable[Item], box_of: Callable[[Item], Box]) -> None:
        self._items = list(items)
        self._box_of = box_of
        self._entries = sorted(map(_entry, map(box_of, self._items), count()))
        self._tops = [entry[0] for entry in self._entries]
        self._lowest_so_far = list(accumulate([entry[1] for entry in self._entries], max))
        self._long_scans = 0

    @cached_property
    def _roots(self) -> list[_Node]:
        return _grouped([_Node(Box(x0, y0, x1, y1), [], at) for y0, y1, x0, x1, at in self._entries])

    def meeting(self, box: Box) -> list[Item]:
        """The items that overlap the box, or lie on its edge."""
        left, top, right, bottom = box
        start = bisect_left(self._lowest_so_far, top)
        stop = bisect_right(self._tops, bottom)
        is_long = stop - start > MAX_STRIP
        self._long_scans += is_long
        if is_long and self._long_scans > MAX_SCANS:
            found = self._search_tree(box)
        else:
            strip = self._entries[start:stop]
            found = [at for _, y1, x0, x1, at in strip if x0 <= right and x1 >= left and y1 >= top]
        found.sort()
        return [self._items[at] for at in found]

    def between_heights(self, top: float, bottom: float) -> list[Item]:
        """The items that meet a strip across the whole page."""
        return self.meeting(Box(-inf, top, inf, bottom))

    def centred_in(self, box: Box) -> list[Item]:
        return [item for item in self.meeting(box) if box.contains_centre(self._box_of(item))]

    def containing_centre(self, box: Box) -> list[Item]:
        x, y = box.centre
        return [item for item in self.meeting(Box(x, y, x, y)) if self._box_of(item).contains_centre(box)]

    def _search_tree(self, box: Box) -> list[int]:
        left, top, right, bottom = box
        found = []
        pending = list(self._roots)
        while pending:
            (x0, y0, x1, y1), children, position = pending.pop()
            if y0 > bottom or y1 < top or x0 > right or x1 < left:
                continue
            if children:
                pending += children
            else:
                found.append(position)
        return found


class CentreIndex(Generic[Item]):
    """Far quicker to build, where only the centres matter. Its answers run from the top."""

    def __init__(self, items: list[Item], box_of: Callable[[Item], Box]) -> None:
        self._items = items
        edges = np.fromiter(chain.from_iterable(map(box_of, items)), float, 4 * len(items)).reshape(-1, 4)
        centres = (edges[:, :2] + edges[:, 2:]) / 2
        order = centres[:, 1].argsort(kind="stable")
        self._order: list[int] = order.tolist()
        self._xs: list[float] = centres[:, 0].tolist()
        self._sorted_ys: list[float] = centres[order, 1].tolist()

    def within(self, box: Box) -> list[Item]:
        """The items whose centres lie in the box, or on its edge."""
        left, top, right, bottom = box
        strip = self._order[bisect_left(self._sorted_ys, top) : bisect_right(self._sorted_ys, bottom)]
        return [self._items[at] for at in strip if left <= self._xs[at] <= right]


def _entry(box: Box, position: int) -> tuple[float, float, float, float, int]:
    """Its top, bottom, left and right edge, and the item's position. These sort from the top."""
    x0, y0, x1, y1 = box
    if x1 < x0 or y1 < y0:
        x0, y0, x1, y1 = Box.between(x0, y0, x1, y1)
    return y0, y1, x0, x1, position


def _grouped(leaves: list[_Node]) -> list[_Node]:
    """The leaves if they are few. Else their two halves, parted across the longer side."""
    if len(leaves) <= MAX_CHILDREN:
        return leaves
    lefts = [leaf.box.x0 for leaf in leaves]
    tops = [leaf.box.y0 for leaf in leaves]
    if max(lefts) - min(lefts) > max(tops) - min(tops):
        leaves = sorted(leaves, key=lambda leaf: leaf.box.x0)
    else:
        leaves = sorted(leaves, key=lambda leaf: leaf.box.y0)
    middle = len(leaves) // 2
    halves = (_grouped(leaves[:middle]), _grouped(leaves[middle:]))
    return [_Node(Box.around(node.box for node in half), half) for half in halves]
