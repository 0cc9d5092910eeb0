"""Which of a table's lines are its header, and the rows that they form."""

from itertools import pairwise

from ..text import patterns
from .phrases import Line
from .setting import Setting

MAX_HEADER_LINES = 10
MAX_FALSE_STARTS = 2  # lines of a header that look like the first of the body


def header_rows(setting: Setting) -> list[list[Line]]:
    """The header's lines, by row. A new row starts under a ruling or a heading over several columns."""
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
    if length := _ruled_length(setting, lines, data):
        return length
    if data < len(lines):
        return next((n for n in range(1, data) if _opens_body(setting, lines[:n], lines[n])), data)
    ends = (
        n
        for n, (upper, lower) in enumerate(pairwise(lines), 1)
        if setting.is_hinted(upper, lower) and not _divides(setting, [upper], lower)
    )
    return next(ends, 1)


def _ruled_length(setting: Setting, lines: list[Line], data: int) -> int | None:
    """The lines above the first whole rule that leaves no heading undivided, before the line `data`."""
    ends = [
        n
        for n, (upper, lower) in enumerate(pairwise(lines), 1)
        if len(setting.ruled_columns(upper.y, lower.y)) == len(setting.columns)
    ]
    # Units and numbered headings look like data, so the first rule may come one line late.
    ends = [n for n in ends if n <= data or (n == data + 1 == ends[0] and n < len(setting.lines) - 1)]
    if not ends:
        return None
    false_starts = sum(_opens_body(setting, lines[:n], lines[n]) for n in range(1, ends[0]))
    if false_starts > MAX_FALSE_STARTS:
        return None
    return next((n for n in ends if not _has_groups(setting, lines[n - 1], lines[n])), ends[-1])


def _is_data(setting: Setting, line: Line) -> bool:
    """Whether the line has a label, and a number that is not a year."""
    filled = setting.columns.filled(line)
    values = (phrase for column, phrase in filled.items() if column > 0)
    return 0 in filled and any(value.is_figure and not patterns.YEAR.search(value.text) for value in values)


def _opens_body(setting: Setting, above: list[Line], line: Line) -> bool:
    """Whether the line looks like the body's first: a lone label, the end of bold type, or a second label."""
    filled = setting.columns.filled(line)
    if 0 not in filled or filled[0].runs_on:
        return False
    if len(filled) == 1:
        return True
    if above[-1].phrases[-1].is_bold:
        return not line.phrases[-1].is_bold
    has_heading = any(0 in setting.columns.filled(other) for other in above)
    return has_heading and setting.is_hinted(above[-1], line)


def _has_groups(setting: Setting, upper: Line, lower: Line) -> bool:
    """Whether the headings in `upper` stand over several columns each, and need another row."""
    is_divided = setting.walls_at(lower.y) > setting.walls_at(upper.y)
    return len(lower.phrases) > 1 and (is_divided or _divides(setting, [upper], lower))


def _divides(setting: Setting, row: list[Line], line: Line) -> bool:
    """Whether `line` has several subheadings under one of the headings in `row`."""
    spans = [setting.columns.of(phrase) for upper in row for phrase in upper.phrases]
    below = [setting.columns.of(phrase) for phrase in line.phrases]
    is_over_several = any(sum(part[0] in span for part in below) > 1 for span in spans if len(span) > 1)
    return is_over_several or _is_centred_over_groups(setting, row[-1], line)


def _is_centred_over_groups(setting: Setting, upper: Line, lower: Line) -> bool:
    """Whether the headings in `upper` are each centred over a group of columns, and cover them all."""
    stop = len(setting.columns)
    for heading in reversed(upper.phrases):
        own = setting.columns.of(heading)[0]
        spans = (range(start, stop) for start in range(1, min(own + 1, stop - 1)))
        span = next((span for span in spans if setting.columns.is_centred(heading, span)), None)
        if not span:
            break
        stop = span[0]
    return stop == 1 and setting.is_hinted(upper, lower) and not any(p.runs_on for p in lower.phrases)
