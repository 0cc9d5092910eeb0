"""Hyphens that are printed, though their font calls them soft."""

from itertools import pairwise

from .glyphs import Line

SOFT_HYPHEN = "\u00ad"
MIN_HYPHEN_WIDTH = 0.15  # in type sizes


def mend_soft_hyphens(lines: list[Line]) -> None:
    """One that takes room within a line is a plain hyphen, and so are all others of its font."""
    fonts = {
        glyph.font
        for line in lines
        for glyph, after in pairwise(line.glyphs)
        if glyph.text == SOFT_HYPHEN and after.box.x0 - glyph.box.x0 > MIN_HYPHEN_WIDTH * glyph.size
    }
    for line in lines if fonts else ():
        for glyph in line.glyphs:
            if glyph.text == SOFT_HYPHEN and glyph.font in fonts and glyph.box.width:
                glyph.text = "-"
