"""The rotation, the scale and the warp that stand a page upright, and their inverses."""

import math
from typing import NamedTuple

import numpy as np

from .geometry import Box

DECIMALS = 2  # of a page's size in points
MIN_DEPTH = 0.05  # keeps a point near a photograph's horizon on the near side of it


class Warp(NamedTuple):
    """A homography that removes skew and perspective, onto a page of this size. All in points."""

    matrix: tuple[float, ...]  # three rows of three, scaled so that the text lies at a depth of about 1
    width: float
    height: float

    @classmethod
    def of(cls, homography: np.ndarray, width: float, height: float) -> "Warp":
        return cls(tuple(homography.ravel().tolist()), round(width, DECIMALS), round(height, DECIMALS))

    @property
    def homography(self) -> np.ndarray:
        return np.reshape(self.matrix, (3, 3))

    def further(self, clockwise: float) -> "Warp":
        """This warp, and then a rotation."""
        page = Rotation(self.width, self.height, clockwise).upright
        cos = math.cos(math.radians(clockwise))
        sin = math.sin(math.radians(clockwise))
        rotation = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        rotation[:2, 2] = page.centre - rotation[:2, :2] @ (self.width / 2, self.height / 2)
        return Warp.of(rotation @ self.homography, page.width, page.height)


class Rotation(NamedTuple):
    """Of a page of this size, about its centre, onto a page that is just large enough."""

    width: float
    height: float
    clockwise: float = 0  # degrees
    warp: Warp | None = None  # applied after the rotation and the scale
    scale: float = 1  # of a page that is read larger or smaller than it is

    @classmethod
    def none(cls, width: float, height: float) -> "Rotation":
        return cls(round(width, DECIMALS), round(height, DECIMALS))

    def further(self, clockwise: float) -> "Rotation":
        if self.warp:
            return self._replace(warp=self.warp.further(clockwise))
        return self._replace(clockwise=(self.clockwise + clockwise) % 360)

    @property
    def upright(self) -> Box:
        return Box(0, 0, self.warp.width, self.warp.height) if self.warp else self._rotated_page

    @property
    def moves_boxes(self) -> bool:
        return bool(self.clockwise or self.warp) or self.scale != 1

    def apply(self, box: Box) -> Box:
        """Where a box of the displayed page lies on the upright page."""
        box = _rotated(box.scaled(self.scale), self._scaled_page, self._rotated_page, self.clockwise)
        return _projected_box(box, self.warp.homography, self.upright) if self.warp else box

    def invert(self, box: Box) -> Box:
        """Where a box of the upright page lies on the displayed page."""
        if not self.moves_boxes:
            return box
        if self.warp:
            box = _projected_box(box, np.linalg.inv(self.warp.homography), self._rotated_page)
        return _rotated(box, self._rotated_page, self._scaled_page, -self.clockwise).scaled(1 / self.scale)

    @property
    def _scaled_page(self) -> Box:
        return Box(0, 0, self.width, self.height).scaled(self.scale)

    @property
    def _rotated_page(self) -> Box:
        cos = abs(math.cos(math.radians(self.clockwise)))
        sin = abs(math.sin(math.radians(self.clockwise)))
        width = self.scale * (self.width * cos + self.height * sin)
        height = self.scale * (self.width * sin + self.height * cos)
        return Box(0, 0, round(width, DECIMALS), round(height, DECIMALS))


def projected(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    """Map points of shape [..., 2] through a homography."""
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[..., :2] / np.maximum(mapped[..., 2:], MIN_DEPTH))


def bounds_of(corners: np.ndarray) -> Box:
    return Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())


def _projected_box(box: Box, homography: np.ndarray, page: Box) -> Box:
    corners = np.array([(x, y) for x in (box.x0, box.x1) for y in (box.y0, box.y1)])
    return bounds_of(projected(corners, homography).clip(page[:2], page[2:]))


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
