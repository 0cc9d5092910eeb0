"""What a scan shows besides its text, in the form in which a PDF would give it."""

from typing import NamedTuple

import cv2
import numpy as np

from ..drawings import Drawing, Segment, Shape
from ..geometry import Box
from .pictures import find_pictures
from .raster import Raster
from .rulings import trace_rulings
from .tick_boxes import TickBox, find_tick_boxes

__all__ = ["Graphics", "TickBox", "find_graphics"]

TYPE_PIXELS = 20  # the size of the type at which rulings and tick boxes are sought
PICTURE_REDUCTION = 4  # from there, for pictures
MAX_PIXELS = 12_000_000
MIN_SIDE_PIXELS = 16
MAX_SHARE_IN_PICTURE = 0.8  # of a ruling


class Graphics(NamedTuple):
    drawings: list[Drawing]
    pictures: list[Box]
    tick_boxes: list[TickBox]


def find_graphics(raster: Raster, text: list[Box], type_size: float) -> Graphics:
    """On a straightened page, where `text` holds the boxes of the words. All in points."""
    width, height = (side / raster.pixels_per_point for side in raster.image.size)
    scale = min(TYPE_PIXELS / type_size, (MAX_PIXELS / (width * height)) ** 0.5)
    size = (round(width * scale), round(height * scale))
    if min(size) < MIN_SIDE_PIXELS:
        return Graphics([], [], [])
    colours = _resized(raster, size)
    grey = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY)
    words = [box.scaled(scale) for box in text]

    rulings = trace_rulings(grey, words)
    tick_boxes = find_tick_boxes(grey, words)
    pictures = _pictures(colours, words + [tick_box.box for tick_box in tick_boxes], rulings)
    covered = pictures + [tick_box.box for tick_box in tick_boxes]
    return Graphics(
        [_stroke(ruling.scaled(1 / scale)) for ruling in rulings if not _lies_in(ruling, covered)],
        [picture.scaled(1 / scale) for picture in pictures],
        [
            TickBox(box.scaled(1 / scale), is_ticked)
            for box, is_ticked in tick_boxes
            if not _lies_in(box, pictures)
        ],
    )


def _resized(raster: Raster, size: tuple[int, int]) -> np.ndarray:
    image = raster.image if raster.image.mode == "RGB" else raster.image.convert("RGB")
    # Interpolation alone would skip thin lines in a much larger image.
    step = image.width // size[0]
    return cv2.resize(np.asarray(image.reduce(step) if step > 1 else image), size)


def _pictures(colours: np.ndarray, words: list[Box], rulings: list[Box]) -> list[Box]:
    scale = 1 / PICTURE_REDUCTION
    reduced = cv2.resize(colours, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    found = find_pictures(
        reduced, [box.scaled(scale) for box in words], [box.scaled(scale) for box in rulings]
    )
    return [box.scaled(PICTURE_REDUCTION) for box in found]


def _lies_in(box: Box, areas: list[Box]) -> bool:
    return any(
        box.grown(1).overlap_ratio(area.grown(PICTURE_REDUCTION)) > MAX_SHARE_IN_PICTURE for area in areas
    )


def _stroke(line: Box) -> Drawing:
    return Drawing(line, [Segment(Shape.LINE, line)], is_stroked=True)
