"""Tick boxes in a scan: small square outlines beside text, empty or marked.

All lengths are in pixels of a page whose type is 20 pixels in size.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ..geometry import Box
from .masks import above, closed, component_boxes, inside, opened

MIN_SIDE = 11
MAX_SIDE = 40
MIN_STROKE_LENGTH = 9
GROUND_WINDOW = 11
LABEL_REACH = 400  # along the row

MIN_CONTRAST = 35  # grey levels
MAX_ASPECT = 1.25
MAX_ASPECT_IN_WORD = 1.12
MIN_SIDE_INK = 0.9  # of each side's length
MIN_MARK = 0.08  # of the inside
MAX_MARK = 0.85  # more is a blot
MAX_MARK_SPAN = 0.7  # of a row or a column of the inside

# In sides of the box.
OUTLINE = 0.22
MIN_GAP_IN_WORD = 0.3  # to the glyphs before and after


class TickBox(NamedTuple):
    box: Box
    is_ticked: bool


def find_tick_boxes(grey: np.ndarray, words: list[Box]) -> list[TickBox]:
    darkness = cv2.subtract(closed(grey, GROUND_WINDOW, GROUND_WINDOW), grey)
    ink = above(darkness, MIN_CONTRAST)
    # Only straight strokes are kept, so that a tick that leaves its box does not enlarge it.
    strokes = opened(ink, MIN_STROKE_LENGTH, 1) | opened(ink, 1, MIN_STROKE_LENGTH)
    word_boxes = np.reshape(words, (-1, 4))
    found = []
    for box in component_boxes(strokes, min_area=(MIN_SIDE - 1) ** 2):
        if box.width > MAX_SIDE or _aspect(box) > MAX_ASPECT:
            continue
        tick_box = _tick_box(box, darkness, word_boxes)
        if tick_box:
            found.append(tick_box)
    return sorted(found, key=lambda tick_box: (tick_box.box.y0, tick_box.box.x0))


def _aspect(box: Box) -> float:
    return max(box.width, box.height) / min(box.width, box.height)


def _tick_box(box: Box, darkness: np.ndarray, words: np.ndarray) -> TickBox | None:
    patch = inside(darkness, box)
    rim = max(2, round(OUTLINE * box.width))
    sides = (
        patch[:rim].max(axis=0),
        patch[-rim:].max(axis=0),
        patch[:, :rim].max(axis=1),
        patch[:, -rim:].max(axis=1),
    )
    strength = min(float(np.median(side)) for side in sides)
    level = max(strength / 2, MIN_CONTRAST)
    ink = patch > level
    if not _is_square(ink, rim):
        return None
    middle = ink[rim:-rim, rim:-rim]
    if middle.mean() > MAX_MARK:
        return None

    x, y = box.centre
    x0, y0, x1, y1 = words.T
    is_in_row = (y0 < box.y1) & (box.y0 < y1) & (x0 - LABEL_REACH < x) & (x < x1 + LABEL_REACH)
    if not is_in_row.any():
        return None
    is_in_word = ((x0 < x) & (x < x1) & (y0 < y) & (y < y1)).any()
    if is_in_word and (_has_straight_stroke(middle) or not _stands_apart(box, darkness, level)):
        return None
    return TickBox(box, bool(middle.mean() >= MIN_MARK))


def _is_square(ink: np.ndarray, rim: int) -> bool:
    """Whether each side has a straight stroke from corner to corner. A letter's corners are round."""
    rows = np.flatnonzero(ink.mean(axis=1) > 0.5)
    columns = np.flatnonzero(ink.mean(axis=0) > 0.5)
    if len(rows) < 2 or len(columns) < 2:
        return False
    if max(rows[0], columns[0], ink.shape[0] - 1 - rows[-1], ink.shape[1] - 1 - columns[-1]) >= rim:
        return False
    frame = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    for turns in range(4):
        side = np.rot90(frame, turns)[:2]
        if side.any(axis=0).mean() < MIN_SIDE_INK or side[:, :2].sum() < 2:
            return False
    return True


def _has_straight_stroke(ink: np.ndarray) -> bool:
    """As the inside of a Chinese character has, and a tick or a cross has not."""
    return bool(max(ink.mean(axis=0).max(), ink.mean(axis=1).max()) > MAX_MARK_SPAN)


def _stands_apart(box: Box, darkness: np.ndarray, level: float) -> bool:
    gap = MIN_GAP_IN_WORD * box.width
    before = Box(box.x0 - gap, box.y0, box.x0 - 1, box.y1)
    after = Box(box.x1 + 1, box.y0, box.x1 + gap, box.y1)
    is_clear = not any((inside(darkness, side) > level).any() for side in (before, after))
    return is_clear and _aspect(box) <= MAX_ASPECT_IN_WORD
