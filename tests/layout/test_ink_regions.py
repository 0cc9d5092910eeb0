"""Regions from ink alone, on a page whose text nobody has read."""

import numpy as np
import pytest
from PIL import Image

from pagelift.layout.detectors.ink import find_regions_in_ink
from pagelift.layout.geometry import Box
from pagelift.layout.pixels.raster import Raster
from pagelift.layout.regions import Kind
from tests.fixtures import PROSE, new_pdf, picture_of, png, write

ROWS = [("Ship", "Berth", "Fee"), ("Alder", "4", "120"), ("Birch", "17", "85"), ("Cedar", "9", "240")]


def report(is_ruled):
    page = new_pdf().new_page()
    page.insert_text((72, 45), "Annual report", fontsize=9)
    page.insert_text((72, 120), "Harbour Dues", fontsize=22)
    write(page, PROSE, 72, 150, width=210)
    write(page, PROSE, 310, 150, width=210)
    for row, cells in enumerate(ROWS):
        for column, text in enumerate(cells):
            corner = (72 + 120 * column, 360 + 20 * row)
            page.insert_text((corner[0] + 8, corner[1] + 14), text, fontsize=11)
            if is_ruled:
                page.draw_rect((*corner, corner[0] + 120, corner[1] + 20), width=0.7)
    blotches = np.random.default_rng(0).integers(0, 200, (30, 50, 3), dtype=np.uint8)
    photograph = Image.fromarray(blotches).resize((500, 300), Image.Resampling.BICUBIC)
    page.insert_image((72, 500, 322, 650), stream=png(photograph))
    return Raster(picture_of(page, 144), 2)


@pytest.mark.parametrize("is_ruled", [False, True])
def test_each_part_of_a_page_is_one_region_in_reading_order(is_ruled):
    raster = report(is_ruled)
    regions = find_regions_in_ink(raster.image, Box(0, 0, 595, 842), raster.ink())
    expected = [
        (Kind.PAGE_HEADER, Box(74, 40, 120, 44)),
        (Kind.HEADING, Box(76, 108, 200, 118)),
        (Kind.PARAGRAPH, Box(74, 156, 250, 200)),
        (Kind.PARAGRAPH, Box(312, 156, 490, 200)),
        (Kind.TABLE, Box(82, 368, 335, 432)),
        (Kind.FIGURE, Box(80, 508, 314, 642)),
    ]
    assert [region.kind for region in regions] == [kind for kind, _ in expected]
    assert all(
        core.overlap_ratio(region.box) == 1 for region, (_, core) in zip(regions, expected, strict=True)
    )


def test_a_part_of_a_page_keeps_the_pages_coordinates():
    raster = report(is_ruled=False)
    part = Box(300, 60, 560, 350)
    (region,) = find_regions_in_ink(raster.crop(part), part, raster.ink().part(part))
    assert (region.box.x0, region.box.y0) == pytest.approx((310, 153), abs=3)


def test_a_blank_page_has_none():
    raster = Raster(Image.new("RGB", (200, 200), "white"), 1)
    assert find_regions_in_ink(raster.image, Box(0, 0, 200, 200), raster.ink()) == []
