from itertools import product

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pagelift.layout.geometry import Box
from pagelift.layout.regions import Grid, Kind, Region
from pagelift.pipeline.readers.pdf.text_layer import read_layer
from tests.fixtures import PROSE, new_pdf, write
from tests.pipeline.builders.table_pages import (
    FIGURES,
    LEFT,
    TOP,
    fill,
    frame,
    read,
    rows_of,
    rule,
    seen,
    slots,
    spans_of,
)


@pytest.fixture
def page():
    return new_pdf().new_page()


def test_missing_rules_make_spans_in_a_table_that_the_model_missed(page):
    fill(page, ["Port|Cargo", "|Coal|Salt", "Leith|1|2", "|3|"])
    for box in (slots(0, 0, 2), slots(0, 1, 1, 2), slots(2, 0, 2)):
        page.draw_rect(box)
    frame(page, (1, 2, 3), (1, 2))
    (table,) = read(page, Region(Kind.PARAGRAPH, slots(0, 0, 2, 2)))
    assert rows_of(table) == ["Port|Cargo", "Coal|Salt", "Leith|1|2", "3|"]
    assert spans_of(table) == [(0, 0, 2, 1), (0, 1, 1, 2), (2, 0, 2, 1)]
    assert {cell.row for cell in table.cells if cell.header} == {0, 1}


def test_a_ruled_cell_keeps_its_lines_and_an_empty_row_stays(page):
    fill(page, ["港口|货物", "上海|煤炭和", "|食盐", "宁波|茶叶"], font="china-s")
    frame(page, (0, 3, 4), (0, 1))
    page.draw_rect(slots(1, 0, 2))
    page.draw_rect(slots(1, 1, 2))
    assert rows_of(*read(page, seen(4, 2))) == ["港口|货物", "上海|煤炭和食盐", "宁波|茶叶", "|"]


def test_shaded_cells_count_as_ruled(page):
    for (row, rows), column in product([(0, 2), (2, 1), (3, 1)], (0, 1)):
        page.draw_rect(slots(row, column, rows), color=None, fill=(0.9 - row / 10, 0.9, 0.9 - column / 5))
    fill(page, ["Home|Ships", "Port|Moored", "Leith|12", "Hull|7"])
    assert rows_of(*read(page, seen(4, 2))) == ["Home Port|Ships Moored", "Leith|12", "Hull|7"]


def test_a_heading_spans_its_short_rule(page):
    fill(page, ["|Cargo", *FIGURES])
    for above in (0, 2, 5):
        rule(page, above)
    rule(page, 1, column=1, columns=2)
    (table,) = read(page, seen(5, 3))
    assert rows_of(table) == ["Port|Cargo", "Ships|Tons", *FIGURES[1:]]
    assert spans_of(table) == [(0, 0, 2, 1), (0, 1, 1, 2)]


def test_a_heading_spans_the_columns_that_it_is_centred_on(page):
    fill(page, ["||Cargo", "Port|Coal|Salt|Wool", "Leith|1|2|3", "Hull|4|5|6"])
    assert (0, 1, 1, 3) in spans_of(*read(page, seen(4, 4)))


def test_rules_around_a_group_of_rows_do_not_merge_them(page):
    fill(page, [*FIGURES, "Total|50|1243"])
    for row, rows in [(0, 1), (1, 3), (4, 1)]:
        for column in range(3):
            page.draw_rect(slots(row, column, rows))
    assert rows_of(*read(page, seen(5, 3))) == [*FIGURES, "Total|50|1243"]


def test_a_wrapped_label_is_one_cell(page):
    fill(page, [*FIGURES, "Smaller harbours||", "and piers|2|10"])
    assert rows_of(*read(page, seen(6, 3))) == [*FIGURES, "Smaller harbours and piers|2|10"]


def test_a_typewritten_table_loses_its_leaders_and_rules(page):
    lines = ["Port        Ships  Tons", "-" * 23, "Leith ..... 1,200 3,400", "Hull.......   700   950"]
    fill(page, [*lines, "Cork . . . .   31   ...", "York ......     5     6"], font="cour")
    table = read(page, Region(Kind.TABLE, slots(0, 0, 6, 2), Grid([], [])))
    assert rows_of(*table) == [
        "Port|Ships|Tons",
        "Leith|1,200|3,400",
        "Hull|700|950",
        "Cork|31|...",
        "York|5|6",
    ]


def test_a_currency_sign_stays_with_its_amount(page):
    fill(page, ["Port|Dues", "Leith|$           12", "Hull|$           70", "Cork|$           31"])
    assert rows_of(*read(page, seen(4, 2)))[1] == "Leith|$ 12"


def test_captions_and_notes_leave_the_table_and_part_two_tables(page):
    fill(page, ["Table 1. Arrivals", *FIGURES, "Table 2. Departures", *FIGURES, "Source: the harbour office"])
    blocks = read(page, seen(11, 3))
    assert [block.kind for block in blocks] == [Kind.CAPTION, Kind.TABLE] * 2 + [Kind.PARAGRAPH]
    assert rows_of(blocks[1]) == rows_of(blocks[3]) == FIGURES


def test_a_header_that_the_model_left_out_is_taken_in(page):
    fill(page, FIGURES)
    for above in (0, 1, 4):
        rule(page, above)
    assert rows_of(*read(page, Region(Kind.HEADING, slots(0, 0, 1, 3)), seen(3, 3, row=1))) == FIGURES


def test_one_lattice_is_one_table(page):
    fill(page, FIGURES)
    frame(page, range(4), range(3))
    assert rows_of(*read(page, seen(2, 3), seen(2, 3, row=2))) == FIGURES


def test_two_lattices_are_two_tables(page):
    for column in (0, 3):
        fill(page, ["Port|Ships", "Leith|12", "Hull|7"], column=column)
        frame(page, range(3), (column, column + 1))
    assert [len(table.cells) for table in read(page, seen(3, 5))] == [6, 6]


def test_framed_prose_is_no_table(page):
    write(page, PROSE, LEFT + 4, TOP + 4, width=260)
    page.draw_rect(slots(0, 0, 8, 3))
    assert [(block.kind, block.text) for block in read(page, seen(8, 3))] == [(Kind.PARAGRAPH, PROSE)]


def test_a_chart_is_no_table(page):
    fill(page, ["40", "30", "20", "10", "0", "|May|June|July|August"])
    page.draw_polyline([(200, 170), (300, 110), (500, 150)])
    assert [block.kind for block in read(page, seen(6, 5))] == [Kind.FIGURE]


TEXTS = st.sampled_from(["", "", "7", "1,200", "Leith", "and piers", "A heading that runs over a gutter"])
BOXES = st.tuples(st.integers(0, 4), st.integers(0, 2), st.integers(1, 3), st.integers(1, 3))


@settings(max_examples=40, deadline=None)
@given(st.lists(st.lists(TEXTS, max_size=4), max_size=6), st.lists(BOXES, max_size=10))
def test_cells_tile_the_grid_and_no_letter_is_lost(rows, boxes):
    page = new_pdf().new_page()
    fill(page, ["|".join(row) for row in rows])
    for box in boxes:
        page.draw_rect(slots(*box))
    blocks = read(page, seen(6, 5))
    found = "".join(block.text for block in blocks)
    written = "".join(word.text for word in read_layer(page).visible)
    assert sorted("".join(found.split())) == sorted(written)
    for cells in (block.cells for block in blocks if block.cells):
        covered = sorted(
            (c.row + down, c.column + across)
            for c in cells
            for down, across in product(range(c.row_span), range(c.column_span))
        )
        assert covered == list(product(range(covered[-1][0] + 1), range(covered[-1][1] + 1)))
        assert cells == sorted(cells, key=lambda cell: (cell.row, cell.column))


@pytest.mark.parametrize("angle", [90, 270])
def test_a_table_on_its_side_among_upright_text(page, angle):
    table = new_pdf().new_page(width=500, height=300)
    fill(table, FIGURES)
    frame(table, range(4), range(3))
    page.show_pdf_page(pymupdf.Rect(0, 100, 300, 600), table.parent, rotate=angle)
    write(page, PROSE, 320, 100, width=200)
    outline = Box.around(drawing.box for drawing in read_layer(page).drawings)
    found = next(block for block in read(page, Region(Kind.TABLE, outline)) if block.kind is Kind.TABLE)
    assert rows_of(found) == FIGURES
