import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelift.layout.geometry import Box
from pagelift.layout.order import in_reading_order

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
