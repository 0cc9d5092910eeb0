"""The doubtful words of a block, and a person's edit of its text."""

import pytest

from pagelift.layout.geometry import Box
from pagelift.layout.text.glyphs import Glyph, Style
from pagelift.layout.text.words import Word
from pagelift.pipeline import Span
from pagelift.pipeline.builders.confidence import ocr_doubts
from pagelift.pipeline.document.doubts import Doubt
from pagelift.pipeline.document.editing import editable, edited
from pagelift.pipeline.document.spans import continued
from pagelift.pipeline.passes.merging import absorb
from pagelift.pipeline.vlm.verify.other_readings import with_other_readings
from tests.fixtures import block

MATH = Span(text="x^2", styles=(Style.MATH,))
LINK = Span(text="the sight", link="https://example.org")
MARKER = Span(text="1", styles=(Style.SUPERSCRIPT,), note="1")
SPANS = [Span(text="Lat "), MATH, Span(text=" be at "), LINK, Span(text=" in 1987"), MARKER]


def word(text, unsure=""):
    box = Box(0, 0, 5, 10)
    glyphs = [Glyph(letter, box, 10, 10, confidence=0.5 if letter in unsure else 1) for letter in text]
    return Word(glyphs, 0, 0)


def test_the_ocrs_unsure_word_is_told_from_its_equals_after_a_join():
    words = [word("pay"), word("15"), word("or"), word("(15),", unsure="5"), word("小池塘", unsure="池")]
    first = block("We must 15")
    second = block("pay 15 or (15), 小池塘", doubts=ocr_doubts(words))
    first.doubts = [Doubt(text="must")]  # since confirmed
    second.confidence = 0.9
    absorb(first, second, continued(first.spans, second.spans))
    places = [doubt.found_in(first.text).span() for doubt in first.doubts]
    assert [first.text[:start] + "|" for start, _ in places] == [
        "We must 15 pay 15 or (|",
        "We must 15 pay 15 or (15), 小|",
    ]
    assert [(doubt.text, doubt.confidence) for doubt in first.doubts] == [("15", 0.5), ("池", 0.5)]


def test_a_doubt_is_not_found_inside_another_word():
    assert Doubt(text="1", prefix="item").found_in("In 2015 it rained") is None


@pytest.mark.parametrize(
    ("other", "wanted"),
    [
        ("The fee is 1,280 a year", [("1,230", "1,280")]),
        ("The fee is not 1,230 a year", [("is", "is not")]),
        ("Now The fee is 1,230 a", [("The", "Now The"), ("year", "")]),
        ("The fee is 1,230 a year", []),
    ],
)
def test_the_other_reading_is_kept_where_it_differs(other, wanted):
    (read,) = with_other_readings([block("The fee is 1,230 a year")], [block(other)])
    assert [(doubt.text, doubt.other_reading) for doubt in read.doubts or ()] == wanted


@pytest.mark.parametrize(
    ("old", "new", "index"),
    [("Lat", "Let", 0), ("x^2", "y_3 + 1", 1), ("sight", "site", 3), ("sight", "sights", 3), ("87", "37", 4)],
)
def test_an_edit_changes_one_span_and_keeps_all_formatting(old, new, index):
    wanted = list(SPANS)
    wanted[index] = SPANS[index].with_text(SPANS[index].text.replace(old, new))
    assert edited(SPANS, editable(SPANS).replace(old, new)) == wanted


@pytest.mark.parametrize("typed", ["", "All new", "$a$ <b>*c*</b>"])
def test_what_is_typed_is_plain_text(typed):
    for spans in ([], [Span(text="Old words")]):
        assert edited(spans, typed) == ([Span(text=typed)] if typed else [])


def test_a_formula_without_its_dollars_is_text():
    assert edited(SPANS[:3], "Lat x2 be at ") == [Span(text="Lat x2 be at ")]
