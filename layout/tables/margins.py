"""A table's top and bottom: the rows that its outline missed, the caption and notes that it swallowed."""

from itertools import pairwise

from ..geometry import Box
from ..regions import Kind, Region
from ..text.patterns import TABLE_CAPTION, TABLE_NOTE
from ..text.words import Word
from .outlines import words_in
from .phrases import TableLine, table_lines
from .rulings import SNAP, Rulings

MAX_CAPTION_LINES = 4
MIN_TABLE_LINES = 2
MAX_MISSED_LINES = 4
MAX_MISSED_SPACING = 2  # the height that those take up, over that of their text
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
    stop = _notes_start(lines, rulings)
    if start >= stop:
        return box, []
    margins = []
    if start:
        margins.append(Region(Kind.CAPTION, Box.around(line.box for line in lines[:start])))
        box = box._replace(y0=(lines[start - 1].box.y1 + lines[start].box.y0) / 2)
    if stop < len(lines):
        margins.append(Region(Kind.PARAGRAPH, Box.around(line.box for line in lines[stop:])))
        box = box._replace(y1=(lines[stop - 1].box.y1 + lines[stop].box.y0) / 2)
    return box, margins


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
