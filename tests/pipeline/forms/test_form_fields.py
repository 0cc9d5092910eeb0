"""`Document.fields`: a form's names, values and tick states."""

import pymupdf
import pytest

from pagelift.pipeline import Box, Document
from tests.fixtures import new_pdf, prose_pdf
from tests.pipeline.forms.test_fields import ROWS, in_a_box, over_a_caption

SECRET = "hunter2"


def add_widget(page, kind, box, key, value=None, **more):
    widget = pymupdf.Widget()
    widget.field_type = kind
    widget.rect = pymupdf.Rect(box)
    widget.field_name = key
    widget.field_value = value
    widget.text_fontsize = 10
    for name, setting in more.items():
        setattr(widget, name, setting)
    return page.add_widget(widget)


def labelled(page, y, label, *arguments, kind=pymupdf.PDF_WIDGET_TYPE_TEXT, **more):
    page.insert_text((72, y + 12), label, fontsize=10)
    return add_widget(page, kind, (150, y, 300, y + 16), *arguments, **more)


def application():
    pdf = new_pdf()
    page = pdf.new_page()
    labelled(page, 100, "Full name:", "f1", "Ada Lindqvist")
    labelled(page, 130, "Town:", "f2", "")
    labelled(
        page,
        160,
        "Country:",
        "f3",
        "SE",
        kind=pymupdf.PDF_WIDGET_TYPE_COMBOBOX,
        choice_values=[("SE", "Sweden"), ("NO", "Norway")],
    )
    page.insert_text((72, 210), "Berth wanted?", fontsize=10)
    for x, label, is_on in [(150, "Yes", True), (210, "No", False)]:
        add_widget(page, pymupdf.PDF_WIDGET_TYPE_CHECKBOX, (x, 201, x + 10, 211), f"berth_{label}", is_on)
        page.insert_text((x + 14, 210), label, fontsize=10)
    return pdf


def test_interactive_fields_have_their_printed_labels(convert):
    fields = convert(application()).fields
    assert [(each.kind, each.key, each.group, each.name, each.value, each.is_ticked) for each in fields] == [
        ("text", "f1", None, "Full name", "Ada Lindqvist", None),
        ("text", "f2", None, "Town", None, None),
        ("choice", "f3", None, "Country", "Sweden", None),
        ("tick", "berth_Yes", "Berth wanted?", "Yes", None, True),
        ("tick", "berth_No", "Berth wanted?", "No", None, False),
    ]
    assert (fields[0].page, fields[0].bbox) == (1, Box(150, 100, 300, 116))


def test_a_box_is_on_the_page_as_displayed(convert):
    pdf = application()
    pdf[0].set_rotation(90)
    field = next(each for each in convert(pdf).fields if each.key == "f1")
    assert field.value == "Ada Lindqvist"
    assert field.bbox == pytest.approx((842 - 116, 150, 842 - 100, 300), abs=0.1)


def test_each_radio_button_has_its_own_state(convert):
    pdf = application()
    for widget in list(pdf[0].widgets())[-2:]:
        pdf.xref_set_key(widget.xref, "Ff", str(pymupdf.PDF_BTN_FIELD_IS_RADIO))
    assert [(each.kind, each.is_ticked) for each in convert(pdf).fields[-2:]] == [
        ("radio", True),
        ("radio", False),
    ]


def test_a_radio_button_without_a_state_is_on_if_the_value_names_it(convert):
    pdf = application()
    page = pdf[0]
    for widget, name in zip(list(page.widgets())[-2:], "ab", strict=True):
        look = pdf.xref_get_key(widget.xref, f"AP/N/{widget.on_state()}")[1]
        entries = {
            "Ff": str(pymupdf.PDF_BTN_FIELD_IS_RADIO),
            "AS": "null",
            "V": "/b",
            "AP": f"<</N<</{name} {look}>>>>",
        }
        for key, entry in entries.items():
            pdf.xref_set_key(widget.xref, key, entry)
    assert [each.is_ticked for each in convert(pdf).fields[-2:]] == [False, True]


def test_a_list_may_have_several_values(convert):
    pdf = application()
    kind = pymupdf.PDF_WIDGET_TYPE_LISTBOX
    widget = labelled(pdf[0], 240, "Days:", "days", "Mon", kind=kind, choice_values=["Mon", "Tue", "Wed"])
    pdf.xref_set_key(widget.xref, "V", "[(Mon)(Wed)]")
    assert convert(pdf).fields[-1].value == "Mon\nWed"


def test_fields_survive_saving(convert, tmp_path):
    document = convert(application())
    loaded = Document.load(document.save(tmp_path / "out").with_suffix(".json"))
    assert loaded.fields == document.fields != []


def test_a_password_is_withheld(convert):
    pdf = application()
    labelled(pdf[0], 240, "Password:", "pw", SECRET, field_flags=pymupdf.PDF_TX_FIELD_IS_PASSWORD)
    document = convert(pdf, word_boxes=True)
    assert (document.fields[-1].name, document.fields[-1].is_withheld) == ("Password", True)
    assert SECRET not in document.to_json()


def drawn_bar(page, box):
    page.draw_rect(box, fill=(0, 0, 0))


def annotated_bar(page, box):
    annotation = page.add_rect_annot(box)
    annotation.set_colors(stroke=(0, 0, 0), fill=(0, 0, 0))
    annotation.update()


@pytest.mark.parametrize(("cover", "colour"), [(drawn_bar, (0, 0, 0)), (annotated_bar, (0, 0, 1))])
@pytest.mark.parametrize("right", [300, 190])
def test_a_covered_value_is_withheld(convert, cover, colour, right):
    pdf = application()
    widget = labelled(pdf[0], 240, "Account:", "account", f"{SECRET} and the rest")
    look = int(pdf.xref_get_key(widget.xref, "AP/N")[1].split()[0])
    pdf.update_stream(look, pdf.xref_stream(look).replace(b"0 0 0 rg", b"%d %d %d rg" % colour))
    cover(pdf[0], (150, 240, right, 256))
    document = convert(pdf, word_boxes=True)
    assert (document.fields[-1].value, document.fields[-1].is_withheld) == (None, True)
    assert SECRET not in document.to_json()


@pytest.mark.parametrize("draw", [over_a_caption, in_a_box])
def test_printed_fields(convert, draw):
    pdf = prose_pdf()
    for row, pairs in enumerate(ROWS):
        for column, (name, text) in enumerate(pairs):
            draw(pdf[0], 72 + 150 * column, 400 + 40 * row, name, text)
    fields = convert(pdf).fields
    assert [(each.name, each.value or "") for each in fields] == ROWS[0] + ROWS[1]
    assert fields[0].bbox.contains_centre(Box(*pdf[0].search_for("Ada")[0]))


def test_a_printed_value_under_a_bar_is_withheld(convert):
    pdf = prose_pdf()
    for row, pairs in enumerate(ROWS):
        for column, (name, text) in enumerate(pairs):
            in_a_box(pdf[0], 72 + 150 * column, 400 + 40 * row, name, text)
    pdf[0].draw_rect(pdf[0].search_for("Lindqvist")[0], fill=(0, 0, 0))
    document = convert(pdf, word_boxes=True)
    assert [each.name for each in document.fields if each.is_withheld] == ["Last name"]
    assert "Lindqvist" not in document.to_json()


@pytest.mark.parametrize(
    "html",
    [
        "Vessel: ☒ Sail boat ☐ Motor",
        "Vessel: ☒Sail boat ☐Motor",
        "Vessel: Sail boat ☒ Motor ☐",
        "Vessel:<br>☒ Sail boat<br>☐ Motor",
    ],
)
def test_printed_tick_boxes_have_their_labels_and_their_question(convert, html):
    pdf = prose_pdf()
    pdf[0].insert_htmlbox((72, 400, 500, 500), html)
    fields = convert(pdf).fields
    assert [(each.group, each.name, each.is_ticked) for each in fields] == [
        ("Vessel", "Sail boat", True),
        ("Vessel", "Motor", False),
    ]


def test_a_grid_of_tick_boxes_is_named_by_its_rows_and_columns(convert):
    pdf = prose_pdf()
    rows = [("", "Yes", "Not sure"), ("Insured", "☒", "☐"), ("Has a radio", "☐", "☒")]
    for row, texts in enumerate(rows):
        for x, text in zip((72, 400, 460), texts, strict=True):
            pdf[0].insert_htmlbox((x, 400 + 24 * row, x + 100, 424 + 24 * row), text)
    assert [(each.group, each.name, each.is_ticked) for each in convert(pdf).fields] == [
        ("Insured", "Yes", True),
        ("Insured", "Not sure", False),
        ("Has a radio", "Yes", False),
        ("Has a radio", "Not sure", True),
    ]


def test_prose_has_no_fields(convert):
    document = convert(prose_pdf())
    assert document.fields == []
    assert '"fields"' not in document.to_json()
