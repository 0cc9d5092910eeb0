import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelift.layout.geometry import Box
from pagelift.layout.order import Guides, in_reading_order
from pagelift.layout.order.tiles import Role

# Each in the order in which a person reads it.
LAYOUTS = {
    "columns whose paragraphs end at one height, under a title": [
        (50, 20, 550, 50),
        (50, 70, 290, 200),
        (50, 210, 290, 400),
        (310, 70, 550, 200),
        (310, 210, 550, 400),
    ],
    "a wide figure between two runs of columns": [
        (50, 50, 290, 200),
        (310, 50, 550, 200),
        (50, 210, 550, 400),
        (50, 410, 290, 600),
        (310, 410, 550, 600),
    ],
    "a left column that is longer": [(50, 50, 290, 200), (50, 208, 290, 400), (310, 50, 550, 190)],
    "a right column that starts higher": [(50, 100, 290, 400), (310, 50, 550, 92), (310, 100, 550, 400)],
    "a new article under a gap": [
        (50, 50, 290, 200),
        (310, 50, 550, 200),
        (50, 260, 200, 280),
        (50, 290, 550, 400),
    ],
    "numbers beside their rows": [
        (50, 50, 500, 70),
        (530, 55, 550, 65),
        (50, 80, 500, 100),
        (530, 85, 550, 95),
    ],
    "boxes that leave no clean cut": [(50, 50, 330, 200), (50, 190, 290, 400), (300, 190, 550, 400)],
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(name):
    boxes = [Box(*box) for box in LAYOUTS[name]]
    assert in_reading_order(random.Random(0).sample(boxes, len(boxes)), lambda box: box) == boxes


def test_right_to_left_begins_with_the_right_column():
    left, right = Box(50, 50, 290, 400), Box(310, 50, 550, 400)
    assert in_reading_order([left, right], lambda box: box, right_to_left=True) == [right, left]


@given(st.lists(st.tuples(*[st.integers(0, 300)] * 4), max_size=12))
def test_no_box_is_lost_however_they_overlap(corners):
    boxes = [Box(x, y, x + width, y + height) for x, y, width, height in corners]
    assert sorted(in_reading_order(boxes, lambda box: box)) == sorted(boxes)


H, P, F, T = Role.HEADING, Role.PROSE, Role.PICTURE, Role.TEXT
KINDED_LAYOUTS = {
    "notes in the right margin": [
        (P, 50, 100, 400, 160),
        (P, 420, 100, 500, 120),
        (P, 50, 170, 400, 230),
        (P, 420, 170, 500, 190),
    ],
    "headings in the left margin": [
        (H, 50, 100, 130, 112),
        (P, 150, 100, 550, 160),
        (P, 150, 170, 550, 200),
        (H, 50, 220, 130, 232),
        (P, 150, 220, 550, 280),
    ],
    "a sidebar with headings of its own": [
        (H, 20, 50, 100, 62),
        (P, 20, 85, 120, 130),
        (H, 20, 155, 100, 167),
        (P, 20, 190, 120, 220),
        (H, 200, 40, 400, 60),
        (P, 200, 70, 550, 250),
        (P, 200, 260, 550, 500),
    ],
    "pictures beside their text": [
        (F, 50, 100, 250, 200),
        (H, 270, 100, 400, 115),
        (P, 270, 125, 550, 160),
        (F, 50, 215, 250, 315),
        (H, 270, 215, 400, 230),
        (P, 270, 240, 550, 275),
    ],
    "cards in two rows": [
        (H, 50, 100, 200, 112),
        (P, 50, 120, 280, 160),
        (H, 320, 100, 450, 112),
        (P, 320, 120, 550, 170),
        (H, 50, 190, 200, 202),
        (P, 50, 210, 280, 250),
        (H, 320, 190, 450, 202),
        (P, 320, 210, 550, 250),
    ],
    "addresses over signatures": [
        (T, 50, 100, 200, 150),
        (T, 320, 100, 480, 136),
        (T, 50, 165, 220, 200),
        (T, 320, 165, 500, 200),
    ],
    "a heading under two columns": [
        (P, 50, 100, 280, 200),
        (P, 320, 100, 550, 200),
        (H, 50, 212, 200, 224),
        (P, 50, 232, 550, 300),
    ],
}


def ordered(items, **guides):
    shuffled = random.Random(0).sample(items, len(items))
    return in_reading_order(
        shuffled, lambda item: Box(*item[1:]), False, lambda item: item[0], Guides(**guides)
    )


@pytest.mark.parametrize("name", KINDED_LAYOUTS)
def test_layouts_that_depend_on_the_kinds_of_their_blocks(name):
    assert ordered(KINDED_LAYOUTS[name]) == KINDED_LAYOUTS[name]


ROWS = [(P, x, y, x + 200, y + 100) for y in (100, 230) for x in (50, 300)]
COLUMNS = [ROWS[0], ROWS[2], ROWS[1], ROWS[3]]


def test_what_stands_on_one_panel_is_read_together():
    assert ordered(ROWS) == COLUMNS
    assert ordered(ROWS, panels=[Box(40, 90, 510, 210), Box(40, 220, 510, 340)]) == ROWS


def test_tags_give_the_order_only_where_it_agrees_with_the_page():
    assert ordered(ROWS, tagged_lines=[Box(*item[1:]) for item in ROWS]) == ROWS
    assert ordered(ROWS, tagged_lines=[Box(*item[1:]) for item in reversed(ROWS)]) == COLUMNS


def test_the_numbers_of_headings_decide_between_rows_and_columns():
    cards = KINDED_LAYOUTS["cards in two rows"]
    numbers = {cards[0]: (1,), cards[4]: (2,), cards[2]: (3,), cards[6]: (4,)}
    read = in_reading_order(
        cards,
        lambda item: Box(*item[1:]),
        role_of=lambda item: item[0],
        number_of=lambda item: numbers.get(item, ()),
    )
    assert read == [cards[at] for at in (0, 1, 4, 5, 2, 3, 6, 7)]
