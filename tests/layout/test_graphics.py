import cv2
import numpy as np
import pymupdf
import pytest
from PIL import Image

from pagelift.layout.geometry import Box
from pagelift.layout.pixels.graphics import Graphics, find_graphics
from pagelift.layout.pixels.raster import Raster
from pagelift.layout.tables.lattices import find_lattices
from pagelift.layout.tables.rulings import find_rulings

TYPE_SIZE = 10.5
DPI = 200


@pytest.fixture
def page():
    with pymupdf.open() as document:
        page = document.new_page(width=400, height=300)
        page.insert_text((40, 40), "HEADLINE OF THE DOOR", fontsize=22)
        page.insert_text(
            (40, 270), "The minimum of the summer is in the middle of the table", fontsize=TYPE_SIZE
        )
        yield page


@pytest.fixture(params=["clean", "photographed"])
def scan(request):
    def graphics_of(page):
        pixmap = page.get_pixmap(dpi=DPI)
        pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.h, pixmap.w, 3)
        if request.param == "photographed":
            light = np.linspace(0.65, 1, pixmap.w)[:, None]
            noise = np.random.default_rng(0).normal(0, 4, (pixmap.h, pixmap.w, 1))
            pixels = (cv2.GaussianBlur(pixels, (0, 0), 0.8) * light + noise).clip(0, 255).astype(np.uint8)
        words = [Box(*word[:4]) for word in page.get_text("words")]
        return find_graphics(Raster(Image.fromarray(pixels), DPI / 72), words, TYPE_SIZE)

    return graphics_of


def draw_table(page, ink=0, **stroke):
    for y in (80, 100, 120, 140):
        page.draw_line((40, y), (340, y), **stroke)
    for x in (40, 140, 240, 340):
        page.draw_line((x, 80), (x, 140), **stroke)
    for x in (45, 145, 245):
        for y in (94, 114, 134):
            page.insert_text((x, y), "Item 11", fontsize=TYPE_SIZE, color=ink)


def assert_only_the_table(graphics):
    [lattice] = find_lattices(find_rulings(graphics.drawings))
    assert lattice.xs == pytest.approx([140, 240], abs=1.5)
    assert lattice.ys == pytest.approx([100, 120], abs=1.5)
    assert graphics.pictures == []
    assert graphics.tick_boxes == []


def test_text_and_a_scanner_border_are_no_graphics(page, scan):
    page.insert_text((40, 100), "一一二三口回国日一", fontname="china-s", fontsize=TYPE_SIZE)
    page.draw_rect(page.rect, width=5)
    assert scan(page) == Graphics([], [], [])


@pytest.mark.parametrize(
    "stroke",
    [{"width": 0.25}, {"width": 2}, {"width": 0.5, "color": 0.7}, {"width": 0.7, "dashes": "[1 2] 0"}],
    ids=["thin", "thick", "faint", "dotted"],
)
def test_rulings_make_a_lattice(page, scan, stroke):
    draw_table(page, **stroke)
    assert_only_the_table(scan(page))


def test_light_rulings_on_a_dark_panel(page, scan):
    page.draw_rect((25, 65, 355, 155), color=None, fill=(0.1, 0.2, 0.4))
    draw_table(page, ink=1, color=1, width=0.7)
    assert_only_the_table(scan(page))


def test_a_shaded_band_gives_its_edges(page, scan):
    page.draw_rect((40, 100, 340, 120), color=None, fill=0.85)
    page.insert_text((45, 114), "Total", fontsize=TYPE_SIZE)
    graphics = scan(page)
    horizontal = find_rulings(graphics.drawings).horizontal
    assert np.array(horizontal) == pytest.approx(np.array([(100, 40, 340), (120, 40, 340)]), abs=3)
    assert graphics.pictures == []


def test_a_photograph_is_a_picture_without_rulings(page, scan):
    texture = np.random.default_rng(0).integers(0, 256, (15, 20, 3), np.uint8)
    samples = cv2.resize(texture, (200, 150)).tobytes()
    page.insert_image((100, 80, 300, 230), pixmap=pymupdf.Pixmap(pymupdf.csRGB, 200, 150, samples, False))
    graphics = scan(page)
    assert graphics.pictures == [pytest.approx((100, 80, 300, 230), abs=5)]
    assert graphics.drawings == []


def test_tick_boxes_are_empty_ticked_or_crossed(page, scan):
    for y in (80, 110, 140):
        page.draw_rect((40, y, 50, y + 10), width=0.7)
        page.insert_text((56, y + 9), "Option", fontsize=TYPE_SIZE)
    page.draw_polyline([(42, 115), (45, 118), (53, 107)], closePath=False)
    page.draw_line((40, 140), (50, 150), width=0.7)
    page.draw_line((40, 150), (50, 140), width=0.7)
    tick_boxes = scan(page).tick_boxes
    assert [tick_box.is_ticked for tick_box in tick_boxes] == [False, True, True]
    assert tick_boxes[0].box == pytest.approx((40, 80, 50, 90), abs=1.5)


@pytest.mark.parametrize("size", [(1, 1), (3, 500), (300, 300)])
def test_a_blank_page_of_any_size_has_nothing(size):
    assert find_graphics(Raster(Image.new("RGB", size, "white"), 2), [], TYPE_SIZE) == Graphics([], [], [])


def test_digits_under_one_another_are_no_ruling(page, scan):
    for row in range(14):
        for x, number in ((60, "2005"), (160, "15.8"), (260, "12.5")):
            page.insert_text((x, 80 + 11.5 * row), number, fontsize=TYPE_SIZE)
    assert scan(page).drawings == []
