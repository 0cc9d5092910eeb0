"""One page, drawn in the many ways of many producers, gives the same Markdown."""

import random
from typing import NamedTuple

import pymupdf
import pytest

from pagelift.layout.detectors import model
from tests.fixtures import new_pdf

WIDTH = 595
HEIGHT = 842
COLUMN_WIDTH = 215
SPACE = 0.3  # in type sizes
VOCABULARY = ["harbour", "ferry", "tide", "pilot", "lantern", "quay", "is", "a", "of", "wind", "3.14"]
TITLE = "Notes from the harbour"


class Placed(NamedTuple):
    text: str
    x: float
    y: float
    font: str
    size: float

    @property
    def end(self):
        return self.x + pymupdf.get_text_length(self.text, self.font, self.size)


def typeset(text, x, y, font="helv", size=10, width=COLUMN_WIDTH):
    """Lines of words."""
    lines = [[]]
    for word in text.split():
        placed = Placed(word, lines[-1][-1].end + SPACE * size if lines[-1] else x, y, font, size)
        if placed.end > x + width:
            y += 1.3 * size
            placed = placed._replace(x=x, y=y)
            lines.append([])
        lines[-1].append(placed)
    return lines


def article(rng):
    """A title over two columns, each of a heading and two paragraphs. Its lines, and its Markdown."""
    lines = typeset(TITLE, 72, 110, "hebo", 20, width=450)
    blocks = [f"# {TITLE}"]
    for x, heading in [(72, "1 Arrivals"), (310, "2 Departures")]:
        lines += typeset(heading, x, 160, "hebo", 13)
        blocks.append(f"## {heading}")
        for _ in range(2):
            blocks.append(f"The {' '.join(rng.choices(VOCABULARY, k=60))} ends.")
            lines += typeset(blocks[-1], x, lines[-1][0].y + 26)
    return lines, "\n\n".join(blocks) + "\n"


def shown(placed, text=None):
    text = text or f"({placed.text})"
    return f"/{placed.font} {placed.size} Tf 1 0 0 1 {placed.x:.3f} {HEIGHT - placed.y:.3f} Tm [{text}] TJ"


def by_line(lines, between=f"{-1000 * SPACE}"):
    return [shown(line[0], f" {between} ".join(f"({word.text})" for word in line)) for line in lines]


def with_spaces(lines):
    return by_line(lines, "( ) -22")  # Helvetica's space is 278 thousandths wide


def with_doubled_spaces(lines):
    return by_line(lines, "(  ) 256")


def by_word(lines):
    return [shown(word) for line in lines for word in line]


def by_glyph(lines):
    return [shown(glyph) for line in lines for word in line for glyph in glyphs_of(word)]


def glyphs_of(word):
    for at, letter in enumerate(word.text):
        yield word._replace(text=letter, x=word._replace(text=word.text[:at]).end)


def with_tiny_spaces(lines):
    words = [word for line in lines for word in line]
    return [
        f"{shown(word)} {shown(word._replace(text=' ', x=word.end + 0.02, size=0.0002))}" for word in words
    ]


def drawn(operators, is_flipped=False):
    content = "BT\n" + "\n".join(operators) + "\nET"
    if is_flipped:  # the y axis points down, and each text matrix turns the glyphs back
        parts = content.split("1 0 0 1 ")
        for at, part in enumerate(parts[1:], 1):
            x, y, rest = part.split(" ", 2)
            parts[at] = f"{x} {HEIGHT - float(y):.3f} {rest}"
        content = f"1 0 0 -1 0 {HEIGHT} cm " + "1 0 0 -1 ".join(parts)
    pdf = new_pdf()
    page = pdf.new_page(width=WIDTH, height=HEIGHT)
    page.insert_font("helv")
    page.insert_font("hebo")
    page.draw_line((72, 125), (525, 125))
    (contents,) = page.get_contents()
    pdf.update_stream(contents, pdf.xref_stream(contents) + content.encode())
    return pdf


def in_form(source, scale, angle):
    pdf = new_pdf()
    width, height = (HEIGHT, WIDTH) if angle % 180 else (WIDTH, HEIGHT)
    page = pdf.new_page(width=scale * width, height=scale * height)
    page.show_pdf_page(page.rect, source, rotate=angle)
    return pdf


WAYS = [by_line, with_spaces, with_doubled_spaces, by_word, by_glyph, with_tiny_spaces]


@pytest.mark.parametrize("seed", range(2 * len(WAYS)))
def test_the_way_of_drawing_does_not_show_in_the_markdown(convert, seed):
    rng = random.Random(seed)
    lines, markdown = article(rng)
    turn, way = divmod(seed, len(WAYS))
    operators = WAYS[way](lines)
    if turn:
        rng.shuffle(operators)
    pdf = drawn(operators, is_flipped=rng.random() < 0.5)
    if seed % 4:
        pdf = in_form(pdf, rng.choice([1 / 3, 1, 3, 8]), rng.choice([0, 90, 180, 270]))
    assert convert(pdf).markdown == markdown


def test_a_few_tiny_spaces_are_kept_from_the_layout_model(convert, monkeypatch):
    sizes = []

    def note_sizes(page):
        sizes.extend(span["size"] for span in page.get_texttrace())
        return []

    monkeypatch.setattr(model, "_predict", note_sizes)
    lines, _ = article(random.Random(0))
    convert(drawn(by_line(lines[:-1]) + with_tiny_spaces(lines[-1:])))
    assert min(sizes) == pytest.approx(10)


def test_a_page_with_a_few_gaps_in_its_lines_is_not_redrawn(convert, monkeypatch):
    monkeypatch.setattr(model, "sheet_of_page", lambda *_: pytest.fail("the page was redrawn"))
    lines, _ = article(random.Random(0))
    halves = [half for line in lines[2:17] for half in (line[1:], line[:1]) if half]
    assert TITLE in convert(drawn(by_line(lines[:2] + halves + lines[17:]))).markdown


@pytest.mark.parametrize("scale", [1 / 3, 3])
def test_boxes_are_those_of_the_page_at_its_own_scale(convert, scale):
    source = drawn(by_line(article(random.Random(0))[0]))
    title = convert(source).blocks[0].bbox
    document = convert(in_form(source, scale, 0))
    assert document.pages[0].width == pytest.approx(scale * WIDTH, abs=0.01)
    assert document.blocks[0].bbox == pytest.approx(title.scaled(scale), abs=0.5)
