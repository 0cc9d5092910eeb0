import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from pagelift.layout.pixels.ink import find_ink, gather_blocks
from tests.fixtures import PROSE, new_pdf, picture_of, write


@pytest.fixture(scope="module")
def columns():
    page = new_pdf().new_page()
    for x, y in [(320, 300), (60, 100), (320, 100), (60, 300)]:
        write(page, PROSE, x, y, width=220)
    return page


@pytest.mark.parametrize("dpi", [100, 200])
@pytest.mark.parametrize(
    "change", [lambda image: image, ImageOps.invert], ids=["dark on light", "light on dark"]
)
def test_blocks_come_in_reading_order_with_their_size(columns, dpi, change):
    ink = find_ink(change(picture_of(columns, dpi)), dpi / 72)
    blocks = gather_blocks(ink.lines)
    corners = [edge for block in blocks for edge in block.box[:2]]
    assert corners == pytest.approx([60, 103, 60, 303, 320, 103, 320, 303], abs=3)
    assert ink.characters == pytest.approx(4 * len(PROSE.replace(" ", "")), rel=0.15)


def test_shaded_grainy_paper_with_show_through_is_blank(columns):
    ghost = np.asarray(ImageOps.mirror(picture_of(columns).convert("L"))) * 0.08
    shade = np.linspace(150, 220, ghost.shape[1])
    grain = np.random.default_rng(0).normal(0, 3, ghost.shape)
    assert find_ink(Image.fromarray((ghost + shade + grain).astype(np.uint8)), 2).extent is None


def test_one_short_word_is_not_blank():
    page = new_pdf().new_page()
    write(page, "Yes", 300, 300, size=10)
    assert find_ink(picture_of(page), 150 / 72).extent is not None


@pytest.mark.parametrize("size", [(1, 1), (8, 4), (1, 5000)])
def test_degenerate_images_are_blank(size):
    assert find_ink(Image.new("RGB", size, "white"), 1).extent is None


def test_a_scanners_border_and_punch_holes_are_blank():
    sheet = Image.new("L", (1200, 1700), 235)
    draw = ImageDraw.Draw(sheet)
    draw.rectangle((0, 0, 1199, 1699), outline=20, width=14)
    for y in (600, 1100):
        draw.ellipse((30, y, 70, y + 40), fill=10)
    assert find_ink(sheet, 2).extent is None
    draw.ellipse((400, 500, 800, 900), outline=20, width=4)
    assert find_ink(sheet, 2).extent is not None


@pytest.mark.parametrize("stagger", [0, 4])
def test_a_halftone_is_no_text(stagger):
    sheet = Image.new("L", (1200, 1700), 255)
    for row, column in np.ndindex(60, 60):
        x, y = 300 + 8 * column + stagger * (row % 2), 300 + (8 - stagger // 2) * row
        ImageDraw.Draw(sheet).rectangle((x, y, x + 4, y + 4), fill=0)
    assert find_ink(sheet, 2).lines == []
