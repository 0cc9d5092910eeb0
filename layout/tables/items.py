"""The items of an invoice or a statement: a record with the numbers, and lines that describe it."""

from itertools import pairwise

from ..text.patterns import COLONS
from .phrases import TableLine, is_next_line
from .table_text import TableText

MAX_WRAP_PITCH = 0.9  # of the pitch of rows, between the lines of one
MAX_DETAIL_SIZE = 0.92  # of the size of an item's name, for the small print under it
FLUSH = 1.0  # points


def record_pitch(lines: list[TableLine]) -> float:
    """The least distance between two rows of one line each, or 0 if there are none."""
    pairs = (pair for pair in pairwise(lines) if all(map(_is_record, pair)))
    return min((lower.y - upper.y for upper, lower in pairs), default=0)


def is_same_item(
    table: TableText, row: list[TableLine], line: TableLine, following: TableLine | None, pitch: float
) -> bool:
    """Whether `line` belongs to the item that `row` began."""
    records = [own for own in (*row, line) if _is_record(own)]
    details = [own for own in (*row, line) if _is_detail(own)]
    if len(records) != 1 or len(details) != len(row):
        return False
    detail = details[-1].phrases[0]
    column = table.columns.of(detail)[0]
    cells = table.columns.filled(records[0])
    name = cells.get(column)
    if name and (name.is_numeric or (detail.is_bold and not name.is_bold)):
        return False
    if name and column == 0 and detail.box.x0 < name.box.x0 - FLUSH:  # it names the next section
        return False
    step = line.y - row[-1].y
    if step < MAX_WRAP_PITCH * pitch:
        return True
    if not name or not is_next_line(row[-1].phrases[0], line.phrases[0]):
        return False
    # With a date or a number before the description, a line without one opens no row.
    is_indented = column > 0 and 0 in cells and abs(detail.box.x0 - name.box.x0) < FLUSH
    if line is records[0]:  # it may be centred on its description
        return is_indented and following is not None and _is_detail(following)
    if following and following.y - line.y < MAX_WRAP_PITCH * step:
        return False
    return is_indented or detail.size < MAX_DETAIL_SIZE * name.size


def _is_record(line: TableLine) -> bool:
    return any(phrase.is_numeric for phrase in line.phrases[1:])


def _is_detail(line: TableLine) -> bool:
    return len(line.phrases) == 1 and not line.phrases[0].is_numeric and not line.text.endswith(COLONS)
