import textwrap
from dataclasses import replace

import pytest

from pagelift.layout.drawings import Drawing, Segment, Shape
from pagelift.layout.geometry import Box
from pagelift.layout.regions import Grid, Kind, Region
from pagelift.layout.repair import mended
from pagelift.layout.text.page_text import PageText
from pagelift.layout.text.words import box_of
from pagelift.pipeline.builders.blocks import blocks_from
from tests.fixtures import PROSE
from tests.layout.plain import PAGE, stroke, words

SELLER = ["Thistle Joinery", "8 Sawpit Lane", "Larkfield LK2 4QT"]
BUYER = ["Harbour Bakery", "1 Quayside Road", "Stoke Ferry SF1 9AB"]


def column(lines, x, top=100, step=12, **fields):
    return [word for at, line in enumerate(lines) for word in words(line, x, top + step * at, **fields)]


def read(regions, page_words, **fields):
    regions = [each.region for each in mended(regions, PageText(PAGE, page_words, **fields))]
    return blocks_from(page_words, regions, 1)


def texts_of_one_region(page_words, kind=Kind.PARAGRAPH, grid=None, **fields):
    return [block.text for block in read([Region(kind, box_of(page_words), grid)], page_words, **fields)]


@pytest.mark.parametrize("shift", [0, 5])
def test_two_addresses_in_one_region_stay_whole(shift):
    page_words = column(SELLER, 50) + column(BUYER, 350, top=100 + shift)
    assert texts_of_one_region(page_words) == ["\n".join(SELLER), "\n".join(BUYER)]


def test_two_columns_of_prose_under_one_wide_line_are_not_read_across():
    lines = textwrap.wrap(PROSE, 40)
    wide = "Notes that the harbour office wrote for all its clerks, and for the auditor too"
    page_words = words(wide, 50, 88) + column(lines[:4], 50) + column(lines[4:], 270)
    assert " ".join(texts_of_one_region(page_words)) == f"{wide} {PROSE}"


@pytest.mark.parametrize(
    ("labels", "values"),
    [
        (["Client:", "Agent:", "Port:"], ["Harbour Bakery", "Thistle Joinery", "Larkfield"]),
        (["Subtotal", "Tax", "Total"], ["120.00", "24.00", "144.00"]),
        (["Invoice number", "Issued", "Terms"], ["TJ-0417", "12 May 2025", "Thirty days"]),
    ],
)
def test_labels_stay_with_their_values(labels, values):
    rows = "\n".join(f"{label} {value}" for label, value in zip(labels, values, strict=True))
    assert texts_of_one_region(column(labels, 50) + column(values, 180)) == [rows]


def test_labels_and_values_in_regions_of_their_own_are_joined():
    labels, values = column(["Client:", "Port:"], 50), column(["Harbour Bakery", "Larkfield"], 150)
    regions = [Region(Kind.PARAGRAPH, box_of(part)) for part in (labels, values)]
    assert [block.text for block in read(regions, labels + values)] == [
        "Client: Harbour Bakery\nPort: Larkfield"
    ]


def test_a_row_of_headings_is_parted_over_its_blocks():
    heads = words("Seller", 50, 85) + words("Buyer", 350, 85)
    parts = [heads, column(SELLER, 50), column(BUYER, 350)]
    blocks = read(
        [Region(Kind.PARAGRAPH, box_of(part)) for part in parts], [w for part in parts for w in part]
    )
    assert [block.text for block in blocks] == ["Seller", "\n".join(SELLER), "Buyer", "\n".join(BUYER)]


GRID = Grid([103, 115], [300])


@pytest.mark.parametrize(
    ("left", "right"),
    [(SELLER, BUYER), (["alder, 31", "ash, 45, 47", "bark, 9"], ["elm, 40", "fungi, 92-95", "oak, 13"])],
)
def test_addresses_and_an_index_are_no_table(left, right):
    page_words = column(left, 50) + column(right, 350)
    assert texts_of_one_region(page_words, Kind.TABLE, GRID) == ["\n".join(left), "\n".join(right)]


def test_a_table_of_names_and_streets_stays_a_table():
    page_words = column(["Name", "Thistle", "Harbour"], 50) + column(
        ["Office", "8 Mill Lane", "1 Quay Road"], 350
    )
    (text,) = texts_of_one_region(page_words, Kind.TABLE, GRID)
    assert text == "Name\tOffice\nThistle\t8 Mill Lane\nHarbour\t1 Quay Road"


def chart_with_text():
    bars = [Box(100 + 40 * at, 200 - 30 * at, 120 + 40 * at, 260) for at in range(3)]
    drawings = [Drawing(bar, [Segment(Shape.RECTANGLE, bar)], is_filled=True, fill=(0, 0, 1)) for bar in bars]
    labels = words("2023 2024 2025", 100, 272, size=8)
    note = column(["Ships came in more often", "in each of the three years"], 300, top=160)
    note = [replace(word, paragraph=1) for word in note]
    return labels + note, [*drawings, stroke(90, 260, 220, 260)]


def test_a_text_box_beside_a_chart_leaves_the_figure_and_its_labels_stay():
    page_words, drawings = chart_with_text()
    figure, text = read([Region(Kind.FIGURE, Box(80, 120, 500, 280))], page_words, drawings=drawings)
    assert (figure.kind, figure.text.split()) == (Kind.FIGURE, ["2023", "2024", "2025"])
    assert figure.bbox.x1 < 300
    assert text.text == "Ships came in more often in each of the three years"


def test_a_figure_with_a_caption_keeps_its_size():
    page_words, drawings = chart_with_text()
    caption = words("Figure 1. Ships", 80, 295)
    regions = [Region(Kind.FIGURE, Box(80, 120, 500, 280)), Region(Kind.CAPTION, box_of(caption))]
    blocks = read(regions, page_words + caption, drawings=drawings)
    assert [block.bbox for block in blocks if block.kind is Kind.FIGURE] == [Box(80, 120, 500, 280)]


def test_a_note_beside_totals_is_no_column_of_theirs():
    note = words("Payment is due within thirty days.", 50, 100)
    totals = column(["Subtotal", "Tax", "Total"], 350) + column(["120.00", "24.00", "144.00"], 450)
    texts = texts_of_one_region(note + totals, Kind.TABLE, Grid([103, 115], [300, 430]))
    assert texts == ["Payment is due within thirty days.", "Subtotal\t120.00\nTax\t24.00\nTotal\t144.00"]
