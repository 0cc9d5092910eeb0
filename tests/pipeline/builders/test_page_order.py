"""Whole pages: turned ones, columns with figures, slides, and what the document records of its file."""

import hashlib

import pytest

from pagelift.layout.regions import Region
from pagelift.pipeline import Box, Kind
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from pagelift.pipeline.vlm.verify.coverage import layer_coverage
from tests.fixtures import PROSE, block, new_pdf, prose_pdf, read_page, saved, write


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_sideways_text_is_read_upright_and_placed_as_displayed(convert, angle):
    pdf = new_pdf()
    page = pdf.new_page()
    page.insert_textbox((100, 200, 400, 500), f"{PROSE}\n\nThe end.", rotate=angle)
    document = convert(pdf)
    assert document.markdown.split() == f"{PROSE} The end.".split()
    assert (document.pages[0].width, document.pages[0].height) == (595, 842)
    assert document.blocks[0].bbox.contains_centre(Box(*page.search_for("harbour")[0]))


def test_a_turned_page_is_the_same_when_it_is_read_again(tmp_path):
    pdf = new_pdf()
    pdf.new_page().insert_textbox((100, 200, 400, 500), PROSE, rotate=90)
    source = identify(saved(pdf, tmp_path / "a.pdf"))
    first, second = (worker.analyse(source, 1, ReadOptions("text")) for _ in range(2))
    assert (first.rotation, first.blocks) == (second.rotation, second.blocks)


def test_a_rotated_page_keeps_its_crop_box(convert):
    pdf = new_pdf()
    page = pdf.new_page()
    page.insert_text((200, 500), "Inside the crop", rotate=90)
    page.insert_text((30, 500), "Outside it", rotate=90)
    page.set_cropbox((100, 150, 400, 600))
    page.set_rotation(90)
    document = convert(pdf)
    assert (document.pages[0].width, document.pages[0].height) == (450, 300)
    assert [(b.text, round(b.bbox.x0)) for b in document.blocks] == [("Inside the crop", 100)]


def test_a_rotated_page_is_not_cut_by_a_crop_box_that_it_inherits(convert):
    pdf = new_pdf()
    pdf.new_page().insert_text((300, 200), "Near the top", rotate=90)
    pdf[0].insert_text((300, 830), "Near the foot", rotate=90)
    pdf.xref_set_key(int(pdf.xref_get_key(pdf[0].xref, "Parent")[1].split()[0]), "CropBox", "[0 0 595 842]")
    pdf[0].set_rotation(90)
    assert " ".join(block.text for block in convert(pdf).blocks).count("Near the") == 2


def test_turning_a_page_ticks_no_radio_button(convert):
    page = (pdf := new_pdf()).new_page()
    group, look, kids = pdf.get_new_xref(), pdf.get_new_xref(), [pdf.get_new_xref() for _ in range(2)]
    pdf.update_object(look, "<</Subtype/Form/BBox[0 0 12 12]>>")
    pdf.update_stream(look, b" ")
    references = " ".join(f"{kid} 0 R" for kid in kids)
    pdf.update_object(group, f"<</FT/Btn/Ff 49152/T(way)/V/Sea/Kids[{references}]>>")
    for kid, name, state, x in zip(kids, ("Sea", "Air"), ("Sea", "Off"), (100, 140), strict=True):
        page.insert_text((x + 10, 620), name, rotate=90)
        looks = f"/AP<</N<</{name} {look} 0 R/Off {look} 0 R>>>>"
        pdf.update_object(
            kid, f"<</Subtype/Widget/F 4/Parent {group} 0 R/Rect[{x} 200 {x + 12} 212]/AS/{state}{looks}>>"
        )
    pdf.xref_set_key(page.xref, "Annots", f"[{references}]")
    pdf.xref_set_key(pdf.pdf_catalog(), "AcroForm", f"<</Fields[{group} 0 R]>>")
    page.set_rotation(90)
    assert " ".join(block.text for block in convert(pdf).blocks) == "☒ Sea ☐ Air"


def test_a_figure_that_overhangs_the_gutter_does_not_interleave_the_columns():
    page = new_pdf().new_page()
    for name, x, y, width in [
        ("A", 50, 100, 240),
        ("B", 50, 300, 180),
        ("C", 50, 500, 240),
        ("D", 310, 100, 240),
        ("E", 310, 500, 240),
    ]:
        write(page, f"{name} {PROSE}", x, y, width=width, size=10)
    blocks = read_page(page, Region(Kind.FIGURE, Box(250, 290, 550, 450)))
    assert "".join(found.text[:1] or "*" for found in blocks) == "ABCD*E"


def test_prose_that_the_layout_took_for_a_picture_is_recovered_and_labels_stay_with_it():
    page = new_pdf().new_page()
    page.insert_text((80, 130), "Our plan", fontsize=24)
    write(page, PROSE, 80, 200)
    page.insert_text((80, 500), "kg")
    blocks = read_page(page, Region(Kind.FIGURE, Box(60, 100, 550, 700)))
    assert [(b.kind is Kind.FIGURE, b.text) for b in blocks] == [
        (False, "Our plan"),
        (False, PROSE),
        (True, "kg"),
    ]


def test_coverage_counts_what_came_out():
    assert layer_coverage([block("ab, cd")], "abcdefgh", "", 0) == 0.5
    assert layer_coverage([block("abcd")], "ab, cd", "", 12) == 0.25


@pytest.mark.parametrize(("declared", "title"), [("Harbour rules", "Harbour rules"), ("draft3.docx", None)])
def test_the_document_records_its_hash_title_and_page_labels(convert, tmp_path, declared, title):
    pdf = prose_pdf(3)
    pdf.set_metadata({"title": declared})
    pdf.set_page_labels([{"startpage": 1, "style": "r", "firstpagenum": 4}])
    document = convert(pdf)
    assert document.sha256 == hashlib.sha256((tmp_path / "a.pdf").read_bytes()).hexdigest()
    assert (document.title, [page.label for page in document.pages]) == (title, [None, "iv", "v"])
