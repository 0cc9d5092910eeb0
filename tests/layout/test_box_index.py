from hypothesis import given, settings
from hypothesis import strategies as st

from pagelift.layout.box_index import MAX_SCANS, MAX_STRIP, BoxIndex, CentreIndex
from pagelift.layout.geometry import Box

edges = st.integers(0, 20)  # few, so that boxes often share an edge or have no area
boxes = st.builds(Box.between, edges, edges, edges, edges)


@settings(max_examples=30)
@given(st.lists(boxes, min_size=20, max_size=60), boxes, st.booleans())
def test_it_answers_as_a_look_at_every_box_does(items, box, by_tree):
    if by_tree:
        items = items + [Box(30, 0, 31, 20)] * (MAX_STRIP + 1)
    index = BoxIndex(items, lambda item: item)
    for _ in range(MAX_SCANS if by_tree else 0):
        index.meeting(box)
    assert index.meeting(box) == [item for item in items if item.grown(0.5).touches(box)]
    assert index.between_heights(box.y0, box.y1) == [b for b in items if b.y0 <= box.y1 and box.y0 <= b.y1]
    assert index.centred_in(box) == [item for item in items if box.contains_centre(item)]
    assert index.containing_centre(box) == [item for item in items if item.contains_centre(box)]


@settings(max_examples=30)
@given(st.lists(boxes, max_size=30), boxes)
def test_centres_are_found_from_the_top(items, box):
    inside = sorted(filter(box.contains_centre, items), key=lambda item: item.centre[1])
    assert CentreIndex(items, lambda item: item).within(box) == inside


def test_an_empty_one_finds_nothing():
    assert BoxIndex([], lambda item: item).meeting(Box(0, 0, 9, 9)) == []
