"""From the order in which a right-to-left line is printed to the order in which it is read."""

import re
import unicodedata
from dataclasses import replace

from ...layout.text.glyphs import Glyph
from ...layout.text.writing_systems import direction_class

_MIRRORED = dict(zip("()[]{}«»", ")(][}{»«", strict=True))
# Over the classes of the letters as printed: what runs against a line's own direction.
_LEFT_TO_RIGHT = re.compile(r"L([^R]*[Ld])?|%*d+(\.d+)*%*")
_RIGHT_TO_LEFT = re.compile(r"R([^L]*R)?")


def as_printed(letters: list[Glyph]) -> list[list[Glyph]]:
    """Glyphs from left to right. Marks and a ligature's later letters have no width, and go with theirs."""
    glyphs = [[letter] for letter in letters if letter.box.width] or [letters[:1]]
    for letter in letters:
        if not letter.box.width and letter is not glyphs[0][0]:
            min(glyphs, key=lambda glyph: _distance(letter, glyph[0])).append(letter)
    return sorted(glyphs, key=lambda glyph: glyph[0].box.centre[0])


def _distance(mark: Glyph, host: Glyph) -> float:
    edge = host.box.centre[0] if unicodedata.combining(mark.text[0]) else host.box.x1
    return abs(mark.box.x0 - edge)


def as_read(glyphs: list[list[Glyph]], right_to_left: bool) -> list[Glyph]:
    classes = "".join(direction_class(glyph[0].text[0]) for glyph in glyphs)
    glyphs = list(glyphs)
    for run in (_LEFT_TO_RIGHT if right_to_left else _RIGHT_TO_LEFT).finditer(classes):
        inner = glyphs[run.start() : run.end()]
        glyphs[run.start() : run.end()] = _reversed(inner) if right_to_left else [as_read(inner, True)]
    return [letter for glyph in (_reversed(glyphs) if right_to_left else glyphs) for letter in glyph]


def _reversed(glyphs: list[list[Glyph]]) -> list[list[Glyph]]:
    return [
        [replace(letter, text=_MIRRORED.get(letter.text, letter.text)) for letter in glyph]
        for glyph in reversed(glyphs)
    ]
