"""Lines to write on. An empty one is a blank, and one that was written on says nothing more."""

import re
from itertools import groupby

from ..geometry import Box
from ..tables.rulings import SNAP, Ruling, joined
from ..text import patterns
from ..text.glyphs import Alphabet, Glyph, Style
from ..text.words import Word
from .rows import Neighbour, Rows, baseline_of, neighbours_among
from .shapes import MAX_THICKNESS, Shapes, is_unseen
from .signs import BLANK, Sign, without_glyphs

# In type sizes.
MIN_LENGTH = 1.5
MAX_RISE = 0.15  # of the line, above the baseline of the words beside it
MAX_DROP = 0.55
MAX_WRITING_RISE = 0.8  # of the baseline of what stands on the line
MAX_WORD_GAP = 0.8  # less than a gutter, across which a table's ruling may meet a line of text
MAX_LABEL_GAP = 6.0
MAX_PROMPT_GAP = 15.0
MAX_CELL_PADDING = 1.5
MAX_LABEL_LENGTH = 12.0
MAX_BAR_GAP = 0.7  # between a fraction's bar and its parts
MAX_LABEL_SIZE = 1.2  # of the usual size; a larger label is a heading with a line after it

_TYPED_LINE = re.compile(r"_{3}|\.{4}|…{2}")
_LINE_MARKS = "_.…"


def horizontal_lines(shapes: Shapes) -> list[Ruling]:
    boxes = (shape.box for shape in shapes.all if not is_unseen(shape))
    thin = (box for box in boxes if box.height <= MAX_THICKNESS and box.width >= box.height)
    return joined(Ruling(box.centre[1], box.x0, box.x1) for box in thin)


def find_blanks(shapes: Shapes, rows: Rows) -> list[Sign]:
    blanks = []
    lines = horizontal_lines(shapes)
    for line in lines:
        size = rows.usual_size
        if line.end - line.start < MIN_LENGTH * size:
            continue
        label = _label(line, lines, rows)
        if label and not _meets_an_upright(line, shapes) and not _is_in_formula(line, rows):
            blanks.append(Sign(BLANK, Box(line.start, label.box.y0, line.end, max(label.box.y1, line.at))))
    return blanks


def _label(line: Ruling, lines: list[Ruling], rows: Rows) -> Word | None:
    """The word that leads up to an empty line, or that follows it in a sentence."""
    box = Box(line.start, line.at, line.end, line.at)
    above = rows.index.between_heights(line.at - rows.usual_size, line.at)
    on_level = [word for word in above if line.at - baseline_of(word) <= MAX_WRITING_RISE * word.size]
    if any(line.covers(word.box.centre[0]) or word.box.clipped(box).width > word.size for word in on_level):
        return None
    row = [word for word in on_level if -MAX_RISE <= (line.at - baseline_of(word)) / word.size <= MAX_DROP]
    left, right = neighbours_among(row, box)
    if not left and not right:
        return None
    level = [other for other in lines if other.at == line.at]
    if right and right.gap <= MAX_WORD_GAP:
        is_page_number = right.word.text.isdecimal() and right.word is max(row, key=lambda word: word.box.x0)
        return None if is_page_number or _is_underlined(right.word, level) else right.word
    if not left or _is_underlined(left.word, level) or not _leads_up(left, row, rows.usual_size):
        return None
    is_close = left.gap <= MAX_WORD_GAP or left.word.text.endswith(patterns.PROMPT_ENDS)
    return left.word if is_close or not _rules_a_table(line, lines, rows) else None


def _is_in_formula(line: Ruling, rows: Rows) -> bool:
    """Whether it is the bar of a radical or of a fraction, which a script beside it may be level with."""
    reach = MAX_BAR_GAP * rows.usual_size
    words = rows.index.meeting(Box(line.start - SNAP, line.at - reach, line.end, line.at + reach))
    glyphs = [glyph for word in words for glyph in word.glyphs]
    if any(glyph.text == "√" and abs(glyph.box.x1 - line.start) <= SNAP for glyph in glyphs):
        return True
    parts = [glyph for glyph in glyphs if line.covers(glyph.box.centre[0])]
    sides = {glyph.box.centre[1] < line.at for glyph in parts}
    return len(sides) == 2 and any(glyph.alphabet is not Alphabet.TEXT for glyph in parts)


def _rules_a_table(line: Ruling, lines: list[Ruling], rows: Rows) -> bool:
    """Whether it has text just above or below it, and another line of its own length."""
    reach = MAX_CELL_PADDING * rows.usual_size
    has_text = bool(rows.index.centred_in(Box(line.start, line.at - reach, line.end, line.at + reach)))
    ends = [(other.start, other.end) for other in lines if other is not line]
    return has_text and any(abs(start - line.start) + abs(end - line.end) <= SNAP for start, end in ends)


def _is_underlined(word: Word, lines: list[Ruling]) -> bool:
    """As a table's cell is, beside the ruling of an empty one."""
    return any(line.covers(word.box.centre[0]) for line in lines)


def _leads_up(left: Neighbour, row: list[Word], usual_size: float) -> bool:
    word = left.word
    if word.text.endswith(patterns.PROMPT_ENDS):
        return left.gap <= MAX_PROMPT_GAP
    if patterns.NUMBER.fullmatch(word.text) and not patterns.LIST_LABEL.fullmatch(word.text):
        return False
    is_heading = word.size > MAX_LABEL_SIZE * usual_size or (
        Style.BOLD in word.glyphs[0].styles and word.size > usual_size
    )
    length = sum(other.box.width for other in row if other.line == word.line and other.box.x0 <= word.box.x0)
    max_gap = MAX_LABEL_GAP if length <= MAX_LABEL_LENGTH * word.size else MAX_WORD_GAP
    return left.gap <= max_gap and not is_heading


def _meets_an_upright(line: Ruling, shapes: Shapes) -> bool:
    """Whether it is a side of a cell or a frame, or a chart's axis."""
    box = Box(line.start, line.at, line.end, line.at).grown(1)
    return any(
        shape.box.height > MAX_THICKNESS and not is_unseen(shape) and not _is_behind(shape.box, box)
        for shape in shapes.index.meeting(box)
    )


def _is_behind(panel: Box, line: Box) -> bool:
    return panel.y0 < line.y0 and line.y1 < panel.y1 and panel.width > MAX_THICKNESS


def without_filled_lines(words: list[Word]) -> list[Word]:
    """Drop the underscores or dots of each typed line that has been written on."""
    typed = [word for word in words if word.is_horizontal and _TYPED_LINE.search(word.text)]
    if not typed:
        return words
    rows = Rows(words)
    dropped: list[Glyph] = []
    for word in typed:
        for mark, run in groupby(word.glyphs, key=lambda glyph: glyph.text):
            glyphs = list(run)
            if mark in _LINE_MARKS and _TYPED_LINE.search(mark * len(glyphs)) and _is_filled(glyphs, rows):
                dropped += glyphs
    return without_glyphs(words, dropped)


def _is_filled(line: list[Glyph], rows: Rows) -> bool:
    box = Box.around(glyph.box for glyph in line)
    others = (glyph for word in rows.index.meeting(box) for glyph in word.glyphs)
    return any(glyph.text.isalnum() and box.contains_centre(glyph.box) for glyph in others)
