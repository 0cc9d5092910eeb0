"""The tables of filings, invoices, statements and data sheets."""

import pymupdf
import pytest
from PIL import Image

from pagelift.layout.detectors.text_tables import find_tables
from pagelift.layout.regions import Grid, Kind, Region
from pagelift.layout.text.runs import runs_of
from pagelift.pipeline import Document
from pagelift.pipeline.readers.pdf.text_layer import read_layer
from pagelift.pipeline.render.mineru.content import html_of
from pagelift.pipeline.render.tables import render_table
from pagelift.pipeline.saved import inventory_of
from tests.fixtures import new_pdf, png
from tests.pipeline.builders.table_pages import FIGURES, fill, frame, read, rows_of, rule, seen, slots


@pytest.fixture
def page():
    return new_pdf().new_page()


def put(page, text, x, row, size=9, is_flush_right=False):
    if is_flush_right:
        x -= pymupdf.get_text_length(text, fontsize=size)
    page.insert_text((x, slots(row, 0).y0 + 11), text, fontsize=size)


def header_of(table):
    return sorted({cell.row for cell in table.cells if cell.header})


@pytest.mark.parametrize(
    ("rows", "header"),
    [
        (FIGURES, [0]),
        (FIGURES[1:], []),
        (["Pin|Name|Use", "1|GND|Ground", "2|CSB|Select", "3|SDI|Input"], [0]),
        (["1|GND|Ground", "2|CSB|Select", "3|SDI|Input"], []),
        (["Port|2023|2024", "Leith|12|340", "Hull|7|95"], [0]),
        (["Size|10|20", "Small|1.50|2.80", "Large|2.90|5.40"], [0]),
        (["Subtotal|$100.00", "Tax|$10.00", "Total|$110.00"], []),
        (["Maker|Acme", "Model|Rover", "Colour|Green"], []),
        (["Holder|Mary Stone", "Account|12345678", "Since|01.05.24", "Branch|Leith"], []),
        (["Term|Meaning", "Berth|Mooring", "Hull|Body"], [0]),
        (["Name:|Ann|Town:|Leith", "Role:|Clerk|Team:|Docks", "Desk:|North|Shift:|Early"], []),
    ],
)
def test_data_is_never_a_header(page, rows, header):
    width = rows[0].count("|") + 1
    fill(page, rows)
    frame(page, range(len(rows)), range(width))
    assert header_of(*read(page, seen(len(rows), width))) == header


def test_shading_makes_a_header_of_numbers(page):
    page.draw_rect(slots(0, 0, 1, 3), color=None, fill=(0.8, 0.8, 0.8))
    fill(page, ["Zone|1|2", "Adult|12|18", "Child|6|9"])
    frame(page, range(3), range(3))
    assert header_of(*read(page, seen(3, 3))) == [0]


def test_markdown_shows_no_header_where_there_is_none(page):
    fill(page, FIGURES[1:])
    (table,) = read(page, seen(3, 3))
    assert render_table(table.cells, "auto").startswith("|  |  |  |\n| --- | --- | --- |\n| Leith |")
    assert "<th" not in render_table(table.cells, "html")


def test_a_filing_keeps_its_first_section_out_of_the_header(page):
    rows = ["|This year|Last year", "Sales:||", "Coal|96,388|104,429", "Salt|20,766|19,516", "Wool|117|123"]
    fill(page, rows)
    rule(page, 1, column=1, columns=2)
    for above in (2, 3, 4):
        rule(page, above)
    (table,) = read(page, seen(5, 3))
    assert (rows_of(table), header_of(table)) == (rows, [0])


def test_a_currency_sign_goes_with_the_amount_on_its_right(page):
    fill(page, ["Port", "Leith", "Hull", "Cork"])
    for row, amounts in enumerate([("Dues", "Fines"), ("1,200", "35"), ("700", "8"), ("310", "12")]):
        put(page, amounts[0], 260, row, is_flush_right=True)
        put(page, amounts[1], 340, row, is_flush_right=True)
    put(page, "$", 180, 1)
    put(page, "$", 264, 1)
    assert rows_of(*read(page, seen(4, 3)))[1] == "Leith|$ 1,200|$ 35"


def test_a_currency_sign_after_its_amount_stays_there(page):
    rows = ["Port|Dues|Ships", "Leith|12,00 £|3", "Hull|7,50 £|4", "Cork|3,10 £|5"]
    fill(page, rows)
    assert rows_of(*read(page, seen(4, 3))) == rows


def test_headings_above_the_box_are_taken_in(page):
    fill(page, FIGURES)
    assert rows_of(*read(page, Region(Kind.PARAGRAPH, slots(0, 0, 1, 3)), seen(3, 3, row=1))) == FIGURES


def test_a_label_that_the_box_cuts_stays_whole(page):
    rows = [*FIGURES[:2], "All small harbours||", *FIGURES[2:]]
    for row, line in enumerate(rows):
        for column, text in enumerate(line.split("|")):
            put(page, text, slots(row, column).x0 + (4 if row == 2 else 18), row)
    box = slots(0, 0, 5, 3)._replace(x0=116)
    assert rows_of(*read(page, Region(Kind.TABLE, box, seen(5, 3).grid))) == rows


def test_a_title_leaves_its_table(page):
    put(page, "Arrivals", 104, 0, size=13)
    fill(page, FIGURES, row=1)
    title, table = read(page, seen(5, 3))
    assert (title.kind, title.text, rows_of(table)) == (Kind.HEADING, "Arrivals", FIGURES)


@pytest.mark.parametrize(
    ("rows", "x", "is_flush_right"),
    [
        (
            ["Date|Entry|Sum", "02.04.2024|Dues paid|31", "05.04.2024|New rope|48", "11.04.2024|Tar|18"],
            104,
            False,
        ),
        (["Qty|Part|Sum", "2|Brass hinge|31", "120|Wood screw|48", "14|Door handle|18"], 149, True),
    ],
)
def test_columns_stay_apart_across_a_narrow_gap(page, rows, x, is_flush_right):
    for row, line in enumerate(rows):
        first, second, third = line.split("|")
        put(page, first, x, row, is_flush_right=is_flush_right)
        put(page, second, 153, row)
        put(page, third, 300, row)
    assert rows_of(*read(page, Region(Kind.TABLE, slots(0, 0, 4, 3), Grid([], [280])))) == rows


def test_a_label_with_a_number_is_one_cell(page):
    rows = ["Place|Ships", "1 Dock Road|12", "2 Quay Side|7", "3 Pier Head|31"]
    fill(page, rows)
    assert rows_of(*read(page, seen(4, 2))) == rows


def test_fields_and_totals_are_parted_from_the_items(page):
    for row, (label, value) in enumerate([("Number:", "A-209"), ("Issued:", "14 May")]):
        put(page, label, 104, row)
        put(page, value, 160, row)
    fill(page, FIGURES[:1], row=3, font="hebo")
    fill(page, FIGURES[1:], row=4)
    for row, (label, value) in enumerate([("Net", "1243"), ("Gross", "1300")], 7):
        put(page, label, 240, row)
        put(page, value, 284, row)
    tables = list(map(rows_of, read(page, seen(9, 3))))
    assert tables == [["Number:|A-209", "Issued:|14 May"], FIGURES, ["Net|1243", "Gross|1300"]]


@pytest.mark.parametrize(("rulings", "count"), [([(0, 2), (2, 2)], 2), ([(0, 4)], 1), ([], 1)])
def test_tables_side_by_side_are_told_by_their_rulings(page, rulings, count):
    fill(page, ["Port|Ships|Cargo|Tons", "Leith|12|Coal|340", "Hull|7|Salt|95"])
    for column, columns in rulings:
        rule(page, 1, column, columns)
    assert [block.kind for block in read(page, seen(3, 4))] == [Kind.TABLE] * count


def test_tables_side_by_side_each_follow_their_caption(page):
    fill(page, ["Table 1. Ships||Table 2. Cargo"])
    fill(page, ["Port|Ships|Cargo|Tons", "Leith|12|Coal|340", "Hull|7|Salt|95"], row=2)
    captions = [Region(Kind.CAPTION, slots(0, column)) for column in (0, 2)]
    blocks = read(page, *captions, Region(Kind.TABLE, slots(2, 0, 3, 4), Grid([], [])))
    assert [block.text[:7] for block in blocks] == ["Table 1", "Port\tSh", "Table 2", "Cargo\tT"]


def test_a_lone_heading_above_the_box_is_taken_in(page):
    fill(page, ["|Tons"], font="hebo")
    fill(page, ["Leith|340", "Hull|95", "Cork|808"], row=1)
    (table,) = read(page, seen(3, 2, row=1))
    assert (rows_of(table)[0], header_of(table)) == ("|Tons", [0])


def test_debits_and_credits_are_found_without_the_model(page):
    rows = ["Day|Out|In", "Monday|44.10|", "Tuesday||19.99", "Thursday|23.00|", "Friday||80.00"]
    fill(page, rows)
    assert rows_of(*read(page, *find_tables(list(runs_of(read_layer(page).words)), []))) == rows


def test_an_item_keeps_the_lines_of_its_description(page):
    fill(page, ["No.|Description|Sum", "1|Rope|31.00", "|Ten metres|", "2|Tar|48.00", "3|Oars|18.00"])
    (table,) = read(page, seen(5, 3))
    assert "| 1 | Rope<br>Ten metres | 31.00 |" in render_table(table.cells, "pipe")


def test_a_wrapped_cell_has_no_line_ends(page):
    fill(page, ["Port|Owner", "Leith|The harbour board of", "|Scotland", "Hull|Crown"])
    frame(page, (0, 3), (0, 1))
    page.draw_rect(slots(1, 0, 2))
    page.draw_rect(slots(1, 1, 2))
    assert "| The harbour board of Scotland |" in render_table(read(page, seen(4, 2))[0].cells, "pipe")


def test_pictures_stay_in_their_cells(page, convert, tmp_path):
    fill(page, ["Part|Picture|Count"])
    frame(page, [0], range(3))
    for row, (name, colour) in zip((1, 4), [("Plate", "red"), ("Knob", "blue")], strict=True):
        fill(page, [f"{name}||{row}"], row=row + 1)
        page.insert_image(slots(row, 1, 3).grown(-4), stream=png(Image.new("RGB", (80, 40), colour)))
        for column in range(3):
            page.draw_rect(slots(row, column, 3))
    document = convert(page.parent)
    (table,) = document.blocks
    paths = ["images/page-1-1.png", "images/page-1-2.png"]
    assert f"| Knob | ![]({paths[1]}) | 4 |" in document.markdown
    assert f'<td><img src="{paths[0]}" alt=""></td>' in document.to_markdown(tables="html")
    assert "<img" not in html_of(table)
    for size in (100, 1000):
        chunks = "".join(chunk.text for chunk in document.chunks(size=size, tables="html"))
        assert [chunks.count(path) for path in paths] == [1, 1]
    saved = document.save(tmp_path / "out").with_suffix(".json")
    assert Document.load(saved).images.keys() == inventory_of(saved.read_bytes()).images == set(paths)
    assert Image.open(saved.parent / paths[1]).getpixel((20, 20)) == (0, 0, 255)
