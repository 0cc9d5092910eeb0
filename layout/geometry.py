"""Boxes, with the origin at the top left.

These are the most called functions of a page. They compare where `min` and `max` would cost a further call.
"""

from collections.abc import Iterable
from typing import NamedTuple


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        (left, top, right, bottom), *others = boxes
        for x0, y0, x1, y1 in others:
            if x0 < left:
                left = x0
            if y0 < top:
                top = y0
            if x1 > right:
                right = x1
            if y1 > bottom:
                bottom = y1
        return cls(left, top, right, bottom)

    @classmethod
    def between(cls, x0: float, y0: float, x1: float, y1: float) -> "Box":
        """From any two opposite corners."""
        if x1 < x0:
            x0, x1 = x1, x0
        if y1 < y0:
            y0, y1 = y1, y0
        return cls(x0, y0, x1, y1)

    def __str__(self) -> str:
        return f"[{', '.join(f'{edge:.0f}' for edge in self)}]"

    @property
    def width(self) -> float:
        width = self.x1 - self.x0
        return width if width > 0.0 else 0.0

    @property
    def height(self) -> float:
        height = self.y1 - self.y0
        return height if height > 0.0 else 0.0

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    def clipped(self, to: "Box") -> "Box":
        x0, y0, x1, y1 = self
        left, top, right, bottom = to
        return Box(
            left if left > x0 else x0,
            top if top > y0 else y0,
            right if right < x1 else x1,
            bottom if bottom < y1 else y1,
        )

    def touches(self, other: "Box") -> bool:
        return self.x0 < other.x1 and other.x0 < self.x1 and self.y0 < other.y1 and other.y0 < self.y1

    def overlap_ratio(self, other: "Box") -> float:
        """How much of this box lies in `other`, from 0 to 1."""
        return self.clipped(other).area / self.area if self.area else float(other.contains_centre(self))

    def mutual_overlap(self, other: "Box") -> float:
        """How much of one box lies in the other, whichever way round is more."""
        return max(self.overlap_ratio(other), other.overlap_ratio(self))

    def contains_centre(self, other: "Box") -> bool:
        """Whether the centre of `other` lies in this box."""
        x0, y0, x1, y1 = other
        return self.y0 <= (y0 + y1) / 2 <= self.y1 and self.x0 <= (x0 + x1) / 2 <= self.x1

    def holds(self, other: "Box") -> bool:
        """`contains_centre`, by the name under which it was released."""
        return self.contains_centre(other)

    def share_in(self, other: "Box") -> float:
        """`overlap_ratio`, by the name under which it was released."""
        return self.overlap_ratio(other)

    def grown(self, margin: float) -> "Box":
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def scaled(self, factor: float) -> "Box":
        return Box(self.x0 * factor, self.y0 * factor, self.x1 * factor, self.y1 * factor)

    def part(self, fractions: "Box") -> "Box":
        """The box whose edges lie at the given fractions of this one's width and height."""
        return Box(
            self.x0 + fractions.x0 * self.width,
            self.y0 + fractions.y0 * self.height,
            self.x0 + fractions.x1 * self.width,
            self.y0 + fractions.y1 * self.height,
        )
