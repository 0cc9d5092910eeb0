"""Scripts that need shaping come out as they were typed, however the producer names their glyphs."""

import pymupdf
import pytest

from pagelift.layout.regions import Grid, Kind, Region
from pagelift.layout.text.words import box_of
from pagelift.pipeline.builders.blocks import blocks_from
from pagelift.pipeline.builders.region_cuts import cut_up
from pagelift.pipeline.readers.pdf.text_layer import read_layer
from tests.fixtures import new_pdf

SIZE = 10


def painted(*lines):
    """A page of glyphs from left to right. Each is its ToUnicode text, with `~` before it if it has no width.

    A tuple is an ActualText and the glyphs of its span.
    """
    codes = {}

    def shown(piece):
        if isinstance(piece, tuple):
            actual = piece[0].encode("utf-16-be").hex()
            return f"/Span<</ActualText<FEFF{actual}>>>BDC {' '.join(map(shown, piece[1:]))} EMC"
        return f"<{codes.setdefault(piece, ord('A') + len(codes)):02x}> Tj"

    rows = [f"1 0 0 1 72 {600 - 14 * at} Tm {' '.join(map(shown, line))}" for at, line in enumerate(lines)]
    pdf = new_pdf()
    page = pdf.new_page()
    font = page.insert_font("helv")
    page.insert_text((0, 0), " ")
    pdf.update_stream(page.get_contents()[0], f"BT /helv {SIZE} Tf {' '.join(rows)} ET".encode())
    meanings = {code: text.lstrip("~").encode("utf-16-be").hex() for text, code in codes.items()}
    pairs = " ".join(f"<{code:02x}> <{meaning}>" for code, meaning in meanings.items())
    table = f"1 begincodespacerange <00> <FF> endcodespacerange {len(codes)} beginbfchar {pairs} endbfchar"
    to_unicode = pdf.get_new_xref()
    pdf.update_object(to_unicode, "<<>>")
    pdf.update_stream(to_unicode, table.encode())
    widths = " ".join("0" if text[0] == "~" else "700" for text in codes)
    entries = f"/FirstChar 65/LastChar {64 + len(codes)}/Widths[{widths}]/ToUnicode {to_unicode} 0 R"
    pdf.update_object(font, f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica{entries}>>")
    return pymupdf.open(stream=pdf.tobytes())


def backwards(text):
    return list(reversed(text))


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [
        (["م", "~ا", "ل", "س"], "سلام"),  # a ligature of two glyphs
        (["م", "لا", "س"], "سلام"),
        (["ﻡ", "ﻼ", "ﺳ"], "سلام"),
        (["~َ", "ب", "~َ", "ت", "~َ", "ك"], "كَتَبَ"),
        (["ب", "~تَ", ("تَ", "ت"), "ك"], "كتَب"),  # each part of a cluster has the text of the whole
        ([("वि", "\ufffd", "व"), ("द्या", "\ufffd", "ा"), "ल", "य"], "विद्यालय"),
        (["ि", "स्", "थ", "ि", "त"], "स्थिति"),  # in the order of printing
        (["क", "ा", "य", "ा", "~र्", "ल", "य"], "कार्यालय"),
        (["ெ", "க", "ா", "டு"], "கொடு"),
        (["น", "~ํ", "~้", "า"], "น้ำ"),
    ],
)
def test_a_cluster_is_spelt_as_it_was_typed(convert, glyphs, text):
    assert [block.text for block in convert(painted(glyphs)).blocks] == [text]


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [
        (backwards("نص (في قوس) هنا"), "نص (في قوس) هنا"),  # brackets that are named by their meaning
        (backwards("نص )في قوس( هنا"), "نص (في قوس) هنا"),  # and by their shape
        (
            [*backwards("هنا الآن"), *" Word (v 16) ", *backwards("في برنامج")],
            "في برنامج Word (v 16) هنا الآن",
        ),
        ([*"%15 ", *backwards("بنسبة")], "بنسبة 15%"),
        ([*"20-10 ", *backwards("صفحة")], "صفحة 10-20"),
        ([*"2024/03/15 ", *backwards("يوم")], "يوم 2024/03/15"),
        ([*"9:00-14:30 ", *backwards("שעות")], "שעות 9:00-14:30"),
    ],
)
def test_brackets_and_numbers_in_right_to_left_text(convert, glyphs, text):
    assert [block.text for block in convert(painted(glyphs)).blocks] == [text]


def test_thai_lines_join_without_a_space(convert):
    lines = ["ประกาศของทางราชการ และโรงงานของเราจะขาย", "อาหารกลางแจงในงานของทางราชการตอนกลาง", "เทศกาล"]
    assert [block.text for block in convert(painted(*map(list, lines))).blocks] == ["".join(lines)]


def test_vowel_signs_without_consonants_are_a_finding(convert):
    """A word processor names each glyph after the character in its place, and so swaps them."""
    page = convert(painted(*[list("पाुतक ीकताब ाैर ुजन " * 3)] * 3)).pages[0]
    assert [finding.code for finding in page.findings] == ["garbled_font"]


def test_thai_paragraphs_part_without_a_full_stop():
    first = ["ประกาศของทางราชการและโรงงานของเราจะขาย", "อาหาร"]
    second = ["อาหาร กลางแจงในงานของทางราชการตอนกลาง", "เทศกาล"]
    words = read_layer(painted(*map(list, first + second))[0]).words
    assert len(cut_up(Region(Kind.PARAGRAPH, box_of(words)), words)) == 2


def test_a_right_to_left_list_is_nested_from_the_right(convert):
    pdf = new_pdf()
    page = pdf.new_page()
    items = [(500, "1. פריט ראשון וארוך מאוד ברשימה"), (500, "2. שני"), (470, "• משנה"), (500, "3. שלישי")]
    for at, (right, text) in enumerate(items):
        page.insert_htmlbox((72, 200 + 18 * at, right, 240 + 18 * at), f'<p dir="rtl">{text}</p>')
    assert [(block.label, block.level) for block in convert(pdf).blocks] == [
        ("1.", 1),
        ("2.", 1),
        (None, 2),
        ("3.", 1),
    ]


def test_a_right_to_left_table_begins_at_the_right():
    words = read_layer(painted([*"12", *" " * 9, *backwards("ספר")])[0]).words
    table = Region(Kind.TABLE, box_of(words), Grid([], [120]))
    (block,) = blocks_from(words, [table], 1)
    assert block.text == "ספר\t12"
