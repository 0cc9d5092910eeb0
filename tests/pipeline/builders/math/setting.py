"""Glyphs set by hand, in type of 10 points on a baseline at 100, each half its size wide."""

from pagelift.layout.geometry import Box
from pagelift.layout.text.glyphs import ASCENT, DESCENT, Alphabet, Glyph, Style

BASELINE = 100
AXIS = 97.5


def row(text, x, rise=0.0, size=10.0, upright=False):
    """A space leaves a gap of a relation's width. Letters are variables, unless they are `upright`."""
    glyphs = []
    y = BASELINE - rise
    for letter in text:
        if letter == " ":
            x += 0.28 * size
            continue
        box = Box(x, y - ASCENT * size, x + size / 2, y + DESCENT * size)
        is_variable = letter.isalpha() and not upright
        styles, alphabet = ((Style.ITALIC,), Alphabet.MATH) if is_variable else ((), Alphabet.TEXT)
        glyphs.append(Glyph(letter, box, size, y, styles, alphabet))
        x = box.x1
    return glyphs


def tall(sign, x, height=24, width=6, rise=0.0):
    box = Box(x, AXIS - rise - height / 2, x + width, AXIS - rise + height / 2)
    return [Glyph(sign, box, 10.0, BASELINE - rise, (), Alphabet.EXTENSION)]


def bar(x0, x1, rise=2.5):
    return Box(x0, BASELINE - rise, x1, BASELINE - rise)
