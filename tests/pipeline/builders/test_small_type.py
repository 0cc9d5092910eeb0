import pytest

from pagelift.layout.regions import Region
from pagelift.layout.text.glyphs import Style
from pagelift.pipeline import Box, Kind, Span
from pagelift.pipeline.passes import refine
from tests.fixtures import block, new_pdf, pages, read_page, set_in_line

WHOLE = Region(Kind.PARAGRAPH, Box(0, 0, 600, 400))


def scripts(paragraph):
    return [(span.text, *span.styles) for span in paragraph.spans if span.styles]


def mislabel(page, letter, glyph):
    """The page's last font draws this glyph where its map names this letter."""
    pdf, font = page.parent, page.get_fonts()[-1][0]
    meanings = pdf.get_new_xref()
    pdf.update_object(meanings, "<<>>")
    pdf.update_stream(
        meanings,
        b"begincmap 1 begincodespacerange <00> <ff> endcodespacerange "
        b"1 beginbfrange <20> <7e> <0020> endbfrange endcmap",
    )
    pdf.xref_set_key(font, "Encoding", f"<</Differences[{ord(letter)}/{glyph}]>>")
    pdf.xref_set_key(font, "ToUnicode", f"{meanings} 0 R")


def test_a_sign_that_the_layer_calls_a_capital_is_unknown_and_in_doubt():
    page = new_pdf().new_page()
    set_in_line(page, 72, 100, ("Zero comes at t",), ("Z", "helv"), ("0",))
    mislabel(page, "Z", "equal")
    (paragraph,) = read_page(page, WHOLE)
    assert (paragraph.text, paragraph.confidence < 1) == ("Zero comes at t\ufffd0", True)


@pytest.mark.parametrize(("glyph", "style"), [("threesuperior", Style.SUPERSCRIPT), ("three", None)])
def test_a_superior_figure_that_the_layer_calls_an_ordinary_one(glyph, style):
    page = new_pdf().new_page()
    page.insert_text((72, 100), "It holds 103 litres", fontname="tiro")
    mislabel(page, "3", glyph)
    (paragraph,) = read_page(page, WHOLE)
    assert paragraph.text == "It holds 103 litres"
    assert scripts(paragraph) == ([("3", style)] if style else [])


def test_small_words_in_the_same_row_are_no_script():
    page = new_pdf().new_page()
    set_in_line(page, 72, 100, ("Harbour dues for the year",), ("2", "tiro", 7, 4))
    set_in_line(page, 300, 100, ("Office copy", "tiro", 7, 3))
    assert scripts(read_page(page, WHOLE)[0]) == [("2", Style.SUPERSCRIPT)]


@pytest.mark.parametrize(("depth", "text"), [(-0.2, "max_size"), (1.5, "max size")])
def test_a_drawn_underscore_is_a_letter_and_an_underline_is_none(depth, text):
    page = new_pdf().new_page()
    end = set_in_line(page, 72, 100, ("max",))
    page.draw_line((end + 0.7, 100 + depth), (end + 4.3, 100 + depth), width=0.4)
    set_in_line(page, end + 4.4, 100, ("size",))
    assert read_page(page, WHOLE)[0].text == text


def test_the_space_after_a_chinese_clause_number_stays():
    page = new_pdf().new_page()
    page.insert_text((72, 100), "第一条", fontname="china-s", fontsize=12)
    page.insert_text((108, 100), " ", fontsize=12)
    page.insert_text((111.4, 100), "租金标准", fontname="china-s", fontsize=12)
    assert read_page(page, WHOLE)[0].text == "第一条 租金标准"


def test_a_note_is_not_tied_to_the_mark_of_an_affiliation():
    mark = Span(text="1", styles=(Style.SUPERSCRIPT,))
    blocks = [
        block(spans=[Span(text="Ada Okafor"), mark]),
        block(spans=[mark, Span(text="University of Dover")]),
        block(spans=[Span(text="Ships are counted."), mark]),
        block(kind=Kind.FOOTNOTE, box=(72, 700, 300, 710), spans=[mark, Span(text="By a clerk.")]),
    ]
    assert [any(span.note for span in b.spans) for b in refine(blocks, pages(1))] == [
        False,
        False,
        True,
        False,
    ]
