import pytest

from pagelift.pipeline import Kind, Span
from pagelift.pipeline.document.spans import continued
from pagelift.pipeline.passes import refine
from tests.fixtures import block, pages

BOTTOM = (72, 760, 300, 772)
OPEN = "A sentence that is long enough to have filled its line and"


def refined(*blocks):
    return refine(list(blocks), pages(9))


def test_a_sentence_that_the_layout_cut_between_two_lines_is_whole_again():
    below = (72, 224, 300, 234)
    assert len(refined(block(OPEN, font_size=10), block("goes on.", box=below))) == 1
    assert len(refined(block(OPEN, font_size=10), block("a) an item", box=below))) == 2


def test_a_caption_is_told_from_a_sentence_about_the_table():
    blocks = refined(block("Table 2. Rents"), block(kind=Kind.TABLE), block("Table 2 shows the rents."))
    assert [b.kind for b in blocks] == [Kind.CAPTION, Kind.TABLE, Kind.PARAGRAPH]


def test_a_paragraph_joins_over_a_page_break_and_its_furniture():
    first, footer = refined(block(OPEN), block("1", box=BOTTOM), block("ends here.", page=2))
    assert first.text == f"{OPEN} ends here."
    assert [location.page for location in first.locations] == [1, 2]
    assert footer.kind is Kind.PAGE_FOOTER


@pytest.mark.parametrize(
    "second",
    [
        block("A new one.", page=2),
        block("after a page that was not selected.", page=3),
        block("below it in the same column.", box=(72, 240, 300, 260)),
        block("from the model.", page=2, source="model"),
    ],
)
def test_what_does_not_continue_stays_apart(second):
    assert len(refined(block(f"{OPEN} more"), second)) == 2


def test_a_listing_that_the_layout_cut_up_is_one_again_with_its_indent():
    (code,) = refined(
        block("if x:", Kind.CODE, (72, 200, 102, 210)), block("y()", Kind.CODE, (96, 212, 114, 222))
    )
    assert code.text == "if x:\n    y()"


@pytest.mark.parametrize(
    ("before", "after", "joined"),
    [
        ("an exam-", "ple", "an example"),
        ("state-of-the-", "art", "state-of-the-art"),
        ("a well-", "known fact", "a well-known fact"),
        ("data-", "driven", "data-driven"),
        ("one-", "time", "one-time"),
        ("cloud-", "based", "cloud-based"),
        ("un-", "related", "unrelated"),
        ("self-", "ish", "selfish"),
        ("frame-", "work", "framework"),
        ("Anglo-", "Saxon", "Anglo-Saxon"),
        ("pages 406–", "415", "pages 406–415"),
        ("this -", "that", "this - that"),
        ("蒸发", "量", "蒸发量"),
        ("two", "words", "two words"),
    ],
)
def test_line_breaks(before, after, joined):
    spans = continued([Span(text=before)], [Span(text=after)])
    assert (
        refined(block(spans=spans), block("Well-known data, driven frame work. A framework."))[0].text
        == joined
    )


def test_a_word_broken_over_a_page_is_whole_again():
    assert refined(block(f"{OPEN} contin-"), block("ues.", page=2))[0].text == f"{OPEN} continues."


def test_a_paragraph_goes_on_past_a_sidebar_and_with_a_name():
    sidebar = block("A box in small type.", box=(400, 200, 500, 220), font_size=8)
    first, _ = refined(block(OPEN, font_size=10), sidebar, block("Dover too.", page=2, font_size=10))
    assert first.text == f"{OPEN} Dover too."


def test_text_under_its_own_heading_continues_nothing_even_in_lower_case():
    heading = block("Abstract", kind=Kind.HEADING, box=(320, 100, 380, 112), font_size=12)
    abstract = block("mRNA decays.", box=(320, 124, 540, 160), font_size=10)
    assert len(refined(block(OPEN, font_size=10), heading, abstract)) == 3


@pytest.mark.parametrize("rest", ["goes on.", "March goes on."])
def test_a_double_spaced_sentence_is_whole_again(rest):
    assert len(refined(block(OPEN, font_size=12), block(rest, box=(72, 233, 300, 244), font_size=12))) == 1
