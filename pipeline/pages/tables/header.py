"""Which of a table's lines are its header, and the rows that they form."""

import re
from itertools import pairwise

from .phrases import Line
from .setting import Setting

MAX_HEADER_LINES = 10

_YEAR = re.compile(r"(19|20)\d\d")


def header_rows(setting: Setting) -> list[list[Line]]:
    """Its lines are one row of wrapped headings, except under a rule or a heading over several columns."""
    first, *rest = setting.lines[: _header_length(setting)]
    rows = [[first]]
    for line in rest:
        if setting.rules_between(rows[-1][-1].y, line.y) or _divides(setting, rows[-1], line):
            rows.append([])
        rows[-1].append(line)
    return rows


def _header_length(setting: Setting) -> int:
    lines = setting.lines[: MAX_HEADER_LINES + 1]
    data = next((n for n, line in enumerate(lines) if n and _is_data(setting, line)), len(lines))
    ends = [
        n
        for n, (upper, lower) in enumerate(pairwise(lines), 1)
        if len(setting.ruled_columns(upper.y, lower.y)) == len(setting.columns)
    ]
    # Units and numbered headings look like data, so a rule may come one line late.
    ends = [n for n in ends if n <= data or (n == data + 1 and n == ends[0] and n < len(setting.lines) - 1)]
    for end in ends:
        if end == ends[-1] or not _has_groups(setting, lines[end - 1], lines[end]):
            return end
    if data < len(lines):
        labels = (n for n in range(1, data) if _opens_body(setting, lines[:n], lines[n]))
        return next(labels, data)
    ends = [
        n
        for n, (upper, lower) in enumerate(pairwise(lines), 1)
        if setting.is_hinted(upper, lower) and not _divides(setting, [upper], lower)
    ]
    return min(ends, default=1)


def _is_data(setting: Setting, line: Line) -> bool:
    filled = setting.columns.filled(line)
    return 0 in filled and any(c and p.is_number and not _YEAR.fullmatch(p.text) for c, p in filled.items())


def _opens_body(setting: Setting, above: list[Line], line: Line) -> bool:
    """A label alone in the first column heads a section; and that column has only one heading."""
    filled = setting.columns.filled(line)
    if 0 not in filled or filled[0].text[0].islower():
        return False
    has_heading = any(0 in setting.columns.filled(other) for other in above)
    return len(filled) == 1 or (has_heading and setting.is_hinted(above[-1], line))


def _has_groups(setting: Setting, upper: Line, lower: Line) -> bool:
    """Whether the headings in `upper` stand over several columns each, and need another row."""
    is_divided = setting.walls_at(lower.y) > setting.walls_at(upper.y)
    return len(lower.phrases) > 1 and (is_divided or _divides(setting, [upper], lower))


def _divides(setting: Setting, row: list[Line], line: Line) -> bool:
    spans = [setting.columns.of(phrase) for upper in row for phrase in upper.phrases]
    below = [setting.columns.of(phrase) for phrase in line.phrases]
    return any(sum(part[0] in span for part in below) > 1 for span in spans if len(span) > 1)
