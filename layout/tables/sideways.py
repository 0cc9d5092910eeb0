"""Rotating the words and rulings of a table that lies on its side among upright text."""

from dataclasses import replace

from ..geometry import Box
from ..text.glyphs import ASCENT, DESCENT, Glyph
from ..text.words import Word
from .rulings import Ruling, Rulings


def upright_words(words: list[Word], angle: int) -> list[Word]:
    """`angle` is that of the table's text: 0, 90 or 270 degrees counter-clockwise."""
    if not angle:
        return words
    return [
        replace(
            word,
            glyphs=[_upright_glyph(glyph, angle) for glyph in word.glyphs],
            angle=(word.angle - angle) % 360,
        )
        for word in words
    ]


def upright_rulings(rulings: Rulings, angle: int) -> Rulings:
    if not angle:
        return rulings
    sign = 1 if angle == 90 else -1
    horizontal = (
        Ruling(sign * ruling.at, *sorted((-sign * ruling.start, -sign * ruling.end)))
        for ruling in rulings.vertical
    )
    vertical = (
        Ruling(-sign * ruling.at, *sorted((sign * ruling.start, sign * ruling.end)))
        for ruling in rulings.horizontal
    )
    return Rulings(sorted(horizontal), sorted(vertical))


def upright_box(box: Box, angle: int) -> Box:
    """With the opposite angle, this undoes itself."""
    if not angle:
        return box
    x0, y0, x1, y1 = box
    return Box(-y1, x0, -y0, x1) if angle % 360 == 90 else Box(y0, -x1, y1, -x0)


def _upright_glyph(glyph: Glyph, angle: int) -> Glyph:
    rotated = upright_box(glyph.box, angle)
    baseline = glyph.baseline if angle == 90 else -glyph.baseline
    box = rotated._replace(y0=baseline - ASCENT * glyph.size, y1=baseline + DESCENT * glyph.size)
    return replace(glyph, box=box, baseline=baseline)
