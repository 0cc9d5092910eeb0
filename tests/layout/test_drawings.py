from itertools import permutations

from pagelift.layout.drawings import CLUSTER_GAP, clusters_of
from pagelift.layout.geometry import Box
from tests.layout.plain import PAGE, stroke


def test_a_chain_of_near_drawings_is_one_cluster_in_any_order():
    chain = [stroke(10, 10, 30, 30), stroke(32, 20, 50, 60), stroke(52, 5, 70, 25)]
    for drawings in permutations([*chain, stroke(200, 200, 220, 220)]):
        assert clusters_of(list(drawings), PAGE) == [Box(10, 5, 70, 60), Box(200, 200, 220, 220)]


def test_drawings_part_just_beyond_the_gap():
    first = stroke(10, 10, 30, 30)
    assert len(clusters_of([first, stroke(30 + CLUSTER_GAP, 10, 60, 30)], PAGE)) == 1
    assert len(clusters_of([first, stroke(30.1 + CLUSTER_GAP, 10, 60, 30)], PAGE)) == 2


def test_a_lone_ruling_and_a_drawing_that_leaves_the_page_are_no_clusters():
    assert clusters_of([stroke(10, 100, 300, 100), stroke(-5, 10, 50, 50)], PAGE) == []
    assert clusters_of([], PAGE) == []
