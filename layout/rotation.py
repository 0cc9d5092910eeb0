"""The turn that stands a page upright, and the way back."""

import math
from typing import NamedTuple

from .geometry import Box


class Rotation(NamedTuple):
    """Of a page of this size, about its centre, onto a sheet that is just large enough."""

    width: float
    height: float
    clockwise: float = 0  # degrees

    @property
    def upright(self) -> Box:
        cos, sin = (abs(f(math.radians(self.clockwise))) for f in (math.cos, math.sin))
        sides = self.width * cos + self.height * sin, self.width * sin + self.height * cos
        return Box(0, 0, *(round(side, 2) for side in sides))

    def apply(self, box: Box) -> Box:
        """Where a box of the page lies on the upright sheet."""
        return _moved(box, Box(0, 0, self.width, self.height), self.upright, self.clockwise)

    def invert(self, box: Box) -> Box:
        """Where a box of the upright sheet lies on the page."""
        return _moved(box, self.upright, Box(0, 0, self.width, self.height), -self.clockwise)


def _moved(box: Box, start: Box, end: Box, clockwise: float) -> Box:
    if not clockwise:
        return box
    cos, sin = math.cos(math.radians(clockwise)), math.sin(math.radians(clockwise))
    (cx, cy), (ex, ey) = start.centre, end.centre
    corners = [(x - cx, y - cy) for x in (box.x0, box.x1) for y in (box.y0, box.y1)]
    xs, ys = [ex + x * cos - y * sin for x, y in corners], [ey + x * sin + y * cos for x, y in corners]
    return Box(min(xs), min(ys), max(xs), max(ys)).clipped(end)
