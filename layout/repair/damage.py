"""Signs that a page's regions are wrong. Counting letters cannot tell: a scrambled page has them all."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from ..box_index import BoxIndex
from ..gaps import columns_of
from ..geometry import Box
from ..regions import Extent, Grid, Kind, Region
from ..text import patterns
from ..text.glyphs import Alphabet, Style
from ..text.line_ends import TextLine, has_tab, is_wrapped, text_of
from ..text.lines import lines_of, reader_lines
from ..text.words import Word, box_of
from .filling import PROSE_KINDS, Filled, fill

# In type sizes.
MAX_SPACE = 0.45
MIN_CELL_GAP = 1.2

MIN_CUT_LINES = 2
MIN_UNREAD_ROWS = 2
MIN_UNREAD_CELLS = 3
MIN_OVERLAP = 0.25  # of the smaller of two blocks
MIN_OVERLAPPING_WORDS = 3
MIN_FUSED_CELLS = 2
MIN_RUNNING_ROWS = 2
MIN_FILLED_SHARE = 0.45  # of a table's slots
MIN_SPARSE_SLOTS = 12
MIN_SENTENCE_WORDS = 4


class Sign(Enum):
    """Each value completes a message about the block at its place."""

    CUT_LINES = "has lines that go on in another block"
    ACROSS_GUTTER = "is read across a gap between columns"
    OVERLAP = "overlaps another block"
    RUNNING_CELLS = "cuts sentences into cells"
    FUSED_CELLS = "has cells that hold several values"
    SPARSE = "is mostly empty, and may be a form or several tables"
    MIXED_ROWS = "has rows that do not fit its columns"

    @property
    def may_be_table(self) -> bool:
        return self not in (Sign.CUT_LINES, Sign.OVERLAP)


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
            found += [Damage(sign, each) for sign in _table_signs(each.words, each.region.grid)]
        elif each.region.kind in PROSE_KINDS and _is_read_across(each.words):
            found.append(Damage(Sign.ACROSS_GUTTER, each))
    return list({id(damage.block): damage for damage in reversed(found)}.values())[::-1]


def _are_spaced(left: Word, right: Word) -> bool:
    """Whether they are neighbours in a sentence."""
    is_near = abs(right.box.x0 - left.box.x1) <= MAX_SPACE * left.size
    return is_near and bool(patterns.LETTERS.search(left.text + " " + right.text)) and left.is_horizontal


def _cut_lines(filled: list[Filled], words: list[Word]) -> Iterator[Damage]:
    owners = {word: at for at, each in enumerate(filled) for word in each.words}
    cuts: defaultdict[int, int] = defaultdict(int)
    for line in reader_lines([word for word in words if word in owners]):
        for left, right in pairwise(line):
            if owners[left] != owners[right] and _are_spaced(left, right):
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
    rows = [columns_of(line, MIN_CELL_GAP * line[0].size) for line in lines_of(words) if has_tab(line)]
    tabular = sum(len(row) >= MIN_UNREAD_CELLS for row in rows)
    running = sum(row[0][0].text[0].islower() and row[-1][0].text[0].islower() for row in rows if row[0][1:])
    return max(tabular, running) >= MIN_UNREAD_ROWS


def _table_signs(words: list[Word], grid: Grid) -> Iterator[Sign]:
    cells = _cells(words, grid)
    if _cuts_sentences(cells):
        yield Sign.RUNNING_CELLS
    if sum(map(_is_fused, cells.values())) >= MIN_FUSED_CELLS:
        yield Sign.FUSED_CELLS
    body = [extent for extent in cells if extent.rows[0] >= grid.header_rows]
    rows = {row for extent in body for row in extent.rows}
    slots = len(rows) * (len(grid.xs) + 1)
    filled = sum(len(extent.rows) * len(extent.columns) for extent in body)
    if slots >= MIN_SPARSE_SLOTS and filled < MIN_FILLED_SHARE * slots:
        yield Sign.SPARSE
    if _has_strange_rows(cells, grid):
        yield Sign.MIXED_ROWS


Cells = dict[Extent, list[TextLine]]


def _cells(words: list[Word], grid: Grid) -> Cells:
    owned: defaultdict[Extent, list[Word]] = defaultdict(list)
    spanning = {
        (row, column): extent for extent in grid.spanning for row in extent.rows for column in extent.columns
    }
    for word in words:
        row, column = grid.slot_of(word.box)
        owned[spanning.get((row, column)) or Extent(range(row, row + 1), range(column, column + 1))].append(
            word
        )
    return {extent: lines_of(own) for extent, own in owned.items()}


def _cuts_sentences(cells: Cells) -> bool:
    """Whether text runs on from a cell into the one beside it, or into the one below."""
    starts = {(extent.rows[0], extent.columns[0]): lines for extent, lines in cells.items()}
    cuts = 0
    for extent, lines in cells.items():
        beside = starts.get((extent.rows[0], extent.columns.stop))
        below = starts.get((extent.rows.stop, extent.columns[0]))
        if (beside and _are_spaced(lines[0][-1], beside[0][0]) and beside[0][0].text[0].islower()) or (
            below and _goes_on(lines, below)
        ):
            cuts += 1
    return cuts >= MIN_RUNNING_ROWS


def _goes_on(upper: list[TextLine], lower: list[TextLine]) -> bool:
    is_open = len(upper[-1]) >= MIN_SENTENCE_WORDS and upper[-1][-1].text[-1].isalpha()
    is_close = box_of(lower[0]).y0 - box_of(upper[-1]).y1 < MAX_SPACE * lower[0][0].size
    return (
        is_open
        and is_close
        and lower[0][0].text.isalpha()
        and lower[0][0].text.islower()
        and is_wrapped(upper + lower)
    )


def _is_fused(lines: list[TextLine]) -> bool:
    """Whether it holds amounts side by side or one under another."""
    parts = [part for line in lines for part in columns_of(line, MIN_CELL_GAP * line[0].size)]
    return sum(bool(patterns.AMOUNT.fullmatch(text_of(part))) for part in parts) > 1


def _has_strange_rows(cells: Cells, grid: Grid) -> bool:
    """Whether a column of amounts has labels in it, as when a table took in the totals or the fields below."""
    columns: defaultdict[int, list[str]] = defaultdict(list)
    for extent, lines in cells.items():
        if extent.rows[0] >= grid.header_rows and len(extent.columns) == 1:
            columns[extent.columns[0]].append(" ".join(map(text_of, lines)))
    for texts in columns.values():
        numbers = sum(bool(patterns.NUMBER.fullmatch(text)) for text in texts)
        labels = sum(bool(patterns.PLAIN_WORD.search(text)) for text in texts)
        if numbers >= MIN_UNREAD_CELLS and labels >= MIN_UNREAD_CELLS:
            return True
    return False
