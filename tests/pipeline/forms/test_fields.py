"""A filled form is labels with their values. A table is not taken for one."""

import pymupdf
import pytest

from pagelift.layout.forms.fields import split_off_fields
from pagelift.pipeline import Kind
from pagelift.pipeline.readers.pdf.text_layer import read_layer
from tests.fixtures import PROSE, new_pdf, prose_pdf

ROWS = [
    [("First name", "Ada"), ("Last name", "Lindqvist"), ("Born", "1990-02-01")],
    [("Street", "4 Mill Lane"), ("Town", "Derby"), ("Postcode", "")],
]
EXPECTED = [
    "First name: Ada\nLast name: Lindqvist\nBorn: 1990-02-01",
    "Street: 4 Mill Lane\nTown: Derby\nPostcode: ____",
]


def label(page, x, y, text):
    page.insert_text((x, y), text, fontsize=8)


def value(page, x, y, text):
    page.insert_text((x, y), text, fontsize=11, fontname="cour")


def over_a_caption(page, x, y, name, text):
    value(page, x, y + 12, text)
    page.draw_line((x, y + 15), (x + 130, y + 15))
    label(page, x, y + 24, name)


def typed_over_a_caption(page, x, y, name, text):
    page.add_freetext_annot((x, y + 4, x + 100, y + 16), text, fontsize=8)
    page.draw_line((x, y + 15), (x + 150, y + 15))
    label(page, x, y + 24, name)


def in_a_box(page, x, y, name, text):
    page.draw_rect((x, y, x + 150, y + 40))
    label(page, x + 3, y + 9, name)
    value(page, x + 8, y + 28, text)


def under_its_label(page, x, y, name, text):
    label(page, x, y + 8, name)
    page.draw_rect((x, y + 12, x + 130, y + 30))
    value(page, x + 3, y + 25, text)


def widget_after_its_label(page, x, y, name, text):
    label(page, x, y + 12, name)
    widget = pymupdf.Widget()
    widget.field_type = pymupdf.PDF_WIDGET_TYPE_TEXT
    widget.rect = pymupdf.Rect(x + 55, y, x + 135, y + 18)
    widget.field_name = name
    widget.field_value = text
    widget.text_fontsize = 8
    widget.border_color = (0, 0, 0)
    page.add_widget(widget)


@pytest.mark.parametrize(
    "draw", [over_a_caption, typed_over_a_caption, in_a_box, under_its_label, widget_after_its_label]
)
def test_each_value_follows_its_label(convert, draw):
    pdf = prose_pdf()
    for row, fields in enumerate(ROWS):
        for column, (name, text) in enumerate(fields):
            draw(pdf[0], 72 + 150 * column, 220 + 40 * row, name, text)
    document = convert(pdf)
    assert [block.text for block in document.blocks[1:]] == EXPECTED
    assert document.pages[0].coverage == 1


def test_a_value_stays_with_its_caption_in_brackets(convert):
    pdf = prose_pdf()
    fields = [("Delaware", "(State of incorporation)"), ("12-345", "(Tax number)"), ("95014", "(Zip code)")]
    for (text, caption), (x, y) in zip(fields, [(100, 240), (380, 240), (380, 275)], strict=True):
        pdf[0].insert_text((x, y), text, fontname="hebo")
        label(pdf[0], x, y + 11, caption)
    assert [block.text for block in convert(pdf).blocks[1:]] == [
        "Delaware (State of incorporation)\n12-345 (Tax number)",
        "95014 (Zip code)",
    ]


def test_a_combs_letters_are_one_word(convert):
    pdf = prose_pdf()
    pdf[0].insert_text((72, 252), "Account:")
    for place, letter in enumerate("40X277   "):
        pdf[0].draw_rect((130 + 16 * place, 240, 146 + 16 * place, 256))
        pdf[0].insert_text((135 + 16 * place, 252), letter)
    assert [(block.kind, block.text) for block in convert(pdf).blocks[1:]] == [
        (Kind.PARAGRAPH, "Account: 40X277")
    ]


@pytest.mark.parametrize("is_lattice", [False, True])
def test_a_table_has_no_fields(is_lattice):
    page = new_pdf().new_page()
    for column, (name, unit) in enumerate([("Mass", "(Tonnes)"), ("Cost", "(Euros)"), ("Crew", "(Persons)")]):
        x = 72 + 100 * column
        page.insert_text((x + 3, 100), name, fontname="hebo")
        label(page, x + 3, 110, unit)
        for row in range(3):
            page.insert_text((x + 3, 127 + 16 * row), str(10 * row + column), fontsize=9)
        for top, bottom in [(88, 115), (115, 131), (131, 147), (147, 163)]:
            if is_lattice:
                page.draw_rect((x, top, x + 100, bottom))
            else:
                page.draw_line((x, bottom), (x + 90, bottom))
    label(page, 75, 172, "Figures of the harbour office")
    assert split_off_fields(read_layer(page))[1] == []


def test_captions_under_one_value_are_one_label(convert):
    pdf = prose_pdf()
    typed_over_a_caption(pdf[0], 72, 220, "Phone", "(412) 252 1214 or 1215")
    label(pdf[0], 125, 244, "by day")
    typed_over_a_caption(pdf[0], 222, 220, "Town", "Derby")
    assert convert(pdf).blocks[1].text == "Phone by day: (412) 252 1214 or 1215\nTown: Derby"


def test_a_comb_in_a_typewriters_font_is_not_taken_for_a_broken_font(convert):
    page = (pdf := new_pdf()).new_page()
    page.insert_textbox((72, 100, 520, 220), PROSE, fontname="cour")
    for place, letter in enumerate("VAN DYKE  "):
        page.draw_rect((130 + 15 * place, 240, 145 + 15 * place, 256))
        value(page, 134 + 15 * place, 252, letter)
    document = convert(pdf)
    assert (document.blocks[-1].text, document.pages[0].findings) == ("VAN DYKE", [])
