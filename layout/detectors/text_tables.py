"""Finding tables from text alone: rows of runs, one under another, with gaps in the same places."""

from collections.abc import Iterator
from itertools import chain, pairwise

from ..gaps import extent_of
from ..geometry import Box
from ..regions import Grid, Kind, Region
from ..text.lines import lines_of_runs
from ..text.runs import Run

# In type sizes.
MAX_ROW_GAP = 2.6
GUTTER_REACH = 3.0  # up or down, from a gap to prose that shows it to lie between the page's columns
MAX_GUTTER_WIDTH = 5.0
MAX_LABEL_DISTANCE = 10  # from a table's left edge to a row that ends before it

GUTTER_INSET = 3  # points, from the edge of prose to where a gutter is looked for
MIN_GUTTER_ROWS = 4
MIN_ONE_SIDED_GUTTER_ROWS = 12
MAX_LONE_ROWS = 3  # in a row, inside a table: the rest of a cell, or a section's name
MIN_ROWS = 3  # that have several cells
MIN_WIDE_ROWS = 2
MIN_WIDE_ROW_CELLS = 4
MIN_ALIGNED_SHARE = 0.5
MAX_MATHEMATICAL_SHARE = 0.3

Row = list[Run]


def find_tables(runs: list[Run], artwork: list[Box]) -> list[Region]:
    """The grids are only hints. A chart's labels line up too, so in `artwork` a table must be full."""
    growing: list[list[Row]] = []
    for row in _column_rows(runs):
        if table := next((table for table in reversed(growing) if _continues(table, row)), None):
            table.append(row)
        elif _has_cells(row):
            growing.append([row])
    tables = [table for table in map(_trimmed, growing) if _is_table(table)]
    regions = [Region(Kind.TABLE, extent_of(chain(*table)), _hints(table)) for table in tables]
    return [
        region
        for region, table in zip(regions, tables, strict=True)
        if _is_full(table) or not any(art.contains_centre(region.box) for art in artwork)
    ]


def _is_full(table: list[Row]) -> bool:
    return len(set(map(len, table[1:]))) == 1 and len(table[-1]) >= MIN_WIDE_ROW_CELLS


def _hints(table: list[Row]) -> Grid:
    """Where cells wrap, a line opens a row if it has a first cell, or more cells than the line above."""
    first_column = min(row[0].box.x1 for row in table if _has_cells(row))
    ys = [
        (extent_of(upper).y1 + extent_of(lower).y0) / 2
        for upper, lower in pairwise(table)
        if lower[0].box.x0 < first_column or (len(lower) > len(upper) and not lower[0].text[0].islower())
    ]
    return Grid(ys, [])


def _column_rows(runs: list[Run]) -> Iterator[Row]:
    """The page's rows, cut where they cross from one column of prose into the next."""
    rows = lines_of_runs(runs)
    gutters = _gutters(rows)
    prose = [run for run in runs if run.is_prose]
    for row in rows:
        start = 0
        for index, (left, right) in enumerate(pairwise(row), 1):
            if any(left.box.x1 < x < right.box.x0 and _is_beside_prose(x, left, prose) for x in gutters):
                yield row[start:index]
                start = index
        yield row[start:]


def _gutters(rows: list[Row]) -> list[int]:
    gaps = [
        (left.box.x1, right.box.x0)
        for row in rows
        for left, right in pairwise(row)
        if left.is_prose and right.is_prose
    ]
    xs = {round(end - GUTTER_INSET) for _, end in gaps}
    found = [x for x in xs if sum(start < x < end for start, end in gaps) >= MIN_GUTTER_ROWS]
    return found or _beside_one_column([run for row in rows for run in row])


def _beside_one_column(runs: list[Run]) -> list[int]:
    """The gutters beside a table that fills one column, from the straight edge of the other's prose."""
    prose = [run for run in runs if run.is_prose]
    page = extent_of(runs)
    lefts = {round(run.box.x0 - GUTTER_INSET) for run in prose}
    rights = {round(run.box.x1 + GUTTER_INSET) for run in prose}
    xs = lefts | rights
    middle = [x for x in xs if abs(x - page.centre[0]) < MAX_GUTTER_WIDTH * prose[0].size]
    return [x for x in middle if sum(_ends_at(run, x) for run in prose) >= MIN_ONE_SIDED_GUTTER_ROWS]


def _ends_at(run: Run, x: float) -> bool:
    return 0 < max(run.box.x0 - x, x - run.box.x1) < MAX_GUTTER_WIDTH * run.size


def _is_beside_prose(x: float, run: Run, prose: list[Run]) -> bool:
    return any(
        _ends_at(other, x) and abs(other.box.y0 - run.box.y0) < GUTTER_REACH * run.size for other in prose
    )


def _has_cells(row: Row) -> bool:
    cells = row[1:] if row[0].is_label and len(row) == 2 else row
    return len(cells) > 1 and not all(run.is_prose for run in cells)


def _continues(table: list[Row], row: Row) -> bool:
    last = next(earlier for earlier in reversed(table) if _has_cells(earlier))
    box = extent_of(row)
    above = extent_of(table[-1])
    size = row[0].size
    whole = Box.around([extent_of(last), extent_of(table[0])])
    if (
        box.y0 - above.y1 > MAX_ROW_GAP * size
        or box.x0 > whole.x1
        or box.x1 < whole.x0 - MAX_LABEL_DISTANCE * size
    ):
        return False
    previous = table[-1]
    is_cut_off = previous is not last and previous[0].is_prose and _spans(previous[0], last)
    lone_rows = next(count for count, earlier in enumerate(reversed(table)) if earlier is last)
    return not is_cut_off and (_has_cells(row) or lone_rows < MAX_LONE_ROWS)


def _spans(run: Run, row: Row) -> bool:
    return run.box.x0 < row[0].box.x1 and run.box.x1 > row[1].box.x0 + run.size


def _trimmed(table: list[Row]) -> list[Row]:
    return table[: max(index for index, row in enumerate(table) if _has_cells(row)) + 1]


def _is_table(table: list[Row]) -> bool:
    rows = list(filter(_has_cells, table))
    if len(rows) < (MIN_WIDE_ROWS if min(map(len, rows)) >= MIN_WIDE_ROW_CELLS else MIN_ROWS):
        return False
    runs = [run for row in rows for run in row]
    if sum(run.is_mathematical for run in runs) > MAX_MATHEMATICAL_SHARE * len(runs):
        return False
    # A debit lines up with its heading, and not with the credit in the row above it.
    aligned = sum(_are_aligned(upper, lower) or _is_under(rows[0], lower) for upper, lower in pairwise(rows))
    return aligned >= MIN_ALIGNED_SHARE * (len(rows) - 1)


def _is_under(header: Row, row: Row) -> bool:
    return len(header) > len(row) and all(
        any(run.box.clipped(top.box).width for top in header) for run in row
    )


def _are_aligned(upper: Row, lower: Row) -> bool:
    """Whether most cells of the shorter row have one cell of the other to themselves."""
    few, many = sorted((upper, lower), key=len)
    partners = [[other for other in many if other.box.clipped(run.box).width] for run in few]
    return len({own[0] for own in partners if len(own) == 1}) > len(few) / 2
