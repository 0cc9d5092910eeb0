"""Signs that are drawn become words of their lines, and what only looks like them does not."""

import pymupdf
import pytest
from PIL import Image, ImageDraw

from pagelift.layout.forms.drawn_signs import with_drawn_signs
from pagelift.layout.forms.regions import with_whole_lines
from pagelift.layout.regions import Region
from pagelift.layout.text.glyphs import Alphabet
from pagelift.layout.text.lines import lines_of
from pagelift.layout.text.page_text import PageText
from pagelift.layout.text.words import box_of
from pagelift.pipeline import Kind
from pagelift.pipeline.builders.running_text import line_glyphs
from pagelift.pipeline.readers.pdf.text_layer import read_layer
from tests.fixtures import PROSE, new_pdf, png, prose_pdf, set_in_line
from tests.layout import plain

BLACK = (0, 0, 0)
WHITE = (1, 1, 1)
BLUE = (0, 0.4, 1)
RED = (1, 0, 0)


def lines(text):
    return ["".join(glyph.text for glyph in line_glyphs(line)) for line in lines_of(text.words)]


def read(page):
    return lines(read_layer(pymupdf.open("pdf", page.parent.tobytes())[0]))


@pytest.fixture
def page():
    return new_pdf().new_page()


def icon(has_box, has_tick):
    image = Image.new("RGBA", (30, 30), "white" if has_box else (0, 0, 0, 0))
    pen = ImageDraw.Draw(image)
    if has_box:
        pen.rectangle((1, 1, 28, 28), outline="black", width=2)
    if has_tick:
        pen.line((7, 15, 13, 22, 23, 7), "black", 3)
    return png(image)


def square(page, box):
    page.draw_rect(box, width=0.6)


def four_sides(page, box):
    for start, end in ((box.tl, box.tr), (box.tr, box.br), (box.br, box.bl), (box.bl, box.tl)):
        page.draw_line(start, end, width=0.6)


def rounded(page, box):
    page.draw_rect(box, radius=0.2, fill=WHITE)


def cross(page, box):
    page.draw_line(box.tl, box.br)
    page.draw_line(box.bl, box.tr)


def tick_points(box):
    return [tuple(box.tl + offset) for offset in ((1, 5), (4, 9), (13, -3))]


TICKS = {
    "cross": cross,
    "tick": lambda page, box: page.draw_polyline(tick_points(box)),
    "letter": lambda page, box: page.insert_text((box.x0 + 2, box.y1 - 2), "X", fontsize=9),
    "dingbat": lambda page, box: page.insert_text((box.x0 + 1, box.y1 - 2), "4", fontname="zadb", fontsize=9),
    "dot": lambda page, box: page.draw_circle((box.x0 + 5, box.y0 + 5), 2.5, fill=BLACK),
    "filled in": lambda page, box: page.draw_rect(box, fill=BLACK),
    "bitmap": lambda page, box: page.insert_image(box, stream=icon(False, True)),
    "ink annotation": lambda page, box: page.add_ink_annot([tick_points(box)]),
}


def choices(page, draw_box):
    boxes = [pymupdf.Rect(72, y - 9, 82, y + 1) for y in (100, 120)]
    for box, label in zip(boxes, ("By sea", "By air"), strict=True):
        draw_box(page, box)
        page.insert_text((88, box.y1 - 1), label)
    return boxes


@pytest.mark.parametrize("tick", TICKS)
@pytest.mark.parametrize("draw_box", [square, four_sides, rounded])
def test_a_drawn_box_is_ticked_by_any_mark(page, draw_box, tick):
    first, _ = choices(page, draw_box)
    TICKS[tick](page, first)
    assert read(page) == ["☒ By sea", "☐ By air"]


def test_radio_buttons(page):
    _, second = choices(page, lambda page, box: page.draw_oval(box))
    TICKS["dot"](page, second)
    assert read(page) == ["☐ By sea", "☒ By air"]


def test_boxes_that_are_bitmaps(page):
    choices(page, lambda page, box: page.insert_image(box, stream=icon(True, box.y0 < 100)))
    assert read(page) == ["☒ By sea", "☐ By air"]


@pytest.mark.parametrize("tick", ["tick", "letter", "bitmap", "ink annotation"])
def test_a_box_that_is_a_glyph_is_ticked_too(page, tick):
    first, _ = choices(page, lambda page, box: page.insert_text(box.bl, "□", fontname="china-s", fontsize=11))
    TICKS[tick](page, first)
    assert read(page) == ["☒ By sea", "☐ By air"]


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("□适用 √不适用", "☐适用 ☒不适用"),
        ("■是 □否", "☒是 ☐否"),
        ("❒Home ☑Work", "☐ Home ☒ Work"),
        ("☑ works ☒ fails", "☑ works ☒ fails"),
        ("❑ A slide's bullet", "❑ A slide's bullet"),
        ("as was claimed. □", "as was claimed. □"),
    ],
)
def test_written_boxes_have_one_spelling(printed, expected):
    assert lines(with_drawn_signs(PageText(plain.PAGE, plain.words(printed, 72, 100)), [], [])) == [expected]


def test_a_formulas_squares_are_no_boxes():
    words = plain.words("□ p ⊠ □ q", 72, 100, alphabet=Alphabet.MATH)
    assert lines(with_drawn_signs(PageText(plain.PAGE, words), [], [])) == ["□ p ⊠ □ q"]


@pytest.mark.parametrize(
    ("prompt", "expected"), [("Circle one:", "Left ☒ Right"), ("Look at:", "Left Right")]
)
def test_a_ring_is_a_tick_where_the_form_asks_for_one(page, prompt, expected):
    page.insert_text((72, 80), prompt)
    page.insert_text((72, 100), "Left")
    page.insert_text((130, 100), "Right")
    page.draw_oval((124, 88, 162, 105))
    assert read(page) == [prompt, expected]


@pytest.mark.parametrize("side", [5, 9])
def test_a_legends_swatches_are_neither_boxes_nor_bullets(page, side):
    for y, name, colour in ((100, "North", BLUE), (115, "South", RED), (130, "West", WHITE)):
        page.draw_rect((72, y - 3 - side / 2, 72 + side, y - 3 + side / 2), fill=colour)
        page.draw_rect((200, y * 3, 300, y * 3 + 20), fill=colour)
        page.insert_text((88, y), name)
    assert read(page) == ["North", "South", "West"]


def test_an_icon_and_the_end_of_a_proof_are_no_boxes(page):
    page.draw_circle((77, 96), 6, fill=BLUE)
    page.draw_polyline([(75, 92), (80, 96), (75, 100)], color=WHITE)
    page.insert_text((88, 100), "Southbound")
    page.insert_text((72, 200), "This ends the proof.")
    four_sides(page, pymupdf.Rect(500, 193, 507, 200))
    assert read(page) == ["Southbound", "This ends the proof."]


BULLETS = {
    "disc": lambda page, x, y: page.draw_circle((x, y), 1.6, fill=BLACK, color=None),
    "circle": lambda page, x, y: page.draw_circle((x, y), 1.6, width=0.7),
    "square": lambda page, x, y: page.draw_rect((x - 2, y - 2, x + 2, y + 2), fill=BLUE, color=None),
    "bitmap": lambda page, x, y: page.insert_image(
        (x - 3, y - 3, x + 3, y + 3), stream=png(Image.new("RGB", (8, 8), "green"))
    ),
}


@pytest.mark.parametrize("bullet", BULLETS)
def test_drawn_bullets_make_a_nested_list(convert, bullet):
    pdf = prose_pdf()
    for row, (x, item) in enumerate(
        [(90, "Boots"), (90, "Lunch"), (120, "Soup"), (120, "Bread"), (90, "Map")]
    ):
        BULLETS[bullet](pdf[0], x - 9, 216.5 + 15 * row)
        pdf[0].insert_text((x, 220 + 15 * row), item)
    assert convert(pdf).markdown.endswith("\n\n- Boots\n- Lunch\n  - Soup\n  - Bread\n- Map\n")


def test_blanks_stand_in_their_sentence(convert):
    page = (pdf := new_pdf()).new_page()
    end = set_in_line(page, 72, 100, ("This agreement is made between the committee of the hall and",))
    page.draw_line((end + 3, 102), (520, 102))
    page.draw_rect((72, 117, 160, 117.7), fill=BLACK, color=None)
    end = set_in_line(page, 163, 116, ("(the hirer), who shall pay a deposit of $",))
    page.draw_line((end, 118), (end + 50, 118))
    page.insert_text((end + 50, 116), ".", fontname="tiro", fontsize=12)
    assert [" ".join(block.text.split()) for block in convert(pdf).blocks] == [
        "This agreement is made between the committee of the hall and ____ ____ (the hirer), "
        "who shall pay a deposit of $____."
    ]


def test_underlines_rulings_and_leaders_are_no_blanks(page):
    page.insert_text((72, 100), "An underlined word")
    page.draw_line((88, 102), (140, 102))
    page.insert_text((72, 140), "Cell")
    page.draw_rect((96, 128, 200, 143))
    page.insert_text((72, 180), "Preface")
    page.draw_line((114, 180), (400, 180))
    page.insert_text((403, 180), "12")
    page.insert_text((72, 220), "Career", fontname="hebo", fontsize=15)
    page.draw_line((125, 220), (400, 220))
    assert read(page) == ["An underlined word", "Cell", "Preface 12", "Career"]


def test_a_typed_line_goes_once_it_is_written_on(page):
    page.insert_text((72, 100), "Ship: ______________ Port: ______")
    page.insert_text((110, 99), "Aurora", fontname="tiit")
    assert read(page) == ["Ship: Aurora Port: ______"]


@pytest.mark.parametrize("is_removed", [False, True])
@pytest.mark.parametrize("colour", [BLACK, BLUE])
def test_a_bar_is_redacted_and_nothing_under_it_comes_out(page, is_removed, colour):
    start = set_in_line(page, 72, 100, ("The witness No.",))
    end = set_in_line(page, start, 100, ("4jgy7",))
    set_in_line(page, end, 100, (", said nothing.",))
    if colour != BLACK:
        page.insert_text((start, 100), "4jgy7", fontname="tiro", fontsize=12, color=colour)
    bar = pymupdf.Rect(start, 91, end, 101)  # the descenders stick out
    if is_removed:
        page.add_redact_annot((start + 1, 91, end - 1, 101))
        page.apply_redactions()
    page.draw_rect(bar, fill=BLACK, color=None)
    assert read(page) == ["The witness No. [redacted], said nothing."]


def test_a_scans_hidden_layer_is_redacted_too(convert):
    page = (pdf := new_pdf()).new_page()
    page.insert_image(page.rect, stream=png(Image.new("L", (60, 80), 240)), keep_proportion=False)
    page.insert_textbox((72, 100, 520, 300), PROSE, render_mode=3)
    page.draw_rect(page.search_for("auditor")[0], fill=BLACK)
    markdown = convert(pdf).markdown
    assert "by an [redacted]" in markdown and "auditor" not in markdown


def test_a_charts_bars_a_banner_and_shading_are_not_redacted(page):
    page.draw_line((110, 85), (110, 140))
    for y, name, length in ((100, "North", 80), (115, "South", 50), (130, "West", 120)):
        page.insert_text((76, y), name)
        page.draw_rect((110, y - 9, 110 + length, y + 1), fill=BLACK, color=None)
    page.draw_rect((72, 188, 300, 204), fill=BLACK)
    page.insert_text((76, 200), "Banner", color=WHITE)
    page.insert_text((72, 250), "Shaded")
    page.draw_rect((114, 240, 200, 252), fill=BLACK, color=None, fill_opacity=0.1)
    assert read(page) == ["North", "South", "West", "Banner", "Shaded"]


@pytest.mark.parametrize(("angle", "colour"), [(0, RED), (12, RED), (12, BLACK)])
def test_a_printed_stamp_stays_out_of_the_sentences(convert, angle, colour):
    pdf = prose_pdf()
    corner = pymupdf.Point(200, 148)
    pdf[0].insert_text(
        corner, "PAID IN FULL", fontsize=17, color=colour, morph=(corner, pymupdf.Matrix(angle))
    )
    assert [(block.kind, block.text) for block in convert(pdf).blocks] == [
        (Kind.PARAGRAPH, f"This is sheet 1. {PROSE}"),
        (Kind.FOOTNOTE, "PAID IN FULL"),
    ]


def test_a_black_highlight_and_a_marker_pen_are_redactions(convert):
    pdf = prose_pdf()
    page = pdf[0]
    highlight = page.add_highlight_annot(page.search_for("its cargo")[0])
    word = page.search_for("clerk")[0]
    pen = page.add_ink_annot([[(word.x0 + 4, word.y0 + 8), (word.x1 - 4, word.y0 + 8)]])
    pen.set_border(width=12)
    for annotation in (highlight, pen):
        annotation.set_colors(stroke=BLACK)
        annotation.update()
    expected = PROSE.replace("its cargo", "[redacted]").replace("clerk", "[redacted]")
    assert convert(pdf).blocks[0].text == f"This is sheet 1. {expected}"


def test_many_redactions_are_no_broken_font_and_part_no_sentence(convert):
    pdf = prose_pdf()
    for word in ("harbour", "record", "cargo", "arrival. Each", "clerk", "auditor", "mistake"):
        for box in pdf[0].search_for(word):
            pdf[0].draw_rect((box.x0, box.y0 + 3, box.x1, box.y1 - 1), fill=BLACK, color=None)
    document = convert(pdf)
    assert [(block.kind, block.confidence) for block in document.blocks] == [(Kind.PARAGRAPH, 1)]
    assert "into a bound book" in document.markdown and document.markdown.count("[redacted]") >= 8


def test_a_dingbat_fonts_letters_are_its_boxes(page):
    set_in_line(page, 72, 100, ("q", "zadb"), (" Sea ",), ("q", "zadb"), (" Air",))
    page.insert_text((72, 100), "4", fontname="zadb", fontsize=12)
    assert read(page) == ["☒ Sea ☐ Air"]


@pytest.mark.parametrize("kind", [Kind.HEADING, Kind.PAGE_FOOTER])
def test_a_line_of_choices_is_one_paragraph_whatever_the_model_made_of_it(page, kind):
    choices(page, square)
    words = read_layer(page).words[:3]
    (region,) = with_whole_lines([Region(kind, words[1].box), Region(kind, words[2].box)], words)
    assert region == Region(Kind.PARAGRAPH, box_of(words))
