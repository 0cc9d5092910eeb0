"""A sheet's separate tables and texts, by XY-cut at the empty rows and columns that are not mere spacers."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from .areas import Area
from .entries import Row
from .headers import LOOK_AHEAD, MAX_HEADER_ROWS, is_over_numbers, names_columns, stands_out
from .sheet import DefinedTable

Region = list[Row]

MIN_SHARED = 0.7  # of the rows or columns of a table's next part
MAX_SPACER_ROWS = 2
MAX_LEADING_FIELDS = 30  # rows
MAX_SECTION_TITLE = 60  # characters


def regions_of(rows: Region, tables: list[DefinedTable]) -> list[Region]:
    """In reading order."""
    regions = []
    pending = [rows] if rows else []
    while pending:
        region = pending.pop()
        own = [table.area for table in tables_in(region, tables)]
        for cut in (_stacked, _side_by_side, _at_defined_table, _at_corner, _at_new_header):
            if len(parts := cut(region, own)) > 1:
                pending += reversed(parts)
                break
        else:
            regions.append(region)
    return regions


def tables_in(region: Region, tables: list[DefinedTable]) -> list[DefinedTable]:
    if not tables:
        return []
    right = max(row.right for row in region)
    area = Area(region[0].number, min(row.left for row in region), region[-1].number, right)
    return [table for table in tables if table.area.overlaps(area)]


def _wide(rows: Region) -> Region:
    return [row for row in rows if not row.is_single]


def _columns(rows: Region) -> set[int]:
    return set().union(*(row.entries for row in rows))


def _is_mostly_in(these: set[int], those: set[int]) -> bool:
    return len(these & those) >= MIN_SHARED * len(these)


# --- One above another


@dataclass
class _Stack:
    """Bands of rows that are one table so far."""

    rows: Region = field(default_factory=list)
    wide: Region = field(default_factory=list)  # those with several cells
    columns: set[int] = field(default_factory=set)

    def add(self, rows: Region) -> None:
        wide = _wide(rows)
        self.rows += rows
        self.wide += wide
        self.columns |= _columns(wide)


def _stacked(region: Region, tables: list[Area]) -> list[Region]:
    stacks = [_Stack()]
    titles: Region = []  # of a section of the open table, or of the next table
    reach = 0
    for gap, band in _bands(region, tables):
        stack = stacks[-1]
        reach = max(reach, gap) if titles else gap
        is_defined = any(
            area.contains(row.number, row.left) for area in tables for row in _ends(stack.rows, band)
        )
        if not is_defined and _is_section_title(band, stack):
            titles += band
            continue
        if is_defined or not _continues(stack, band, reach):
            stacks += [_Stack(titles), _Stack()]
            titles = []
        stacks[-1].add(titles + band)
        titles = []
    return [rows for rows in (*(stack.rows for stack in stacks), titles) if rows]


def _ends(above: Region, band: Region) -> Region:
    return [*above[-1:], band[0], band[-1]]


def _bands(region: Region, tables: list[Area]) -> Iterator[tuple[int, Region]]:
    """Runs of rows, each with the count of empty rows above it."""
    start = 0
    gap = 0
    bottom = region[0].number
    for index, row in enumerate(region):
        if row.number > bottom + 1 and not any(
            area.top <= bottom < row.number <= area.bottom for area in tables
        ):
            yield gap, region[start:index]
            start = index
            gap = row.number - bottom - 1
        bottom = max(bottom, row.bottom)
    yield gap, region[start:]


def _is_section_title(band: Region, stack: _Stack) -> bool:
    if not stack.wide or len(band) > 2 or _wide(band):
        return False
    return all(len(row.first.text) <= MAX_SECTION_TITLE and not row.has_numbers for row in band)


def _continues(stack: _Stack, band: Region, gap: int) -> bool:
    wide = _wide(band)
    if not wide:  # a total, or more of a single column
        columns = stack.columns or {row.left for row in stack.rows[-1:] if row.has_numbers}
        return gap == 1 and band[0].has_numbers and _columns(band) <= columns
    if not stack.wide:
        return False
    columns = _columns(wide)
    if _is_bare_header(stack, wide):
        return gap <= MAX_SPACER_ROWS and _is_mostly_in(columns - {wide[0].left}, stack.columns)
    if _opens_with_header(wide, stack) or not _is_mostly_in(columns, stack.columns):
        return False
    if gap == 1:
        return True
    is_like_last = _kinds(wide[0]) == _kinds(stack.wide[-1])
    return is_like_last or (gap <= MAX_SPACER_ROWS and _is_mostly_in(stack.columns, columns))


def _kinds(row: Row) -> list[tuple[int, bool]]:
    return [(column, entry.is_number) for column, entry in row.entries.items()]


def _is_bare_header(stack: _Stack, below: Region) -> bool:
    """Whether the stack is a header that still waits for its body."""
    if len(stack.wide) > MAX_HEADER_ROWS or (stands_out(below[0], stack.wide[-1]) and names_columns(below)):
        return False
    if not all(names_columns([row, *below[:LOOK_AHEAD]]) for row in stack.wide):
        return False
    return len(stack.wide) == 1 or not names_columns(below)


def _opens_with_header(rows: Region, stack: _Stack) -> bool:
    first = rows[0]
    if len(rows) < 2 or not names_columns(rows):
        return False
    if stands_out(first, rows[-1]) or stands_out(first, rows[1]):
        return True
    for column in first.entries:  # a name above numbers
        under = [row.entries[column] for row in rows[1:LOOK_AHEAD] if column in row.entries]
        if 2 * sum(entry.is_number for entry in under) > len(under):
            return True
    if stands_out(stack.wide[0], stack.wide[-1]):  # so another header would too
        return False
    if first.entries.keys() != stack.wide[0].entries.keys():
        return not any(row.has_numbers for row in (rows[1], stack.wide[-1]))
    is_repeated = first.first.text == stack.wide[0].first.text
    return is_repeated or first.number - stack.wide[-1].number > MAX_SPACER_ROWS


# --- Side by side


@dataclass
class _Strip:
    """Columns with no empty one between them."""

    left: int
    right: int
    rows: Region = field(default_factory=list)


def _side_by_side(region: Region, tables: list[Area]) -> list[Region]:
    strips = _strips(region)
    if len(strips) == 1:
        return [region]
    lefts = [strips[0].left]
    numbers = {row.number for row in strips[0].rows}  # of the open table's rows
    for before, strip in pairwise(strips):
        is_defined = any(area.left <= before.right and before.left <= area.right for area in tables)
        is_defined = is_defined or any(strip.left <= area.left <= strip.right for area in tables)
        is_after_labels = before.left == lefts[-1] and not _wide(before.rows)
        if is_defined or not _extends(numbers, before, strip, is_after_labels):
            lefts.append(strip.left)
            numbers = set()
        numbers.update(row.number for row in strip.rows)
    return _cut_at(region, lefts) if len(lefts) > 1 else [region]


def _strips(region: Region) -> list[_Strip]:
    extents = {(column, entry.width) for row in region for column, entry in row.entries.items()}
    strips: list[_Strip] = []
    for left, width in sorted(extents):
        if not strips or left > strips[-1].right + 1:
            strips.append(_Strip(left, left))
        strips[-1].right = max(strips[-1].right, left + width - 1)
    if len(strips) > 1:
        for strip, rows in zip(strips, _cut_at(region, [strip.left for strip in strips]), strict=True):
            strip.rows = rows
    return strips


def _cut_at(region: Region, lefts: list[int]) -> list[Region]:
    parts: list[Region] = [[] for _ in lefts]
    for row in region:
        for column, entry in row.entries.items():
            part = parts[bisect(lefts, column) - 1]
            if not part or part[-1].number != row.number:
                part.append(Row(row.number, {}))
            part[-1].entries[column] = entry
    return parts


def _extends(numbers: set[int], before: _Strip, strip: _Strip, is_after_labels: bool) -> bool:
    """Whether the strip holds more columns of the table to its left, whose rows have those numbers."""
    body = [row for row in strip.rows if row.has_numbers] or strip.rows
    own = {row.number for row in body}
    if not _is_mostly_in(own, numbers):
        return False
    if is_after_labels:
        return True
    wide = _wide(strip.rows)
    gap = strip.left - before.right - 1
    if not wide:
        return gap == 1 or len(own) >= MIN_SHARED * len(numbers)
    is_labelled = 2 * sum(row.left == strip.left and not row.first.is_number for row in body) > len(body)
    if is_labelled and len(body) > 1:
        return False
    left_body = {row.number for row in before.rows if row.has_numbers}
    has_own_header = wide[0].number in left_body and not wide[0].has_numbers
    return not has_own_header and _is_mostly_in(left_body, own)


# --- With no gap


def _at_defined_table(region: Region, tables: list[Area]) -> list[Region]:
    """Parts it from what is above it, or from another beside it. Cells that only adjoin it stay with it."""
    for area in tables:
        above = [row for row in region if row.number < area.top]
        is_beside = any(other.top < area.top <= other.bottom for other in tables)
        if above and not is_beside:
            return [rows for rows in (above, region[len(above) :]) if rows]
    lefts = sorted({area.left for area in tables})
    return [rows for rows in _cut_at(region, [0, *lefts[1:]]) if rows] if lefts[1:] else [region]


def _at_corner(region: Region, tables: list[Area]) -> list[Region]:
    """Two tables that touch only at a corner. A table's own header or totals share a column with it."""
    if tables:
        return [region]
    cuts = set()
    rightwards = [(row.left, _end(row)) for row in region]
    leftwards = [(-end, -start) for start, end in rightwards]
    for edges in (rightwards, leftwards):
        ends = list(accumulate((end for _, end in edges), max))
        starts = list(accumulate((start for start, _ in reversed(edges)), min))[::-1]
        for at in range(2, len(region) - 1):
            if ends[at - 1] < starts[at] and not any(row.is_single for row in region[at - 1 : at + 1]):
                cuts.add(at)
    return _cut_before(region, sorted(cuts))


def _cut_before(region: Region, indices: list[int]) -> list[Region]:
    return [region[start:stop] for start, stop in pairwise([0, *indices, len(region)])]


def _end(row: Row) -> int:
    return row.right + row.entries[row.right].width - 1


def _at_new_header(region: Region, tables: list[Area]) -> list[Region]:
    """A table that begins just under another, with a title, or just under a few fields."""
    if tables:
        return [region]
    starts = []
    for at in range(1, len(region) - 2):
        above, title, header, body = region[at - 1 : at + 3]
        is_titled = title.is_single and not above.is_single and above.has_numbers and not title.has_numbers
        if is_titled and _heads(header, body) and above.bottom < title.number:
            starts.append(at)
    if not starts and (fields := _leading_fields(region)):
        starts.append(fields)
    return _cut_before(region, starts)


def _heads(row: Row, body: Row) -> bool:
    is_full = not row.is_single and len(row.entries) >= len(body.entries)
    return is_full and not row.has_numbers and is_over_numbers(row, body)


def _leading_fields(region: Region) -> int:
    """How many rows of a label and a value stand above a wider table."""
    for at, (row, below) in enumerate(pairwise(region[:MAX_LEADING_FIELDS])):
        if len(row.entries) > 2:
            is_header = _heads(row, below) or (stands_out(row, below) and not row.has_numbers)
            return at if is_header and len(_wide(region[:at])) > 1 else 0
        if not row.is_single and (row.right != row.left + 1 or _end(row) != row.right):
            break
    return 0
