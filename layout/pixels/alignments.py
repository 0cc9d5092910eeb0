"""What runs straight across or down a page: lines of text, their margins, and long edges in the pixels.

Lines are corners of shape [N, 4, 2], roughly level, in coordinates in which the text is about 1 across.
"""

import cv2
import numpy as np
from PIL import Image

from .vanishing import Segments, VanishingPoint

MAX_SLOPE = 0.4
MIN_SLOPE_ERROR = 0.0015  # paper is never quite flat

# In heights of a line.
MIN_LINE_LENGTH = 2.5
LINE_END_ERROR = 0.1
MAX_CELL_LENGTH = 10.0  # two longer lines side by side are columns of prose, which need not be in step
MAX_ROW_OFFSET = 0.4
MARGIN_TOLERANCE = 0.15  # to each side
MARGIN_SURROUNDINGS = 1.2  # likewise
MIN_MARGIN_LENGTH = 4.0

MAX_ROW_PAIRS = 150
MAX_HEIGHT_RATIO = 1.3  # in a row
MIN_MARGIN_LINES = 5
MIN_MARGIN_SHARE = 0.6  # of the lines that cross it or end near it; fewer line up by chance
CHANCE_LINES = 3  # so many ragged ends line up on any page
MAX_MARGIN_VOTES = 3.0
MAX_MARGINS = 8  # of the starts, and of the ends
MAX_MARGIN_SLOPES = 400

EDGE_SEARCH_PIXELS = 250_000
MIN_EDGE_LENGTH = 0.12  # of the text's size
EDGE_END_ERROR = 0.002  # likewise
IMAGE_BORDER = 0.02  # of its sides; an edge there is the scanner's


def along_lines(lines: np.ndarray) -> Segments:
    ends = np.stack([_starts(lines), _ends(lines)], axis=1)
    run, rise = np.abs(ends[:, 1] - ends[:, 0]).T
    heights = _heights(lines)
    is_telling = (run > MIN_LINE_LENGTH * heights) & (rise < MAX_SLOPE * run)
    error = MIN_SLOPE_ERROR + LINE_END_ERROR * heights[is_telling] / run[is_telling]
    return Segments.between(ends[is_telling], error, np.ones_like(error))


def along_rows(lines: np.ndarray, rows: VanishingPoint) -> Segments:
    """From a line to the farthest one in its row, such as from an item to its price."""
    centres = lines.mean(axis=1)
    x, y = centres.T
    heights = _heights(lines)
    is_cell = _ends(lines)[:, 0] - _starts(lines)[:, 0] < MAX_CELL_LENGTH * heights
    levels = (y - rows.slope * x) / (1 - rows.convergence * x)
    pairs = []
    for left in range(0, len(lines), len(lines) // MAX_ROW_PAIRS + 1):
        height = heights[left]
        is_partner = (np.abs(levels - levels[left]) < MAX_ROW_OFFSET * height) & (is_cell | is_cell[left])
        is_partner &= (heights < MAX_HEIGHT_RATIO * height) & (height < MAX_HEIGHT_RATIO * heights)
        is_partner &= x > x[left] + MIN_LINE_LENGTH * height
        if is_partner.any():
            pairs.append((left, np.where(is_partner, x, -np.inf).argmax()))
    lefts, rights = np.array(pairs, int).reshape(-1, 2).T
    error = MIN_SLOPE_ERROR + LINE_END_ERROR * heights[lefts] / (x[rights] - x[lefts])
    return Segments.between(np.stack([centres[lefts], centres[rights]], axis=1), error, np.ones_like(error))


def along_margins(lines: np.ndarray, line_height: float) -> Segments:
    """The starts and the ends of lines that lie under one another. With x and y swapped."""
    starts = _starts(lines)
    ends = _ends(lines)
    margins = _margins(starts, ends, line_height) + _margins(ends, starts, line_height)
    return Segments(*np.reshape(margins, (-1, len(Segments._fields))).T)


def along_edges(edges: np.ndarray) -> Segments:
    """Those of the edges, of shape [N, 2, 2], that are long and run roughly along x."""
    run, rise = np.abs(edges[:, 1] - edges[:, 0]).T
    is_telling = (run > MIN_EDGE_LENGTH) & (rise < MAX_SLOPE * run)
    run = run[is_telling]
    return Segments.between(edges[is_telling], MIN_SLOPE_ERROR + EDGE_END_ERROR / run, np.minimum(run, 1))


def find_edges(image: Image.Image) -> np.ndarray:
    """The ends of straight edges, such as rulings and the paper's outline, in pixels."""
    step = max(1, round((image.width * image.height / EDGE_SEARCH_PIXELS) ** 0.5))
    grey = np.asarray(image.convert("L").reduce(step))
    found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE).detect(grey)[0]
    edges = np.reshape([] if found is None else found, (-1, 2, 2)) * step
    places = edges / image.size
    is_border = (places.max(axis=1) < IMAGE_BORDER) | (places.min(axis=1) > 1 - IMAGE_BORDER)
    return np.asarray(edges[~is_border.any(axis=1)])


def _starts(lines: np.ndarray) -> np.ndarray:
    return np.asarray((lines[:, 0] + lines[:, 3]) / 2)


def _ends(lines: np.ndarray) -> np.ndarray:
    return np.asarray((lines[:, 1] + lines[:, 2]) / 2)


def _heights(lines: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.norm(lines[:, 3] - lines[:, 0], axis=1))


def _margins(points: np.ndarray, other_ends: np.ndarray, line_height: float) -> list[tuple[float, ...]]:
    """The fields of `Segments` for each margin, strongest first."""
    tolerance = MARGIN_TOLERANCE * line_height
    margins: list[tuple[float, ...]] = []
    is_free = np.ones(len(points), bool)
    x, y = points.T
    for _ in range(MAX_MARGINS):
        if is_free.sum() < MIN_MARGIN_LINES:
            break
        slope, offset = _fullest_line(points[is_free], tolerance)
        offsets = points @ (1, -slope) - offset
        distances = np.abs(offsets)
        is_crossing = offsets * (other_ends @ (1, -slope) - offset) < 0
        is_on = is_free & (distances <= tolerance)
        count = is_on.sum()
        if count < MIN_MARGIN_LINES:
            break
        is_near = distances <= MARGIN_SURROUNDINGS * line_height
        is_free &= ~is_near
        top, bottom = y[is_on].min(), y[is_on].max()
        is_distinct = count >= MIN_MARGIN_SHARE * ((is_near | is_crossing) & (top <= y) & (y <= bottom)).sum()
        is_dense = np.median(np.diff(np.sort(y[is_on]))) <= MIN_MARGIN_LENGTH * line_height
        if is_distinct and is_dense and bottom - top >= MIN_MARGIN_LENGTH * line_height:
            slope = np.polyfit(y[is_on], x[is_on], 1)[0]
            error = MIN_SLOPE_ERROR + tolerance / (bottom - top)
            votes = min((count - CHANCE_LINES) / MIN_MARGIN_LINES, MAX_MARGIN_VOTES)
            margins.append((y[is_on].mean(), x[is_on].mean(), slope, error, votes))
    return margins


def _fullest_line(points: np.ndarray, tolerance: float) -> tuple[float, float]:
    """A Hough transform: the slope and offset of x = slope * y + offset that passes the most points."""
    x, y = points.T
    count = min(int(MAX_SLOPE * np.ptp(y) / tolerance), MAX_MARGIN_SLOPES // 2)
    # The most upright comes first, and wins a tie.
    slopes = np.linspace(-MAX_SLOPE, MAX_SLOPE, 2 * count + 1) if count else np.zeros(1)
    slopes = slopes[np.abs(slopes).argsort()]
    offsets = x - slopes[:, None] * y
    bins = ((offsets - offsets.min()) / tolerance).astype(int)
    width = bins.max() + 2
    cells = bins + width * np.arange(len(slopes))[:, None]
    votes = np.bincount(cells.ravel(), minlength=width * len(slopes))
    row, column = divmod(int((votes[:-1] + votes[1:]).argmax()), width)
    return slopes[row], offsets.min() + (column + 1) * tolerance
