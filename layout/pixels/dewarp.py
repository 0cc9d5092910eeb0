"""Deskew and perspective correction: the homography that makes rows level and columns upright."""

import cv2
import numpy as np
from PIL import Image

from ..rotation import Warp, projected
from .alignments import along_edges, along_lines, along_margins, along_rows, find_edges
from .raster import Raster, largest_scale, paper_colour
from .vanishing import Segments, vanishing_point_of_columns, vanishing_point_of_rows

MAX_ROW_DRIFT = 0.2  # across the text, in heights of a line
MAX_COLUMN_DRIFT = 0.5  # down the text, likewise
MIN_VERTICAL_LINE_LENGTH = 8.0  # likewise; a shorter one tells its angle too poorly
MAX_DEPTH_RATIO = 2.5  # between the far and the near end of the text; more is a wrong fit
MAX_MARGIN = 1.0  # around the text, in sides of the image
MAX_GROWTH = 3.0  # of the image's area; beyond it the margins are cut


def find_warp(raster: Raster, lines: np.ndarray) -> Warp | None:
    """None if the page is straight enough.

    `lines` are the detected lines of text: [N, 4, 2] corners in pixels, clockwise from the top left.
    """
    lines = np.asarray(lines, float).reshape(-1, 4, 2)
    sides = np.linalg.norm(lines[:, [1, 3]] - lines[:, :1], axis=2)
    is_sound = sides.min(axis=1) >= 1
    if not is_sound.any():
        return None
    lines = lines[is_sound]
    line_height = float(np.median(sides[is_sound].min(axis=1)))

    deskew = _deskew(lines)
    size = np.ptp(projected(lines, deskew), axis=(0, 1)).max()
    normalise = np.diag([1 / size, 1 / size, 1]) @ deskew
    edges = projected(find_edges(raster.image), normalise)
    rectify = _rectification(projected(lines, normalise), edges, line_height / size)
    homography = np.diag([size, size, 1]) @ rectify @ normalise
    if _is_straight(lines, homography, line_height):
        return None
    return _onto_page(homography, lines, raster)


def warped(raster: Raster, warp: Warp) -> Raster:
    """The straightened page, with the paper's colour where the image does not reach."""
    scale = min(raster.pixels_per_point, largest_scale(warp.width, warp.height))
    homography = np.linalg.inv(_pixels_to_points(scale)) @ warp.homography
    homography = homography @ _pixels_to_points(raster.pixels_per_point)
    size = (max(1, round(warp.width * scale)), max(1, round(warp.height * scale)))
    paper = paper_colour(raster.image)
    pixels = cv2.warpPerspective(np.asarray(raster.image), homography, size, borderValue=paper)
    return Raster(Image.fromarray(pixels), scale)


def warped_points(points: np.ndarray, warp: Warp, pixels_per_point: float) -> np.ndarray:
    """Where pixels of shape [..., 2] lie after the warp, in pixels at the same scale."""
    return np.asarray(projected(points / pixels_per_point, warp.homography) * pixels_per_point)


def _pixels_to_points(pixels_per_point: float) -> np.ndarray:
    """OpenCV addresses a pixel by its centre."""
    side = 1 / pixels_per_point
    return np.array([[side, 0, side / 2], [0, side, side / 2], [0, 0, 1]])


def _deskew(lines: np.ndarray) -> np.ndarray:
    """The rotation about the text's centre by its median angle. A longer line counts for more."""
    run, rise = (lines[:, 1] - lines[:, 0]).T
    angles = np.arctan2(rise, run)
    order = angles.argsort()
    lengths = np.linalg.norm(lines[:, 2] - lines[:, 0], axis=1)
    weights = np.cumsum(lengths[order] ** 2)
    angle = angles[order[weights.searchsorted(weights[-1] / 2)]]
    cos = np.cos(angle)
    sin = np.sin(angle)
    rotation = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    corners = projected(lines, rotation).reshape(-1, 2)
    rotation[:2, 2] = -(corners.min(axis=0) + corners.max(axis=0)) / 2
    return rotation


def _rectification(lines: np.ndarray, edges: np.ndarray, line_height: float) -> np.ndarray:
    """The homography that sends both vanishing points to infinity, and keeps the scale at the centre."""
    across = Segments.joined(along_lines(lines), along_edges(edges))
    rows = vanishing_point_of_rows(across)
    # Short lines tell their angle poorly, but well enough to find their neighbours in the row.
    rows = vanishing_point_of_rows(Segments.joined(across, along_rows(lines, rows)))

    widths, heights = np.ptp(lines, axis=1).T
    margins = along_margins(lines[widths >= heights], line_height)
    vertical_writing = lines[heights > MIN_VERTICAL_LINE_LENGTH * line_height]
    transposed = vertical_writing[:, [0, 3, 2, 1], ::-1]
    down = Segments.joined(margins, along_lines(transposed), along_edges(edges[..., ::-1]))
    columns = vanishing_point_of_columns(down, rows)

    x_axis = np.array([1, rows.slope, rows.convergence]) / np.hypot(1, rows.slope)
    y_axis = np.array([columns.slope, 1, columns.convergence]) / np.hypot(1, columns.slope)
    homography = np.linalg.inv(np.stack([x_axis, y_axis, (0, 0, 1)], axis=1))
    depths = lines @ homography[2, :2] + homography[2, 2]
    return homography if depths.max() <= MAX_DEPTH_RATIO * depths.min() else np.eye(3)


def _is_straight(lines: np.ndarray, homography: np.ndarray, line_height: float) -> bool:
    """Whether the sides of the rectangle around the straightened text hardly drift in the image."""
    corners = projected(lines, homography).reshape(-1, 2)
    outline = projected(_rectangle(corners.min(axis=0), corners.max(axis=0)), np.linalg.inv(homography))
    row_drift = np.abs(outline[[1, 2], 1] - outline[[0, 3], 1]).max()
    column_drift = np.abs(outline[[3, 2], 0] - outline[[0, 1], 0]).max()
    return bool(row_drift < MAX_ROW_DRIFT * line_height and column_drift < MAX_COLUMN_DRIFT * line_height)


def _rectangle(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return np.array([low, (high[0], low[1]), high, (low[0], high[1])])


def _onto_page(homography: np.ndarray, lines: np.ndarray, raster: Raster) -> Warp:
    """The warp in points onto a page that holds the image, but for what lies far from the text."""
    size = np.array(raster.image.size, float)
    image = projected(_rectangle(np.zeros(2), size), homography)
    text = projected(lines, homography).reshape(-1, 2)
    margin = MAX_MARGIN * size.max()
    while True:
        low = np.maximum(image.min(axis=0), text.min(axis=0) - margin)
        high = np.minimum(image.max(axis=0), text.max(axis=0) + margin)
        if np.prod(high - low) <= MAX_GROWTH * size.prod() or margin < 1:
            break
        margin /= 2
    scale = raster.pixels_per_point
    to_points = np.array([[1 / scale, 0, -low[0] / scale], [0, 1 / scale, -low[1] / scale], [0, 0, 1]])
    width, height = ((high - low) / scale).tolist()
    return Warp.of(to_points @ homography @ np.diag([scale, scale, 1]), width, height)
