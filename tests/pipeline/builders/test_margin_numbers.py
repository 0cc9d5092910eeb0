from dataclasses import replace
from textwrap import wrap

import pytest

from pagelift.layout.detectors.choice import find_regions
from pagelift.layout.text.marginalia import set_aside
from pagelift.layout.text.page_text import PageText
from pagelift.pipeline.builders.blocks import blocks_from, marginalia_blocks
from pagelift.pipeline.passes import refine
from tests.fixtures import PROSE, pages
from tests.layout.plain import PAGE, words

TURNS = [
    "Q. Where were you standing when the van came into the yard that morning?",
    "A. By the door.",
    "MR. HALE: Objection.",
    "Q. Did you see the driver?",
    "A. Yes. He left the engine running and walked over to the office window.",
]


def column(texts, x, pitch=14, top=100):
    return [word for row, text in enumerate(texts) for word in words(str(text), x, top + pitch * row)]


def aside(page):
    return sorted(word.text for _, group in set_aside(page, PAGE)[1] for word in group)


def texts(page):
    body, marginalia = set_aside(page, PAGE)
    regions = find_regions(PageText(PAGE, body, marginalia))
    blocks = refine(blocks_from(body, regions, 1) + marginalia_blocks(marginalia, 1), pages(1))
    return [block.text for block in blocks if not block.kind.is_furniture]


@pytest.mark.parametrize("places", [(40, 560), (40, 305), (280,)])
def test_line_numbers_may_stand_in_either_margin_or_between_columns(places):
    lines = wrap(PROSE * 2, 40)
    numbers = [word for x in places for word in column(range(101, 101 + len(lines)), x)]
    page = column(lines, 70) + column(lines, 335) + numbers
    assert aside(page) == sorted(word.text for word in numbers)


def test_every_fifth_line_of_verse_may_have_a_number():
    verse = column([line.capitalize() for line in wrap(PROSE * 2, 30)], 100)
    assert aside(verse + column([5, 10, 15], 400, pitch=70, top=156)) == ["10", "15", "5"]


def test_pleading_paper_is_numbered_wherever_its_text_stands():
    address = column(["Jane Roe", "12 Market Street", "Attorneys for Plaintiff"], 100)
    assert len(aside(address + column(range(1, 29), 60, pitch=24))) == 28


def test_a_transcript_has_a_paragraph_for_each_turn_and_no_numbers_or_times():
    lines = [line for turn in TURNS for line in wrap(turn, 45)]
    times = column([f"10:12:{10 + row}" for row in range(len(lines))], 500, pitch=24)
    assert texts(column(range(1, 26), 60, pitch=24) + column(lines, 100, pitch=24) + times) == TURNS


@pytest.mark.parametrize("x", [50, 540])
def test_a_paragraph_number_opens_its_paragraph(x):
    page = []
    for index in range(3):
        top = 100 + 90 * index
        page += column(wrap(PROSE, 80), 100, top=top) + words(str(11 + index), x, top)
    assert texts(page) == [f"{number} {PROSE}" for number in (11, 12, 13)]


@pytest.mark.parametrize("filled", [3, 25])
def test_the_rows_of_a_long_table_keep_their_numbers(filled):
    cells = column(["Name", *["Ann Lee"] * filled], 100, pitch=20) + column(
        ["Fee", *["4.50"] * filled], 300, pitch=20
    )
    assert not aside(column(["No.", *range(1, 26)], 60, pitch=20) + cells)


def test_the_page_numbers_of_a_table_of_contents_stay():
    entries = column(["On the keeping of the record of every ship that enters"] * 6, 100)
    assert not aside(entries + column(range(1, 7), 520))


def test_an_axis_title_beside_its_ticks_is_no_stamp():
    title = replace(words("Units", 10, 114)[0], angle=90)
    assert not aside([title, *column([40, 20, 0], 40)])
    assert aside([title, *column([40, 20, 0], 80)]) == ["Units"]
