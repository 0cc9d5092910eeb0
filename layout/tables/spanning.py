"""The cells that cover several slots: where a ruling is missing, text runs over, or a heading is centred."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from ..regions import Extent
from .phrases import Phrase, TableLine
from .table_text import TableText

MIN_RULED_SHARE = 0.5  # of the rows, for a ruling's absence from the others to mean something
MAX_LABEL_SHIFT = 0.5  # in type sizes, off the middle of the rows that a label stands for


@dataclass(frozen=True)
class Row:
    lines: list[TableLine]  # none in a row that is ruled but empty
    top: float  # the heights of its first and last line
    bottom: float

    @property
    def phrases(self) -> list[Phrase]:
        return [phrase for line in self.lines for phrase in line.phrases]


def spanning_cells(table: TableText, rows: list[Row], header_rows: int) -> tuple[Extent, ...]:
    ruled_sides = [table.ruled_sides_at((row.top + row.bottom) / 2) for row in rows]
    counts = Counter(column for row in ruled_sides for column in row)
    usual = {column for column, count in counts.items() if count >= MIN_RULED_SHARE * len(rows)}
    runs = []
    for index, row in enumerate(rows):
        expected = usual.union(*ruled_sides[index:header_rows])
        joints = _joints(table, row, expected - ruled_sides[index])
        if index < header_rows - 1:
            joints |= _group_joints(table, row, rows[index + 1], joints, ruled_sides[index])
        runs.append(_runs(joints, len(table.columns)))
    extents = _stacked(table, rows, runs, header_rows, bool(usual))
    spanning = (extent for extent in extents if len(extent.rows) * len(extent.columns) > 1)
    # In the body, an empty cell that spans says nothing, and would rule out a pipe table.
    return tuple(
        extent
        for extent in spanning
        if extent.rows[0] < header_rows or any(_inside(table, rows[at], extent.columns) for at in extent.rows)
    )


def _runs(joints: set[int], count: int) -> list[range]:
    """The columns of each cell in a row. A joint is a column in one cell with the column on its left."""
    return [range(*ends) for ends in pairwise(c for c in range(count + 1) if c not in joints)]


def _joints(table: TableText, row: Row, open_sides: set[int]) -> set[int]:
    spans = [table.columns.of(phrase) for phrase in row.phrases]
    joints = {column for span in spans for column in span[1:]}
    for run in _runs(joints | open_sides, len(table.columns)):
        if len({span[0] for span in spans if span[0] in run} - joints) <= 1:
            joints.update(run[1:])
    return joints


def _group_joints(
    table: TableText, row: Row, below: Row, joints: set[int], ruled_sides: set[int]
) -> set[int]:
    """The joints of group headings. Each spans its own underline, or else the columns it is centred on."""
    runs = _runs(joints, len(table.columns))
    headings = [run for run in runs if _inside(table, row, run)]
    taken = {column for run in headings for column in run}
    added: set[int] = set()
    underlines = [table.columns_along(ruling) for ruling in table.rulings_between(row.bottom, below.top)]
    for run in headings:
        underlined = next((columns for columns in underlines if run[0] in columns or run[-1] in columns), [])
        is_partial = 0 < len(underlined) < len(table.columns)
        is_own = is_partial and not taken.intersection(underlined).difference(run)
        if is_own and not ruled_sides.intersection(underlined[1:]):
            span = range(underlined[0], underlined[-1] + 1)
        elif underlined or not underlines or len(run) > 1:
            span = _centred(table, _inside(table, row, run)[0], run, taken.difference(run), ruled_sides)
        else:
            continue
        taken.update(span)
        added.update(span[1:])
    return added


def _centred(table: TableText, heading: Phrase, run: range, taken: set[int], ruled_sides: set[int]) -> range:
    stops = range(run.stop, len(table.columns) + 1)
    spans = (range(start, stop) for start in range(min(1, run[0]), run[0] + 1) for stop in stops)
    free = (span for span in spans if taken.isdisjoint(span) and ruled_sides.isdisjoint(span[1:]))
    return max((span for span in free if table.columns.is_centred(heading, span)), key=len, default=run)


def _inside(table: TableText, row: Row, run: range) -> list[Phrase]:
    return [phrase for phrase in row.phrases if table.columns.of(phrase)[0] in run]


def _stacked(
    table: TableText, rows: list[Row], runs: list[list[range]], header_rows: int, is_boxed: bool
) -> list[Extent]:
    """Each row's runs, joined to those above them where the two are one cell."""
    ruled = [set(), *(table.ruled_columns(upper.bottom, lower.top) for upper, lower in pairwise(rows))]
    extents: list[Extent] = []
    for run in dict.fromkeys(run for row in runs for run in row):
        stacks: list[list[int]] = []
        for index in (index for index, row in enumerate(runs) if run in row):
            is_open = index != header_rows and ruled[index].isdisjoint(run)
            if not (stacks and stacks[-1][-1] == index - 1 and is_open):
                stacks.append([])
            stacks[-1].append(index)
        for stack in stacks:
            is_fenced = is_boxed and all(ruled[index] for index in stack[1:])
            if (
                len(stack) == 1
                or stack[0] < header_rows
                or _is_one_cell(table, [rows[i] for i in stack], run, is_fenced)
            ):
                extents.append(Extent(range(stack[0], stack[-1] + 1), run))
            else:
                extents += (Extent(range(index, index + 1), run) for index in stack)
    return extents


def _is_one_cell(table: TableText, rows: list[Row], run: range, is_fenced: bool) -> bool:
    """`is_fenced`: in other columns, rulings do part these rows."""
    filled = [row for row in rows if _inside(table, row, run)]
    texts = [_inside(table, row, run) for row in filled]
    if is_fenced:
        return not any(_begins_anew(text[0], row) for text, row in zip(texts[1:], filled[1:], strict=True))
    if len(texts) != 1 or run[0] > 0:
        return False
    middle = (texts[0][0].box.y0 + texts[0][-1].box.y1) / 2
    return abs(middle - (rows[0].top + rows[-1].bottom) / 2) <= MAX_LABEL_SHIFT * texts[0][0].size


def _begins_anew(phrase: Phrase, row: Row) -> bool:
    """Whether a phrase starts a cell. The later lines of a tall cell do not line up with other rows."""
    is_level = any(phrase in line.phrases and len(line.phrases) > 1 for line in row.lines)
    return phrase.is_numeric or (is_level and phrase.text[0].isupper())
