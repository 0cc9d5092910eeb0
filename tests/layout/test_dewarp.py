import pickle

import cv2
import numpy as np
import pytest
from PIL import Image
from pydantic import TypeAdapter

from pagelift.layout.geometry import Box
from pagelift.layout.pixels.dewarp import find_warp, warped, warped_points
from pagelift.layout.pixels.raster import Raster
from pagelift.layout.rotation import Rotation, Warp, projected

HEIGHT = 20  # of a line
SCALE = 2.0
SIZE = (1000, 1200)
PAPER = (240, 235, 220)
FLAT = np.eye(3)
SKEWED = np.vstack([cv2.getRotationMatrix2D((500, 600), 7, 1), (0, 0, 1)])
TILTED = np.array([[1.0, 0.12, 10], [0.05, 1.1, 5], [0.00012, 0.0002, 1]])


def line(x0, x1, row):
    y = 150 + 30 * row
    return [(x0, y), (x1, y), (x1, y + HEIGHT), (x0, y + HEIGHT)]


def prose(rows=30):
    return np.array([line(150, 850, row) for row in range(rows)], float)


def receipt(rows=20):
    lengths = np.random.default_rng(0).uniform(60, 200, rows)
    items = [line(150, 150 + length, row) for row, length in enumerate(lengths)]
    return np.array(items + [line(790, 850, row) for row in range(rows)], float)


def detected(lines):
    """With the error of a detector at each end of each line."""
    errors = np.random.default_rng(1).normal(0, 1, (len(lines), 2, 2))
    return lines + errors[:, [0, 1, 1, 0]]


def blank():
    return Raster(Image.new("RGB", SIZE, PAPER), SCALE)


@pytest.mark.parametrize("view", [SKEWED, TILTED], ids=["skewed", "tilted"])
@pytest.mark.parametrize("lines", [prose(), receipt()], ids=["prose", "receipt"])
def test_rows_become_level_and_columns_upright(lines, view):
    warp = find_warp(blank(), detected(projected(lines, view)))
    corners = np.array([lines[0, 0], lines[0, 0] + (700, 0), lines[-1, 2], lines[-1, 2] - (700, 0)])
    x, y = warped_points(projected(corners, view), warp, SCALE).T
    assert max(abs(y[0] - y[1]), abs(y[2] - y[3])) < 0.25 * HEIGHT
    assert max(abs(x[0] - x[3]), abs(x[1] - x[2])) < 0.5 * HEIGHT


@pytest.mark.parametrize("lines", [prose(), prose(1), receipt(), receipt(3), prose(0), prose() * 0])
def test_a_straight_or_empty_page_needs_no_warp(lines):
    assert find_warp(blank(), detected(lines) if lines.any() else lines) is None


def test_three_lines_are_only_deskewed():
    warp = find_warp(blank(), detected(projected(prose(3), SKEWED)))
    assert warp.homography @ np.diag([1, 1, 0]) @ SKEWED @ np.diag([1, 1, 0]) == pytest.approx(
        np.diag([1, 1, 0]), abs=0.005
    )


def test_the_outline_of_the_paper_stands_in_for_margins():
    centred = np.array([line(400 - 37 * (row % 5), 600 + 37 * (row % 5), 3 * row) for row in range(8)], float)
    sheet = np.array([(100, 100), (900, 100), (900, 1100), (100, 1100)], float)
    pixels = np.full((1200, 1000, 3), 60, np.uint8)
    cv2.fillPoly(pixels, [projected(sheet, TILTED).round().astype(np.int32)], PAPER, cv2.LINE_AA)
    warp = find_warp(Raster(Image.fromarray(pixels), SCALE), projected(centred, TILTED))
    x = warped_points(projected(sheet, TILTED), warp, SCALE)[:, 0]
    assert max(abs(x[0] - x[3]), abs(x[1] - x[2])) < 0.5 * HEIGHT


def test_pixels_points_and_boxes_move_alike():
    raster = blank()
    raster.image.paste((0, 0, 0), (296, 396, 304, 404))
    warp = find_warp(raster, projected(prose(), TILTED))
    straight = warped(raster, warp)
    rows, columns = np.nonzero(np.asarray(straight.image)[..., 0] < 120)
    spot = warped_points(np.array([300.0, 400.0]), warp, SCALE)
    assert (columns.mean() + 0.5, rows.mean() + 0.5) == pytest.approx(spot, abs=0.5)
    assert straight.image.getpixel((0, 0)) == PAPER
    assert Rotation(500, 600, warp=warp).apply(Box(150, 200, 150, 200)).centre == pytest.approx(spot / SCALE)


WARPED = Rotation(600, 500, 90, Warp.of(TILTED, 560, 640))


@pytest.mark.parametrize("rotation", [WARPED, WARPED.further(90), WARPED.further(180)])
def test_a_warp_is_inverted(rotation):
    point = Box(200, 300, 200, 300)
    assert rotation.invert(rotation.apply(point)) == pytest.approx(point)


def test_a_further_rotation_comes_after_the_warp():
    box = Box(200, 300, 220, 310)
    assert WARPED.further(90).upright == Box(0, 0, 640, 560)
    assert WARPED.further(90).apply(box) == pytest.approx(Rotation(560, 640, 90).apply(WARPED.apply(box)))


def test_a_rotation_is_stored_with_or_without_its_warp():
    adapter = TypeAdapter(Rotation)
    assert adapter.validate_json(adapter.dump_json(WARPED)) == WARPED
    assert adapter.validate_json("[600, 500, 90]") == Rotation(600, 500, 90)
    assert pickle.loads(pickle.dumps(WARPED)) == WARPED
