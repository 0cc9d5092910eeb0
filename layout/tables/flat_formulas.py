"""Hiding the height of formulas from the search for a table's rows."""

from dataclasses import replace

from ..drawings import Drawing
from ..text.lines import level_box
from ..text.words import Word

MAX_BAR_SHIFT = 0.55  # in type sizes, off the middle of its line


def without_bars(drawings: list[Drawing], words: list[Word]) -> list[Drawing]:
    """Without the bars of these words' formulas, which would pass for a table's rulings."""
    bars = {
        glyph.bar
        for word in words
        for glyph in (word.glyphs if word.line_middle is not None else ())
        if glyph.bar and abs(glyph.bar.centre[1] - word.box_in_line.y0) < MAX_BAR_SHIFT * glyph.size
    }
    return [drawing for drawing in drawings if drawing.box not in bars]


def flattened(words: list[Word]) -> list[Word]:
    """Each formula as if it were set on its line. Else its parts pass for a table's rows."""
    return list(map(_flat, words))


def _flat(word: Word) -> Word:
    if word.line_middle is None:
        return word
    _, top, _, bottom = level_box([word])
    glyphs = [replace(glyph, box=glyph.box._replace(y0=top, y1=bottom)) for glyph in word.glyphs]
    return replace(word, glyphs=glyphs)
