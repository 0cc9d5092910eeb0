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
            word, glyphs=[_letter(glyph, angle) for glyph in word.glyphs], angle=(word.angle - angle) % 360
        )
        for word in words
    ]


def upright_rules(rules: Rulings, angle: int) -> Rulings:
    if not angle:
        return rules
    sign = 1 if angle == 90 else -1
    across = (Ruling(sign * rule.at, *sorted((-sign * rule.start, -sign * rule.end))) for rule in rules.down)
    down = (Ruling(-sign * rule.at, *sorted((sign * rule.start, sign * rule.end))) for rule in rules.across)
    return Rulings(sorted(across), sorted(down))


def _letter(letter: Glyph, angle: int) -> Glyph:
    x0, y0, x1, y1 = letter.box
    turned = Box(-y1, x0, -y0, x1) if angle == 90 else Box(y0, -x1, y1, -x0)
    baseline = letter.baseline if angle == 90 else -letter.baseline
    box = turned._replace(y0=baseline - ASCENT * letter.size, y1=baseline + DESCENT * letter.size)
    return replace(letter, box=box, baseline=baseline)
