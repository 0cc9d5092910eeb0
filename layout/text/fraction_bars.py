"""Telling a fraction's bar from a table's ruling, an underline and a strike-out."""

from ..drawings import Drawing
from ..geometry import Box
from .glyphs import Glyph

# In type sizes.
MAX_THICKNESS = 0.15
MAX_DISTANCE = 0.6  # from the box of a numerator or a denominator
MAX_OFF_CENTRE = 0.5
MAX_ROW_GAP = 0.9  # within a numerator or a denominator; a wider one parts two cells
STRIKE_HEIGHTS = (0.12, 0.5)  # above a glyph's baseline


def may_be_bar(drawing: Drawing) -> bool:
    return len(drawing.segments) <= 4 and drawing.box.height < drawing.box.width / 2


def is_fraction_bar(ruling: Box, size: float, near: list[Glyph], slack: float) -> bool:
    """It has a row centred above it and one below, and is longer than the longer by `slack` at most."""
    x, y = ruling.centre
    reach = Box(ruling.x0, y - MAX_DISTANCE * size, ruling.x1, y + MAX_DISTANCE * size)
    glyphs = [each for each in near if each.box.touches(reach) and ruling.x0 < each.box.centre[0] < ruling.x1]
    above = [glyph.box for glyph in glyphs if glyph.box.centre[1] < y]
    below = [glyph.box for glyph in glyphs if glyph.box.centre[1] >= y]
    low, high = STRIKE_HEIGHTS
    is_struck = any(low * glyph.size < glyph.baseline - y < high * glyph.size for glyph in glyphs)
    if ruling.height > MAX_THICKNESS * size or is_struck or not (above and below):
        return False
    rows = [Box.around(above), Box.around(below)]
    is_centred = all(abs(row.centre[0] - x) < MAX_OFF_CENTRE * size for row in rows)
    is_filled = max(row.width for row in rows) > ruling.width - slack * size
    return is_centred and is_filled and max(map(_widest_gap, (above, below))) < MAX_ROW_GAP * size


def _widest_gap(boxes: list[Box]) -> float:
    boxes = sorted(boxes)
    widest = 0.0
    right = boxes[0].x1
    for box in boxes:
        widest = max(widest, box.x0 - right)
        right = max(right, box.x1)
    return widest
