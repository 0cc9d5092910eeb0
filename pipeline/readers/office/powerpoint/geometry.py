"""Where a shape lies on its slide, in points."""

import math
from collections.abc import Sequence

from .....layout.geometry import Box
from ..drawing_text import integer, is_set
from ..markup import Element, qn

EMU_PER_POINT = 12_700
ANGLE_UNITS_PER_DEGREE = 60_000


def points(element: Element | None, attribute: str) -> float:
    return integer(element, attribute) / EMU_PER_POINT


def transform_of(shape: Element) -> Element | None:
    for path in ("p:spPr/a:xfrm[a:off]", "p:grpSpPr/a:xfrm[a:off]", "p:xfrm[a:off]"):
        if (transform := shape.find(qn(path))) is not None:
            return transform
    return None


def placed(transform: Element, groups: Sequence[Element]) -> Box:
    """`groups` has the transforms of the groups around the shape, from the outermost."""
    frame = _frame(transform, "a:off", "a:ext")
    box = _rotated(frame, transform, frame.centre)
    for group in reversed(groups):
        box = _out_of(group, box)
    return box


def _out_of(group: Element, box: Box) -> Box:
    """A group's children have coordinates of their own, which it stretches, flips and rotates."""
    outer = _frame(group, "a:off", "a:ext")
    inner = _frame(group, "a:chOff", "a:chExt")
    if not (inner.area and outer.area):
        return box
    x0, x1 = ((x - inner.x0) / inner.width for x in (box.x0, box.x1))
    y0, y1 = ((y - inner.y0) / inner.height for y in (box.y0, box.y1))
    if is_set(group, "flipH"):
        x0, x1 = 1 - x1, 1 - x0
    if is_set(group, "flipV"):
        y0, y1 = 1 - y1, 1 - y0
    return _rotated(outer.part(Box(x0, y0, x1, y1)), group, outer.centre)


def _frame(transform: Element, offset: str, extent: str) -> Box:
    corner = transform.find(qn(offset))
    size = transform.find(qn(extent))
    left = points(corner, "x")
    top = points(corner, "y")
    return Box.between(left, top, left + points(size, "cx"), top + points(size, "cy"))


def _rotated(box: Box, transform: Element, centre: tuple[float, float]) -> Box:
    angle = math.radians(integer(transform, "rot") / ANGLE_UNITS_PER_DEGREE)
    if not angle:
        return box
    pivot = complex(*centre)
    turn = complex(math.cos(angle), math.sin(angle))
    corners = (pivot + (complex(x, y) - pivot) * turn for x in (box.x0, box.x1) for y in (box.y0, box.y1))
    return Box.around(Box(corner.real, corner.imag, corner.real, corner.imag) for corner in corners)
