"""Text in a font of symbols, whose codes are only places in that font."""

import re

from ....layout.text.glyphs import UNKNOWN
from ...text.symbol_fonts import meanings_in

_PRIVATE_START = 0xF000
_FONT_SIZE = 0x100  # codes
_OF_SYMBOLS = re.compile(r"symbol|w[ei][bn]g?dings.*|zapf ?dingbats|mt extra", re.IGNORECASE)
_CODE = re.compile(r"(0x)?(?!0*d[89a-f]..$)[0-9a-f]{1,4}", re.IGNORECASE)


def symbol(hex_code: str, font: str) -> str:
    return in_unicode(chr(int(hex_code, 16)), font) if _CODE.fullmatch(hex_code) else UNKNOWN


def in_unicode(text: str, font: str | None) -> str:
    if not font or not _OF_SYMBOLS.fullmatch(font):
        return text
    return "".join(_meaning(letter, meanings_in(font)) for letter in text)


def _meaning(letter: str, meanings: dict[str, str]) -> str:
    place = ord(letter) - _PRIVATE_START if ord(letter) >= _PRIVATE_START else ord(letter)
    if place >= _FONT_SIZE:
        return letter
    return chr(place) if chr(place).isspace() else meanings.get(chr(_PRIVATE_START + place), UNKNOWN)
