"""Signs that a table's grid is wrong."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from statistics import median
from typing import NamedTuple

from ..gaps import columns_of
from ..geometry import Box
from ..regions import Extent, Grid
from ..text import patterns
from ..text.line_ends import TextLine, is_wrapped, text_of
from ..text.lines import lines_of
from ..text.words import Word, box_of
from .signs import MAX_SPACE, MIN_CELL_GAP, Sign, are_spaced

MIN_CUT_SENTENCES = 2
MIN_SENTENCE_WORDS = 4
MIN_FUSED_CELLS = 2
MIN_FILLED_SHARE = 0.45  # of a table's slots
MIN_SPARSE_SLOTS = 12
MIN_MIXED_CELLS = 3  # of numbers, and of labels, in one column
MAX_STRAY_GAP = 0.6  # of the usual gap between rows, above a line that may be its cell's last
MAX_STRAY_SHARE = 0.34  # of the rows, filled in a column without a heading


class Cell(NamedTuple):
    row: int
    column: int
    extent: Extent
    lines: list[TextLine]
    text: str
    box: Box


def table_signs(words: list[Word], grid: Grid) -> Iterator[Sign]:
    cells = _cells(words, grid)
    header = [cell for cell in cells if cell.row < grid.header_rows]
    body = [cell for cell in cells if cell.row >= grid.header_rows]
    if _cuts_sentences(cells):
        yield Sign.RUNNING_CELLS
    if sum(map(_is_fused, cells)) >= MIN_FUSED_CELLS:
        yield Sign.FUSED_CELLS
    if _is_two_tables(cells):
        yield Sign.TWO_TABLES
    if _has_mixed_column(body):
        yield Sign.MIXED_ROWS
    if _has_stray_line(body) or (header and _has_stray_column(header, body)):
        yield Sign.STRAY_CELLS
    slots = len({row for cell in body for row in cell.extent.rows}) * (len(grid.xs) + 1)
    filled = sum(len(cell.extent.rows) * len(cell.extent.columns) for cell in body)
    if slots >= MIN_SPARSE_SLOTS and filled < MIN_FILLED_SHARE * slots:
        yield Sign.SPARSE


def _cells(words: list[Word], grid: Grid) -> list[Cell]:
    """Those that hold words, row by row."""
    spanning = {slot: extent for extent in grid.spanning for slot in product(extent.rows, extent.columns)}
    owned: defaultdict[Extent, list[Word]] = defaultdict(list)
    for word in words:
        row, column = grid.slot_of(word.box_in_line)
        extent = spanning.get((row, column)) or Extent(range(row, row + 1), range(column, column + 1))
        owned[extent].append(word)
    cells = []
    for extent, own in owned.items():
        lines = lines_of(own)
        text = " ".join(map(text_of, lines))
        cells.append(Cell(extent.rows[0], extent.columns[0], extent, lines, text, box_of(own)))
    return sorted(cells, key=lambda cell: (cell.row, cell.column))


def _rows(cells: list[Cell]) -> list[list[Cell]]:
    rows: defaultdict[int, list[Cell]] = defaultdict(list)
    for cell in cells:
        rows[cell.row].append(cell)
    return list(rows.values())


def _cuts_sentences(cells: list[Cell]) -> bool:
    """Whether text runs on from a cell into the one beside it, or into the one below."""
    at = {(cell.row, cell.column): cell for cell in cells}
    cuts = 0
    for cell in cells:
        beside = at.get((cell.row, cell.extent.columns.stop))
        below = at.get((cell.extent.rows.stop, cell.column))
        runs_across = (
            beside and are_spaced(cell.lines[0][-1], beside.lines[0][0]) and beside.text[0].islower()
        )
        if runs_across or (below and _runs_down(cell, below)):
            cuts += 1
    return cuts >= MIN_CUT_SENTENCES


def _runs_down(upper: Cell, lower: Cell) -> bool:
    first = lower.lines[0][0]
    is_open = len(upper.lines[-1]) >= MIN_SENTENCE_WORDS and upper.text[-1].isalpha()
    is_close = lower.box.y0 - upper.box.y1 < MAX_SPACE * first.size
    return (
        is_open
        and is_close
        and first.text.isalpha()
        and first.text.islower()
        and is_wrapped(upper.lines + lower.lines)
    )


def _is_fused(cell: Cell) -> bool:
    """Whether it holds amounts side by side or one under another."""
    parts = [part for line in cell.lines for part in columns_of(line, MIN_CELL_GAP * line[0].size)]
    return sum(bool(patterns.AMOUNT.fullmatch(text_of(part))) for part in parts) > 1


def _is_two_tables(cells: list[Cell]) -> bool:
    """Whether a row of headings repeats itself from its first cell on."""
    for row in _rows(cells)[:2]:
        texts = [cell.text for cell in row]
        half = len(texts) // 2
        is_worded = row[0].column == 0 and all(map(patterns.LETTERS.search, texts))
        if half > 1 and is_worded and texts[:half] == texts[half:]:
            return True
    return False


def _has_mixed_column(body: list[Cell]) -> bool:
    """Whether a column of numbers goes on with labels, as when a table took in the fields below it."""
    columns: defaultdict[int, list[str]] = defaultdict(list)
    for cell in body:
        if len(cell.extent.columns) == 1:
            columns[cell.column].append(cell.text)
    for texts in columns.values():
        numbers = [at for at, text in enumerate(texts) if patterns.NUMBER.fullmatch(text)]
        labels = [at for at, text in enumerate(texts) if patterns.PLAIN_WORD.search(text)]
        is_enough = min(len(numbers), len(labels)) >= MIN_MIXED_CELLS
        if is_enough and (labels[0] > numbers[-1] or labels[-1] < numbers[0]):
            return True
    return False


def _has_stray_line(body: list[Cell]) -> bool:
    """Whether a row is one cell, closer to the cell above than rows are to each other."""
    rows = _rows(body)
    gaps = [
        min(cell.box.y0 for cell in lower) - max(cell.box.y1 for cell in upper)
        for upper, lower in pairwise(rows)
    ]
    usual = [gap for gap, row in zip(gaps, rows[1:], strict=True) if row[1:]]
    return bool(usual) and any(
        len(row) == 1
        and gap < min(MAX_STRAY_GAP * median(usual), median(usual) - MAX_SPACE * row[0].lines[0][0].size)
        for gap, row in zip(gaps, rows[1:], strict=True)
    )


def _has_stray_column(header: list[Cell], body: list[Cell]) -> bool:
    """Whether a column has no heading, and cells only in rows that leave the other columns' habits."""
    headed = {column for cell in header for column in cell.extent.columns}
    rows = _rows(body)
    for column in {cell.column for cell in body} - headed - {0}:
        own = [row for row in rows if any(cell.column == column for cell in row)]
        if len(own) <= MAX_STRAY_SHARE * len(rows):
            return True
    return False
