"""A slide's reading order and its title, from the places and looks of its shapes."""

import random

import pytest

from .decks import Result, group, run, shape, slide, write_deck

HEAD = 'b="1" sz="1600"'
TEXT = 'sz="1400"'


def box(text, x, y, width=200, height=30, look=TEXT):
    return shape(run(text, look), box=(x, y, width, height))


def headed(name, x, y):
    return [box(name, x, y, look=HEAD), box(f"about {name}", x, y + 35, height=90)]


def card(name, x, y):
    return [shape(box=(x, y, 220, 150)), box(name, x + 10, y + 10), box(name * 2, x + 10, y + 110)]


LAYOUTS = {
    "columns": [*headed("a", 20, 150), *headed("b", 250, 150), *headed("c", 480, 150)],
    "grid": [*headed("a", 50, 150), *headed("b", 350, 150), *headed("c", 50, 300), *headed("d", 350, 300)],
    "cards": [*card("a", 50, 150), *card("b", 350, 150), *card("c", 50, 320), *card("d", 350, 320)],
    "values beside labels": [
        each
        for y in (150, 185, 220)
        for each in (box(f"label{y}", 50, y, look=HEAD), box(f"value{y}", 400, y))
    ],
    "values over labels": [
        box("12", 50, 150),
        box("shops", 50, 185),
        box("9%", 350, 150),
        box("up", 350, 185),
    ],
    "timeline": [
        box("a", 0, 200, 150),
        box("b", 180, 300, 150),
        box("c", 360, 200, 150),
        box("d", 540, 300, 150),
    ],
    "a tall frame": [box("lead", 50, 130, 600, 380), box("left", 60, 300), box("right", 400, 290)],
    "a source under columns": [*headed("a", 50, 150), *headed("b", 350, 150), box("source", 50, 500)],
    "steps beside a tall note": [
        *(
            each
            for y in (150, 290)
            for each in (box(str(y), 20, y, 40, 60, 'sz="2000"'), *headed(f"s{y}", 80, y))
        ),
        box("note", 450, 150, 200, 300),
    ],
    "cards over wider things": [
        *(box(name, 20 + 175 * place, 150, 160) for place, name in enumerate("abcd")),
        box("left", 20, 200, 335, look=HEAD),
        box("right", 370, 200, 335, look=HEAD),
    ],
    "a table of text boxes": [
        box(text, 50 + 200 * column, 150 + 30 * row, look=TEXT if row else HEAD)
        for row, texts in enumerate([("Plan", "Seats", "Price"), ("Basic", "5", "$10"), ("Pro", "20", "$30")])
        for column, text in enumerate(texts)
    ],
    "right to left": [box("ימין", 400, 200), box("שמאל", 50, 200)],
}


@pytest.fixture
def read(tmp_path):
    return lambda *shapes: Result(write_deck(tmp_path / "deck.pptx", slide(), slide(*shapes)), 2)


@pytest.mark.parametrize("name", LAYOUTS)
def test_order_does_not_depend_on_how_shapes_are_stored(read, name):
    shapes = LAYOUTS[name]
    texts = [each.partition("<a:t>")[2].partition("<")[0] for each in shapes if "<a:t>" in each]
    shuffled = random.Random(0).sample(shapes, len(shapes))
    assert [block.text for block in read(*shuffled).page.blocks] == texts


def test_members_are_placed_through_their_groups_transforms(read):
    members = box("second", 5000, 0, 40, 10), box("first", 5060, 0, 40, 10)
    flipped = group(*members, box=(0, 0, 100, 10), inner=(5000, 0, 100, 10), attributes='flipH="1"')
    outer = group(flipped, box=(50, 300, 600, 60), inner=(0, 0, 100, 10))
    assert read(outer, box("above", 50, 200)).lines == ["above", "first", "second"]


def test_a_text_box_that_stands_out_at_the_top_is_the_title(read):
    figure = box("42 stores", 50, 200, 600, 100, 'sz="6000"')
    text = box("More than in any year before this one", 50, 320)
    assert read(figure, text, box("Growth", 50, 30, look='sz="2400"')).lines[0] == "## Growth"


def test_the_heads_of_columns_are_no_title(read):
    assert read(*headed("a", 50, 30), *headed("b", 350, 30)).lines == ["**a**", "about a", "**b**", "about b"]
