"""Financial tables align their amounts with empty cells, and with cells for "$" and ")". This undoes that."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import groupby

from ...document.schema import Cell, plain_text
from ...document.spans import merged

_PREFIX = re.compile(r"[A-Z]{0,2}[$€£¥] ?\(?|\(")
_SUFFIX = re.compile(r"\) ?%?|% ?\)?")
_AMOUNT = re.compile(r"[^\w]*(\d[\d.,\s]*\W*)?")  # or the dash that stands for none


def without_spacers(cells: list[Cell]) -> list[Cell]:
    """`cells` fill their grid, in the order of its rows, and so do those that come back."""
    filled = _with_signs_joined([cell for cell in cells if cell.spans or cell.pictures])
    width = max(cell.column + cell.column_span for cell in cells)
    rows = sorted({cell.row for cell in filled})
    has_spacers = len({cell.column for cell in filled}) < width
    if not filled or not (has_spacers or len(rows) <= cells[-1].row or _lost_any(cells, filled)):
        return cells
    columns = _needed_columns(filled) if has_spacers else list(range(width))
    header_rows = {bisect_left(rows, cell.row) for cell in filled if cell.header}
    taken: set[tuple[int, int]] = set()
    for cell in filled:
        cell.row, cell.row_span = _among(rows, cell.row, cell.row_span)
        cell.column, cell.column_span = _among(columns, cell.column, cell.column_span)
        for row in range(cell.row, cell.row + cell.row_span):
            taken.update((row, column) for column in range(cell.column, cell.column + cell.column_span))
    slots = ((row, column) for row in range(len(rows)) for column in range(len(columns)))
    empty = [Cell(row=at[0], column=at[1], header=at[0] in header_rows) for at in slots if at not in taken]
    return sorted(filled + empty, key=lambda cell: (cell.row, cell.column))


def _lost_any(cells: list[Cell], filled: list[Cell]) -> bool:
    return sum(bool(cell.spans or cell.pictures) for cell in cells) > len(filled)


def _with_signs_joined(filled: list[Cell]) -> list[Cell]:
    real = _real_columns(filled)
    joined: list[Cell] = []
    for _, row in groupby(filled, key=lambda cell: cell.row):
        joined.append(next(row))
        for cell in row:  # noqa: B031 - the rest of the row
            last = joined[-1]
            is_prefix = last.column not in real and _is(_PREFIX, last) and _is(_AMOUNT, cell)
            is_suffix = cell.column not in real and _is(_SUFFIX, cell) and not _is(_SUFFIX, last)
            is_next = cell.column == last.column + last.column_span and cell.row_span == last.row_span
            if is_next and (is_prefix or is_suffix):
                last.spans = merged(last.spans + cell.spans)
                last.column_span += cell.column_span
            else:
                joined.append(cell)
    return joined


def _real_columns(filled: list[Cell]) -> set[int]:
    """Those that hold words, such as units, or no fewer numbers than signs: there a "%" is a heading."""
    single = [cell for cell in filled if cell.column_span == 1]
    worded = {cell.column for cell in single if not _is_sign_or_amount(cell)}
    numbers = Counter(cell.column for cell in single if any(map(str.isdigit, plain_text(cell.spans))))
    signs = Counter(cell.column for cell in single if _is(_PREFIX, cell) or _is(_SUFFIX, cell))
    return worded | {column for column, count in numbers.items() if count >= signs[column]}


def _is_sign_or_amount(cell: Cell) -> bool:
    return _is(_AMOUNT, cell) or _is(_PREFIX, cell)


def _is(pattern: re.Pattern[str], cell: Cell) -> bool:
    return bool(pattern.fullmatch(plain_text(cell.spans)))


def _needed_columns(filled: list[Cell]) -> list[int]:
    """The fewest such that each cell covers one."""
    columns: list[int] = []
    for last, first in sorted({(cell.column + cell.column_span - 1, cell.column) for cell in filled}):
        if not columns or columns[-1] < first:
            columns.append(last)
    return columns


def _among(kept: list[int], start: int, span: int) -> tuple[int, int]:
    first = bisect_left(kept, start)
    return first, bisect_left(kept, start + span) - first
