"""Mending what the recogniser cannot see in a glyph alone, from the glyphs beside it."""

import re

from .recogniser import Character, Reading

_HAN = "[\u3400-\u9fff]"
_FULL_WIDTH = dict(zip(",;:?!", "，；：？！", strict=True))
_NARROW_IN_CHINESE = re.compile(rf"(?<={_HAN})[,;:?!](?= ?({_HAN}|[“（《]|$))")
# Full-width punctuation leaves half of its square empty, which passes for a space.
_SPACE_AT_PUNCTUATION = re.compile("(?<=[，。、；：？！）》”]) | (?=[（《“，。、；：？！）》”])")
_LETTER_IN_NUMBER = re.compile(r"(?<![A-Za-z\d])\d+o+\d+(?![A-Za-z\d])")


def respelt(reading: Reading) -> Reading:
    characters: list[Character] = list(reading.characters)
    if any(len(character.text) != 1 for character in characters):
        return reading
    for mark in _NARROW_IN_CHINESE.finditer(reading.text):
        characters[mark.start()] = characters[mark.start()]._replace(text=_FULL_WIDTH[mark[0]])
    for number in _LETTER_IN_NUMBER.finditer(reading.text):
        for index in range(*number.span()):
            if characters[index].text == "o":  # an old-style zero
                characters[index] = characters[index]._replace(text="0")
    text = "".join(character.text for character in characters)
    if re.search(_HAN, text):
        for space in reversed(list(_SPACE_AT_PUNCTUATION.finditer(text))):
            del characters[space.start()]
    return reading._replace(characters=characters)
