"""Parting text at the gutters in it, so that blocks which stand side by side stay whole."""

from collections.abc import Iterator
from itertools import chain, pairwise
from math import inf
from statistics import median
from typing import NamedTuple

from ..gaps import bands_of, columns_of
from ..text.glyphs import Alphabet, Style
from ..text.lines import lines_of
from ..text.words import Word, box_of
from .pairs import read_across

# In type sizes.
MIN_GUTTER = 0.8
MIN_GUTTER_AREA = 3.0  # its width times the lines beside it: justified prose has wide spaces too
LINE_OVERLAP = 0.25  # of lines that are set close
MIN_EXTRA_LEADING = 0.6  # between two blocks, over the gaps above and below
MAX_LEADING = 1.5  # within a block

MIN_SPACE_RATIO = 2.0  # of a gutter's width to the usual space between the words beside it
MIN_COLUMN_LINES = 4  # beside so many, a gutter may be narrow
MAX_SIZE_STEP = 1.2  # between the lines of one block
MAX_SPECIAL_SHARE = 0.3  # of the glyphs, in code or mathematics, whose gaps mean something else


class Gap(NamedTuple):
    left: float
    right: float

    def within(self, other: "Gap") -> "Gap":
        return Gap(max(self.left, other.left), min(self.right, other.right))

    @property
    def width(self) -> float:
        return self.right - self.left


class Gutter(NamedTuple):
    """A gap that runs down through the bands from `start` to before `stop`."""

    start: int
    stop: int
    gap: Gap


def side_by_side(words: list[Word]) -> list[list[Word]]:
    """The words as one part, or as the blocks on each side of a gutter and what is above and below them."""
    if len(words) < 2 or not _is_plain_text(words):
        return [words]
    size = median(word.size for word in words)
    bands = bands_of(words, -LINE_OVERLAP * size)
    for gutter in sorted(_gutters(bands, size), key=lambda gutter: gutter.start - gutter.stop):
        if len(blocks := _blocks_beside(list(chain(*bands[gutter.start : gutter.stop])), size)) > 1:
            parts = [list(chain(*bands[: gutter.start])), *blocks, list(chain(*bands[gutter.stop :]))]
            return [part for own in parts if own for part in side_by_side(_in_order_of(words, own))]
    return [words]


def text_blocks(words: list[Word]) -> list[list[Word]]:
    """Parted at gutters, at wide gaps between lines, and where the type changes size."""
    return [block for part in side_by_side(words) for block in stacked_blocks(part)]


def stacked_blocks(words: list[Word]) -> list[list[Word]]:
    lines = lines_of(words)
    gaps = [box_of(lower).y0 - box_of(upper).y1 for upper, lower in pairwise(lines)]
    blocks = [list(lines[0])]
    for at, (upper, lower) in enumerate(pairwise(lines)):
        leading = max(0, min(gaps[max(0, at - 1) : at + 2]))
        small, large = sorted(median(word.size for word in line) for line in (upper, lower))
        is_apart = gaps[at] >= min(leading + MIN_EXTRA_LEADING * small, MAX_LEADING * small)
        if is_apart or large > MAX_SIZE_STEP * small:
            blocks.append([])
        blocks[-1] += lower
    return [_in_order_of(words, block) for block in blocks]


def _in_order_of(words: list[Word], part: list[Word]) -> list[Word]:
    chosen = set(part)
    return [word for word in words if word in chosen]


def _is_plain_text(words: list[Word]) -> bool:
    firsts = [word.glyphs[0] for word in words if word.has_math_font or word.glyphs[0].styles]
    special = sum(Style.CODE in glyph.styles or glyph.alphabet is not Alphabet.TEXT for glyph in firsts)
    return special <= MAX_SPECIAL_SHARE * len(words) and all(word.is_horizontal for word in words)


def _gutters(bands: list[list[Word]], size: float) -> Iterator[Gutter]:
    """Each begins at a band that has text on both its sides, or at the first band."""
    gaps = [_gaps(band, size) for band in bands]
    found: list[Gutter] = []
    for start, own in enumerate(gaps):
        for gap in own[1:-1]:
            if any(start < known.stop and known.gap.within(gap).width > 0 for known in found):
                continue
            below, narrowed = _followed(gap, gaps[start + 1 :], size)
            above, _ = _followed(narrowed, gaps[:start][::-1], size)
            found.append(Gutter(0 if above == start else start, start + 1 + below, narrowed))
            yield found[-1]


def _gaps(band: list[Word], size: float) -> list[Gap]:
    """With the endless ones to its left and its right."""
    boxes = [box_of(column) for column in columns_of(band, MIN_GUTTER * size)]
    inner = [Gap(left.x1, right.x0) for left, right in pairwise(boxes)]
    return [Gap(-inf, boxes[0].x0), *inner, Gap(boxes[-1].x1, inf)]


def _followed(gap: Gap, bands: list[list[Gap]], size: float) -> tuple[int, Gap]:
    """Through how many of the bands the gap goes on, and what is left of it then."""
    for count, gaps in enumerate(bands):
        narrowed = max((gap.within(other) for other in gaps), key=lambda each: each.width)
        if narrowed.width < MIN_GUTTER * size:
            return count, gap
        gap = narrowed
    return len(bands), gap


def _blocks_beside(words: list[Word], size: float) -> list[list[Word]]:
    columns = [_in_order_of(words, column) for column in columns_of(words, MIN_GUTTER * size)]
    blocks = [list(columns[0])]
    for left, right in pairwise(columns):
        if _is_gutter(left, right, size) and not read_across(left, right):
            blocks.append([])
        blocks[-1] += right
    return blocks


def _is_gutter(left: list[Word], right: list[Word], size: float) -> bool:
    width = box_of(right).x0 - box_of(left).x1
    sides = [lines_of(left), lines_of(right)]
    spaces = [abs(after.box.x0 - word.box.x1) for line in chain(*sides) for word, after in pairwise(line)]
    is_wide = (
        width * min(map(len, sides)) >= MIN_GUTTER_AREA * size or max(map(len, sides)) >= MIN_COLUMN_LINES
    )
    return is_wide and width >= MIN_SPACE_RATIO * min(median(spaces or [0]), size)
