"""A table's grid, from its words and rulings, with the layout model's grid as a second opinion."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf

from ..deferred import Deferred
from ..regions import Grid
from ..text.words import Word, index_of
from .columns import find_columns
from .crowding import narrow_gutters, parted_at, parted_at_gutters
from .decoration import is_underline, typed_rulings, undecorated
from .header import header_rows
from .phrases import TableLine, table_lines
from .rows import body_rows
from .rulings import Rulings, Shade, joined
from .spanning import Row, spanning_cells
from .table_text import TableText


def find_grid(words: list[Word], rulings: Rulings, hints: Grid, shades: Sequence[Shade] = ()) -> Grid | None:
    """Nothing if the words are not set in rows and columns."""
    index = index_of(words)
    drawn = [ruling for ruling in rulings.horizontal if not is_underline(ruling, index)]
    horizontal = joined(drawn + typed_rulings(words))
    lines = table_lines(undecorated(words), rulings.vertical)
    if not lines:
        return None
    narrow = narrow_gutters(lines)
    lines = parted_at(lines, narrow)
    columns = find_columns(lines, rulings.vertical, hints.xs, narrow)
    if (parted := parted_at_gutters(lines, columns)) != lines:
        lines = parted
        columns = find_columns(lines, rulings.vertical, hints.xs, narrow)
    if len(columns) < 2:
        return None
    hinted = Deferred(lambda: sorted(hints.ys))
    table = TableText(lines, columns, Rulings(horizontal, rulings.vertical), hinted, shades)
    header = header_rows(table)
    body = body_rows(table, lines[sum(map(len, header)) :])
    rows = _with_empty_rows(table, list(map(_row, header + body)), max(1, len(header)))
    ys = [_line_between(table, upper, lower) for upper, lower in pairwise(rows)]
    return Grid(ys, columns.xs, spanning_cells(table, rows, len(header)), len(header))


def _row(lines: list[TableLine]) -> Row:
    return Row(lines, lines[0].y, lines[-1].y)


def _with_empty_rows(table: TableText, rows: list[Row], start: int) -> list[Row]:
    """Add the ruled but empty rows that a form leaves to be filled in, below the first `start` rows."""
    height = rows[start - 1].lines[0].box.height
    for upper, lower in pairwise([rows[start - 1].bottom, *(row.top for row in rows[start:]), inf]):
        ys = sorted({ruling.at for ruling in table.rulings_between(upper, lower)})
        middles = [(top + bottom) / 2 for top, bottom in pairwise(ys) if bottom - top > height]
        rows = rows + [Row([], y, y) for y in middles if table.ruled_sides_at(y)]
    return sorted(rows, key=lambda row: row.top)


def _line_between(table: TableText, upper: Row, lower: Row) -> float:
    rulings = table.rulings_between(upper.bottom, lower.top)
    return rulings[0].at if rulings else (upper.bottom + lower.top) / 2
