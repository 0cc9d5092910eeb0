"""Vertical Chinese and Japanese, and ruby."""

import random

import pymupdf
import pytest

from pagelift.pipeline import Kind
from pagelift.pipeline.readers.pdf.text_layer import read_layer
from tests.fixtures import new_pdf

SIZE = 12
FIRST = "朝早く、村の駅に一番列車が着いた。待合室の窓からは暖かい光がもれていた。"
SECOND = "昼になると、近くの畑から野菜を積んだ車が来た。どれも町の市場へ送られるものだった。"
LENGTH = 15  # of a line, in characters


def wrapped(*paragraphs):
    indented = ["\u3000" + paragraph for paragraph in paragraphs]
    return [text[at : at + LENGTH] for text in indented for at in range(0, len(text), LENGTH)]


def placed(lines, right=400, top=200, size=SIZE, leading=1.7):
    """Each character by itself, as most producers draw vertical text."""
    return [
        ((right - number * leading * size, top + at * size), character, size)
        for number, line in enumerate(lines)
        for at, character in enumerate(line)
        if not character.isspace()
    ]


def drawn(pieces):
    pdf = new_pdf()
    shape = pdf.new_page().new_shape()
    for origin, text, size in pieces:
        shape.insert_text(origin, text, fontsize=size, fontname="helv" if text.isascii() else "japan")
    shape.commit()
    return pdf


def texts(document):
    return [block.text for block in document.blocks if not block.kind.is_furniture]


@pytest.mark.parametrize("leading", [1.2, 1.7, 2.2])
def test_lines_are_read_from_the_right_in_whatever_order_they_were_drawn(convert, leading):
    pieces = placed(["山の小さな駅"], right=440, size=20) + placed(wrapped(FIRST, SECOND), leading=leading)
    random.Random(1).shuffle(pieces)
    document = convert(drawn(pieces))
    assert texts(document) == ["山の小さな駅", FIRST, SECOND]
    assert document.blocks[0].kind.is_heading
    assert {block.writing_mode for block in document.blocks} == {"vertical"}
    assert document.blocks[1].bbox.x1 == pytest.approx(400 + SIZE, abs=1)
    assert (document.pages[0].findings, document.pages[0].coverage) == ([], 1)


def test_a_vertical_writing_mode_reads_the_same(convert):
    pdf = drawn([((400 - 20 * at, 200), line, SIZE) for at, line in enumerate(wrapped(FIRST, SECOND))])
    pdf.xref_set_key(pdf[0].get_fonts()[0][0], "Encoding", "/UniJIS-UTF16-V")
    assert texts(convert(pymupdf.open(stream=pdf.tobytes()))) == [FIRST, SECOND]


def test_a_paragraph_runs_on_into_the_next_tier_between_horizontal_lines(convert):
    lines = wrapped(FIRST + SECOND, FIRST)
    above = ((200, 160), "村の新聞の第一面", 20)
    below = ((200, 640), "お問い合わせは編集部まで。", SIZE)
    pieces = [below, *placed(lines[3:], top=410), *placed(lines[:3]), above]
    assert texts(convert(drawn(pieces))) == [above[1], FIRST + SECOND, FIRST, below[1]]


def test_digits_side_by_side_and_vertical_punctuation(convert):
    lines = ["箱は全部で\u3000個あり︑どれも", "﹁町の市場﹂へ送られた︒"]
    pieces = [*placed(lines), ((399.5, 200 + 5 * SIZE), "24", SIZE)]
    assert texts(convert(drawn(pieces))) == ["箱は全部で24個あり、どれも「町の市場」へ送られた。"]


def test_single_characters_in_the_rows_of_a_table_are_no_vertical_line():
    rows = ["甲是男", "乙否女", "丙是男", "丁无女"]
    pieces = [
        ((100 + 60 * x, 200 + 15 * y), cell, SIZE) for y, row in enumerate(rows) for x, cell in enumerate(row)
    ]
    assert sorted(word.text for word in read_layer(drawn(pieces)[0]).words) == sorted("".join(rows))


def test_ruled_vertical_text_is_a_finding(convert):
    pdf = drawn(placed(wrapped(FIRST, SECOND), leading=2))
    for x in (346, 370, 394):
        pdf[0].draw_line((x, 190), (x, 370))
    assert [finding.code for finding in convert(pdf).pages[0].findings] == ["low_confidence"]


@pytest.mark.parametrize("is_vertical", [False, True])
def test_ruby_stays_out_of_the_text(convert, is_vertical):
    lines = wrapped(FIRST)
    if is_vertical:
        pieces = placed(lines) + placed(["あさはや"], right=412, top=207, size=6)
    else:
        pieces = [((100, 200 + 22 * at), line, SIZE) for at, line in enumerate(lines)]
        pieces.append(((112, 188), "あさはや", 6))
    document = convert(drawn(pieces))
    assert texts(document) == [FIRST]
    assert [block.text for block in document.blocks if block.kind is Kind.PAGE_MARGIN] == ["あさはや"]
    assert [finding.code for finding in document.pages[0].findings] == ["ruby_left_out"]


def test_a_small_label_above_a_name_is_no_ruby(convert):
    document = convert(drawn([((100, 176), "おなまえ", 8), ((100, 210), "山田太郎", 16)]))
    assert "おなまえ" in "".join(texts(document))


def test_verse_keeps_its_lines(convert):
    lines = ["春眠不覚暁", "処処聞啼鳥", "夜来風雨声", "花落知多少"]
    assert texts(convert(drawn(placed(["春暁"], right=440, size=20) + placed(lines)))) == ["春暁", *lines]


def test_a_vertical_headline_comes_before_the_horizontal_text_beside_it(convert):
    pieces = [((100, 200 + 18 * at), line, SIZE) for at, line in enumerate(wrapped(FIRST + SECOND))]
    pieces += placed(["山の小さな駅"], right=320, size=24)
    assert texts(convert(drawn(pieces))) == ["山の小さな駅", FIRST + SECOND]


def test_small_bullets_over_the_next_line_are_no_ruby():
    pieces = [((100, 200), "●", 6), ((108, 200), FIRST[:15], SIZE), ((100, 214), SECOND[:15], SIZE)]
    assert read_layer(drawn(pieces)[0]).ruby == []
