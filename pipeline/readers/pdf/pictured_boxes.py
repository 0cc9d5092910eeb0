"""Tick boxes that are small bitmaps. They are read as a scan's are."""

import numpy as np
import pymupdf

from ....layout.forms.shapes import MAX_SIDE, aspect_of
from ....layout.forms.signs import Sign
from ....layout.geometry import Box
from ....layout.pixels.tick_boxes import find_tick_boxes
from ....layout.text.glyphs import TICKED, UNTICKED
from ....layout.text.page_text import PageText

MIN_SIDE = 6.0  # points
MAX_ASPECT = 1.35
MAX_ICONS = 300
SIDE_PIXELS = 22
MARGIN = 0.3  # in sides of the bitmap


def pictured_tick_boxes(page: pymupdf.Page, text: PageText) -> list[Sign]:
    icons = [
        box for box in text.bitmaps if MIN_SIDE <= box.width <= MAX_SIDE and aspect_of(box) <= MAX_ASPECT
    ]
    if len(icons) > MAX_ICONS:
        return []
    icons = [box for box in icons if not _lies_on_something(box, text)]
    if not icons:
        return []
    commands = page.get_displaylist()
    return [sign for box in icons if (sign := _tick_box(box, commands))]


def _lies_on_something(icon: Box, text: PageText) -> bool:
    """Then it may be the tick, but is not the box."""
    glyphs = (glyph for word in text.words if word.box.touches(icon) for glyph in word.glyphs)
    return any(icon.contains_centre(glyph.box) for glyph in glyphs)


def _tick_box(icon: Box, commands: pymupdf.DisplayList) -> Sign | None:
    scale = SIDE_PIXELS / icon.width
    pixmap = commands.get_pixmap(
        pymupdf.Matrix(scale, scale), pymupdf.csGRAY, alpha=False, clip=icon.grown(MARGIN * icon.width)
    )
    if min(pixmap.width, pixmap.height) < SIDE_PIXELS:  # it leaves the page
        return None
    grey = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width)
    label = Box(pixmap.width, 0, 2 * pixmap.width, pixmap.height)
    found = find_tick_boxes(grey, [label])
    return Sign(TICKED if found[0].is_ticked else UNTICKED, icon) if found else None
