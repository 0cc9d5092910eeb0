"""A table's top and bottom: the rows that its outline missed, the caption and notes that it swallowed."""

from itertools import pairwise
from statistics import median

from ..geometry import Box
from ..regions import Kind, Region
from ..text.patterns import COLONS, TABLE_CAPTION, TABLE_NOTE
from ..text.words import Word
from .outlines import MIN_SHARED, words_in
from .phrases import TableLine, lines_up, table_lines
from .rulings import SNAP, Ruling, Rulings

MAX_CAPTION_LINES = 4
MIN_TABLE_LINES = 2
MAX_MISSED_LINES = 4
MAX_MISSED_SPACING = 2  # the height that those take up, over that of their text
SAMPLE_ROWS = 6  # at a table's top, that show its columns
MAX_HEADING_GAP = 1.5  # in type sizes, between a table and headings that it missed
MIN_TITLE_SIZE = 1.2  # times that of the table's text
SIZE_SLACK = 0.5  # points
EDGE_REACH = 6.0  # points, from a table's outermost text to the ruling beside it


def grown_to_rulings(box: Box, words: list[Word], rulings: Rulings) -> Box:
    """Extend a table over a few missed rows, up to a ruling with the same ends as its own longest."""
    own = rulings.within(box.grown(EDGE_REACH)).horizontal
    longest = max(own, key=lambda ruling: ruling.end - ruling.start, default=None)
    if not longest or longest.end - longest.start < box.width / 2:
        return box
    ys = [
        r.at
        for r in rulings.horizontal
        if max(abs(r.start - longest.start), abs(r.end - longest.end)) <= SNAP
    ]
    above = [box._replace(y0=y, y1=box.y0) for y in ys if y < box.y0 - EDGE_REACH][-1:]
    below = [box._replace(y0=box.y1, y1=y) for y in ys if y > box.y1 + EDGE_REACH][:1]
    return Box.around([box, *(strip for strip in above + below if _holds_rows(strip, words))])


def _holds_rows(strip: Box, words: list[Word]) -> bool:
    lines = table_lines(words_in(strip, words), [])
    is_tight = (
        len(lines) <= MAX_MISSED_LINES
        and strip.height <= MAX_MISSED_SPACING * sum(line.box.height for line in lines) + EDGE_REACH
    )
    is_prose = any(TABLE_CAPTION.match(line.text) or TABLE_NOTE.match(line.text) for line in lines)
    return is_tight and not is_prose and any(len(line.phrases) > 2 for line in lines)


def grown_to_phrases(box: Box, words: list[Word]) -> Box:
    """Widen a table so that its sides cut no cell's text."""
    level = [word for word in words if box.y0 <= word.box.centre[1] <= box.y1 and word.is_horizontal]
    if all(box.contains_centre(word.box) for word in level):
        return box
    phrases = [phrase for line in table_lines(level, []) for phrase in line.phrases]
    own = Box.around(
        [box, *(phrase.box for phrase in phrases if phrase.box.overlap_ratio(box) >= MIN_SHARED)]
    )
    return box._replace(x0=own.x0, x1=own.x1)


def grown_to_headings(box: Box, words: list[Word], rulings: Rulings) -> Box:
    """Extend a table over the lines just above it that head its columns."""
    rows = [line for line in table_lines(words_in(box, words), []) if len(line.phrases) > 1][:SAMPLE_ROWS]
    if not rows:
        return box
    size = rows[0].phrases[0].size
    strip = Box(box.x0 - size, box.y0 - MAX_MISSED_LINES * MAX_MISSED_SPACING * size, box.x1 + size, box.y0)
    for line in reversed(table_lines(words_in(strip, words), [])):
        under = rulings.within(box._replace(y0=line.y, y1=box.y0 + size / 2)).horizontal
        if box.y0 - line.box.y1 > MAX_HEADING_GAP * size or not _heads_columns(line, rows, under):
            break
        box = Box.around([box, line.box])
    return box


def _heads_columns(line: TableLine, rows: list[TableLine], under: list[Ruling]) -> bool:
    """Whether each phrase stands over a column of its own, or over a ruling that gathers several."""
    if TABLE_CAPTION.match(line.text) or any(
        _is_title(line, rows) or p.text.endswith(COLONS) for p in line.phrases
    ):
        return False
    labels_end = median(row.phrases[0].box.x1 for row in rows)
    short = [ruling for ruling in under if ruling.start > labels_end]
    if all(
        any(r.covers(phrase.box.x0) and r.covers(phrase.box.x1) for r in short) for phrase in line.phrases
    ):
        return True
    cells = [cell for row in rows for cell in row.phrases]
    first = line.phrases[0]
    may_be_alone = first.is_bold and first.box.x0 > labels_end
    needed = max(1 if may_be_alone else 2, median(len(row.phrases) for row in rows) - 1)
    is_full = len(line.phrases) >= needed
    return is_full and all(any(lines_up(phrase, cell) for cell in cells) for phrase in line.phrases)


def cut_at_captions(box: Box, words: list[Word], rulings: Rulings) -> list[Box]:
    """Split a box into several tables at the captions inside it."""
    lines = table_lines(words, rulings.vertical)
    edges = [box.y0]
    if not _lists_tables(lines):
        for index in range(MIN_TABLE_LINES, len(lines) - MIN_TABLE_LINES):
            line = lines[index]
            if len(line.phrases) == 1 and TABLE_CAPTION.match(line.text):
                edges.append((lines[index - 1].box.y1 + line.box.y0) / 2)
    edges.append(box.y1)
    return [box._replace(y0=top, y1=bottom) for top, bottom in pairwise(edges)]


def without_margins(box: Box, words: list[Word], rulings: Rulings) -> tuple[Box, list[Region]]:
    """The table's own box, and regions for what stood above and below it."""
    lines = table_lines(words, rulings.vertical)
    start = _caption_length(lines, rulings)
    kind = Kind.CAPTION
    if not start and len(lines) > MIN_TABLE_LINES and _stands_over_table(lines, rulings):
        start = 1
        kind = Kind.HEADING if _is_title(lines[0], lines[1:]) else Kind.PARAGRAPH
    stop = _notes_start(lines, rulings)
    if start >= stop:
        return box, []
    margins = []
    if start:
        own = lines[:start] if kind is Kind.CAPTION else lines[0].phrases[:1]
        margins.append(Region(kind, Box.around(part.box for part in own)))
        box = box._replace(y0=(lines[start - 1].box.y1 + lines[start].box.y0) / 2)
    if stop < len(lines):
        margins.append(Region(Kind.PARAGRAPH, Box.around(line.box for line in lines[stop:])))
        box = box._replace(y1=(lines[stop - 1].box.y1 + lines[stop].box.y0) / 2)
    return box, margins


def _is_title(line: TableLine, rows: list[TableLine]) -> bool:
    return line.phrases[0].size >= MIN_TITLE_SIZE * max(
        phrase.size for row in rows[:2] for phrase in row.phrases
    )


def _stands_over_table(lines: list[TableLine], rulings: Rulings) -> bool:
    """Whether the first line is outside the table's frame, and is its title rather than a column's."""
    first, header = lines[:2]
    title = first.phrases[0]
    if len(first.phrases) > 2 or len(header.phrases) <= len(first.phrases):
        return False
    if any(ruling.at < first.y and ruling.covers(title.box.centre[0]) for ruling in rulings.horizontal):
        return False
    if _is_title(first, lines[1:]):
        return True
    stub = header.phrases[0]
    labels_end = min(line.phrases[0].box.x1 for line in lines[1:])
    is_over_stub = len(first.phrases) == 1 and max(title.box.x0, stub.box.x0) < labels_end
    is_ruled_off = any(first.y < r.at < header.y and r.covers(stub.box.centre[0]) for r in rulings.horizontal)
    is_header = not any(phrase.is_numeric for phrase in header.phrases)
    is_outdented = title.box.x0 < min(line.box.x0 for line in lines[1:]) - SNAP and lines_up(
        stub, lines[2].phrases[0]
    )
    is_set_apart = is_ruled_off or is_outdented or abs(title.size - stub.size) > SIZE_SLACK
    return is_over_stub and is_header and is_set_apart


def _lists_tables(lines: list[TableLine]) -> bool:
    """Whether this is a list of tables, whose rows begin as captions do."""
    return any(len(line.phrases) > 1 and TABLE_CAPTION.match(line.text) for line in lines[1:])


def _caption_length(lines: list[TableLine], rulings: Rulings) -> int:
    """How many of the first lines are a caption. It runs down to the table's first ruling."""
    if (
        not lines
        or not TABLE_CAPTION.match(lines[0].text)
        or len(lines[0].phrases) > 2
        or _lists_tables(lines)
    ):
        return 0
    top = next((ruling.at for ruling in rulings.horizontal if ruling.at > lines[0].y), lines[0].y)
    rest = [line for line in lines[1:] if line.y < top]
    is_all_caption = len(rest) < MAX_CAPTION_LINES and all(len(line.phrases) == 1 for line in rest)
    return 1 + len(rest) if is_all_caption else 1


def _notes_start(lines: list[TableLine], rulings: Rulings) -> int:
    """The first line of the notes: lines without columns that are labelled, or follow the last ruling."""
    start = len(lines)
    for index in reversed(range(1, len(lines))):
        line = lines[index]
        is_labelled = TABLE_NOTE.match(line.text) and len(line.phrases) <= 2
        if len(line.phrases) > 1 and not is_labelled:
            break
        is_under_last_ruling = rulings.horizontal and lines[index - 1].y < rulings.horizontal[-1].at < line.y
        if is_labelled or (is_under_last_ruling and index > len(lines) / 2):
            start = index
    return start
