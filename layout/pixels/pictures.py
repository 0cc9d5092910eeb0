"""Pictures in a scan: substantial ink that is neither text nor rulings, nor a ground that text stands on.

All lengths are in pixels of a page whose type is 5 pixels in size.
"""

import cv2
import numpy as np

from ..geometry import Box
from .masks import above, closed, component_boxes, coverage, inside, mask_of, opened

GROUND_WINDOW = 5
MAX_GAP = 7  # between the parts of one picture
MIN_SOLID_SIDE = 3
MIN_SIDE = 10
MIN_LINE_ART_SIDE = 22  # a formula's large signs are smaller one way
BORDER = 3

COLOUR_STEP = 12  # levels of red, green and blue that count as one colour
MIN_EDGE_CONTRAST = 28  # grey levels
MIN_BLEED_VARIETY = 30  # the deviation of grey in a picture at the page's edge; a desk has less

# Shares of a picture's box.
MIDDLE = Box(0.15, 0.15, 0.85, 0.85)
MAX_INK_IN_FRAME = 0.01  # of the middle
MIN_DETAIL = 0.03
MIN_SOLID = 0.15  # less is line art
MIN_BLEED_FILL = 0.7
MAX_TEXT = 0.2
MAX_CHART_TEXT = 0.1
MIN_CHART_INK = 0.3  # the box of its curves or bars, of the box with its axes


def find_pictures(colours: np.ndarray, words: list[Box], rulings: list[Box]) -> list[Box]:
    text = mask_of(words, colours.shape)
    lettering = mask_of(words, colours.shape, margin=1.5)
    ruled = mask_of(rulings, colours.shape, margin=2)
    grey = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY)
    edges = above(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)), MIN_EDGE_CONTRAST)
    edges = cv2.subtract(edges, lettering)
    detail = cv2.subtract(edges, ruled)
    solid = opened(cv2.subtract(_off_ground(colours, words), lettering), MIN_SOLID_SIDE, MIN_SOLID_SIDE)
    ink = closed(detail | solid, MAX_GAP, MAX_GAP)

    height, width = grey.shape
    interior = Box(0, 0, width, height).grown(-BORDER)
    pictures = []
    for box in component_boxes(ink):
        side = min(box.width, box.height)
        if side < MIN_SIDE or coverage(text, box) > MAX_TEXT or coverage(edges, box) < MIN_DETAIL:
            continue
        if side < MIN_LINE_ART_SIDE and coverage(solid, box) < MIN_SOLID:
            continue
        if box.clipped(interior) != box and not _bleeds(box, ink, grey):
            continue
        if not _is_frame(box, ink):
            pictures.append(_with_axes(box, rulings, text))
    return _merged(pictures)


def _off_ground(colours: np.ndarray, words: list[Box]) -> np.ndarray:
    """Where the colour is none that a word stands on, such as the paper's in any light, or a panel's."""
    ground = cv2.medianBlur(colours, GROUND_WINDOW)
    # At this size a word is a grey smear, so the ground is sampled beside it.
    beside = mask_of(words, colours.shape, margin=2) > mask_of(words, colours.shape, margin=1)
    samples = ground[beside] if beside.any() else np.median(ground, axis=(0, 1)).astype(np.uint8)[None]
    palette = samples // COLOUR_STEP
    levels = 255 // COLOUR_STEP + 1
    is_ground = np.zeros((levels,) * 3, bool)
    is_ground[tuple(palette.T)] = True
    for axis in range(3):
        view = is_ground.swapaxes(0, axis)
        view[1:] |= view[:-1].copy()
        view[:-1] |= view[1:].copy()
    red, green, blue = cv2.split(colours // COLOUR_STEP)
    return np.where(is_ground[red, green, blue], 0, 255).astype(np.uint8)


def _bleeds(box: Box, ink: np.ndarray, grey: np.ndarray) -> bool:
    """Whether ink at the page's edge is a photograph, and not the desk, a shadow or the scanner's lid."""
    middle = box.part(MIDDLE)
    is_broad = min(box.width, box.height) >= 2 * MIN_LINE_ART_SIDE
    return (
        is_broad and coverage(ink, box) >= MIN_BLEED_FILL and inside(grey, middle).std() >= MIN_BLEED_VARIETY
    )


def _is_frame(box: Box, ink: np.ndarray) -> bool:
    """Whether the ink only runs around the box, as an ornamental border does."""
    return (
        min(box.width, box.height) >= MIN_LINE_ART_SIDE and coverage(ink, box.part(MIDDLE)) < MAX_INK_IN_FRAME
    )


def _with_axes(box: Box, rulings: list[Box], text: np.ndarray) -> Box:
    """A chart's curves or bars, with the axes and grid lines that they touch."""
    reach = box.grown(MAX_GAP / 2)
    whole = Box.around([box, *(ruling for ruling in rulings if reach.touches(ruling.grown(0.5)))])
    is_chart = box.area >= MIN_CHART_INK * whole.area and coverage(text, whole) <= MAX_CHART_TEXT
    return whole if is_chart else box


def _merged(boxes: list[Box]) -> list[Box]:
    merged: list[Box] = []
    for box in boxes:
        while touching := [other for other in merged if other.touches(box)]:
            merged = [other for other in merged if other not in touching]
            box = Box.around([box, *touching])
        merged.append(box)
    return sorted(merged, key=lambda box: (box.y0, box.x0))
