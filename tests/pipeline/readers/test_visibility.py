"""Nothing is added: what a reader of the page cannot see stays out, and the rest is there once."""

import pymupdf
import pytest
from PIL import Image

from pagelift.pipeline import Kind, Style
from pagelift.pipeline.readers.pdf.text_layer import read_layer
from tests.fixtures import PROSE, new_pdf, png, prose_pdf, read_page, write

WHITE, BLACK = (1, 1, 1), (0, 0, 0)
BLUE = (0, 0, 1)
PLACE, AREA = (72, 400), (60, 385, 300, 410)


def shown(page):
    return " ".join(word.text for word in read_layer(page).words)


@pytest.mark.parametrize(
    "hide",
    [
        lambda page: page.insert_text(PLACE, "secret", color=WHITE),
        lambda page: page.insert_text((80, 131), "secret", color=WHITE),
        lambda page: page.insert_text(PLACE, "secret", fill_opacity=0),
        lambda page: (page.draw_rect(AREA, fill=BLUE), page.insert_text(PLACE, "secret", color=BLUE)),
        lambda page: (page.insert_text(PLACE, "secret"), page.draw_rect(AREA, fill=BLUE)),
        lambda page: (
            page.insert_text(PLACE, "secret"),
            page.insert_image(AREA, stream=png(Image.linear_gradient("L")), keep_proportion=False),
        ),
    ],
    ids=["white", "white among words", "transparent", "blue on blue", "painted over", "under a picture"],
)
def test_hidden_text_stays_out(hide):
    page = prose_pdf()[0]
    hide(page)
    assert shown(page) == f"This is sheet 1. {PROSE}"


@pytest.mark.parametrize("bar_is_on_top", [True, False])
def test_text_under_a_black_bar_is_redacted(bar_is_on_top):
    page = prose_pdf()[0]
    page.insert_text(PLACE, "secret")
    page.draw_rect(AREA, fill=BLACK, overlay=bar_is_on_top)
    assert shown(page) == f"This is sheet 1. {PROSE} [redacted]"


def test_text_that_only_looks_suspicious_stays_in():
    page = new_pdf().new_page()
    page.draw_rect((60, 85, 300, 110), fill=BLACK)
    page.insert_text((72, 100), "reversed", color=WHITE)
    page.insert_text((72, 200), "marked")
    page.draw_rect((60, 185, 300, 210), fill=(1, 1, 0), fill_opacity=0.4)
    page.insert_text((72, 300), "faint . _", color=(0.85, 0.85, 0.85), fontsize=6)
    assert shown(page) == "reversed marked faint . _"


def test_a_patch_gives_the_new_figure_and_not_the_old():
    page = new_pdf().new_page()
    page.insert_text((72, 400), "Pay")
    page.insert_text((100, 400), "1000")
    page.draw_rect((98, 388, 140, 404), fill=WHITE, color=None)
    page.insert_text((100, 400), "7000")
    assert shown(page) == "Pay 7000"


def test_hidden_and_off_page_text_is_reported(convert):
    pdf = prose_pdf()
    pdf[0].insert_text(PLACE, "secret", color=WHITE)
    pdf[0].insert_text((700, 400), "secret")
    document = convert(pdf)
    assert "secret" not in document.markdown
    assert [w.split(" was ")[0] for w in document.pages[0].warnings] == [
        "text that is invisible or covered",
        "text that lies off the page",
    ]
    assert document.pages[0].coverage == 1


def test_fake_bold_is_there_once_and_bold():
    page = new_pdf().new_page()
    for x in (72, 72.3, 72.6):
        page.insert_text((x, 100), "Printed thrice")
    page.insert_text((72, 300), "Outlined", render_mode=2, border_width=0.03)
    page.insert_text((73, 501), "Shadowed", color=(0.6, 0.6, 0.6))
    page.insert_text((72, 500), "Shadowed")
    assert [(span.text, span.styles) for found in read_page(page) for span in found.spans] == [
        ("Printed thrice", (Style.BOLD,)),
        ("Outlined", (Style.BOLD,)),
        ("Shadowed", ()),
    ]


@pytest.mark.parametrize("angle", [0, 40])
def test_a_watermark_stays_out_of_the_sentences(convert, angle):
    pdf = prose_pdf()
    corner = pymupdf.Point(120, 170)
    pdf[0].insert_text(corner, "DRAFT", fontsize=60, fill_opacity=0.2, morph=(corner, pymupdf.Matrix(angle)))
    document = convert(pdf)
    assert document.markdown == f"This is sheet 1. {PROSE}\n"
    assert (document.blocks[-1].kind, document.blocks[-1].text) == (Kind.WATERMARK, "DRAFT")


def test_line_numbers_and_a_stamp_up_the_margin_stay_out_of_the_sentences(convert):
    pdf = new_pdf()
    page, words = pdf.new_page(), (PROSE + " ") * 3
    words = words.split()
    for row, start in enumerate(range(0, len(words), 13)):
        page.insert_text((50, 100 + 20 * row), str(41 + row), fontsize=9)
        page.insert_text((80, 100 + 20 * row), " ".join(words[start : start + 13]))
    page.insert_text((575, 500), "Downloaded on Monday", rotate=90)
    document = convert(pdf)
    assert document.markdown.split() == words
    assert [b.kind for b in document.blocks if b.kind.is_furniture] == [Kind.PAGE_MARGIN] * 2


def test_the_numbers_of_rows_and_clauses_are_no_line_numbers():
    page = new_pdf().new_page()
    for row in range(8):
        page.insert_text((50, 100 + 20 * row), str(1 + row))
        page.insert_text((80, 100 + 20 * row), "The tenant keeps the stairs swept and lit.")
    assert not read_layer(page).marginalia


def test_the_slanted_labels_of_a_chart_are_no_watermark():
    page = new_pdf().new_page()
    write(page, PROSE, 72, 100)
    for x in (100, 140, 180):
        page.insert_text((x, 400), "2026", morph=(pymupdf.Point(x, 400), pymupdf.Matrix(45)))
    assert not read_layer(page).marginalia
