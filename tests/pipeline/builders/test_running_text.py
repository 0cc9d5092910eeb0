"""From letters to spans: links, strike-outs, fields, scripts, mathematics, and the direction of writing."""

import pymupdf
import pytest

from pagelift.layout.regions import Region
from pagelift.pipeline import Box, Kind
from pagelift.pipeline.render.markdown import render_markdown
from tests.fixtures import PROSE, new_pdf, read_page, set_in_line, write

EVERYWHERE = Box(0, 0, 595, 842)


@pytest.fixture
def page():
    return new_pdf().new_page()


def markdown(page, kind=Kind.PARAGRAPH):
    return render_markdown(read_page(page, Region(kind, EVERYWHERE))).strip()


def test_only_safe_links_survive(page):
    for y, text, uri in [(100, "our site", "https://example.org/a"), (115, "click", "javascript:run()")]:
        page.insert_text((72, y), text)
        page.insert_link({"kind": pymupdf.LINK_URI, "from": page.search_for(text)[0], "uri": uri})
    assert markdown(page) == "[our site](https://example.org/a) click"


def test_a_line_through_words_strikes_them_and_no_other_line_does(page):
    for y, text in [(100, "pay ten twelve pounds"), (115, "underlined"), (130, "on a grid")]:
        page.insert_text((72, y), text)
    ten = page.search_for("ten")[0]
    page.draw_line((ten.x0, 96.5), (ten.x1, 96.5))
    page.draw_line((72, 117), (124, 117))
    page.draw_line((40, 126.5), (400, 126.5))
    page.add_strikeout_annot(page.search_for("pounds")[0])
    assert markdown(page) == "pay ~~ten~~ twelve ~~pounds~~  \nunderlined  \non a grid"


def add_field(page, kind, box, value):
    widget = pymupdf.Widget()
    widget.field_type = kind
    widget.rect = pymupdf.Rect(box)
    widget.field_name = str(box)
    widget.field_value = value
    page.add_widget(widget)


def test_filled_fields_and_tick_boxes_stand_beside_their_labels(convert):
    pdf = new_pdf()
    page = pdf.new_page()
    write(page, PROSE, 72, 100)
    page.insert_text((72, 200), "I, ____________________, agree.")
    add_field(page, pymupdf.PDF_WIDGET_TYPE_TEXT, (84, 188, 200, 204), "A. Tenant")
    page.insert_text((72, 250), "Port:")
    add_field(page, pymupdf.PDF_WIDGET_TYPE_TEXT, (220, 238, 400, 254), "Dover")
    for x, label, is_on in [(72, "By sea", True), (152, "By air", False)]:
        add_field(page, pymupdf.PDF_WIDGET_TYPE_CHECKBOX, (x, 290, x + 12, 302), is_on)
        page.insert_text((x + 16, 300), label)
    text = " ".join(convert(pdf).markdown.split())
    for expected in ("I, A. Tenant , agree.", "Port: Dover", "☒ By sea", "☐ By air"):
        assert expected in text


def italic(text):
    return text, "tiit"


def raised(text, font="tiro"):
    return text, font, 8, 4.5


def lowered(text, font="tiit"):
    return text, font, 8, -2.5


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ([("about 10",), raised("3"), (" m",), raised("2")], "about 10<sup>3</sup> m<sup>2</sup>"),
        ([("H",), lowered("2", "tiro"), ("O costs $5 + $6",)], r"H<sub>2</sub>O costs \$5 + \$6"),
        (
            [("so (if ",), italic("y"), (" = 2",), italic("x"), raised("2"), ("), then",)],
            "so (if $y = 2x^{2}$), then",
        ),
        ([("let ",), italic("a"), lowered("i"), (" < log ",), italic("n"), (".",)], r"let $a_{i} < \log n$."),
        ([("with ",), italic("p"), (" < 0.05",)], "with *p* < 0.05"),
        ([italic("It is a fact + a guess")], "*It is a fact + a guess*"),
    ],
)
def test_scripts_and_inline_mathematics(page, pieces, expected):
    set_in_line(page, 72, 100, *pieces)
    assert markdown(page) == expected


def test_stacked_scripts_and_a_fraction(page):
    x = set_in_line(page, 72, 100, ("take ",), italic("x"))
    set_in_line(page, x, 100, raised("2"))
    set_in_line(page, x, 100, lowered("i"))
    x = set_in_line(page, x + 5, 100, (" + ",))
    set_in_line(page, x, 100, ("1", "tiro", 8, 4.8))
    set_in_line(page, x, 100, ("n", "tiit", 8, -4))
    page.draw_line((x, 97), (x + 4, 97), width=0.4)
    set_in_line(page, x + 5, 100, (" as the sum",))
    assert markdown(page) == r"take $x_{i}^{2} + \frac{1}{n}$ as the sum"


def test_a_formula_of_one_line_needs_no_model(page):
    set_in_line(page, 200, 100, italic("E"), (" = ",), italic("mc"), raised("2"))
    page.insert_text((500, 100), "(4)")
    assert markdown(page, Kind.FORMULA) == "$$\nE = mc^{2} \\tag{4}\n$$"


def test_a_formula_of_two_lines_is_aligned(page):
    for y in (100, 115):
        set_in_line(page, 200, y, italic("a"), (" = ",), italic("b"))
    (formula,) = read_page(page, Region(Kind.FORMULA, EVERYWHERE))
    assert formula.text == r"\begin{aligned}a & = b \\ a & = b\end{aligned}"


@pytest.mark.parametrize(
    ("text", "direction"),
    [("שלום עולם 12.5 של abc def (טוב) מאוד.", "rtl"), ("He said שלום עולם and left.", "ltr")],
)
def test_right_to_left_text_comes_in_the_order_in_which_it_is_read(page, text, direction):
    page.insert_htmlbox((72, 100, 500, 200), f'<p dir="{direction}">{text}</p>')
    assert markdown(page) == text


def test_ligatures_and_doubled_quotes_become_ordinary(page):
    page.insert_htmlbox((72, 100, 500, 200), "‘‘a \ufb01ne o\ufb03ce’’")
    assert markdown(page) == "“a fine office”"


def test_lines_of_chinese_join_without_spaces(page):
    for y, text in [(100, "港务处记录每一艘"), (115, "进港的船只。")]:
        page.insert_text((72, y), text, fontname="china-s")
    assert markdown(page) == "港务处记录每一艘进港的船只。"
