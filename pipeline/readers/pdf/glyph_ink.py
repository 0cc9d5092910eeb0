"""Correcting glyphs by where their ink lies: a font's own scripts, and signs that pose as letters."""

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
MIN_HEIGHT = 0.15
MAX_HEIGHT = 0.55
# How such a letter is then set, as if it had been scaled and moved.
SIZE = 0.65
RISE = 0.35
DROP = 0.15
MIN_OPERATOR_FOOT = 0.1  # no capital floats so low
MAX_OPERATOR_TOP = 0.5
MAX_SYMBOL_FONT_GLYPHS = 12  # different ones on a page

_SIGNS = "-−+"

_Place = tuple[str, int, int]


class _GlyphInk(NamedTuple):
    place: _Place
    font: str
    foot: float
    top: float


def correct_by_ink(glyphs: list[Glyph], page: pymupdf.Page) -> None:
    inks = list(_unusual_inks(page))
    _disown_symbol_fonts(glyphs, inks)
    _place_scripts(glyphs, inks)


def _unusual_inks(page: pymupdf.Page) -> Iterator[_GlyphInk]:
    blocks = mupdf_patch.blocks_with_ink_boxes(page, TEXT_FLAGS)
    lines = (line for block in blocks for line in block.get("lines", []) if line["dir"][0] > 0)
    for span in (span for line in lines for span in line["spans"] if span["size"]):
        size = span["size"]
        usual_foot = MIN_OPERATOR_FOOT * size
        usual_top = MAX_INFERIOR_TOP * size
        for char in span["chars"]:
            x, y = char["origin"]
            _, top, _, foot = char["bbox"]
            if (y - foot > usual_foot or y - top < usual_top) and char["c"] != " ":  # few do either
                place = char["c"], round(x), round(y)
                yield _GlyphInk(place, span["font"], (y - foot) / size, (y - top) / size)


def _disown_symbol_fonts(glyphs: list[Glyph], inks: list[_GlyphInk]) -> None:
    """Some publishers' fonts file their signs under letters, so that `=` would read `Z`."""
    floating = (ink for ink in inks if MIN_OPERATOR_FOOT < ink.foot < ink.top < MAX_OPERATOR_TOP)
    for font in {ink.font for ink in floating if "A" <= ink.place[0] <= "Z"}:
        own = [each for each in glyphs if each.font == font and each.text.isascii() and each.text.isalnum()]
        if len({glyph.text for glyph in own}) <= MAX_SYMBOL_FONT_GLYPHS:
            for glyph in own:
                glyph.text = UNKNOWN


def _place_scripts(glyphs: list[Glyph], inks: list[_GlyphInk]) -> None:
    """The layer gives a font's own superior and inferior letters at full size and on the baseline."""
    shifts = {ink.place: shift for ink in inks if (shift := _shift(ink.place[0], ink.foot, ink.top))}
    texts = {text for text, _, _ in shifts}
    for glyph in [glyph for glyph in glyphs if glyph.text in texts]:
        shift = shifts.get((glyph.text, round(glyph.box.x0), round(glyph.baseline)), 0)
        if shift and glyph.alphabet is Alphabet.TEXT:
            glyph.baseline -= shift * glyph.size
            glyph.size *= SIZE


def _shift(text: str, foot: float, top: float) -> float:
    if text in _SIGNS:
        return RISE if foot > MIN_SUPERIOR_SIGN_FOOT else 0
    if not (MIN_HEIGHT < top - foot < MAX_HEIGHT and text.isascii() and text.isalnum()):
        return 0
    if foot > MIN_SUPERIOR_FOOT:
        return RISE
    return -DROP if top < MAX_INFERIOR_TOP and foot < -MIN_INFERIOR_DEPTH else 0
