"""What one glyph of a mathematical font is, by its name, its ToUnicode entry and the extent of its ink."""

import re
import unicodedata
from typing import NamedTuple

from .....layout.geometry import Box
from .....layout.text.glyphs import UNKNOWN, Alphabet
from ....text.symbols import STYLED, is_meaningless
from ..fonts import Face
from .names import extension_sign, grown_sign, plain_sign, special_letter

# In type sizes, of the ink.
MAX_PLAIN_HEIGHT = 1.12  # of a delimiter that has not grown
MAX_PLAIN_ACCENT_WIDTH = 0.58

_OPERATORS = frozenset("∑∏∐∫∬∭⨌∮∯∰⋃⋂⋀⋁⨀⨁⨂⨄⨅⨆√")
_DELIMITERS = frozenset("()[]{}⌊⌋⌈⌉⟨⟩〈〉⟦⟧|∣‖∥/∕\\")
_PIECE = re.compile("[\u239b-\u23af⎷⏐⌠⌡⏞⏟]")
_PIECE_NAME = re.compile(r"\.(x|ex|t|tp|md|bt)$")
_ACCENTS = frozenset("\u0302\u0303\u030c\u0304\u0305\u20d6\u20d7\u20e1ˆ˜ˇ^~")
_GROWN_FORMS = dict(zip("〈〉∣∥∕ˆ˜ˇ^~⊕⊗⊙⨿", "⟨⟩|‖/\u0302\u0303\u030c\u0302\u0303⨁⨂⨀∐", strict=True))
_TRUNCATED = re.compile("[\ud400-\ud7ff]")  # a styled letter, cut to 16 bits, passes for Hangul
# From Armenian to Ethiopic: Word gives a glyph's number as its character, if it has no other.
_GLYPH_NUMBER = re.compile("[\u0530-\u137f]")


class FontGlyph(NamedTuple):
    stated: str  # by the font's ToUnicode map
    name: str
    code: int
    ink: Box  # in type sizes


class Identity(NamedTuple):
    text: str
    alphabet: Alphabet  # `EXTENSION` if the type size does not tell its extent


def identify(glyph: FontGlyph, face: Face) -> Identity:
    if sign := grown_sign(glyph.name):
        return Identity(sign, Alphabet.EXTENSION)
    if letter := special_letter(glyph.name):
        return Identity(*letter)
    text = face.meanings.get(glyph.stated, glyph.stated)
    if _TRUNCATED.match(text):
        text = chr(ord(text) + 0x10000)
    if not STYLED.match(text) and face.alphabet is not Alphabet.TEXT:  # a name may not tell the style
        text = plain_sign(glyph.name, glyph.code) or text
    if is_meaningless(text) or _GLYPH_NUMBER.match(text):
        is_capital = face.alphabet is Alphabet.CALLIGRAPHIC and glyph.name.startswith("uniE")
        text = chr(glyph.code) if is_capital and 0 <= glyph.code - ord("A") < 26 else UNKNOWN
    if face.alphabet is Alphabet.EXTENSION:
        if sign := extension_sign(glyph.name, glyph.code):
            return Identity(sign, Alphabet.EXTENSION)
        if text.isascii() and not text.isspace() and not _is_named(glyph):
            text = UNKNOWN  # its place in the font, and not what it shows
    if _is_grown(text, glyph):
        return Identity(grown_form(text), Alphabet.EXTENSION)
    return Identity(text, _alphabet(text, glyph, face))


def is_large_sign(text: str) -> bool:
    return text in _OPERATORS or bool(_PIECE.match(text))


def can_grow(text: str) -> bool:
    return text in _OPERATORS or text in _DELIMITERS or text == "⨿"


def grown_form(text: str) -> str:
    return _GROWN_FORMS.get(text, text)


def _is_named(glyph: FontGlyph) -> bool:
    return glyph.name.partition(".")[0].isalpha() or glyph.name.startswith("uni")


def _is_grown(text: str, glyph: FontGlyph) -> bool:
    if is_large_sign(text) or _PIECE_NAME.search(glyph.name) or ".big" in glyph.name:
        return True
    if text in _ACCENTS:
        return glyph.ink.width > MAX_PLAIN_ACCENT_WIDTH and (text != "~" or glyph.ink.y0 > 0.4)
    if text in _DELIMITERS and glyph.name.isalpha():
        return False  # a larger size would say so in its name
    return (text in _DELIMITERS or text == UNKNOWN) and glyph.ink.height > MAX_PLAIN_HEIGHT


def _alphabet(text: str, glyph: FontGlyph, face: Face) -> Alphabet:
    is_variant = unicodedata.category(text) == "Ll" and glyph.name == f"{text}1"  # kept among Fraktur letters
    if face.is_mixed and unicodedata.category(text) not in ("Sm", "Ps", "Pe"):
        return Alphabet.TEXT  # a bullet, or a unit's letter
    return Alphabet.MATH if is_variant or face.alphabet is Alphabet.EXTENSION else face.alphabet
