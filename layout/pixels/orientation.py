"""Which way up a scan lies, and how askew, from the places of its marks."""

import math

import numpy as np

from ..geometry import Box
from .ink import Ink, InkText, lines_among

MIN_GLYPHS = 40  # fewer tell nothing
MAX_SKEW, SKEW_STEP = 15.0, 0.1  # degrees
MIN_SKEW = 0.5  # less does no harm, and turning would blur the page
MIN_SKEW_GAIN = 1.15  # in the sharpness of the rows
MIN_SIDEWAYS_SHARE, NEIGHBOURS = 0.5, 6
MIN_CERTAINTY, SURE = 2.0, 5.0  # standard deviations
MIN_LINE_GLYPHS = 5
MIN_STRAY = 0.2  # of a letter's height, off the line of the others
MIN_SHORTFALL, FLUSH = 4.0, 0.4  # in heights of a line: more than an indent, and less than a letter
MAX_SAMPLE = 6000  # glyphs


def find_rotations(ink: Ink) -> list[float]:
    """The degrees clockwise that stand the page upright. Where the marks leave doubt, the likeliest first."""
    boxes = [glyph.box for glyph in ink.glyphs][:MAX_SAMPLE]
    if len(boxes) < MIN_GLYPHS:
        return [0]
    is_sideways = _sideways_share(boxes) > MIN_SIDEWAYS_SHARE
    turn = 90 * is_sideways + _skew(_turned(boxes, 90 * is_sideways))
    lines = _lines(_turned(boxes, turn))
    certainty = _ragged_tops(lines) + _ragged_right([Box.around(line) for line in lines])
    likely, other = (turn, turn + 180) if certainty >= 0 else (turn + 180, turn)
    if abs(certainty) >= MIN_CERTAINTY:
        turns = [likely] if abs(certainty) >= SURE or likely == turn < 45 else [likely, other]
    elif is_sideways:  # or Chinese that is set in columns
        turns = [likely, other, 0]
    else:
        turns = [turn, turn + 180]
    return [round(degrees % 360, 1) for degrees in turns]


def _sideways_share(boxes: list[Box]) -> float:
    """How many glyphs have their nearest neighbour above or below them, and not beside them."""
    from scipy.spatial import KDTree

    edges = np.array(boxes)
    centres, halves = (edges[:, :2] + edges[:, 2:]) / 2, (edges[:, 2:] - edges[:, :2]) / 2
    near = KDTree(centres).query(centres, NEIGHBOURS + 1)[1][:, 1:]
    gaps = np.abs(centres[near] - centres[:, None]) - halves[near] - halves[:, None]
    size = 2 * np.median(halves)
    distances = np.where(gaps.max(axis=2) < 0, np.inf, gaps.max(axis=2))  # parts of one Chinese character
    nearest = gaps[np.arange(len(gaps)), distances.argmin(axis=1)]
    nearest = nearest[(nearest.max(axis=1) >= 0) & (nearest.max(axis=1) < size)]
    return float((nearest[:, 1] > nearest[:, 0]).sum() / max(1, len(nearest)))


def _turned(boxes: list[Box], clockwise: float) -> list[Box]:
    """Each box moves with its centre. It stays square to the page, since a glyph's own slant is slight."""
    edges = np.array(boxes)
    centres, halves = (edges[:, :2] + edges[:, 2:]) / 2, (edges[:, 2:] - edges[:, :2]) / 2
    cos, sin = np.cos(np.radians(clockwise)), np.sin(np.radians(clockwise))
    centres = centres @ np.array([[cos, sin], [-sin, cos]])
    halves = halves[:, ::-1] if abs(sin) > abs(cos) else halves
    centres -= (centres - halves).min(axis=0)
    return [Box(*edges) for edges in np.hstack([centres - halves, centres + halves]).tolist()]


def _skew(boxes: list[Box]) -> float:
    """The angle at which the glyphs' centres fall into the sharpest rows."""
    x, y = np.array([box.centre for box in boxes]).T
    row = np.median([box.height for box in boxes]) / 2

    def sharpness(degrees: float) -> float:
        heights = (x * np.sin(np.radians(degrees)) + y * np.cos(np.radians(degrees))) / row
        counts = np.bincount(((heights - heights.min()) * 4).astype(int))
        return float((np.convolve(counts, np.ones(4)) ** 2).sum())

    best = max(np.arange(-MAX_SKEW, MAX_SKEW, SKEW_STEP).tolist(), key=sharpness)
    return round(best, 1) if abs(best) >= MIN_SKEW and sharpness(best) > MIN_SKEW_GAIN * sharpness(0) else 0


def _lines(boxes: list[Box]) -> list[list[Box]]:
    # Lines are gathered on a grid of whole units.
    scale = 12 / float(np.median([box.height for box in boxes]))
    glyphs = [InkText(box.scaled(scale), 1, box.height * scale) for box in boxes]
    return [[glyph.box for glyph in line] for line in lines_among(glyphs) if len(line) >= MIN_LINE_GLYPHS]


def _ragged_tops(lines: list[list[Box]]) -> float:
    """In standard deviations. Ascenders, commas and full stops make the tops of a line the more ragged."""
    tops = bottoms = 0.0
    for line in lines:
        letters = np.array(_stacked(line))
        height = np.median(letters[:, 3] - letters[:, 1])
        strays = np.abs(letters - np.median(letters, axis=0)) / height
        top, bottom = np.where(strays > MIN_STRAY, np.minimum(strays, 1), 0).sum(axis=0)[[1, 3]]
        tops, bottoms = tops + top, bottoms + bottom
    return float((tops - bottoms) / np.sqrt(max(1, tops + bottoms) / 2))


def _ragged_right(lines: list[Box]) -> float:
    """Likewise. A paragraph's last line is flush left, however blurred its letters, and in Chinese too."""
    votes = []
    for short in lines:
        size = short.height
        near = (
            o for o in lines if o.width - short.width > MIN_SHORTFALL * size and o.grown(size).touches(short)
        )
        for long in near:
            votes.append((abs(long.x0 - short.x0) < FLUSH * size) - (abs(long.x1 - short.x1) < FLUSH * size))
    return sum(votes) / math.sqrt(max(1, sum(map(abs, votes))))


def _stacked(line: list[Box]) -> list[Box]:
    """Marks above one another are one letter."""
    letters: list[Box] = []
    for box in sorted(line):
        if letters and box.centre[0] < letters[-1].x1:
            box = Box.around([letters.pop(), box])
        letters.append(box)
    return letters
