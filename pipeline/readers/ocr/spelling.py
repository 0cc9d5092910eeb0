"""Mending what the recogniser cannot tell from a glyph alone, by the glyphs beside it."""

import re

from ....layout.text.glyphs import TICKED, UNTICKED
from .recogniser import Reading

_HAN = "[\u3400-\u9fff]"
# Where a character is the wrong one of two that look alike, and the right one for each.
_LOOKALIKES = {
    re.compile(rf"(?<={_HAN})[,;:?!](?= ?({_HAN}|[“（《]|$))"): str.maketrans(",;:?!", "，；：？！"),
    re.compile(r"(?<![A-Za-z\d])\d+o+\d+(?![A-Za-z\d])"): str.maketrans("o", "0"),  # an old-style zero
    re.compile("[□⊠☑]"): str.maketrans("□⊠☑", UNTICKED + TICKED + TICKED),
}
_MISREAD_NUMBER = re.compile(r"(?<![^\W_])(?=[IlO]*\d)[\dIlO]+(?![^\W_])")
_AS_DIGITS = str.maketrans("IlO", "110")
_AS_DASHES = str.maketrans("一二", "——")  # the second is a dash with the next row's in view
MIN_SURE_LETTER = 0.9  # among digits; a surer one may be part of a code
# Full-width punctuation leaves half of its square empty, which passes for a space.
_SPACE_AT_PUNCTUATION = re.compile("(?<=[，。、；：？！）》”]) | (?=[（《“，。、；：？！）》”])")


def respelt(reading: Reading) -> Reading:
    text = reading.text
    if len(text) != len(reading.characters):  # some class of this recogniser has several letters
        return reading
    for pattern, table in _LOOKALIKES.items():
        for match in pattern.finditer(text):
            text = text[: match.start()] + match[0].translate(table) + text[match.end() :]
    for number in _MISREAD_NUMBER.finditer(text):
        for index in range(*number.span()):
            if reading.characters[index].confidence < MIN_SURE_LETTER:
                text = text[:index] + text[index].translate(_AS_DIGITS) + text[index + 1 :]
    spaces = _SPACE_AT_PUNCTUATION.finditer(text) if re.search(_HAN, text) else ()
    dropped = {space.start() for space in spaces}
    characters = [own._replace(text=text[index]) for index, own in enumerate(reading.characters)]
    return reading._replace(characters=[own for index, own in enumerate(characters) if index not in dropped])


def with_dashes(readings: list[Reading]) -> list[Reading]:
    """On a page with no Chinese text, a character of bars is a dash, such as an empty cell's."""
    if any(_is_chinese(reading.text) for reading in readings):
        return readings
    return [
        reading._replace(
            characters=[own._replace(text=own.text.translate(_AS_DASHES)) for own in reading.characters]
        )
        for reading in readings
    ]


def _is_chinese(line: str) -> bool:
    """One character by itself does not count, since an icon or a logo often reads as one."""
    return len(line.strip()) > 1 and bool(re.search(_HAN, line.translate(_AS_DASHES)))
