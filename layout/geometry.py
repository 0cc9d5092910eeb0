"""Boxes, with the origin at the top left."""

from collections.abc import Iterable
from typing import NamedTuple


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return cls(min(x0), min(y0), max(x1), max(y1))

    @classmethod
    def between(cls, x0: float, y0: float, x1: float, y1: float) -> "Box":
        """From any two opposite corners."""
        return cls(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))

    def __str__(self) -> str:
        return f"[{', '.join(f'{edge:.0f}' for edge in self)}]"

    @property
    def width(self) -> float:
        return max(0.0, self.x1 - self.x0)

    @property
    def height(self) -> float:
        return max(0.0, self.y1 - self.y0)

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    def clipped(self, to: "Box") -> "Box":
        return Box(max(self.x0, to.x0), max(self.y0, to.y0), min(self.x1, to.x1), min(self.y1, to.y1))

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
        x, y = other.centre
        return self.x0 <= x <= self.x1 and self.y0 <= y <= self.y1

    def holds(self, other: "Box") -> bool:
        """`contains_centre`, by the name under which it was released."""
        return self.contains_centre(other)

    def share_in(self, other: "Box") -> float:
        """`overlap_ratio`, by the name under which it was released."""
        return self.overlap_ratio(other)

    def grown(self, margin: float) -> "Box":
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def scaled(self, factor: float) -> "Box":
        return Box(*(edge * factor for edge in self))

    def part(self, fractions: "Box") -> "Box":
        """The box whose edges lie at the given fractions of this one's width and height."""
        return Box(
            self.x0 + fractions.x0 * self.width,
            self.y0 + fractions.y0 * self.height,
            self.x0 + fractions.x1 * self.width,
            self.y0 + fractions.y1 * self.height,
        )
