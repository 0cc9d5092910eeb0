"""On a scan, boxes are those of the picture as it was given, however it was turned to be read."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from pagelift.layout.geometry import Box
from pagelift.layout.regions import Kind
from pagelift.pipeline.document.schema import Cell, CellPicture
from pagelift.pipeline.routing.scan import _unzoomed
from tests.fixtures import block, picture_of, write
from tests.pipeline.ocr.pages import NOTICE, small_page
from tests.pipeline.test_boxes import cells_of, draw_table

DPI = 144


def table_page():
    page = small_page(height=200)
    write(page, NOTICE, 20, 20, width=280)
    draw_table(page, left=20, top=80)
    return page


def turned(image, degrees):
    return image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def place_of(page, text, degrees):
    """In pixels of the turned picture."""
    mask = Image.new("L", picture_of(page, DPI).size, "white")
    ImageDraw.Draw(mask).rectangle(tuple(page.search_for(text)[0] * (DPI / 72)), fill="black")
    ys, xs = np.nonzero(np.asarray(turned(mask, degrees)) < 128)
    return Box(xs.min(), ys.min(), xs.max(), ys.max())


@pytest.mark.parametrize("degrees", [3, 90])
def test_cells_and_words_lie_where_they_are_printed(read, degrees):
    page = table_page()
    document = read(turned(picture_of(page, DPI), degrees), word_boxes=True)
    cells = cells_of(document)
    lines = document.pages[0].lines
    words = {word.text: word for line in lines for word in line.words}
    for text in ("Aldmouth", "4.9", "Berths"):
        printed = place_of(page, text, degrees)
        assert [name for name, cell in cells.items() if cell.locations[0].bbox.contains_centre(printed)] == [
            text
        ]
        assert words[text].bbox.overlap_ratio(printed) > 0.8
    assert words["crowns"].bbox.overlap_ratio(place_of(page, "crowns", degrees)) > 0.8
    assert (lines[0].source, lines[0].angle) == ("model", pytest.approx(degrees, abs=0.5))


def test_a_cells_picture_is_unzoomed_with_its_table():
    cell = Cell(row=0, column=0, pictures=[CellPicture(bbox=Box(20, 20, 40, 40))])
    table = _unzoomed(block(kind=Kind.TABLE, cells=[cell]), 2)
    assert table.cell_pictures[0].bbox == (10, 10, 20, 20)
