import pytest

from pagelift.pipeline import Kind
from pagelift.pipeline.passes import refine
from tests.fixtures import PROSE, block, pages


def refined(*blocks):
    return refine(list(blocks), pages(9))


def test_list_items_lose_bullets_keep_labels_and_nest_by_indent():
    items = [("1. one", 72), ("• dot", 92), ("（二）款；", 92), ("-5 degrees", 72), ("A. Smith wrote", 330)]
    blocks = refined(*(block(text, Kind.LIST_ITEM, (x, 200, x + 200, 210)) for text, x in items))
    assert [(b.label, b.text, b.level) for b in blocks] == [
        ("1.", "one", 1),
        (None, "dot", 2),
        ("（二）", "款；", 2),
        (None, "-5 degrees", 1),
        (None, "A. Smith wrote", 1),
    ]


@pytest.mark.parametrize(
    "clauses",
    [
        [("1.1", 1), ("(a)", 2), ("(i)", 3), ("(ii)", 3), ("(b)", 2), ("1.2", 1), ("1.2.1", 2), ("2.1", 1)],
        [("（一）", 1), ("1.", 2), ("①", 3), ("②", 3), ("2.", 2), ("（二）", 1)],
        [("(g)", 1), ("(h)", 1), ("(i)", 1), ("(j)", 1)],
        [("A.", 1), ("1)", 2), ("B.", 1)],
    ],
)
def test_clauses_taken_for_paragraphs_nest_by_their_labels(clauses):
    blocks = refined(*(block(f"{label} The rent is due.") for label, _ in clauses))
    assert [(b.label, b.level) for b in blocks] == clauses


def test_a_list_keeps_its_levels_after_an_item_that_ran_over_the_page():
    texts = ["(a) Insure against:", "(i) Fire, of whatever kind and from whatever", "cause;", "(ii) Flood."]
    blocks = refined(*(block(text, page=1 + index // 2) for index, text in enumerate(texts)))
    assert [b.level for b in blocks] == [1, 2, 2]


@pytest.mark.parametrize(
    "text", ["3.5 Million came.", "A. Smith wrote it.", "— So it goes.", "(2) It holds."]
)
def test_a_lone_paragraph_that_opens_like_an_item_is_none(text):
    first, _ = refined(block(text), block(PROSE))
    assert (first.kind, first.text) == (Kind.PARAGRAPH, text)


def test_a_lone_item_without_a_marker_is_a_paragraph():
    assert refined(block("Just text.", Kind.LIST_ITEM))[0].kind is Kind.PARAGRAPH


def test_a_square_before_another_tick_box_is_no_bullet():
    assert refined(block("□ Yes ☑ No"))[0].text == "□ Yes ☑ No"


@pytest.mark.parametrize(("opening", "kept"), [("f ", ""), ("ff ", ""), ("a ", "a "), ("to ", "to ")])
def test_a_letter_that_opens_every_item_is_a_bullet(opening, kept):
    ports = ["Dover", "Hull", "Leith", "Poole"]
    items = refined(*(block(opening + port, Kind.LIST_ITEM) for port in ports))
    assert [item.text for item in items] == [kept + port for port in ports]
