"""A page's words as the lines and words of the result."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

from ...layout.forms.signs import is_sign
from ...layout.geometry import Box
from ...layout.text.glyphs import TICKED, UNTICKED
from ...layout.text.lines import lines_of, reader_lines
from ...layout.text.words import Word, box_of
from ...layout.text.writing_systems import UNSPACED, has_right_to_left
from ..document.lines import TextLine, TextWord
from ..document.places import Move
from ..document.schema import plain_text
from ..document.spans import SOFT_HYPHEN
from .running_text import line_glyphs, running_text


def text_lines(words: list[Word], display: Move) -> list[TextLine]:
    """`display` gives a box's place on the page as displayed. Blanks, bars and drawn bullets are no words."""
    written = [word for word in words if not is_sign(word) or word.text in (TICKED, UNTICKED)]
    return [_line(line, display) for line in reader_lines(written)]


def printed_text(words: list[Word]) -> str:
    """Of words in one line, without styles or LaTeX."""
    if any(has_right_to_left(word.text) for word in words):
        return plain_text(running_text(words))
    return "".join(glyph.text for glyph in line_glyphs(words)).replace(SOFT_HYPHEN, "-")


def _line(words: list[Word], display: Move) -> TextLine:
    if any(has_right_to_left(word.text) for word in words):
        words = [word for line in lines_of(words) for word in line]
    box = box_of(words)
    size = median(word.size for word in words)
    run, rise = _displayed_step(box, words[0].angle, size, display)
    is_ocr = any(glyph.confidence is not None for word in words for glyph in word.glyphs)
    return TextLine(
        text=printed_text(words),
        bbox=display(box),
        source="model" if is_ocr else "text_layer",
        angle=round(math.degrees(math.atan2(rise, run)), 2) % 360,
        font_size=round(math.hypot(run, rise), 2),
        words=[_word(piece, display) for word in words for piece in _pieces(word)],
    )


def _displayed_step(box: Box, angle: int, length: float, display: Move) -> tuple[float, float]:
    """How far to the right and up a step along the line leads, on the page as displayed."""
    x, y = box.centre
    dx = length / 2 * math.cos(math.radians(angle))
    dy = -length / 2 * math.sin(math.radians(angle))
    start = display(Box(x - dx, y - dy, x - dx, y - dy))
    end = display(Box(x + dx, y + dy, x + dx, y + dy))
    return end.x0 - start.x0, start.y0 - end.y0


def _pieces(word: Word) -> Iterator[Word]:
    """Chinese and Japanese have no spaces to part their words, so each character stands alone."""
    is_alone = [bool(UNSPACED.match(glyph.text)) for glyph in word.glyphs]
    cuts = [at for at, pair in enumerate(pairwise(is_alone), 1) if any(pair)]
    for start, stop in pairwise([0, *cuts, len(word.glyphs)]):
        yield replace(word, glyphs=word.glyphs[start:stop])


def _word(word: Word, display: Move) -> TextWord:
    confidences = [round(glyph.confidence, 3) for glyph in word.glyphs if glyph.confidence is not None]
    return TextWord(
        text=printed_text([word]), bbox=display(word.box), confidence=min(confidences, default=None)
    )
