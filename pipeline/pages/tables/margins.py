"""The caption and the notes that a table's outline has swallowed."""

import re

from ....layout.geometry import Box
from ....layout.regions import Kind, Region
from ....layout.rules import Rules
from ..words import Word
from .phrases import Line, lines_from

MAX_CAPTION_LINES = 4

_CAPTION = re.compile(r"(Table|TABLE|Exhibit|EXHIBIT|续?表) ?([A-Z]{1,2}[.\-–]?)?[\dIVX]+\b")
_NOTE = re.compile(r"(Notes?|Sources?|NOTES?|SOURCES?|注释?|(资料|数据)?来源) ?[:：]")


def without_margins(box: Box, words: list[Word], rules: Rules) -> tuple[Box, list[Region]]:
    """The table's own box, and regions for what stood above and below it."""
    lines = lines_from(words, rules.down)
    start, stop = _caption_length(lines, rules), _notes_start(lines)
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


def _caption_length(lines: list[Line], rules: Rules) -> int:
    """A caption runs down to the table's first rule."""
    if not lines or not _CAPTION.match(lines[0].text) or len(lines[0].phrases) > 2:
        return 0
    if any(_CAPTION.match(line.text) for line in lines[1:]):  # a list of tables
        return 0
    top = next((rule.at for rule in rules.across if rule.at > lines[0].y), lines[0].y)
    rest = [line for line in lines[1:] if line.y < top]
    is_all_caption = len(rest) < MAX_CAPTION_LINES and all(len(line.phrases) == 1 for line in rest)
    return 1 + len(rest) if is_all_caption else 1


def _notes_start(lines: list[Line]) -> int:
    start = len(lines)
    for index, line in reversed(list(enumerate(lines))):
        if _NOTE.match(line.text) and len(line.phrases) <= 2:
            start = index
        elif len(line.phrases) > 1:
            break
    return start
