"""Parting what was taken for one table: two that stand side by side, or one under another."""

from collections.abc import Iterator
from itertools import dropwhile, pairwise, takewhile
from statistics import median

from ..geometry import Box
from ..text.patterns import COLONS, TABLE_CAPTION
from ..text.words import Word
from .frames import rows_among
from .outlines import words_in
from .phrases import FLUSH, TableLine, lines_up, table_lines
from .rulings import SNAP, Ruling, Rulings

MIN_ROWS = 2  # with several cells, in each part
MAX_LINES_ABOVE = 20  # of a block that fused with the table under it
SAMPLE_LINES = 12  # under a cut, with which the lines above it are compared
MIN_STRAY_SHARE = 0.5  # of the cells above a cut, that line up with none below
MIN_EXTRA_PITCH = 1.25  # times the pitch of the lines above, over a cut without a ruling
MIN_TOTALS_INSET = 0.4  # of the width, left of the labels of totals
MIN_OFFSET_SHARE = 0.25  # of one side's lines, that are level with none of the other's
# In type sizes.
MIN_CHANNEL = 1.0  # between two tables
CAPTION_REACH = 4.0

# What each sign adds to the score of a channel between two tables.
OWN_CAPTIONS = 2
OWN_RULINGS = 2
OWN_FIELDS = 2  # each side is labels that end in colons, with their values
OWN_HEADER = 2  # the same one, over sides of unlike length
OUT_OF_STEP = 1
WIDEST_CHANNEL = 1
MIN_SIDE_SCORE = 2


def parted(box: Box, words: list[Word], rulings: Rulings) -> list[Box]:
    """The tables in a box. `words` are the whole page's."""
    own = rulings.within(box.grown(SNAP))
    lines = table_lines(words_in(box, words), own.vertical)
    if (y := _cut_across(lines, own) or _cut_above_totals(lines, own)) is not None:
        parts = [box._replace(y1=y), box._replace(y0=y)]
    elif (channel := _channel_between(lines, own, words)) is not None:
        parts = [box._replace(x1=channel[0]), box._replace(x0=channel[1])]
    else:
        return [box]
    return [table for part in parts for table in parted(part, words, rulings)]


def _cut_across(lines: list[TableLine], rulings: Rulings) -> float | None:
    """The height at which a new header opens other columns than those above it."""
    for index in range(MIN_ROWS, min(MAX_LINES_ABOVE, len(lines) - 1)):
        above = lines[:index]
        below = lines[index : index + SAMPLE_LINES]
        y = (above[-1].box.y1 + below[0].box.y0) / 2
        if any(ruling.covers(y) for ruling in rulings.vertical):
            continue
        if _opens_table(above, below, rulings) and _holds_values(above) and _has_other_columns(above, below):
            return y
    return None


def _cut_above_totals(lines: list[TableLine], rulings: Rulings) -> float | None:
    """The height at which an invoice's totals begin, if their labels stand in none of its columns."""

    def is_total(line: TableLine) -> bool:
        """A note may stand to its left."""
        if not 1 < len(line.phrases) <= 3 or line.phrases[0].is_numeric:
            return False
        label, amount = line.phrases[-2:]
        is_inset = label.box.x0 - left > MIN_TOTALS_INSET * (line.box.x1 - left)
        return is_inset and not label.is_numeric and amount.is_numeric

    def is_note(line: TableLine) -> bool:
        return len(line.phrases) == 1 and line.box.x0 <= left + line.phrases[0].size

    left = min((line.box.x0 for line in lines), default=0)
    tail = list(takewhile(lambda line: is_total(line) or is_note(line), reversed(lines)))[::-1]
    tail = list(dropwhile(is_note, tail))
    totals = list(filter(is_total, tail))
    items = lines[: len(lines) - len(tail)]
    if min(len(totals), len(rows_among(items))) < MIN_ROWS:
        return None
    y = (items[-1].box.y1 + tail[0].box.y0) / 2
    cells = [cell for line in items[-SAMPLE_LINES:] for cell in line.phrases]
    is_in_a_column = all(any(lines_up(total.phrases[-2], cell) for cell in cells) for total in totals)
    return None if is_in_a_column or any(ruling.covers(y) for ruling in rulings.vertical) else y


def _opens_table(above: list[TableLine], below: list[TableLine], rulings: Rulings) -> bool:
    header = below[0]
    if len(header.phrases) < 2 or any(
        cell.is_numeric or cell.text.endswith(COLONS) for cell in header.phrases
    ):
        return False
    pitch = median(lower.y - upper.y for upper, lower in pairwise(above))
    is_set_off = header.y - above[-1].y >= MIN_EXTRA_PITCH * pitch
    first_ruling = min((ruling.at for ruling in rulings.horizontal if ruling.at > above[0].y), default=0)
    is_ruled = above[-1].y < first_ruling < below[:3][-1].y
    is_bold = all(cell.is_bold for cell in header.phrases)
    has_numbers = any(cell.is_numeric for line in below[1:] for cell in line.phrases)
    return [is_set_off, is_ruled, is_bold].count(True) >= (1 if is_set_off and has_numbers else 2)


def _holds_values(lines: list[TableLine]) -> bool:
    """Whether these are labels with values, and not the upper rows of a header."""
    left = min(line.box.x0 for line in lines)
    labelled = [
        line for line in rows_among(lines) if line.phrases[0].box.x0 < left + line.phrases[0].box.width
    ]
    fields = [line for line in lines if any(word.text.endswith(COLONS) for word in line.words)]
    has_digits = any(character.isdigit() for line in labelled for character in line.text)
    needed = max(MIN_ROWS, len(lines) / 2)
    return len(fields) >= needed or (len(labelled) >= needed and has_digits)


def _has_other_columns(above: list[TableLine], below: list[TableLine]) -> bool:
    lower = [cell for line in rows_among(below) for cell in line.phrases]
    upper = [cell for line in above for cell in line.phrases[1:]]
    strays = sum(not any(lines_up(cell, other) for other in lower) for cell in upper)
    return len(rows_among(below)) >= MIN_ROWS and strays >= MIN_STRAY_SHARE * len(upper)


def _channel_between(
    lines: list[TableLine], rulings: Rulings, words: list[Word]
) -> tuple[float, float] | None:
    """From where to where the white space between two tables runs."""
    channels = list(_channels(lines))
    widest = max((end - start for start, end in channels), default=0)
    scored = []
    for start, end in channels[1:-1]:
        if any(ruling.start < start + SNAP and end - SNAP < ruling.end for ruling in rulings.horizontal):
            continue
        left = _side(lines, start, is_left=True)
        right = _side(lines, start, is_left=False)
        if min(len(rows_among(left)), len(rows_among(right))) < MIN_ROWS:
            continue
        has_captions = _has_caption(left, words) and _has_caption(right, words)
        if not has_captions and not _has_labels(right):
            continue
        signs = [
            (OWN_CAPTIONS, has_captions),
            (OWN_RULINGS, all(_has_own_ruling(side, rulings.horizontal) for side in (left, right))),
            (OWN_FIELDS, _has_fields(left) and _has_fields(right)),
            (OWN_HEADER, _has_same_header(left, right)),
            (OUT_OF_STEP, _are_out_of_step(rows_among(left), rows_among(right))),
            (WIDEST_CHANNEL, end - start == widest),
        ]
        scored.append((sum(weight for weight, is_seen in signs if is_seen), end - start, (start, end)))
    return max(scored)[2] if scored and max(scored)[0] >= MIN_SIDE_SCORE else None


def _channels(lines: list[TableLine]) -> Iterator[tuple[float, float]]:
    """The upright strips that no text crosses."""
    cells = sorted((cell for line in lines for cell in line.phrases), key=lambda cell: cell.box.x0)
    reach = cells[0].box.x1 if cells else 0
    for cell in cells:
        if cell.box.x0 - reach >= MIN_CHANNEL * max(cell.size, 1):
            yield reach, cell.box.x0
        reach = max(reach, cell.box.x1)


def _side(lines: list[TableLine], x: float, is_left: bool) -> list[TableLine]:
    parts = ([cell for cell in line.phrases if (cell.box.x1 <= x) == is_left] for line in lines)
    return [TableLine(cells) for cells in parts if cells]


def _has_labels(side: list[TableLine]) -> bool:
    labels = [line.phrases[0] for line in rows_among(side)]
    return 2 * sum(any(map(str.isalpha, label.text)) and not label.is_numeric for label in labels) > len(
        labels
    )


def _has_same_header(left: list[TableLine], right: list[TableLine]) -> bool:
    first, second = ([cell.text for cell in rows_among(side)[0].phrases] for side in (left, right))
    return first == second and len(rows_among(left)) != len(rows_among(right))


def _has_fields(side: list[TableLine]) -> bool:
    return 2 * sum(line.phrases[0].text.endswith(COLONS) for line in rows_among(side)) > len(side)


def _has_caption(side: list[TableLine], words: list[Word]) -> bool:
    box = Box.around(line.box for line in side)
    size = side[0].phrases[0].size
    top = Box(box.x0 - size, box.y0 - CAPTION_REACH * size, box.x1, side[0].box.y1)
    return any(TABLE_CAPTION.match(line.text) for line in table_lines(words_in(top, words), []))


def _has_own_ruling(side: list[TableLine], rulings: list[Ruling]) -> bool:
    """Whether a ruling runs along all the columns of a side. Group headings leave out the labels'."""
    rows = rows_among(side)
    first = min(line.phrases[0].box.centre[0] for line in rows)
    last = max(line.phrases[-1].box.centre[0] for line in rows)
    return any(ruling.covers(first) and ruling.covers(last) for ruling in rulings)


def _are_out_of_step(left: list[TableLine], right: list[TableLine]) -> bool:
    few, many = sorted((left, right), key=len)
    ys = [line.y for line in few]
    offset = sum(all(abs(line.y - y) > FLUSH * line.phrases[0].size for y in ys) for line in many)
    return offset >= max(MIN_ROWS, MIN_OFFSET_SHARE * len(many))
