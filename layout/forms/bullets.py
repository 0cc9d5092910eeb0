"""Bullets that are shapes or small pictures, as in every list that a browser prints."""

from typing import NamedTuple

from ..drawings import Drawing
from ..geometry import Box
from ..text.writing_systems import runs_right_to_left
from .rows import Rows, baseline_of
from .shapes import Shapes, are_one_size, aspect_of, is_dark, is_unseen, share_a_column, share_a_row
from .signs import BULLET, Sign

MAX_ASPECT = 1.8
MAX_DOTS = 600  # more are a plot's markers
MIN_OPENING_SHARE = 0.6  # of the dots of one size, that open a line
# In type sizes.
MIN_SIDE = 0.15
MAX_SHAPE_SIDE = 0.7
MAX_PICTURE_SIDE = 1.2
MIN_RISE = 0.1  # of its centre, above the baseline
MAX_RISE = 0.6
MIN_GAP = 0.1  # to the item's text
MAX_GAP = 3.0
MIN_CLEARANCE = 1.5  # on its other side
# In sides of the dot.
MAX_LEGEND_STEP = 25.0


class _Dot(NamedTuple):
    box: Box
    shape: Drawing | None  # none for a picture

    @property
    def colour(self) -> tuple[float, ...] | None:
        return self.shape.fill if self.shape else None


def find_bullets(shapes: Shapes, bitmaps: list[Box], rows: Rows) -> list[Sign]:
    seen = {shape.box: _Dot(shape.box, shape) for shape in shapes.small if not is_unseen(shape)}
    dots = [*seen.values(), *(_Dot(box, None) for box in bitmaps)]
    dots = [dot for dot in dots if aspect_of(dot.box) <= MAX_ASPECT and dot.box.height >= 1]
    if len(dots) > MAX_DOTS:
        return []
    opening = [dot for dot in dots if _opens_line(dot, shapes, rows)]
    opening = [
        dot for dot in opening if not _is_swatch(dot, opening, shapes) and _is_usual(dot, opening, dots)
    ]
    listed = [dot for dot in opening if any(_share_a_list(dot, other) for other in opening)]
    # One item is a list if its bullet is plain, and the page has another list or no other such dot.
    if listed or len(opening) == 1:
        listed += [dot for dot in opening if dot not in listed and _is_plain(dot)]
    return [Sign(BULLET, dot.box) for dot in listed]


def _opens_line(dot: _Dot, shapes: Shapes, rows: Rows) -> bool:
    box = dot.box
    beside = rows.beside(box)
    item = beside.nearest
    if not item or not MIN_GAP <= item.gap <= MAX_GAP or rows.index.containing_centre(box):
        return False
    behind = beside.left if item is beside.right else beside.right
    if behind and behind.gap < MIN_CLEARANCE:
        return False
    if item is beside.left and not runs_right_to_left(item.word.text):
        return False
    size = item.word.size
    max_side = MAX_SHAPE_SIDE if dot.shape else MAX_PICTURE_SIDE
    is_sized = MIN_SIDE * size <= box.height <= max_side * size
    is_level = MIN_RISE * size <= baseline_of(item.word) - box.centre[1] <= MAX_RISE * size
    return is_sized and is_level and not shapes.is_crossed(box, box.height / 2)


def _is_swatch(dot: _Dot, opening: list[_Dot], shapes: Shapes) -> bool:
    """A legend's swatches differ in colour, and a list's bullets do not."""
    reach = dot.box.grown(MAX_LEGEND_STEP * dot.box.height)
    near = [other for other in opening if other is not dot and reach.touches(other.box)]
    peers = [other for other in near if share_a_row(dot.box, other.box) or share_a_column(dot.box, other.box)]
    if any(other.colour == dot.colour for other in peers):
        return False
    is_key = dot.shape is not None and shapes.is_key(dot.shape)
    return is_key or any(other.colour and dot.colour for other in peers)


def _is_usual(dot: _Dot, opening: list[_Dot], dots: list[_Dot]) -> bool:
    """Most of a plot's markers open no line, though a few may."""

    def count(among: list[_Dot]) -> int:
        return sum(are_one_size(dot.box, other.box) and other.colour == dot.colour for other in among)

    return count(opening) >= MIN_OPENING_SHARE * count(dots)


def _share_a_list(dot: _Dot, other: _Dot) -> bool:
    is_alike = are_one_size(dot.box, other.box) and other.colour == dot.colour
    return other is not dot and is_alike and share_a_column(dot.box, other.box)


def _is_plain(dot: _Dot) -> bool:
    return dot.shape is not None and (dot.colour is None or is_dark(dot.shape))
