import pytest

from pagelift.layout.regions import Region
from pagelift.pipeline import Box, Kind, Span, Style
from pagelift.pipeline.builders.blocks import blocks_from
from pagelift.pipeline.passes import refine
from pagelift.pipeline.render.markdown import render_markdown
from tests.fixtures import block, new_pdf, pages, read_page, set_in_line
from tests.layout.plain import words

FOOT = (72, 680, 400, 690)


def spans(text):
    """`^` opens and closes a superscript."""
    return [
        Span(text=part, styles=(Style.SUPERSCRIPT,) * (n % 2))
        for n, part in enumerate(text.split("^"))
        if part
    ]


def body(text, page=1):
    return block(spans=spans(text), page=page)


def note(text, page=1, kind=Kind.FOOTNOTE):
    return block(kind=kind, box=FOOT, spans=spans(text), page=page)


def rendered(*blocks):
    return render_markdown(refine(list(blocks), pages(3))).strip().split("\n\n")


def test_notes_in_one_region_are_each_tied_to_their_marker():
    page = new_pdf().new_page()
    set_in_line(
        page, 72, 100, ("Rent",), ("1", "tiro", 8, 4), (" and tax",), ("2", "tiro", 8, 4), (": due.",)
    )
    set_in_line(page, 72, 700, ("1", "tiro", 6, 3), ("Paid monthly.", "tiro", 9))
    set_in_line(page, 72, 712, ("2 Paid yearly.", "tiro", 9))
    text = render_markdown(read_page(page, Region(Kind.FOOTNOTE, Box(60, 690, 300, 720))))
    assert text == "Rent[^1] and tax[^2]\\: due.\n\n[^1]: Paid monthly.\n\n[^2]: Paid yearly.\n"


def test_an_exponent_is_no_marker():
    assert rendered(body("It has 10^2^ m^2^ of floor.^2^"), note("^2^Or so."))[0] == (
        "It has 10<sup>2</sup> m<sup>2</sup> of floor.[^2]"
    )


def test_numbers_that_start_again_on_each_page_get_names_of_their_own():
    blocks = [
        part for n in (1, 2) for part in (body("Text.^1^", n), note(f"^1^Note {n}.", n, Kind.PARAGRAPH))
    ]
    assert rendered(*blocks) == ["Text.[^1]", "[^1]: Note 1.", "Text.[^p2-1]", "[^p2-1]: Note 2."]


def test_stars_and_circled_numbers_need_not_be_raised():
    text, star, circled = rendered(body("The Clerk* wrote 记录①。"), note("* In charge."), note("①见附录。"))
    assert (text, star, circled) == (
        "The Clerk[^p1-1] wrote 记录[^p1-2]。",
        "[^p1-1]: In charge.",
        "[^p1-2]: 见附录。",
    )


def test_a_note_without_a_marker_stays_text():
    assert rendered(body("Text."), note("^3^ Stray.")) == ["Text.", "<sup>3</sup> Stray."]


def test_a_note_goes_on_at_the_foot_of_the_next_page():
    found = rendered(body("Text.^1^"), note("^1^It goes"), body("More.", 2), note("on here.", 2))
    assert found == ["Text.[^1]", "[^1]: It goes on here.", "More."]


@pytest.mark.parametrize("number", [1000, 2019, 12345])
@pytest.mark.parametrize("form", ["^{}^ See the log.", "{} See the log."])
def test_notes_from_a_thousand_up_are_tied(number, form):
    assert rendered(body(f"The tide rose.^{number}^"), note(form.format(number))) == [
        f"The tide rose.[^{number}]",
        f"[^{number}]: See the log.",
    ]


def test_a_long_number_opens_a_note_only_in_sequence():
    lines = ["999 See the log.", "1000 Printed in", "1987. Now lost.", "1001 The same."]
    placed = [word for row, line in enumerate(lines) for word in words(line, 72, 700 + 12 * row)]
    notes = blocks_from(placed, [Region(Kind.FOOTNOTE, Box(60, 680, 400, 760))], 1)
    assert [each.text for each in notes] == [lines[0], f"{lines[1]} {lines[2]}", lines[3]]
