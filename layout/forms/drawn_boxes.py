"""Tick boxes and radio buttons that are drawn. A chart's markers and its legend's swatches look like them."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ..drawings import Drawing, Shape
from ..geometry import Box
from ..text import patterns
from ..text.glyphs import TICKED, UNTICKED
from .rows import Rows
from .shapes import (
    MAX_THICKNESS,
    Shapes,
    are_one_size,
    aspect_of,
    is_dark,
    is_line,
    is_pale,
    is_unseen,
    lies_in,
    share_a_column,
    share_a_row,
)
from .signs import MAX_LABEL_GAP, Sign
from .ticks import REACH, RIM, covers, glyphs_in, is_tick, strokes_on

MIN_SIDE = 5.0  # points
MIN_SLANT = 0.7  # points
MIN_BORDER = 0.1  # points
TICK_LINES = 2
MAX_ASPECT = 1.35
MAX_STROKES = 3  # more are a swatch's hatching, or an icon
MIN_COLUMN = 3  # boxes without labels
MAX_FRAMES = 600  # more are a plot's markers
MIN_PLACED_SHARE = 0.7  # of the frames of one size, that stand where a tick box would
# In type sizes.
MIN_RELATIVE_SIDE = 0.55
MAX_RELATIVE_SIDE = 2.4
# In sides of the box.
MAX_COMB_GAP = 0.35
MAX_COLUMN_STEP = 6.0
MAX_LEGEND_STEP = 15.0


class _Inside(Enum):
    EMPTY = auto()
    TICKED = auto()
    MARKED = auto()  # with something other than a plain tick or cross, as an icon is too
    SOLID = auto()  # filled in with black
    COLOURED = auto()  # or patterned
    LETTERED = auto()


class _Frame(NamedTuple):
    box: Box
    inside: _Inside


def find_drawn_boxes(shapes: Shapes, bitmaps: list[Box], rows: Rows) -> list[Sign]:
    outlines = [*filter(_is_outline, shapes.small), *_pieced_outlines(shapes)]
    if len(outlines) > MAX_FRAMES:
        return []
    frames = [_Frame(shape.box, _inside(shape, shapes, bitmaps, rows)) for shape in _outermost(outlines)]
    swatches = [frame.box for frame in frames if frame.inside is _Inside.COLOURED]
    signs = []
    while frames:
        family = [frame for frame in frames if are_one_size(frame.box, frames[0].box)]
        frames = [frame for frame in frames if frame not in family]
        for frame in _tick_boxes(family, swatches, shapes, rows):
            signs.append(Sign(UNTICKED if frame.inside is _Inside.EMPTY else TICKED, frame.box))
    return signs


def _is_square(box: Box) -> bool:
    return min(box.width, box.height) >= MIN_SIDE and aspect_of(box) <= MAX_ASPECT


def _is_outline(shape: Drawing) -> bool:
    """A square, perhaps with round corners or with its tick in the same path, or a circle."""
    if not _is_square(shape.box) or is_unseen(shape):
        return False
    if any(segment.shape in (Shape.RECTANGLE, Shape.RIGHT_QUAD) for segment in shape.segments):
        return True
    rim = [segment for segment in shape.segments if segment.shape is Shape.CURVE or is_line(segment.box)]
    return (
        len(rim) >= 3
        and Box.around(segment.box for segment in rim).area >= shape.box.area / 3
        and _slanted_lines(shape) <= TICK_LINES
    )


def _slanted_lines(shape: Drawing) -> int:
    lines = [segment for segment in shape.segments if segment.shape is Shape.LINE]
    return sum(min(line.box.width, line.box.height) > MIN_SLANT for line in lines)


def _pieced_outlines(shapes: Shapes) -> Iterator[Drawing]:
    """Squares whose four sides are drawn one by one."""
    for top in (shape.box for shape in shapes.small if shape.box.height <= MAX_THICKNESS):
        if top.width < MIN_SIDE:
            continue
        area = top._replace(y1=top.y0 + MAX_ASPECT * top.width).grown(MAX_THICKNESS)
        near = [shape.box for shape in shapes.index.meeting(area)]
        sides = [box for box in near if is_line(box) and lies_in(box, area)]
        uprights = [
            box for box in sides if box.height >= top.width / MAX_ASPECT - 2 * MAX_THICKNESS > box.width
        ]
        bottoms = [box for box in sides if are_one_size(box, top) and box.y0 - top.y1 >= MIN_SIDE / 2]
        if bottoms and uprights and Box.around(uprights).width >= top.width - MAX_THICKNESS:
            box = Box.around([top, *bottoms, *uprights])
            if _is_square(box):
                yield Drawing(box, [], is_stroked=True)


def _outermost(outlines: list[Drawing]) -> list[Drawing]:
    """A box may be filled and stroked apart, and a radio button has a dot inside."""
    kept: list[Drawing] = []
    for shape in sorted(outlines, key=lambda shape: (-shape.box.area, not shape.is_stroked)):
        if not any(other.box.contains_centre(shape.box) for other in kept):
            kept.append(shape)
    return kept


def _inside(outline: Drawing, shapes: Shapes, bitmaps: list[Box], rows: Rows) -> _Inside:
    box = outline.box
    if glyphs := glyphs_in(box, rows):
        return _Inside.TICKED if len(glyphs) == 1 and is_tick(glyphs[0]) else _Inside.LETTERED
    core = box.grown(-RIM * box.width)
    layers = strokes_on(box, shapes)
    grounds = [shape for shape in layers if lies_in(core, shape.box) and _is_outline(shape)]
    paint = next((shape for shape in reversed(grounds) if shape.fill and not _is_ring(shape)), None)
    is_painted = paint is not None and not is_pale(paint)
    strokes = [shape for shape in layers if shape not in grounds and (is_painted or not is_unseen(shape))]
    if len(strokes) > MAX_STROKES:
        return _Inside.COLOURED
    if _is_plain_tick(strokes, outline):
        return _Inside.TICKED
    if strokes or any(covers(bitmap, box) for bitmap in bitmaps):
        return _Inside.MARKED
    if paint is None or not is_painted:
        return _Inside.EMPTY
    return _Inside.SOLID if is_dark(paint) and not shapes.is_key(paint) else _Inside.COLOURED


def _is_plain_tick(strokes: list[Drawing], outline: Drawing) -> bool:
    """Two slanted lines in a square. They may be part of the square's own path."""
    is_round = bool(outline.segments) and all(segment.shape is Shape.CURVE for segment in outline.segments)
    is_bare = all(len(stroke.segments) <= TICK_LINES for stroke in strokes)
    return is_bare and not is_round and sum(map(_slanted_lines, [outline, *strokes])) == TICK_LINES


def _is_ring(shape: Drawing) -> bool:
    """A border that is filled between two contours, as browsers draw it."""
    inner = shape.box.grown(-MIN_BORDER)
    middle = len(shape.segments) // 2
    halves = (shape.segments[:middle], shape.segments[middle:])
    contours = [Box.around(segment.box for segment in half) for half in halves if half]
    return any(lies_in(contour, inner) and _is_square(contour) for contour in contours)


def _tick_boxes(family: list[_Frame], swatches: list[Box], shapes: Shapes, rows: Rows) -> list[_Frame]:
    """Frames of one size are judged together, since one of them alone may well look like a tick box."""
    placed = [frame for frame in family if _is_placed(frame, family, shapes, rows)]
    if len(placed) < MIN_PLACED_SHARE * len(family):
        return []
    placed = [frame for frame in placed if frame.inside not in (_Inside.COLOURED, _Inside.LETTERED)]
    boxes = [frame for frame in placed if not any(_share_a_legend(frame.box, key) for key in swatches)]
    if any(frame.inside is _Inside.EMPTY for frame in boxes):
        return boxes
    # With no empty one to compare, a solid shape is a bullet and a marked one an icon.
    return [frame for frame in boxes if frame.inside is _Inside.TICKED]


def _share_a_legend(box: Box, swatch: Box) -> bool:
    is_lined_up = share_a_row(box, swatch) or share_a_column(box, swatch)
    is_alike = max(box.height, swatch.height) <= MAX_ASPECT * min(box.height, swatch.height)
    return is_lined_up and is_alike and box.grown(MAX_LEGEND_STEP * box.width).touches(swatch)


def _is_placed(frame: _Frame, family: list[_Frame], shapes: Shapes, rows: Rows) -> bool:
    """Whether it stands clear, and beside a label or in a grid of its like."""
    box = frame.box
    others = [other.box for other in family if other is not frame]
    in_row = [other for other in others if share_a_row(box, other)]
    if any(box.grown(MAX_COMB_GAP * box.width).touches(other) for other in in_row):
        return False
    if shapes.is_crossed(box.grown(-RIM * box.width), (REACH + RIM) * box.width):
        return False
    beside = rows.beside(box)
    size = beside.nearest.word.size if beside.nearest else rows.usual_size
    if not MIN_RELATIVE_SIDE * size <= box.height <= MAX_RELATIVE_SIDE * size:
        return False
    near = beside.within(MAX_LABEL_GAP)
    if near.right or (beside.left and beside.left.word.text.endswith(patterns.PROMPT_ENDS)):
        return True
    # The square that ends a proof stands after a full stop or a formula, and far from the next such square.
    if near.left and near.left.word.text[-1].isalpha() and len(near.left.word.text) > 1:
        return True
    reach = box.grown(MAX_COLUMN_STEP * box.height)
    in_column = [other for other in others if share_a_column(box, other) and reach.touches(other)]
    return bool(in_row) or (bool(in_column) and len(family) >= MIN_COLUMN)
