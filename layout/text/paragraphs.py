"""Paragraphs from the places of lines: each is a stack of lines that stand close under one another."""

import math
from collections import Counter
from operator import attrgetter
from typing import NamedTuple

from ..box_index import BoxIndex
from ..geometry import Box
from . import patterns
from .line_finding import MAX_LEADING
from .lines import level_box, reader_lines
from .words import Word, box_of

# In type sizes.
MIN_LEADING = 0.6
MAX_LABEL_GAP = 2.5  # between a bullet or a number and its item
MIN_INDENT = 0.7  # of a paragraph's first line
MIN_SHORTFALL = 2.0  # of a paragraph's last line

MAX_SIZE_RATIO = 1.2  # between the lines of a paragraph


class _Line(NamedTuple):
    words: list[Word]
    box: Box  # in the frame of its own direction, and as tall as its usual type
    size: float


def in_paragraphs(words: list[Word]) -> list[Word]:
    """The same words, paragraph by paragraph from the top, with their lines and paragraphs numbered so."""
    lines = reader_lines(words)
    paragraphs: list[list[_Line]] = []
    for angle in sorted({word.angle for word in words}):
        paragraphs += _paragraphs([_measured(line) for line in lines if line[0].angle == angle])
    numbered = [(number, line) for number, paragraph in enumerate(paragraphs) for line in paragraph]
    return [
        word.numbered(paragraph, number)
        for number, (paragraph, line) in enumerate(numbered)
        for word in line.words
    ]


def _measured(words: list[Word]) -> _Line:
    glyphs = sorted([word.glyphs[0] for word in words], key=attrgetter("size"))
    usual = glyphs[len(glyphs) // 2]
    if words[0].line_middle is not None:
        return _Line(words, level_box(words), usual.size)
    if words[0].is_horizontal:
        box = box_of([words[0], words[-1]])
        return _Line(words, Box(box.x0, usual.box.y0, box.x1, usual.box.y1), usual.size)
    cos = math.cos(math.radians(words[0].angle))
    sin = math.sin(math.radians(words[0].angle))
    start, end = (
        x * cos - y * sin for x, y in (words[0].glyphs[0].box.centre, words[-1].glyphs[-1].box.centre)
    )
    x, y = usual.box.centre
    across = x * sin + y * cos
    return _Line(words, Box.between(start, across, end, across).grown(usual.size / 2), usual.size)


def _paragraphs(lines: list[_Line]) -> list[list[_Line]]:
    lines = sorted(lines, key=lambda line: (round(line.box.y1), line.box.x0))
    index = BoxIndex(range(len(lines)), lambda at: lines[at].box)
    labels = _labels(lines, index)
    labelled = set(labels.values())
    above = {at: _lines_above(at, lines, index) for at in range(len(lines)) if at not in labelled}
    below = Counter(upper for uppers in above.values() for upper in uppers)
    paragraphs: list[list[_Line]] = []
    paragraph_of: dict[int, list[_Line]] = {}
    for at, uppers in above.items():
        uppers = [upper for upper in uppers if upper in paragraph_of]
        # Where one line stands over two, or two over one, columns begin or end.
        is_stacked = len(uppers) == 1 and below[uppers[0]] == 1
        if is_stacked and at not in labels and not _starts_paragraph(lines[uppers[0]], lines[at]):
            paragraph_of[at] = paragraph_of[uppers[0]]
        else:
            paragraph_of[at] = [lines[labels[at]]] if at in labels else []
            paragraphs.append(paragraph_of[at])
        paragraph_of[at].append(lines[at])
    return paragraphs


def _labels(lines: list[_Line], index: BoxIndex[int]) -> dict[int, int]:
    """For each line that has one, the bullet or the number that stands apart before it."""
    lone = {at for at, line in enumerate(lines) if _is_label(line)}
    labels: dict[int, int] = {}
    for at in sorted(lone):
        box = lines[at].box
        y = box.centre[1]
        beside = index.meeting(Box(box.x1, y, box.x1 + MAX_LABEL_GAP * lines[at].size, y))
        if items := [item for item in beside if item not in lone and item not in labels]:
            labels[items[0]] = at
    return labels


def _is_label(line: _Line) -> bool:
    return len(line.words) == 1 and bool(patterns.LIST_LABEL.fullmatch(line.words[0].text))


def _lines_above(at: int, lines: list[_Line], index: BoxIndex[int]) -> list[int]:
    _, box, size = lines[at]
    highest = box.y1 - MAX_LEADING * size
    lowest = box.y1 - MIN_LEADING * size
    near = index.meeting(Box(box.x0, highest, box.x1, lowest))
    return [
        upper
        for upper in near
        if lines[upper].box.y1 <= lowest
        and size / MAX_SIZE_RATIO <= lines[upper].size <= size * MAX_SIZE_RATIO
    ]


def _starts_paragraph(upper: _Line, line: _Line) -> bool:
    """It is indented, under a line that ends short."""
    is_indented = line.box.x0 - upper.box.x0 > MIN_INDENT * line.size
    return is_indented and line.box.x1 - upper.box.x1 > MIN_SHORTFALL * line.size
