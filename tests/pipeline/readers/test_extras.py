"""What a PDF holds beside its pages' own content: files, XFA forms and annotations."""

import pymupdf
import pytest

from pagelift.pipeline import Kind
from tests.fixtures import PROSE, new_pdf, prose_pdf, write

SHEET = f"This is sheet 1. {PROSE}"


def findings(document):
    return [(finding.code, finding.severity) for page in document.pages for finding in page.findings]


def test_attachments_are_named(convert):
    pdf = prose_pdf(2)
    pdf.embfile_add("annex", b"a", filename="annex.xlsx", ufilename="annex.xlsx")
    pdf[1].add_file_annot((20, 20), b"b", "minutes.txt")
    document = convert(pdf)
    assert (document.status, findings(document)) == ("complete", [("attachments", "info")] * 2)
    assert "annex.xlsx" in document.pages[0].warnings[0] and "minutes.txt" in document.pages[1].warnings[0]


@pytest.mark.parametrize(
    ("text", "needs_rendering", "is_lost"),
    [(PROSE, "true", True), ("Please open this in Adobe Reader.", "null", True), (PROSE, "false", False)],
)
def test_only_a_dynamic_xfa_form_is_a_loss(convert, text, needs_rendering, is_lost):
    pdf = new_pdf()
    write(pdf.new_page(), text, 72, 120)
    pdf.xref_set_key(pdf.pdf_catalog(), "AcroForm", "<</Fields[]/XFA[(template)(a)]>>")
    pdf.xref_set_key(pdf.pdf_catalog(), "NeedsRendering", needs_rendering)
    assert findings(convert(pdf)) == ([("xfa_unread", "loss")] if is_lost else [])


@pytest.mark.parametrize("box", [(200, 135, 350, 150), (480, 150, 590, 165)], ids=["over", "beside"])
def test_a_text_box_is_a_note_apart(convert, box):
    pdf = prose_pdf()
    pdf[0].add_freetext_annot(box, "wrong figure", text_color=(1, 0, 0))
    document = convert(pdf)
    assert [block.text for block in document.blocks] == [SHEET, "wrong figure"]
    assert (document.blocks[1].kind, document.pages[0].coverage) == (Kind.FOOTNOTE, 1)


def test_what_was_typed_on_a_form_stays_in_its_place(convert):
    pdf = prose_pdf()
    pdf[0].insert_text((72, 300), "Signed by")
    pdf[0].draw_line((125, 302), (200, 302))
    pdf[0].insert_text((205, 300), "for the office.")
    pdf[0].add_freetext_annot((126, 291, 200, 305), "Ada Lindqvist")
    assert "Signed by Ada Lindqvist for the office." in convert(pdf).markdown


def test_a_comment_is_a_note_unless_it_is_hidden(convert):
    pdf = prose_pdf()
    page = pdf[0]
    page.add_highlight_annot(page.search_for("auditor")[0]).set_info(content="Which\rone?")
    page.add_text_annot((20, 20), "Withdrawn").set_flags(pymupdf.PDF_ANNOT_IS_HIDDEN)
    assert convert(pdf).markdown == f"{SHEET}\n\nWhich one?\n"


def test_a_comment_in_rich_text_or_on_a_stamp_is_a_note(convert):
    pdf = prose_pdf()
    page = pdf[0]
    rich = page.add_text_annot((530, 120), "")
    pdf.xref_set_key(rich.xref, "RC", "(<body><p>Salt &amp; <b>tea</b></p><p>too</p></body>)")
    page.add_stamp_annot((200, 400, 400, 450), stamp=pymupdf.STAMP_Draft).set_info(content="Until May")
    page.add_stamp_annot((200, 500, 400, 550), stamp=pymupdf.STAMP_Final)
    texts = [block.text for block in convert(pdf).blocks]
    assert texts == [SHEET, "DRAFT", "FINAL", "Salt & tea too", "Until May"]
