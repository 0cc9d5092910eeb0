"""The rotation that stands a page upright, and its inverse."""

import math
from typing import NamedTuple

from .geometry import Box

DECIMALS = 2  # of a page's size in points


class Rotation(NamedTuple):
    """Of a page of this size, about its centre, onto a page that is just large enough."""

    width: float
    height: float
    clockwise: float = 0  # degrees

    @classmethod
    def none(cls, width: float, height: float) -> "Rotation":
        return cls(round(width, DECIMALS), round(height, DECIMALS))

    def further(self, clockwise: float) -> "Rotation":
        return self._replace(clockwise=(self.clockwise + clockwise) % 360)

    @property
    def upright(self) -> Box:
        cos = abs(math.cos(math.radians(self.clockwise)))
        sin = abs(math.sin(math.radians(self.clockwise)))
        width = self.width * cos + self.height * sin
        height = self.width * sin + self.height * cos
        return Box(0, 0, round(width, DECIMALS), round(height, DECIMALS))

    def apply(self, box: Box) -> Box:
        """Where a box of the displayed page lies on the upright page."""
        return _rotated(box, Box(0, 0, self.width, self.height), self.upright, self.clockwise)

    def invert(self, box: Box) -> Box:
        """Where a box of the upright page lies on the displayed page."""
        return _rotated(box, self.upright, Box(0, 0, self.width, self.height), -self.clockwise)


def _rotated(box: Box, start: Box, end: Box, clockwise: float) -> Box:
    if not clockwise:
        return box
    cos = math.cos(math.radians(clockwise))
    sin = math.sin(math.radians(clockwise))
    start_x, start_y = start.centre
    end_x, end_y = end.centre
    corners = [(x - start_x, y - start_y) for x in (box.x0, box.x1) for y in (box.y0, box.y1)]
    xs = [end_x + x * cos - y * sin for x, y in corners]
    ys = [end_y + x * sin + y * cos for x, y in corners]
    return Box(min(xs), min(ys), max(xs), max(ys)).clipped(end)
