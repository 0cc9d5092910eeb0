"""The caption and the notes that a table's outline has swallowed."""

import re
from itertools import pairwise

from ....layout.geometry import Box
from ....layout.regions import Kind, Region
from ....layout.rules import Rules
from ..words import Word
from .phrases import Line, lines_from

MAX_CAPTION_LINES = 4
MIN_TABLE_LINES = 2

_CAPTION = re.compile(r"(Table|TABLE|Exhibit|EXHIBIT|续?表) ?([A-Z]{1,2}[.\-–]?)?[\dIVX]+\b")
_NOTE = re.compile(r"(Notes?|Sources?|NOTES?|SOURCES?|注释?|(资料|数据)?来源) ?[:：]")


def cut_at_captions(box: Box, words: list[Word], rules: Rules) -> list[Box]:
    """A caption in mid-table opens another table."""
    lines = lines_from(words, rules.down)
    ys = [
        (upper.box.y1 + line.box.y0) / 2
        for upper, line, *below in (lines[index:] for index in range(MIN_TABLE_LINES - 1, len(lines) - 1))
        if len(line.phrases) == 1 and _CAPTION.match(line.text) and len(below) >= MIN_TABLE_LINES
    ]
    edges = [box.y0, *([] if _lists_tables(lines) else ys), box.y1]
    return [box._replace(y0=top, y1=bottom) for top, bottom in pairwise(edges)]


def without_margins(box: Box, words: list[Word], rules: Rules) -> tuple[Box, list[Region]]:
    """The table's own box, and regions for what stood above and below it."""
    lines = lines_from(words, rules.down)
    start, stop = _caption_length(lines, rules), _notes_start(lines, rules)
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


def _lists_tables(lines: list[Line]) -> bool:
    return any(len(line.phrases) > 1 and _CAPTION.match(line.text) for line in lines[1:])


def _caption_length(lines: list[Line], rules: Rules) -> int:
    """A caption runs down to the table's first rule."""
    if not lines or not _CAPTION.match(lines[0].text) or len(lines[0].phrases) > 2 or _lists_tables(lines):
        return 0
    top = next((rule.at for rule in rules.across if rule.at > lines[0].y), lines[0].y)
    rest = [line for line in lines[1:] if line.y < top]
    is_all_caption = len(rest) < MAX_CAPTION_LINES and all(len(line.phrases) == 1 for line in rest)
    return 1 + len(rest) if is_all_caption else 1


def _notes_start(lines: list[Line], rules: Rules) -> int:
    """Notes are lines without columns that say what they are, or that follow the table's closing rule."""
    start = len(lines)
    for index in reversed(range(1, len(lines))):
        line = lines[index]
        is_labelled = _NOTE.match(line.text) and len(line.phrases) <= 2
        if len(line.phrases) > 1 and not is_labelled:
            break
        is_under_last_rule = rules.across and lines[index - 1].y < rules.across[-1].at < line.y
        if is_labelled or (is_under_last_rule and index > len(lines) / 2):
            start = index
    return start
