"""Tick boxes that were found in the ink, as words before their labels."""

from dataclasses import replace

from ....layout.pixels.graphics import TickBox
from ....layout.text.glyphs import TICKED, UNTICKED, Glyph
from ....layout.text.words import Word

LOOKALIKES = "口囗区冈凶図ロxXvV"  # a box that the recogniser reads as any other letter is that letter
MAX_LABEL_GAP = 3.0  # in type sizes


def with_ticks(words: list[Word], ticks: list[TickBox]) -> list[Word]:
    """Whatever the recogniser made of a box is dropped."""
    for number, tick in enumerate(ticks, 1):
        if any(glyph.text.isalnum() and glyph.text not in LOOKALIKES for glyph in _glyphs_in(tick, words)):
            continue
        words = [rest for word in words if (rest := _outside(word, tick))]
        sign = TICKED if tick.is_ticked else UNTICKED
        beside = [word for word in words if _is_label(word, tick)]
        if label := min(beside, key=lambda word: word.box.x0, default=None):
            first = label.glyphs[0]
            box = first.box._replace(x0=tick.box.x0, x1=tick.box.x1)
            glyph = Glyph(sign, box, first.size, first.baseline, confidence=1)
            words.insert(words.index(label), Word([glyph], label.paragraph, label.line))
        else:
            glyph = Glyph(sign, tick.box, tick.box.height, tick.box.y1, confidence=1)
            words.append(Word([glyph], paragraph=-number, line=-number))
    return words


def _glyphs_in(tick: TickBox, words: list[Word]) -> list[Glyph]:
    near = (word for word in words if word.box.touches(tick.box))
    return [glyph for word in near for glyph in word.glyphs if tick.box.contains_centre(glyph.box)]


def _outside(word: Word, tick: TickBox) -> Word | None:
    if not word.box.touches(tick.box):
        return word
    glyphs = [glyph for glyph in word.glyphs if not tick.box.contains_centre(glyph.box)]
    return replace(word, glyphs=glyphs) if glyphs else None


def _is_label(word: Word, tick: TickBox) -> bool:
    is_level = word.box.y0 <= tick.box.centre[1] <= word.box.y1
    return is_level and 0 <= word.box.x0 - tick.box.centre[0] <= MAX_LABEL_GAP * word.size
