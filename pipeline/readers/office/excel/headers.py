"""Which of a table's first rows name its columns."""

import re
from itertools import pairwise

from ....text import lexicon
from .entries import Entry, Row

MAX_HEADER_ROWS = 6
LOOK_AHEAD = 8  # rows, for what a column holds
MIN_BARE_HEADER = 3  # cells
MIN_COUNTED_COLUMNS = 3  # as in a header of the days 1, 2, 3

_COUNT = re.compile(r"\d{1,4}")


def header_height(rows: list[Row]) -> int:
    if len(rows) == 1:  # of a table that is yet to be filled
        return int(len(rows[0].entries) >= MIN_BARE_HEADER and not rows[0].has_numbers)
    if not names_columns(rows) or _is_list_of_fields(rows):
        return 0
    height = 1
    while height < min(MAX_HEADER_ROWS, len(rows) - 1) and _continues(
        rows[:height], rows[height:][:LOOK_AHEAD]
    ):
        height += 1
    return height


def names_columns(rows: list[Row]) -> bool:
    """Whether the first row could be a header. Its only numbers are years, dates or counted columns."""
    first = rows[0]
    below = rows[1 : 1 + LOOK_AHEAD]
    numbers = {column: entry for column, entry in first.entries.items() if entry.is_number}
    numbers = {column: entry for column, entry in numbers.items() if any(map(str.isalnum, entry.text))}
    if not numbers:
        return True
    if not below:
        return len(numbers) > 1 and all(map(_is_period, numbers.values()))
    counts = [int(entry.text) for entry in numbers.values() if _COUNT.fullmatch(entry.text)]
    is_set_apart = stands_out(first, below[-1])
    if all(map(_is_period, numbers.values())):
        under = [row.entries[column] for row in below for column in numbers if column in row.entries]
        is_run = len(numbers) > 1 and 2 * sum(map(_is_period, under)) < len(under)
        return is_run or is_set_apart or _are_successive_years(counts, below[0])
    is_counted = len(numbers) == len(counts) >= MIN_COUNTED_COLUMNS and all(
        a < b for a, b in pairwise(counts)
    )
    if is_counted and (is_set_apart or first.left > below[0].left):
        return True
    return is_set_apart and 2 * len(numbers) < len(first.entries) - 1  # a few numbers among names


def _are_successive_years(years: list[int], below: Row) -> bool:
    steps = {later - earlier for earlier, later in pairwise(years)}
    return len(years) >= MIN_COUNTED_COLUMNS and steps in ({1}, {-1}) and below.has_numbers


def stands_out(row: Row, other: Row) -> bool:
    """By bold type or a fill."""
    return (_is_bold(row) and not _is_bold(other)) or _fill(row) not in (0, _fill(other))


def _is_bold(row: Row) -> bool:
    return 2 * sum(entry.style.is_bold for entry in row.entries.values()) > len(row.entries)


def _fill(row: Row) -> int:
    return row.entries[row.right].style.fill


def _is_period(entry: Entry) -> bool:
    return entry.style.format.is_date or bool(lexicon.PERIOD.fullmatch(entry.text))


def _is_list_of_fields(rows: list[Row]) -> bool:
    """As in a form, where each label is to the left of its value."""
    first, second = rows[:2]
    if first.is_single or stands_out(first, second):
        return False
    if any(entry.text.endswith(lexicon.COLONS) for entry in second.entries.values()):
        return True
    weights = [[entry.style.is_bold for entry in row.entries.values()] for row in (first, second)]
    return weights[0] == weights[1] and weights[0] in ([True, False], [True, False, True, False])


def _continues(header: list[Row], rest: list[Row]) -> bool:
    """Whether the first of `rest` belongs to the header too."""
    row, *below = rest
    above = header[-1]
    if not names_columns(rest):
        return False
    if any(upper.bottom >= row.number for upper in header) or _divides_a_merge(above, row):
        return True
    is_in_first_column = row.left <= min(lower.left for lower in below)
    if row.is_single and is_in_first_column:  # the title of the body's first section
        return False
    body = next((lower for lower in below if lower.has_numbers), None)
    if body and len(above.entries) < len(row.entries) and is_over_numbers(row, body):
        return True
    if body and not is_in_first_column and is_over_numbers(row, body):  # units, or the rest of each name
        return True
    return stands_out(row, below[-1]) and stands_out(row, body or below[0]) and not stands_out(above, row)


def _divides_a_merge(above: Row, row: Row) -> bool:
    spans = [range(left, left + entry.width) for left, entry in above.entries.items() if entry.width > 1]
    return any(sum(column in row.entries for column in span) > 1 for span in spans)


def is_over_numbers(row: Row, body: Row) -> bool:
    return any(entry.is_number and column in row.entries for column, entry in body.entries.items())
