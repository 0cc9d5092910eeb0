"""A choice that is circled, on a form that asks for that. It reads as if it had a ticked box."""

from ..drawings import Drawing, Shape
from ..geometry import Box
from ..text import patterns
from ..text.glyphs import TICKED
from ..text.words import box_of
from .rows import Rows
from .shapes import Shapes, is_line
from .signs import SPACE, Sign

MAX_WORDS = 3
MIN_CURVES = 4
MIN_STROKES = 8  # of a ring drawn by hand
MAX_SEGMENT_SHARE = 0.6  # of its width; a longer piece is the side of a box
# In type sizes.
MIN_HEIGHT = 0.8
MAX_HEIGHT = 3.5
MAX_PROMPT_RISE = 10.0


def find_circled(shapes: Shapes, rows: Rows) -> list[Sign]:
    rings = list(filter(_is_ring, shapes.all))
    prompts = [word.box for word in rows.words if patterns.CIRCLE_PROMPT.search(word.text)] if rings else []
    signs = []
    for ring in (ring.box for ring in rings if prompts):
        inside = rows.index.centred_in(ring)
        if not 0 < len(inside) <= MAX_WORDS:
            continue
        size = inside[0].size
        is_asked = any(-size <= ring.y1 - prompt.y0 <= MAX_PROMPT_RISE * size for prompt in prompts)
        if is_asked and MIN_HEIGHT * size <= ring.height <= MAX_HEIGHT * size:
            box = box_of(inside)
            signs.append(Sign(TICKED, Box(box.x0 - 2 * SPACE * size, box.y0, box.x0 - SPACE * size, box.y1)))
    return signs


def _is_ring(shape: Drawing) -> bool:
    if shape.fill or not shape.is_stroked or is_line(shape.box):
        return False
    is_oval = all(segment.shape is Shape.CURVE for segment in shape.segments)
    is_boxy = any(segment.box.width > shape.box.width * MAX_SEGMENT_SHARE for segment in shape.segments)
    return not is_boxy and len(shape.segments) >= (MIN_CURVES if is_oval else MIN_STROKES)
