"""What ticks a box: a stroke, a dot, a small picture or a glyph that is laid over it."""

import re

from ..drawings import Drawing
from ..geometry import Box
from ..text.glyphs import UNKNOWN, Glyph
from .rows import Rows
from .shapes import Shapes, is_line, lies_in

# In sides of the box.
REACH = 1.0  # beyond the box, as a tick by hand does
MIN_TICK_SIDE = 0.25
RIM = 0.15

_TICK = re.compile(f"[xX×✓✔√✗✘✕✖☓🗸🗴●•■◼∙{UNKNOWN}\uf020-\uf0ff]")
_DINGBATS = re.compile("dings|dingbat|zadb", re.IGNORECASE)  # their signs are filed under letters and digits


def is_tick(glyph: Glyph) -> bool:
    return bool(_TICK.fullmatch(glyph.text) or _DINGBATS.search(glyph.font))


def glyphs_in(box: Box, rows: Rows) -> list[Glyph]:
    words = rows.index.meeting(box)
    return [glyph for word in words for glyph in word.glyphs if box.contains_centre(glyph.box)]


def strokes_on(box: Box, shapes: Shapes) -> list[Drawing]:
    """The shapes that could tick the box. Its own sides, and what runs along them, are not among them."""
    return [shape for shape in shapes.index.meeting(box) if covers(shape.box, box) and not is_line(shape.box)]


def covers(mark: Box, box: Box) -> bool:
    """Whether the mark is of the box's order of size, and reaches into its middle."""
    side = min(box.width, box.height)
    is_sized = max(mark.width, mark.height) >= MIN_TICK_SIDE * side and lies_in(mark, tick_area(box))
    return is_sized and mark.touches(box.grown(-2 * RIM * side))


def tick_area(box: Box) -> Box:
    return box.grown(REACH * min(box.width, box.height))
