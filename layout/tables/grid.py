"""A table's grid, from its words and rules, with the layout model's grid as a second opinion."""

from itertools import pairwise
from math import inf

from ..regions import Grid
from ..text.words import Word
from .columns import find_columns
from .crowding import parted_at_gutters
from .decoration import is_underline, typed_rules, undecorated
from .header import header_rows
from .phrases import Line, lines_from
from .rows import body_rows
from .rulings import Rulings, joined
from .setting import Setting
from .spanning import Row, spanning_cells


def find_grid(words: list[Word], rules: Rulings, hints: Grid) -> Grid | None:
    """Nothing if the words are not set in rows and columns."""
    drawn = [rule for rule in rules.across if not is_underline(rule, words)]
    across = joined(drawn + typed_rules(words))
    lines = lines_from(undecorated(words), rules.down)
    if not lines:
        return None
    columns = find_columns(lines, rules.down, hints.xs)
    if (parted := parted_at_gutters(lines, columns)) != lines:
        lines = parted
        columns = find_columns(lines, rules.down, hints.xs)
    if len(columns) < 2:
        return None
    setting = Setting(lines, columns, Rulings(across, rules.down), hints.ys)
    header = header_rows(setting)
    body = body_rows(setting, lines[sum(map(len, header)) :])
    rows = [_row(row) for row in header] + _with_empty_rows(setting, _row(header[-1]), body)
    ys = [_line_between(setting, upper, lower) for upper, lower in pairwise(rows)]
    return Grid(ys, columns.xs, spanning_cells(setting, rows, len(header)), len(header))


def _row(lines: list[Line]) -> Row:
    return Row(lines, lines[0].y, lines[-1].y)


def _with_empty_rows(setting: Setting, header: Row, body: list[list[Line]]) -> list[Row]:
    """The body's rows, with the ruled but empty ones that a form leaves to be filled in."""
    rows = list(map(_row, body))
    height = header.lines[0].box.height
    for upper, lower in pairwise([header.bottom, *(row.top for row in rows), inf]):
        ys = sorted({rule.at for rule in setting.rules_between(upper, lower)})
        middles = [(top + bottom) / 2 for top, bottom in pairwise(ys) if bottom - top > height]
        rows += (Row([], y, y) for y in middles if setting.walls_at(y))
    return sorted(rows, key=lambda row: row.top)


def _line_between(setting: Setting, upper: Row, lower: Row) -> float:
    rules = setting.rules_between(upper.bottom, lower.top)
    return rules[0].at if rules else (upper.bottom + lower.top) / 2
