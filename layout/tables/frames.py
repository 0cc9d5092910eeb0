"""Open frames: rulings of one length, above a table, under its header and below it, as papers set them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..box_index import BoxIndex
from ..geometry import Box
from ..text.patterns import FULL_STOPS, TABLE_CAPTION
from ..text.words import Word, index_of
from .phrases import TableLine, table_lines
from .rulings import SNAP, Ruling, Rulings

MIN_WIDTH = 50.0  # points
MAX_HAIRLINE_GAP = 6.0  # points, between the rulings of a double one
MAX_PADDING = 1.3  # in type sizes, between a ruling and the text beside it
MAX_LABEL_LINES = 2  # of a section's name
MIN_ROW_SHARE = 0.3  # of a band's lines, with several cells
MIN_FULL_LINE = 0.85  # of a band's width
MIN_BANDS = 2
MIN_ROWS = 2


class _Band(NamedTuple):
    """What stands between two rulings of one length."""

    box: Box
    lines: list[TableLine]


def find_frames(rulings: Rulings, words: list[Word]) -> list[Box]:
    stacks = [stack for stack in _stacks(rulings.horizontal) if len(stack) > MIN_BANDS]
    if not stacks:
        return []
    index = index_of(words)
    runs = (run for stack in stacks for run in _runs_of_bands(stack, rulings, index))
    frames = [Box.around(band.box for band in run) for run in map(_trimmed, runs) if _is_table(run)]
    frames = [frame for frame in frames if not _has_side(frame, rulings.vertical)]
    # The short rulings under a table's group headings may be of one length too.
    return [frame for frame in frames if not any(_is_part(frame, other) for other in frames)]


def rows_among(lines: list[TableLine]) -> list[TableLine]:
    """The lines that have several cells."""
    return [line for line in lines if len(line.phrases) > 1]


def _stacks(rulings: list[Ruling]) -> list[list[Ruling]]:
    """The long rulings, grouped by their ends."""
    by_start: defaultdict[int, list[list[Ruling]]] = defaultdict(list)
    for ruling in rulings:
        if ruling.end - ruling.start < MIN_WIDTH:
            continue
        key = int(ruling.start // SNAP)
        near = (stack for step in (-1, 0, 1) for stack in by_start[key + step])
        if stack := next((stack for stack in near if _have_same_ends(stack[0], ruling)), None):
            stack.append(ruling)
        else:
            by_start[key].append([ruling])
    return [stack for stacks in by_start.values() for stack in stacks]


def _have_same_ends(first: Ruling, second: Ruling) -> bool:
    return max(abs(first.start - second.start), abs(first.end - second.end)) <= SNAP


def _runs_of_bands(stack: list[Ruling], rulings: Rulings, words: BoxIndex[Word]) -> Iterator[list[_Band]]:
    """Prose, a caption or empty space ends a run: tables that were scaled to a column have one width."""
    run: list[_Band] = []
    for upper, lower in pairwise(stack):
        box = Box(upper.start, upper.at, upper.end, lower.at)
        if box.height <= MAX_HAIRLINE_GAP:
            continue
        inner = rulings.within(box.grown(-SNAP))
        band = _Band(box, table_lines(words.centred_in(box), inner.vertical))
        is_crossed = any(
            ruling.covers(box.y0 + SNAP) and ruling.covers(box.y1 - SNAP) for ruling in inner.vertical
        )
        if (run and is_crossed) or (_holds_rows(band) and not _holds_frame(box, inner.horizontal)):
            run.append(band)
        else:
            yield run
            run = []
    yield run


def _holds_rows(band: _Band) -> bool:
    box, lines = band
    if not lines or any(TABLE_CAPTION.match(line.text) for line in lines):
        return False
    text = Box.around(line.box for line in lines)
    size = max(phrase.size for phrase in lines[0].phrases)
    is_inside = box.x0 - SNAP <= text.x0 and text.x1 <= box.x1 + SNAP
    if not is_inside or max(text.y0 - box.y0, box.y1 - text.y1) > MAX_PADDING * size:
        return False
    if len(lines) > 1 and any(_is_full_line(line, box) for line in lines):
        return False
    is_label = len(lines) <= MAX_LABEL_LINES and not lines[-1].text.endswith(FULL_STOPS)
    return is_label or len(rows_among(lines)) >= MIN_ROW_SHARE * len(lines)


def _is_full_line(line: TableLine, band: Box) -> bool:
    """Whether it is a line of a paragraph. Justification may have parted it after a sentence."""
    is_unbroken = all(phrase.text.endswith(FULL_STOPS) for phrase in line.phrases[:-1])
    is_sentence = line.text.endswith(FULL_STOPS) and line.box.x0 - band.x0 <= line.phrases[0].size
    return is_unbroken and line.is_prose and (is_sentence or line.box.width >= MIN_FULL_LINE * band.width)


def _holds_frame(band: Box, rulings: list[Ruling]) -> bool:
    """Whether a narrower table is centred in it."""
    centred = [ruling for ruling in rulings if abs((ruling.start + ruling.end) / 2 - band.centre[0]) <= SNAP]
    return any(len(stack) > 1 for stack in _stacks(centred))


def _trimmed(run: list[_Band]) -> list[_Band]:
    """Without a title above the first row, or a note under the last."""
    own = [index for index, band in enumerate(run) if rows_among(band.lines)]
    return run[own[0] : own[-1] + 1] if own else []


def _is_table(run: list[_Band]) -> bool:
    """Whether a header and a body have rows of cells."""
    rows = [rows_among(band.lines) for band in run]
    return sum(map(bool, rows)) >= MIN_BANDS and sum(map(len, rows)) >= MIN_ROWS


def _has_side(frame: Box, verticals: list[Ruling]) -> bool:
    """Whether it is closed, and so a lattice."""
    return any(abs(ruling.at - frame.x0) <= SNAP and ruling.covers(frame.y0 + SNAP) for ruling in verticals)


def _is_part(frame: Box, other: Box) -> bool:
    return frame.area < other.area and other.contains_centre(frame)
