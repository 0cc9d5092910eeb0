"""The words beside a place on the page."""

from functools import cached_property
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from ..box_index import BoxIndex
from ..geometry import Box
from ..text.words import Word, index_of

DEFAULT_SIZE = 10.0  # points, on a page without words


class Neighbour(NamedTuple):
    word: Word
    gap: float  # in sizes of the word's type


class Neighbours(NamedTuple):
    left: Neighbour | None
    right: Neighbour | None

    def within(self, max_gap: float) -> "Neighbours":
        left, right = (side if side and side.gap <= max_gap else None for side in self)
        return Neighbours(left, right)

    @property
    def nearest(self) -> Neighbour | None:
        return min(filter(None, self), key=lambda side: side.gap, default=None)


class Rows:
    """A page's horizontal words. Most pages have no sign, so nothing is indexed until it is asked for."""

    def __init__(self, words: list[Word]) -> None:
        self.words = [word for word in words if not word.angle]

    @cached_property
    def index(self) -> BoxIndex[Word]:
        return index_of(self.words)

    @cached_property
    def usual_size(self) -> float:
        return median(word.size for word in self.words) if self.words else DEFAULT_SIZE

    def beside(self, box: Box) -> Neighbours:
        """The nearest word to each side, of those that are level with the box's centre."""
        y = box.centre[1]
        return neighbours_among(self.index.between_heights(y, y), box)


def neighbours_among(row: list[Word], box: Box) -> Neighbours:
    before = [word for word in row if word.box.centre[0] < box.x0]
    after = [word for word in row if word.box.centre[0] > box.x1]
    left = max(before, key=lambda word: word.box.x1, default=None)
    right = min(after, key=lambda word: word.box.x0, default=None)
    return Neighbours(
        Neighbour(left, (box.x0 - left.box.x1) / max(left.size, 1)) if left else None,
        Neighbour(right, (right.box.x0 - box.x1) / max(right.size, 1)) if right else None,
    )


def baseline_of(word: Word) -> float:
    return max(word.glyphs, key=attrgetter("size")).baseline
