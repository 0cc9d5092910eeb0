"""Rulings in a scan: thin lines, dark or light, whole or dotted, and the edges of shaded areas.

All lengths are in pixels of a page whose type is 20 pixels in size.
"""

from typing import NamedTuple

import cv2
import numpy as np

from ..geometry import Box
from .masks import above, closed, component_boxes, coverage, inside, mask_of, opened

MAX_THICKNESS = 7
MAX_GAP = 7  # between dots or dashes, or in a worn line
MIN_LENGTH = 21
MIN_LONE_LENGTH = 50  # of a ruling that does not join two others
MIN_LENGTH_CLEAR_OF_TEXT = 12  # a run with less is a stroke of a letter
MIN_LENGTH_IN_TEXT = 45  # unbroken, through the boxes of words
MIN_DOUBLE_LENGTH = 80
SMOOTHING = 5  # along the line, against noise
SHADING_SMOOTHING = 9
NOISE_STRIDE = 13
WORD_HALO = 4
CLEARANCE = 5  # to each side, which the texture of a photograph would fill
REACH = 9  # from a ruling's end to the ruling that it meets
MAX_PADDING = 40  # from the outermost text to the edge of its shading; the paper's edge lies farther
GROUND_STEP = 7  # the reduction at which the ground's tone is measured
GROUND_WINDOW = 5  # in reduced pixels

MIN_CONTRAST = 6  # grey levels
NOISE_FACTOR = 3.5  # times the median response
MAX_CLUTTER = 0.25  # of the clearance
WORD_FRINGE = 0.22  # of a word's height, above and below its core
MAX_SLOPE = 0.03
PAGE_BORDER = 0.015  # of its sides; a line there is the scanner's


class _Text(NamedTuple):
    """The words of a page, for lines that run along x."""

    words: np.ndarray
    cores: np.ndarray  # of the words that run along x too: a ruling may graze one, but not run through it
    halos: np.ndarray  # of the same words: their blur, and the spaces between them
    across: np.ndarray  # the words that run along y, with their blur
    extent: Box

    @classmethod
    def of(cls, words: list[Box], shape: tuple[int, ...]) -> "_Text":
        core = Box(0, WORD_FRINGE, 1, 1 - WORD_FRINGE)
        level = [word for word in words if word.width > word.height]
        cores = mask_of([word.part(core) for word in level], shape)
        mask = mask_of(words, shape, margin=1)
        extent = Box.around(words or [Box(0, 0, shape[1], shape[0])])
        across = mask_of([word for word in words if word.width <= word.height], shape, margin=WORD_HALO)
        return cls(mask, cores, mask | mask_of(level, shape, margin=WORD_HALO), across, extent)


def trace_rulings(grey: np.ndarray, words: list[Box]) -> list[Box]:
    """Each is a box with no height or no width."""
    height, width = grey.shape
    reduced = np.ascontiguousarray(grey[::GROUND_STEP, ::GROUND_STEP])
    ground = cv2.resize(cv2.medianBlur(reduced, GROUND_WINDOW), (width, height))
    horizontal = _level_lines(grey, ground, words)
    vertical = _level_lines(cv2.transpose(grey), cv2.transpose(ground), list(map(_transposed, words)))
    return _joined_up(horizontal, vertical) + [_transposed(box) for box in _joined_up(vertical, horizontal)]


def _transposed(box: Box) -> Box:
    return Box(box.y0, box.x0, box.y1, box.x1)


def _level_lines(grey: np.ndarray, ground: np.ndarray, words: list[Box]) -> list[Box]:
    text = _Text.of(words, grey.shape)
    smooth = cv2.blur(grey, (SMOOTHING, 1))
    without_dark = closed(smooth, 1, MAX_THICKNESS)
    dark = cv2.subtract(without_dark, smooth)
    # The paper between two dark things is no light line: a light line is lighter than the ground.
    light = cv2.subtract(smooth, cv2.max(opened(smooth, 1, MAX_THICKNESS), ground))
    level = _noise_level(dark)
    dark = above(dark, level)
    light = above(light, level)

    shading = opened(without_dark, 1, MAX_THICKNESS)
    shading = cv2.blur(shading, (SHADING_SMOOTHING, 1))
    rises = cv2.absdiff(shading[4:], shading[:-4])
    steps = np.pad(above(rises, _noise_level(rises)), ((2, 2), (0, 0)))
    steps = cv2.subtract(steps, text.across)  # digits under one another blur into a shaded stripe
    near_text = text.extent.grown(MAX_PADDING)
    edges = [edge for edge in _runs(steps, text, max_gap=0) if near_text.y0 <= edge.y0 <= near_text.y1]

    lines = _runs(dark, text, MAX_GAP)
    # Beside a dark line, sharpening leaves a light halo, and shading may end.
    taken = mask_of(lines, grey.shape, margin=MAX_THICKNESS)
    others = _runs(light, text, max_gap=0) + edges
    lines += [line for line in others if coverage(taken, line.grown(1)) < 1 - MAX_CLUTTER]
    border = PAGE_BORDER * len(grey)
    return [line for line in lines if border < line.y0 < len(grey) - border]


def _noise_level(response: np.ndarray) -> float:
    """Most of a page is bare, so the median response is the noise's."""
    return max(MIN_CONTRAST, NOISE_FACTOR * float(np.median(response[::NOISE_STRIDE, ::NOISE_STRIDE])))


def _runs(mask: np.ndarray, text: _Text, max_gap: int) -> list[Box]:
    """The long, thin and level runs of a mask that are neither letters nor texture."""
    clear = cv2.subtract(mask, text.words)
    runs = opened(closed(clear, max_gap, 1) if max_gap else clear, MIN_LENGTH, 1)
    runs |= opened(cv2.subtract(mask, text.cores), MIN_LENGTH_IN_TEXT, 1)
    lines = []
    for box in component_boxes(runs):
        if box.height > MAX_THICKNESS + 2 + MAX_SLOPE * box.width or _is_lettering(box, text):
            continue
        upper = Box(box.x0, box.y0 - 1 - CLEARANCE, box.x1, box.y0 - 1)
        lower = Box(box.x0, box.y1 + 1, box.x1, box.y1 + 1 + CLEARANCE)
        clutter = (coverage(clear, upper), coverage(clear, lower))
        # One side may hold the other half of a double ruling.
        if min(clutter) <= MAX_CLUTTER / 2 and (
            max(clutter) <= MAX_CLUTTER or box.width >= MIN_DOUBLE_LENGTH
        ):
            weights = inside(runs, box).sum(axis=1)
            y = box.y0 + 0.5 + float(weights @ np.arange(len(weights)) / weights.sum())
            lines.append(Box(box.x0, y, box.x1, y))
    return lines


def _is_lettering(run: Box, text: _Text) -> bool:
    """Whether it stays within words. Large or blurred letters run together, and an underline is no ruling."""
    return (1 - coverage(text.halos, run)) * run.width < MIN_LENGTH_CLEAR_OF_TEXT


def _joined_up(lines: list[Box], crossing: list[Box]) -> list[Box]:
    """End each line on the crossing line that it nearly meets, and drop short ones that join nothing.

    The crossing lines are transposed.
    """
    top, x, bottom, _ = np.reshape(crossing, (-1, 4)).T
    joined = []
    for line in lines:
        places = x[(top - REACH <= line.y0) & (line.y0 <= bottom + REACH)]
        starts = places[np.abs(places - line.x0) <= REACH].tolist()
        ends = places[np.abs(places - line.x1) <= REACH].tolist()
        if line.width >= MIN_LONE_LENGTH or (starts and ends):
            joined.append(line._replace(x0=min(starts, default=line.x0), x1=max(ends, default=line.x1)))
    return joined
