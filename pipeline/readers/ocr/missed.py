"""Lone glyphs that the detector passed over, such as a table's single digits and dashes."""

import cv2
import numpy as np

from .network import Floats, Pixels
from .quads import quad_of, sides_of

LINE_PIXELS = 24  # the page is reduced until its lines are so high
MIN_CONTRAST = 50  # grey levels
MAX_CANDIDATES = 120  # more are a texture

# In heights of a line's quad.
MIN_SIDE = 0.22
MAX_HEIGHT = 0.9
MAX_WIDTH = 2.5
WORD_GAP = 0.25
MIN_RULING = 1.5
CLEARANCE = 0.5  # around a lone glyph there is bare paper
MAX_STRAY_INK = 0.15  # of the glyph's own, within that


def missed_quads(grey: Pixels, quads: Floats) -> list[Floats]:
    if not len(quads):
        return []
    line_height = float(np.median(sides_of(quads).min(axis=1)))
    scale = min(1.0, LINE_PIXELS / line_height)
    unit = line_height * scale
    ink = _ink_without_rulings(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), unit)
    for quad in quads:
        cv2.fillConvexPoly(ink, (quad * scale).round().astype(np.int32), 0)
    gap = max(1, round(WORD_GAP * unit))
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, gap), np.uint8))
    boxes = cv2.connectedComponentsWithStats(joined)[2][1:, :4].tolist()
    lone = [box for box in boxes if _is_glyph_sized(box, unit) and _stands_alone(box, ink, unit)]
    if len(lone) > MAX_CANDIDATES:
        return []
    return [
        quad_of((x + width / 2, y + height / 2), width + CLEARANCE * unit, unit, 0) / scale
        for x, y, width, height in lone
    ]


def _ink_without_rulings(grey: np.ndarray, unit: float) -> np.ndarray:
    paper = cv2.medianBlur(grey, 2 * round(unit) + 1)
    ink = (cv2.absdiff(grey, paper) >= MIN_CONTRAST).astype(np.uint8)
    length = max(2, round(MIN_RULING * unit))
    rulings = [
        cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for shape in ((1, length), (length, 1))
    ]
    ink[cv2.dilate(cv2.bitwise_or(rulings[0], rulings[1]), np.ones((3, 3), np.uint8)) > 0] = 0
    return ink


def _is_glyph_sized(box: list[int], unit: float) -> bool:
    _, _, width, height = box
    return max(width, height) >= MIN_SIDE * unit and height <= MAX_HEIGHT * unit and width <= MAX_WIDTH * unit


def _stands_alone(box: list[int], ink: np.ndarray, unit: float) -> bool:
    x, y, width, height = box
    reach = round(CLEARANCE * unit)
    own = int(ink[y : y + height, x : x + width].sum())
    around = int(
        ink[max(0, y - reach // 2) : y + height + reach // 2, max(0, x - reach) : x + width + reach].sum()
    )
    return around - own <= MAX_STRAY_INK * own
