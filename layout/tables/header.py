"""Which of a table's lines are its header, and the rows that they form."""

from collections import Counter
from itertools import pairwise

from ..text import patterns
from .likeness import heading_score
from .phrases import TableLine
from .table_text import TableText

MAX_HEADER_LINES = 10
MAX_HEADING_SHIFT = 1.2  # in type sizes, off the middle of its subheadings
MAX_FALSE_STARTS = 2  # lines of a header that look like the first of the body


def header_rows(table: TableText) -> list[list[TableLine]]:
    """The header's lines, if any, by row. A row starts under a ruling or a heading over several columns."""
    rows: list[list[TableLine]] = []
    for line in table.lines[: _without_data(table, _header_length(table))]:
        if not rows or table.rulings_between(rows[-1][-1].y, line.y) or _divides(table, rows[-1], line):
            rows.append([])
        rows[-1].append(line)
    return rows


def _without_data(table: TableText, length: int) -> int:
    """How many of the first `length` lines are left, once those that belong to the body are given back."""
    if heading_score(table, 0) < 0 and len(table.lines[0].phrases) > 1:
        return 0
    for index in range(1, length):
        line = table.lines[index]
        ruled = table.ruled_columns(table.lines[index - 1].y, line.y)
        filled = table.columns.filled(line)
        if not ruled or 0 not in filled:
            continue
        # A lone label names the body's first section, unless more headings follow it.
        is_section = len(filled) == 1 and ruled.issuperset(range(1, len(table.columns)))
        later = (at for at in range(index, length) if len(table.lines[at].phrases) > 1)
        if is_section and all(heading_score(table, at) < 0 for at in later):
            return index
        if len(filled) > 1 and heading_score(table, index) < 0:
            return index
    return length


def _header_length(table: TableText) -> int:
    lines = table.lines[: MAX_HEADER_LINES + 1]
    data = next((n for n, line in enumerate(lines) if n and _is_data(table, line)), len(lines))
    if length := _ruled_length(table, lines, data):
        return length
    if data < len(lines):
        return next((n for n in range(1, data) if _opens_body(table, lines[:n], lines[n])), data)
    ends = (
        n
        for n, (upper, lower) in enumerate(pairwise(lines), 1)
        if table.is_hinted(upper, lower) and not _divides(table, [upper], lower)
    )
    return next(ends, 1)


def _ruled_length(table: TableText, lines: list[TableLine], data: int) -> int | None:
    """The lines above the first whole ruling that leaves no heading undivided, before the line `data`."""
    ends = [
        n
        for n, (upper, lower) in enumerate(pairwise(lines), 1)
        if len(table.ruled_columns(upper.y, lower.y)) == len(table.columns)
    ]
    # Units and numbered headings look like data, so the first ruling may come one line late.
    ends = [n for n in ends if n <= data or (n == data + 1 == ends[0] and n < len(table.lines) - 1)]
    if not ends:
        return None
    false_starts = sum(_opens_body(table, lines[:n], lines[n]) for n in range(1, ends[0]))
    if false_starts > MAX_FALSE_STARTS:
        return None
    return next((n for n in ends if not _has_groups(table, lines[n - 1], lines[n])), ends[-1])


def _is_data(table: TableText, line: TableLine) -> bool:
    """Whether the line has a label, and a number that is not a year."""
    filled = table.columns.filled(line)
    values = (phrase for column, phrase in filled.items() if column > 0)
    if 0 not in filled and 1 in filled and not filled[1].is_numeric:  # the first label is for several rows
        return sum(bool(patterns.AMOUNT.fullmatch(value.text)) for value in values) > 1
    return 0 in filled and any(value.is_numeric and not patterns.YEAR.search(value.text) for value in values)


def _opens_body(table: TableText, above: list[TableLine], line: TableLine) -> bool:
    """Whether the line looks like the body's first: a lone label, the end of bold type, or a second label."""
    filled = table.columns.filled(line)
    if 0 not in filled or filled[0].runs_on:
        return False
    if len(filled) == 1:
        return True
    if above[-1].phrases[-1].is_bold:
        return not line.phrases[-1].is_bold
    has_heading = any(0 in table.columns.filled(other) for other in above)
    return has_heading and table.is_hinted(above[-1], line)


def _has_groups(table: TableText, upper: TableLine, lower: TableLine) -> bool:
    """Whether the headings in `upper` stand over several columns each, and need another row."""
    is_divided = table.ruled_sides_at(lower.y) > table.ruled_sides_at(upper.y)
    return len(lower.phrases) > 1 and (is_divided or _divides(table, [upper], lower))


def _divides(table: TableText, row: list[TableLine], line: TableLine) -> bool:
    """Whether `line` has several subheadings under one of the headings in `row`."""
    spans = [table.columns.of(phrase) for upper in row for phrase in upper.phrases]
    below = [table.columns.of(phrase) for phrase in line.phrases]
    is_over_several = any(sum(part[0] in span for part in below) > 1 for span in spans if len(span) > 1)
    return is_over_several or any(
        _is_centred_over_groups(table, upper, line) or _heads_repeats(upper, line) for upper in row[-2:]
    )


def _heads_repeats(upper: TableLine, lower: TableLine) -> bool:
    """Whether `lower` repeats a series of subheadings, once under each of the headings in `upper`."""
    counts = Counter(phrase.text for phrase in lower.phrases)
    repeated = [phrase for phrase in lower.phrases if counts[phrase.text] > 1]
    series = list(dict.fromkeys(phrase.text for phrase in repeated))
    if len(series) < 2 or any(patterns.OPEN_END.search(phrase.text) for phrase in upper.phrases):
        return False
    over = [p for p in upper.phrases if repeated[0].box.x0 < p.box.centre[0] < repeated[-1].box.x1]
    if [phrase.text for phrase in repeated] != series * len(over):
        return False
    if any(cell.text[0].islower() and cell.words[1:] and cell.text[-1].isalpha() for cell in repeated):
        return False  # the second line of a heading
    groups = zip(over, repeated[:: len(series)], repeated[len(series) - 1 :: len(series)], strict=True)
    return all(
        abs(heading.box.centre[0] - (first.box.x0 + last.box.x1) / 2) <= MAX_HEADING_SHIFT * heading.size
        for heading, first, last in groups
    )


def _is_centred_over_groups(table: TableText, upper: TableLine, lower: TableLine) -> bool:
    """Whether the headings in `upper` are each centred over a group of columns, and cover them all."""
    stop = len(table.columns)
    for heading in reversed(upper.phrases):
        own = table.columns.of(heading)[0]
        spans = (range(start, stop) for start in range(1, min(own + 1, stop - 1)))
        span = next((span for span in spans if table.columns.is_centred(heading, span)), None)
        if not span:
            break
        stop = span[0]
    return stop == 1 and table.is_hinted(upper, lower) and not any(p.runs_on for p in lower.phrases)
