"""A page as runs and rulings, with the questions that the search for fields asks of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..box_index import BoxIndex
from ..gaps import extent_of
from ..geometry import Box
from ..tables.rulings import SNAP, Ruling, Rulings, find_rulings
from ..text import patterns
from ..text.glyphs import TICKED, UNTICKED
from ..text.page_text import PageText
from ..text.runs import Run, runs_of, usual_font
from ..text.words import Word

MAX_RULINGS = 800  # on a page of a form
MAX_LABEL_WORDS = 9
MAX_SMALLER_SIZE = 0.92  # of another's size
# In type sizes.
MAX_LEADING = 0.7  # between the lines of one label or value
WRITING_HEIGHT = 1.5  # above a line
MAX_BOX_HEIGHT = 8.0


class Field(NamedTuple):
    label: list[Run]
    value: list[Run]  # none if it is not filled in

    @property
    def box(self) -> Box:
        return extent_of(self.label + self.value)


class Sheet:
    def __init__(self, text: PageText) -> None:
        self._text = text
        self.runs = sorted(_runs(text.words), key=lambda run: run.box.y0)
        self.index = BoxIndex(self.runs, lambda run: run.box)
        self.usual_size = usual_font(self.runs).size
        self.entries = text.entries

    @cached_property
    def rulings(self) -> Rulings:
        rulings = find_rulings(self._text.drawings)
        return rulings if len(rulings.horizontal) + len(rulings.vertical) <= MAX_RULINGS else Rulings([], [])

    @cached_property
    def places(self) -> list[Box]:
        """Where one could write: the file's own fields, and each line or box that is in no grid."""
        boxes = (self._place_on(line) for line in self.rulings.horizontal)
        return [*self.entries, *self._text.empty_fields, *filter(None, boxes)]

    def _place_on(self, line: Ruling) -> Box | None:
        size = self.usual_size
        uprights = self.uprights_at(line.at - size / 2)
        sides = [side for side in uprights if line.start - size <= side.at <= line.end + size]
        if not sides:
            return Box(line.start, line.at - WRITING_HEIGHT * size, line.end, line.at)
        box = Box(sides[0].at, sides[0].start, sides[-1].at, line.at)
        is_alone = len(sides) == 2 and all(side.end <= line.at + SNAP for side in sides)
        return box if is_alone and box.height <= MAX_BOX_HEIGHT * size else None

    def below(self, box: Box, reach: float) -> list[Run]:
        """The runs that begin under the box and within reach of it, from the top down."""
        strip = Box(box.x0, box.y1, box.x1, box.y1 + reach)
        return [run for run in self.index.meeting(strip) if run.box.centre[1] > box.y1]

    def above(self, box: Box, reach: float) -> list[Run]:
        """Likewise over the box, from the bottom up."""
        strip = Box(box.x0, box.y0 - reach, box.x1, box.y0)
        return [run for run in reversed(self.index.meeting(strip)) if run.box.centre[1] < box.y0]

    def next_line(self, run: Run) -> Run | None:
        return next(iter(self.below(run.box, MAX_LEADING * run.size)), None)

    def previous_line(self, run: Run) -> Run | None:
        return next(iter(self.above(run.box, MAX_LEADING * run.size)), None)

    def is_entered(self, run: Run) -> bool:
        """Whether the file says that it was typed into the form."""
        return any(entry.clipped(run.box).area >= min(entry.area, run.box.area) / 2 for entry in self.entries)

    def uprights_at(self, y: float) -> list[Ruling]:
        return [ruling for ruling in self.rulings.vertical if ruling.start <= y <= ruling.end]

    def cell_around(self, box: Box) -> Box | None:
        x, y = box.centre
        xs = [ruling.at for ruling in self.uprights_at(y)]
        left = bisect_right(xs, box.x0 + SNAP) - 1
        right = bisect_left(xs, box.x1 - SNAP)
        if left < 0 or right == len(xs):
            return None
        ys = [at for at, start, end in self.rulings.horizontal if start <= x <= end]
        top = bisect_left(ys, y) - 1
        bottom = bisect_right(ys, y)
        return Box(xs[left], ys[top], xs[right], ys[bottom]) if top >= 0 and bottom < len(ys) else None


def _runs(words: list[Word]) -> Iterator[Run]:
    """Two captions in brackets are two runs, however close they stand."""
    start = 0
    for index, (before, word) in enumerate(pairwise(words), 1):
        if before.text[-1] == ")" and word.text[0] == "(" and word.text[1:2].isupper():
            yield from runs_of(words[start:index])
            start = index
    yield from runs_of(words[start:])


def may_be_label(run: Run) -> bool:
    has_letters = sum(map(str.isalpha, run.text)) >= 2 and not run.is_mathematical
    return (
        has_letters and len(run.text.split()) <= MAX_LABEL_WORDS and not patterns.TABLE_NOTE.match(run.text)
    )


def is_choice(run: Run) -> bool:
    return TICKED in run.text or UNTICKED in run.text


def is_smaller(run: Run, other: Run) -> bool:
    return run.size <= MAX_SMALLER_SIZE * other.size


def are_set_alike(first: Run, second: Run) -> bool:
    is_one_size = not is_smaller(first, second) and not is_smaller(second, first)
    return is_one_size and first.font == second.font and first.is_bold == second.is_bold
