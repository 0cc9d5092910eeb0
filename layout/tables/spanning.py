"""The cells that cover several slots: where a ruling is missing, text runs over, or a heading is centred."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ..regions import Extent
from ..text.patterns import COLONS
from .phrases import Phrase, TableLine
from .table_text import TableText

MIN_RULED_SHARE = 0.5  # of the rows, for a ruling's absence from the others to mean something
MAX_LABEL_SHIFT = 0.6  # in type sizes, off the middle of the rows that a label stands for


@dataclass(frozen=True)
class Row:
    lines: list[TableLine]  # none in a row that is ruled but empty
    top: float  # the heights of its first and last line
    bottom: float

    @cached_property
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
        elif index >= header_rows and _names_section(table, rows, index, ruled_sides[index]):
            joints = set(range(1, len(table.columns)))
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


def _names_section(table: TableText, rows: list[Row], index: int, ruled_sides: set[int]) -> bool:
    """Whether a row is one phrase for all the columns: centred on the table, or set off at its left."""
    row = rows[index]
    if len(row.phrases) != 1 or ruled_sides or index == len(rows) - 1 or len(rows[index + 1].phrases) < 2:
        return False
    label = row.phrases[0]
    own = table.columns.of(label)
    whole = range(len(table.columns))
    gaps = ((rows[index - 1].bottom, row.top), (row.bottom, rows[index + 1].top))
    is_ruled_above, is_ruled_below = (len(table.ruled_columns(*gap)) == len(whole) for gap in gaps)
    if label.is_numeric:
        return False
    if len(own) > 1 and (is_ruled_above or label.is_bold):
        return True
    if own[0] > 0 or label.box.x0 > table.columns.texts[0][0] + label.size:
        is_marked = len(own) > 1 or is_ruled_above or label.is_bold or label.is_italic
        if is_marked and table.columns.is_centred(label, whole):
            return True
    # A statement's sections stay in the first column, and so leave it a pipe table.
    is_ruled_off = is_ruled_above and is_ruled_below and not table.shades
    is_set_off = (label.is_italic or is_ruled_off) and not label.text.endswith(COLONS)
    return own[0] == 0 and index > 0 and is_set_off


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
                or (is_fenced and _is_one_cell(table, [rows[i] for i in stack], run))
            ):
                extents.append(Extent(range(stack[0], stack[-1] + 1), run))
            elif groups := _labelled_groups(table, rows, stack, run):
                extents += (Extent(group, run) for group in groups)
            else:
                extents += (Extent(range(index, index + 1), run) for index in stack)
    return extents


def _is_one_cell(table: TableText, rows: list[Row], run: range) -> bool:
    """Of rows that rulings part in other columns."""
    filled = [row for row in rows if _inside(table, row, run)]
    texts = [_inside(table, row, run) for row in filled]
    return not any(_begins_anew(text[0], row) for text, row in zip(texts[1:], filled[1:], strict=True))


def _labelled_groups(table: TableText, rows: list[Row], stack: list[int], run: range) -> list[range]:
    """The rows on which each of a column's labels is centred, if those are all the rows of the stack."""
    labels = [(index, text) for index in stack if (text := _inside(table, rows[index], run))]
    if (
        len(labels) == 1
        and run[0] == 0
        and abs(labels[0][0] - (stack[0] + stack[-1]) / 2) < (len(stack) - 1) / 4
    ):
        return [range(stack[0], stack[-1] + 1)]  # TeX centres it only roughly
    groups: list[range] = []
    start = stack[0]
    for (index, text), (limit, _) in pairwise([*labels, (stack[-1] + 1, [])]):
        middle = (text[0].box.y0 + text[-1].box.y1) / 2
        shifts = {
            last: abs(middle - (rows[start].top + rows[last].bottom) / 2) for last in range(index, limit)
        }
        last = limit - 1 if limit > stack[-1] else min(shifts, key=shifts.__getitem__)
        # In a column of values, one that is level with a row may be that row's alone.
        is_label = run[0] == 0 or any(
            line.phrases[-1] is text[0] and len(line.phrases) < 3 for line in rows[index].lines[1:]
        )
        if shifts[last] > MAX_LABEL_SHIFT * text[0].size or not is_label:
            return []
        groups.append(range(start, last + 1))
        start = last + 1
    return groups


def _begins_anew(phrase: Phrase, row: Row) -> bool:
    """Whether a phrase starts a cell. The later lines of a tall cell do not line up with other rows."""
    is_level = any(phrase in line.phrases and len(line.phrases) > 1 for line in row.lines)
    return phrase.is_numeric or (is_level and phrase.text[0].isupper())
