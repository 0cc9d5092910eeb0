"""Orientation detection and deskew for a scan, from the places of its glyphs."""

import math

import numpy as np

from ..geometry import Box
from .ink import Ink, InkText, lines_among

MIN_GLYPHS = 40  # fewer tell nothing
MAX_SKEW = 15.0  # degrees
SKEW_STEP = 0.1
MIN_SKEW = 0.5  # less does no harm, and deskewing would blur the page
MIN_SKEW_GAIN = 1.15  # in the sharpness of the rows
BINS_PER_ROW = 4  # in the projection profile that measures it
MIN_SIDEWAYS_SHARE = 0.5
NEIGHBOURS = 6  # of a glyph, by their centres, among which the nearest by its edges is looked for
MIN_CERTAINTY = 2.0  # standard deviations, to tell up from down
FULL_CERTAINTY = 5.0  # to rule the other way out
GRID_GLYPH_HEIGHT = 12  # lines are gathered on a grid of whole units, on which a glyph is this tall
MIN_LINE_GLYPHS = 5
MIN_STRAY = 0.2  # of a letter's height, off the line of the others
MIN_SHORTFALL = 4.0  # in heights of a line: more than an indent
MAX_FLUSH_OFFSET = 0.4  # likewise: less than a letter
MAX_SAMPLE = 6000  # glyphs


def find_rotations(ink: Ink) -> list[float]:
    """The degrees clockwise that stand the page upright. Where the marks leave doubt, the likeliest first."""
    boxes = [glyph.box for glyph in ink.glyphs][:MAX_SAMPLE]
    if len(boxes) < MIN_GLYPHS:
        return [0]
    is_sideways = _sideways_share(boxes) > MIN_SIDEWAYS_SHARE
    quarter_turn = 90 if is_sideways else 0
    angle = quarter_turn + _skew(_rotated(boxes, quarter_turn))
    flipped = angle + 180
    lines = _lines(_rotated(boxes, angle))
    certainty = _ragged_tops(lines) + _ragged_right([Box.around(line) for line in lines])
    likely, other = (angle, flipped) if certainty >= 0 else (flipped, angle)
    if abs(certainty) >= MIN_CERTAINTY:
        is_upright_already = likely == angle and not is_sideways
        angles = [likely] if abs(certainty) >= FULL_CERTAINTY or is_upright_already else [likely, other]
    elif is_sideways:  # or Chinese that is set in columns
        angles = [likely, other, 0]
    else:
        angles = [angle, flipped]
    return [round(degrees % 360, 1) for degrees in angles]


def _centres_and_half_sizes(boxes: list[Box]) -> tuple[np.ndarray, np.ndarray]:
    edges = np.array(boxes)
    return (edges[:, :2] + edges[:, 2:]) / 2, (edges[:, 2:] - edges[:, :2]) / 2


def _sideways_share(boxes: list[Box]) -> float:
    """How many glyphs have their nearest neighbour above or below them, and not beside them."""
    from scipy.spatial import KDTree

    centres, halves = _centres_and_half_sizes(boxes)
    near = KDTree(centres).query(centres, NEIGHBOURS + 1)[1][:, 1:]
    gaps = np.abs(centres[near] - centres[:, None]) - halves[near] - halves[:, None]
    size = 2 * np.median(halves)
    distances = np.where(gaps.max(axis=2) < 0, np.inf, gaps.max(axis=2))  # parts of one Chinese character
    nearest = gaps[np.arange(len(gaps)), distances.argmin(axis=1)]
    nearest = nearest[(nearest.max(axis=1) >= 0) & (nearest.max(axis=1) < size)]
    return float((nearest[:, 1] > nearest[:, 0]).sum() / max(1, len(nearest)))


def _rotated(boxes: list[Box], clockwise: float) -> list[Box]:
    """Each box moves with its centre. It stays square to the page, since a glyph's own slant is slight."""
    centres, halves = _centres_and_half_sizes(boxes)
    cos = np.cos(np.radians(clockwise))
    sin = np.sin(np.radians(clockwise))
    centres = centres @ np.array([[cos, sin], [-sin, cos]])
    halves = halves[:, ::-1] if abs(sin) > abs(cos) else halves
    centres -= (centres - halves).min(axis=0)
    return [Box(*edges) for edges in np.hstack([centres - halves, centres + halves]).tolist()]


def _skew(boxes: list[Box]) -> float:
    """The deskew angle, by projection profile: that at which the glyphs' centres form the sharpest rows."""
    x, y = np.array([box.centre for box in boxes]).T
    row = np.median([box.height for box in boxes]) / 2

    def sharpness(degrees: float) -> float:
        heights = (x * np.sin(np.radians(degrees)) + y * np.cos(np.radians(degrees))) / row
        counts = np.bincount(((heights - heights.min()) * BINS_PER_ROW).astype(int))
        return float((np.convolve(counts, np.ones(BINS_PER_ROW)) ** 2).sum())

    best = max(np.arange(-MAX_SKEW, MAX_SKEW, SKEW_STEP).tolist(), key=sharpness)
    return round(best, 1) if abs(best) >= MIN_SKEW and sharpness(best) > MIN_SKEW_GAIN * sharpness(0) else 0


def _lines(boxes: list[Box]) -> list[list[Box]]:
    scale = GRID_GLYPH_HEIGHT / float(np.median([box.height for box in boxes]))
    glyphs = [InkText(box.scaled(scale), 1, box.height * scale) for box in boxes]
    return [[glyph.box for glyph in line] for line in lines_among(glyphs) if len(line) >= MIN_LINE_GLYPHS]


def _ragged_tops(lines: list[list[Box]]) -> float:
    """Evidence that the page is upright, in standard deviations: lines have more ragged tops than feet."""
    tops = bottoms = 0.0
    for line in lines:
        letters = np.array(_stacked(line))
        height = np.median(letters[:, 3] - letters[:, 1])
        strays = np.abs(letters - np.median(letters, axis=0)) / height
        top, bottom = np.where(strays > MIN_STRAY, np.minimum(strays, 1), 0).sum(axis=0)[[1, 3]]
        tops += top
        bottoms += bottom
    return float((tops - bottoms) / np.sqrt(max(1, tops + bottoms) / 2))


def _ragged_right(lines: list[Box]) -> float:
    """Evidence that the page is upright, in standard deviations: short lines are flush left."""
    flush_left = flush_right = 0
    for short in lines:
        size = short.height
        for long in lines:
            if long.width - short.width > MIN_SHORTFALL * size and long.grown(size).touches(short):
                is_left = abs(long.x0 - short.x0) < MAX_FLUSH_OFFSET * size
                is_right = abs(long.x1 - short.x1) < MAX_FLUSH_OFFSET * size
                if is_left and not is_right:
                    flush_left += 1
                elif is_right and not is_left:
                    flush_right += 1
    return (flush_left - flush_right) / math.sqrt(max(1, flush_left + flush_right))


def _stacked(line: list[Box]) -> list[Box]:
    """Merge the marks that stand above one another, which are parts of one letter."""
    letters: list[Box] = []
    for box in sorted(line):
        if letters and box.centre[0] < letters[-1].x1:
            box = Box.around([letters.pop(), box])
        letters.append(box)
    return letters
