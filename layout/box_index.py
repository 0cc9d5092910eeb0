"""A spatial index, so that finding what lies at one place does not mean looking at the whole page."""

from collections.abc import Callable, Iterable
from functools import cached_property
from math import inf
from typing import Generic, NamedTuple, TypeVar

from .geometry import Box

Item = TypeVar("Item")

MAX_CHILDREN = 8
MAX_SCANS = 100  # building the tree costs as much as this many looks at every box


class _Node(NamedTuple):
    box: Box
    children: "list[_Node]"
    position: int = -1  # of a leaf's item


class BoxIndex(Generic[Item]):
    """A bounding volume hierarchy. Every answer keeps the order in which the items were given."""

    def __init__(self, items: Iterable[Item], box_of: Callable[[Item], Box]) -> None:
        self._items = list(items)
        self._box_of = box_of
        self._boxes = [_ordered(box_of(item)) for item in self._items]
        self._queries = 0

    @cached_property
    def _roots(self) -> list[_Node]:
        return _grouped([_Node(box, [], at) for at, box in enumerate(self._boxes)])

    def meeting(self, box: Box) -> list[Item]:
        """The items that overlap the box, or lie on its edge."""
        left, top, right, bottom = box
        self._queries += 1
        if self._queries <= MAX_SCANS:
            return [
                item
                for item, (x0, y0, x1, y1) in zip(self._items, self._boxes, strict=True)
                if y0 <= bottom and y1 >= top and x0 <= right and x1 >= left
            ]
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
        return [self._items[position] for position in sorted(found)]

    def between_heights(self, top: float, bottom: float) -> list[Item]:
        """The items that meet a strip across the whole page."""
        return self.meeting(Box(-inf, top, inf, bottom))

    def centred_in(self, box: Box) -> list[Item]:
        return [item for item in self.meeting(box) if box.contains_centre(self._box_of(item))]

    def containing_centre(self, box: Box) -> list[Item]:
        x, y = box.centre
        return [item for item in self.meeting(Box(x, y, x, y)) if self._box_of(item).contains_centre(box)]


def _ordered(box: Box) -> Box:
    return box if box.x0 <= box.x1 and box.y0 <= box.y1 else Box.between(*box)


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
