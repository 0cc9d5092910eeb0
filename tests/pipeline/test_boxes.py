"""Cells, lines and words have their boxes on the page as displayed."""

import pymupdf
import pytest

from pagelift.pipeline import Box, Document, Parser
from pagelift.pipeline.render.mineru.items import items_by_page
from pagelift.pipeline.render.mineru.middle import middle
from tests.fixtures import PROSE, new_pdf, prose_pdf, saved, write

ROWS = [
    ("Harbour", "Berths", "Depth"),
    ("Aldmouth", "120", "6.5"),
    ("Brill", "48", "3.2"),
    ("Corve", "75", "4.9"),
]


def draw_table(page, rows=ROWS, left=72, top=300, width=90, height=24):
    for row, texts in enumerate(rows):
        for column, text in enumerate(texts):
            x = left + column * width
            y = top + row * height
            page.draw_rect((x, y, x + width, y + height), width=0.7)
            page.insert_text((x + 6, y + 16), text, fontname="helv" if row else "hebo")


def printed_box(page, text):
    return Box(*page.search_for(text)[0] * page.rotation_matrix)


def cells_of(document):
    (table,) = (block for block in document.blocks if block.cells)
    return {"".join(span.text for span in cell.spans): cell for cell in table.cells}


def placed(source, degrees=0, scale=1):
    """The page, drawn turned and scaled on another."""
    pdf = new_pdf()
    size = source[0].rect * pymupdf.Matrix(degrees) * scale
    page = pdf.new_page(width=size.width, height=size.height)
    page.show_pdf_page(page.rect, source, rotate=degrees)
    return pdf


def table_pdf():
    pdf = prose_pdf()
    draw_table(pdf[0])
    return pdf


def test_a_cell_has_the_box_of_its_rulings(convert):
    (place,) = cells_of(convert(table_pdf()))["48"].locations
    assert place.page == 1
    assert place.bbox == pytest.approx((162, 348, 252, 372), abs=1)


@pytest.mark.parametrize(("degrees", "scale", "rotation"), [(0, 1, 90), (90, 1, 0), (270, 1, 180), (0, 4, 0)])
def test_boxes_follow_rotation_and_scale(convert, degrees, scale, rotation):
    pdf = placed(table_pdf(), degrees, scale)
    pdf[0].set_rotation(rotation)
    document = convert(pdf, word_boxes=True)
    cells = cells_of(document)
    lines = {line.text: line for line in document.pages[0].lines}
    for text in ("Aldmouth", "4.9", "Berths"):
        printed = printed_box(pdf[0], text)
        assert [name for name, cell in cells.items() if cell.locations[0].bbox.contains_centre(printed)] == [
            text
        ]
        assert lines[text].words[0].bbox.overlap_ratio(printed) > 0.95
        assert (lines[text].angle, lines[text].font_size) == pytest.approx(
            ((degrees - rotation) % 360, 11 * scale)
        )


@pytest.mark.parametrize("degrees", [90, 270])
def test_the_cells_of_a_table_on_its_side(convert, degrees):
    table = new_pdf()
    draw_table(table.new_page(width=290, height=116), left=10, top=10)
    pdf = prose_pdf()
    write(pdf[0], PROSE, 72, 640)
    pdf[0].show_pdf_page(pymupdf.Rect(100, 280, 216, 570), table, rotate=degrees)
    cells = cells_of(convert(pdf))
    for text in ("Aldmouth", "4.9", "Berths"):
        printed = printed_box(pdf[0], text)
        assert [name for name, cell in cells.items() if cell.locations[0].bbox.contains_centre(printed)] == [
            text
        ]


def test_a_joined_table_keeps_each_cells_page(convert):
    pdf = prose_pdf()
    draw_table(pdf[0], top=690)
    draw_table(pdf.new_page(), [ROWS[0], ("Dunn", "31", "2.8"), ("Esk", "64", "5.1")], top=60)
    write(pdf[1], PROSE, 72, 300)
    pdf[1].set_rotation(90)
    cells = cells_of(convert(pdf))
    assert [cells[text].locations[0].page for text in ("Corve", "Dunn")] == [1, 2]
    assert cells["Dunn"].locations[0].bbox.contains_centre(printed_box(pdf[1], "Dunn"))


def test_lines_are_kept_only_on_request(convert, tmp_path):
    pdf = prose_pdf()
    assert '"lines"' not in convert(pdf).to_json()
    document = Document.load(convert(pdf, word_boxes=True).save(tmp_path / "out").with_suffix(".json"))
    lines = document.pages[0].lines
    assert [line.text for line in lines] == pdf[0].get_text().splitlines()
    assert [word.text for line in lines for word in line.words] == pdf[0].get_text().split()


def test_lines_are_in_reading_order(convert):
    pdf = new_pdf()
    page = pdf.new_page()
    for x, opening in [(310, "Second."), (72, "First.")]:
        write(page, f"{opening} {PROSE}", x, 120, width=210)
    document = convert(pdf, word_boxes=True)
    words = " ".join(line.text for line in document.pages[0].lines).split()
    assert words == f"First. {PROSE} Second. {PROSE}".split()


def test_minerus_middle_json_has_the_printed_lines(convert):
    pdf = prose_pdf()
    document = convert(pdf, word_boxes=True)
    tree = middle(document.pages, items_by_page(document.blocks, document.pages), "pipeline")
    (node,) = tree["pdf_info"][0]["para_blocks"]
    assert [line["spans"][0]["content"] for line in node["lines"]] == pdf[0].get_text().splitlines()


def test_each_chinese_character_is_a_word(convert):
    pdf = prose_pdf()
    pdf[0].insert_htmlbox((72, 400, 500, 500), "泊位费为1200元")
    line = convert(pdf, word_boxes=True).pages[0].lines[-1]
    assert line.text == "泊位费为1200元"
    assert [word.text for word in line.words] == ["泊", "位", "费", "为", "1200", "元"]


def test_a_journal_without_lines_is_not_resumed_with_them(text_parser: Parser, tmp_path):
    path = saved(prose_pdf(2), tmp_path / "a.pdf")
    journal = tmp_path / "journal"
    assert text_parser.submit(path, journal=journal).result().pages[0].lines is None
    assert text_parser.submit(path, journal=journal, word_boxes=True).result().pages[0].lines
