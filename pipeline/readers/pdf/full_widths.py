"""Fonts that call every Latin glyph one type size wide, as Founder's Chinese typesetter writes them."""

from itertools import pairwise

import pymupdf

from ....layout.text.glyphs import Glyph

# In type sizes.
FULL_WIDTH_TOLERANCE = 0.01
MAX_BASELINE_SHIFT = 0.3  # such a font's signs are raised or lowered into place
MAX_DOUBLE_OFFSET = 0.15  # of a glyph that is printed twice, to look bold
MAX_EXCESS_OVER_TIMES = 0.3  # a longer step from one letter to the next holds a space


def trim_full_widths(glyphs: list[Glyph]) -> None:
    """Of horizontal glyphs, in the order of drawing. One that reaches into the next is cut back."""
    fonts = _full_width_fonts(glyphs)
    for glyph, after in pairwise(glyphs if fonts else []):
        if glyph.font in fonts and glyph.text.isascii() and _reaches_into(glyph, after):
            glyph.box = glyph.box._replace(x1=_true_end(glyph, after))


def _full_width_fonts(glyphs: list[Glyph]) -> set[str]:
    full: set[str] = set()
    others: set[str] = set()
    for glyph in glyphs:
        if glyph.font not in others and glyph.text.isascii() and not glyph.is_space:
            (full if _is_full_width(glyph) else others).add(glyph.font)
    return full - others


def _is_full_width(glyph: Glyph) -> bool:
    return abs(glyph.box.width - glyph.size) <= FULL_WIDTH_TOLERANCE * glyph.size


def _reaches_into(glyph: Glyph, after: Glyph) -> bool:
    least = MAX_DOUBLE_OFFSET * glyph.size if after.text == glyph.text else 0
    is_level = abs(after.baseline - glyph.baseline) < MAX_BASELINE_SHIFT * glyph.size
    return is_level and glyph.box.x0 + least < after.box.x0 < glyph.box.x1


def _true_end(glyph: Glyph, after: Glyph) -> float:
    """A sign's ink may lie anywhere in its box, so only a step between letters or digits tells of a space."""
    end: float = glyph.box.x0 + pymupdf.get_text_length(glyph.text, "tiro", glyph.size)
    are_letters = after.text.isascii() and (glyph.text + after.text).isalnum()
    has_space = are_letters and after.box.x0 - end > MAX_EXCESS_OVER_TIMES * glyph.size
    return end if has_space else after.box.x0
