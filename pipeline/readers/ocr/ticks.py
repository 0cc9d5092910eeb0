"""Tick boxes that were found in the ink, as words beside their labels."""

from dataclasses import replace

from ....layout.geometry import Box
from ....layout.pixels.graphics import TickBox
from ....layout.text.glyphs import TICKED, UNTICKED, Glyph
from ....layout.text.words import Word

MAX_LABEL_GAP = 8.0  # in type sizes
LOOKALIKES = "口囗区冈凶図ロxXvV"  # a box that the recogniser reads as any other letter is that letter


def with_ticks(words: list[Word], ticks: list[TickBox]) -> list[Word]:
    """Whatever the recogniser made of a box is dropped."""
    for number, tick in enumerate(ticks, 1):
        inside = [
            glyph for word in words if word.box.touches(tick.box) for glyph in _glyphs_in(tick.box, word)
        ]
        if any(glyph.text.isalnum() and glyph.text not in LOOKALIKES for glyph in inside):
            continue
        words = [rest for word in words if (rest := _outside(word, tick.box))]
        label = _label(tick.box, words)
        like = label.glyphs[0] if label else Glyph("", tick.box, tick.box.height, tick.box.y1)
        box = like.box._replace(x0=tick.box.x0, x1=tick.box.x1)
        glyph = Glyph(TICKED if tick.is_ticked else UNTICKED, box, like.size, like.baseline, confidence=1)
        words.append(Word([glyph], paragraph=-number, line=-number, label=label))
    return words


def _glyphs_in(box: Box, word: Word) -> list[Glyph]:
    return [glyph for glyph in word.glyphs if box.contains_centre(glyph.box)]


def _outside(word: Word, box: Box) -> Word | None:
    if not word.box.touches(box):
        return word
    glyphs = [glyph for glyph in word.glyphs if not box.contains_centre(glyph.box)]
    return replace(word, glyphs=glyphs) if glyphs else None


def _label(box: Box, words: list[Word]) -> Word | None:
    """The nearest word of its row."""

    def gap(word: Word) -> float:
        return max(word.box.x0 - box.x1, box.x0 - word.box.x1)

    row = [word for word in words if word.line >= 0 and word.box.y0 <= box.centre[1] <= word.box.y1]
    return min((word for word in row if gap(word) <= MAX_LABEL_GAP * word.size), key=gap, default=None)
