"""The paragraphs and headings of a tier of vertical text, once it has been turned to run across."""

from typing import NamedTuple

from ..geometry import Box
from ..order import in_reading_order
from ..regions import Kind, Region
from ..text.glyphs import Style
from ..text.lines import reader_lines
from ..text.words import Word, box_of
from .geometry import MAX_HEADING_LINES, MAX_SIZE_STEP, MIN_HEADING_SIZE

# In type sizes.
MAX_LEADING = 1.6
MAX_ROOM = 2.2  # at the end of a line that goes on: a stop may take a character with it to the next
MAX_OVERHANG = 1.0  # of a stop, past the margin
MIN_INDENT = 0.7
MIN_FULL_LENGTH = 7.5  # lines that are all shorter are verse

MIN_FLUSH_LINES = 4  # that end together, for that to be a margin

_SENTENCE_ENDS = ("。", "！", "？")


class _Line(NamedTuple):
    words: list[Word]
    box: Box
    size: float
    is_bold: bool

    @classmethod
    def of(cls, words: list[Word]) -> "_Line":
        is_bold = all(Style.BOLD in glyph.styles for word in words for glyph in word.glyphs)
        return cls(words, box_of(words), words[0].size, is_bold)


def find_paragraphs(words: list[Word], body_size: float) -> list[tuple[Region, list[Word]]]:
    """In reading order, each with its words."""
    lines = sorted(map(_Line.of, reader_lines(words)), key=lambda line: line.box.y0)
    paragraphs: list[list[_Line]] = []
    for line in lines:
        above = [own for own in paragraphs if _is_next(own[-1], line)]
        if above and _goes_on(above[-1], line, lines):
            above[-1].append(line)
        else:
            paragraphs.append([line])
    found = []
    for paragraph in paragraphs:
        own = [word for line in paragraph for word in line.words]
        found.append((Region(_kind(paragraph, body_size), box_of(own)), own))
    return in_reading_order(found, lambda each: each[0].box)


def _is_next(upper: _Line, lower: _Line) -> bool:
    is_near = upper.box.centre[1] < lower.box.y0 <= upper.box.y1 + MAX_LEADING * upper.size
    return is_near and upper.box.clipped(lower.box).width > 0


def _goes_on(paragraph: list[_Line], line: _Line, lines: list[_Line]) -> bool:
    """Chinese and Japanese break anywhere, so a line that is not full is the last of its paragraph."""
    last = paragraph[-1]
    small, large = sorted((last.size, line.size))
    if large > MAX_SIZE_STEP * small or last.is_bold != line.is_bold:
        return False
    if last.box.width < MIN_FULL_LENGTH * last.size:
        return False
    neighbours = [other for other in lines if _is_next(other, last) or _is_next(line, other)]
    room = (max(other.box.x1 for other in (last, line, *neighbours)) - last.box.x1) / last.size
    if not last.words[-1].text.endswith(_SENTENCE_ENDS):
        return room <= MAX_ROOM and (len(paragraph) > 1 or _is_among_longest(last, lines))
    is_indented = line.box.x0 - last.box.x0 > MIN_INDENT * line.size
    starts_alike = len(paragraph) == 1 and abs(line.box.x0 - last.box.x0) < MIN_INDENT * line.size
    is_first_indented = last.box.x0 - min(other.box.x0 for other in lines) > MIN_INDENT * line.size
    return room < MIN_INDENT and not is_indented and not (starts_alike and is_first_indented)


def _is_among_longest(line: _Line, lines: list[_Line]) -> bool:
    """A short item may be the longest of its neighbours, and still not be full."""
    ends = [other.box.x1 for other in lines]
    is_shared = sum(abs(end - line.box.x1) < line.size for end in ends) >= MIN_FLUSH_LINES
    return is_shared or max(ends) - line.box.x1 <= (MAX_ROOM + MAX_OVERHANG) * line.size


def _kind(paragraph: list[_Line], body_size: float) -> Kind:
    first = paragraph[0]
    stands_out = first.is_bold or first.size >= MIN_HEADING_SIZE * body_size
    is_sentence = paragraph[-1].words[-1].text.endswith("。")
    is_heading = stands_out and len(paragraph) <= MAX_HEADING_LINES and not is_sentence
    return Kind.HEADING if is_heading else Kind.PARAGRAPH
