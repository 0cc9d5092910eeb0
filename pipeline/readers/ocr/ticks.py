"""Tick boxes that were found in the ink, as words beside their labels."""

from ....layout.forms.rows import Rows
from ....layout.forms.signs import Sign, with_signs, without_glyphs
from ....layout.forms.ticks import glyphs_in
from ....layout.pixels.graphics import TickBox
from ....layout.text.glyphs import TICKED, UNTICKED
from ....layout.text.words import Word

LOOKALIKES = "口囗区冈凶図ロxXvV"  # a box that the recogniser reads as any other letter is that letter


def with_ticks(words: list[Word], ticks: list[TickBox]) -> list[Word]:
    """Whatever the recogniser made of a box is dropped."""
    rows = Rows(words)
    signs = []
    misread = []
    for tick in ticks:
        inside = glyphs_in(tick.box, rows)
        if not any(glyph.text.isalnum() and glyph.text not in LOOKALIKES for glyph in inside):
            signs.append(Sign(TICKED if tick.is_ticked else UNTICKED, tick.box, confidence=1))
            misread += inside
    return with_signs(without_glyphs(words, misread), signs)
