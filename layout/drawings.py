"""A page's vector graphics, as plain data."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from .geometry import Box

CLUSTER_GAP = 3.0  # points; drawings this near belong to one picture


class Shape(Enum):
    LINE = auto()
    CURVE = auto()
    RECTANGLE = auto()
    RIGHT_QUAD = auto()  # a rectangle that was given by its corners, and may be rotated
    OTHER_QUAD = auto()


class Segment(NamedTuple):
    shape: Shape
    box: Box  # of a line or a curve: around its two ends

    def is_slanted_or_curved(self, tolerance: float) -> bool:
        if self.shape is Shape.LINE:
            return min(self.box.width, self.box.height) > tolerance
        return self.shape is Shape.CURVE


class Drawing(NamedTuple):
    """One vector path, with how it is painted."""

    box: Box
    segments: list[Segment]
    is_stroked: bool = False
    is_filled: bool = False
    fill: tuple[float, ...] | None = None  # red, green and blue from 0 to 1; None if no fill shows


def clusters_of(drawings: list[Drawing], page: Box) -> list[Box]:
    """The boxes around drawings that lie near one another. Drawings that leave the page are ignored."""
    boxes = [drawing.box for drawing in drawings if drawing.box.clipped(page) == drawing.box]
    rest = np.array(sorted(boxes, key=_bottom_then_left)).reshape(-1, 4)
    clusters = set()
    while len(rest):
        cluster = Box(*rest[0].tolist())
        rest = rest[1:]
        while (is_near := _is_near(rest, cluster)).any():
            cluster = Box.around([cluster, *rest[is_near].tolist()])
            rest = rest[~is_near]
        clusters.add(cluster)
    return sorted(
        (box for box in clusters if min(box.width, box.height) > CLUSTER_GAP), key=_bottom_then_left
    )


def _bottom_then_left(box: Box) -> tuple[float, float]:
    return box.y1, box.x0


def _is_near(boxes: np.ndarray, cluster: Box) -> np.ndarray:
    reach = cluster.grown(CLUSTER_GAP)
    return np.asarray((boxes[:, :2] <= reach[2:]).all(axis=1) & (boxes[:, 2:] >= reach[:2]).all(axis=1))
