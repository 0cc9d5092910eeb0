"""Signs that a page's regions are wrong. Counting letters cannot tell: a scrambled page has them all."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..box_index import BoxIndex
from ..gaps import columns_of
from ..geometry import Box
from ..regions import Kind, Region
from ..text import patterns
from ..text.glyphs import Alphabet, Style
from ..text.line_ends import TextLine, has_tab, text_of
from ..text.lines import lines_of, reader_lines
from ..text.words import Word, box_of
from .filling import PROSE_KINDS, Filled, fill
from .gutters import MIN_GUTTER
from .signs import MIN_CELL_GAP, Sign, are_spaced
from .table_damage import table_signs

MIN_CUT_LINES = 2
MIN_UNREAD_ROWS = 2
MIN_UNREAD_CELLS = 3
MIN_NUMERIC_CELLS = 2
MIN_OVERLAP = 0.25  # of the smaller of two blocks
MIN_OVERLAPPING_WORDS = 3


class Damage(NamedTuple):
    sign: Sign
    block: Filled


class LayoutDoubt(NamedTuple):
    """Damage that is left in the final regions."""

    sign: Sign
    kind: Kind
    box: Box


def layout_doubts(regions: list[Region], words: list[Word]) -> tuple[LayoutDoubt, ...]:
    filled, _ = fill(regions, words)
    return tuple(
        LayoutDoubt(sign, region.kind, region.box if region.grid else box_of(own))
        for sign, (region, own) in find_damage(filled, words)
    )


def find_damage(filled: list[Filled], words: list[Word]) -> list[Damage]:
    """At most one sign for a block."""
    read = [each for each in filled if each.words and not each.region.kind.is_furniture]
    found = [*_cut_lines(read, words), *_overlaps(read)]
    for each in read:
        if each.region.grid and not each.region.grid.angle:
            found += [Damage(sign, each) for sign in table_signs(each.words, each.region.grid)]
        elif each.region.kind in PROSE_KINDS and _is_read_across(each.words):
            found.append(Damage(Sign.ACROSS_GUTTER, each))
    return list({id(damage.block): damage for damage in reversed(found)}.values())[::-1]


def _cut_lines(filled: list[Filled], words: list[Word]) -> Iterator[Damage]:
    owners = {word: at for at, each in enumerate(filled) for word in each.words}
    cuts: defaultdict[int, int] = defaultdict(int)
    for line in reader_lines([word for word in words if word in owners]):
        for left, right in pairwise(line):
            if owners[left] != owners[right] and are_spaced(left, right):
                cuts[max(owners[left], owners[right], key=lambda at: len(filled[at].words))] += 1
    yield from (Damage(Sign.CUT_LINES, filled[at]) for at, count in cuts.items() if count >= MIN_CUT_LINES)


def _overlaps(filled: list[Filled]) -> Iterator[Damage]:
    """A block inside another that does not flow around it is read out of its place."""
    kinds = (*PROSE_KINDS, Kind.TABLE)
    texts = [
        each for each in filled if each.region.kind in kinds and len(each.words) >= MIN_OVERLAPPING_WORDS
    ]
    boxes = [box_of(each.words) for each in texts]
    index = BoxIndex(range(len(texts)), boxes.__getitem__)
    for at, box in enumerate(boxes):
        inner = [boxes[other] for other in index.meeting(box) if boxes[other].area < box.area]
        if any(
            other.overlap_ratio(box) >= MIN_OVERLAP and _is_flanked(other, texts[at].words) for other in inner
        ):
            yield Damage(Sign.OVERLAP, texts[at])


def _is_flanked(box: Box, words: list[Word]) -> bool:
    column = [word.box.centre[1] for word in words if word.box.clipped(box).width]
    return bool(column) and min(column) < box.y0 and max(column) > box.y1


def _is_read_across(words: list[Word]) -> bool:
    """Whether it is a table without cells, or two texts whose lines take turns."""
    if any(
        Style.CODE in word.glyphs[0].styles or word.glyphs[0].alphabet is not Alphabet.TEXT for word in words
    ):
        return False
    lines = lines_of(words)
    rows = [columns_of(line, MIN_CELL_GAP * line[0].size) for line in lines if has_tab(line)]
    tabular = sum(len(row) >= MIN_UNREAD_CELLS for row in rows)
    running = sum(row[0][0].text[0].islower() and row[-1][0].text[0].islower() for row in rows if row[0][1:])
    numeric = sum(map(_has_numeric_cells, lines))
    return max(tabular, running, numeric) >= MIN_UNREAD_ROWS


def _has_numeric_cells(line: TextLine) -> bool:
    cells = columns_of(line, MIN_GUTTER * line[0].size)
    return sum(bool(patterns.NUMBER.fullmatch(text_of(cell))) for cell in cells) >= MIN_NUMERIC_CELLS
