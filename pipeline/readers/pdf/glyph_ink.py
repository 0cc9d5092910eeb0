"""What a glyph's ink tells that the layer does not: that it is a script, or no letter at all."""

from collections.abc import Iterator
from typing import NamedTuple

import pymupdf

from ....layout.text.glyphs import UNKNOWN, Alphabet, Glyph
from . import mupdf_patch
from .glyphs import TEXT_FLAGS

# In type sizes, of a glyph's ink. Heights count up from the baseline.
MIN_SUPERIOR_FOOT = 0.2
MIN_SUPERIOR_SIGN_FOOT = 0.4  # an ordinary minus floats too
MAX_INFERIOR_TOP = 0.33  # an old-style figure hangs as low, but reaches higher
MIN_INFERIOR_DEPTH = 0.05
MIN_HEIGHT, MAX_HEIGHT = 0.15, 0.55
# How such a letter is then set, as if it had been scaled and moved.
SIZE, RISE, DROP = 0.65, 0.35, 0.15
MIN_OPERATOR_FOOT, MAX_OPERATOR_TOP = 0.1, 0.5  # no capital floats so low
MAX_SYMBOL_FONT_GLYPHS = 12  # different ones on a page

_SIGNS = "-−+"

_Place = tuple[str, int, int]


class _Glyph(NamedTuple):
    place: _Place
    font: str
    foot: float
    top: float


def correct_by_ink(letters: list[Glyph], sheet: pymupdf.Page) -> None:
    glyphs = list(_glyphs(sheet))
    _disown_symbol_fonts(letters, glyphs)
    _place_scripts(letters, glyphs)


def _glyphs(sheet: pymupdf.Page) -> Iterator[_Glyph]:
    blocks = mupdf_patch.blocks_with_ink_boxes(sheet, TEXT_FLAGS)
    lines = (line for block in blocks for line in block.get("lines", []) if line["dir"][0] > 0)
    for span in (span for line in lines for span in line["spans"] if span["size"]):
        for char in (char for char in span["chars"] if char["c"] != " "):
            (x, y), (_, top, _, foot), size = char["origin"], char["bbox"], span["size"]
            if y - foot > MIN_OPERATOR_FOOT * size or y - top < MAX_INFERIOR_TOP * size:  # few do either
                place = char["c"], round(x), round(y)
                yield _Glyph(place, span["font"], (y - foot) / size, (y - top) / size)


def _disown_symbol_fonts(letters: list[Glyph], glyphs: list[_Glyph]) -> None:
    """Some publishers' fonts file their signs under letters, so that `=` would read `Z`."""
    floating = (g for g in glyphs if MIN_OPERATOR_FOOT < g.foot < g.top < MAX_OPERATOR_TOP)
    for font in {glyph.font for glyph in floating if "A" <= glyph.place[0] <= "Z"}:
        own = [letter for letter in letters if letter.font == font and letter.text.isalnum()]
        if len({letter.text for letter in own}) <= MAX_SYMBOL_FONT_GLYPHS:
            for letter in own:
                letter.text = UNKNOWN


def _place_scripts(letters: list[Glyph], glyphs: list[_Glyph]) -> None:
    """The layer gives a font's own superior and inferior letters at full size and on the baseline."""
    shifts = {g.place: shift for g in glyphs if (shift := _shift(g.place[0], g.foot, g.top))}
    for letter in letters if shifts else ():
        shift = shifts.get((letter.text, round(letter.box.x0), round(letter.baseline)), 0)
        if shift and letter.alphabet is Alphabet.TEXT:
            letter.baseline -= shift * letter.size
            letter.size *= SIZE


def _shift(text: str, foot: float, top: float) -> float:
    if text in _SIGNS:
        return RISE if foot > MIN_SUPERIOR_SIGN_FOOT else 0
    if not (MIN_HEIGHT < top - foot < MAX_HEIGHT and text.isascii() and text.isalnum()):
        return 0
    if foot > MIN_SUPERIOR_FOOT:
        return RISE
    return -DROP if top < MAX_INFERIOR_TOP and foot < -MIN_INFERIOR_DEPTH else 0
