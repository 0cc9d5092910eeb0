"""A scan's line that holds mathematics."""

import pytest

from tests.fixtures import picture_of
from tests.pipeline.ocr.pages import codes, notice_page
from tests.pipeline.scripted import Scripted, element

SENTENCE = "The fee is such that y = ax2 + 15 holds for every ship. It is not returned to one that leaves."


@pytest.mark.parametrize(
    ("answer", "expected", "findings"),
    [
        (
            r"\text {The tee is such that $y=ax^{2}+15$ holds for every ship. It is not}",
            "$y = ax^{2} + 15$",
            [],
        ),
        (r"\text {The fee is such that $y=ax^{2}+75$ holds for}", "y = ax2 + 15", ["formula_doubtful"]),
    ],
    ids=["borne-out", "another-number"],
)
def test_the_vlm_gives_the_formula_and_the_ocr_the_prose(read, answer, expected, findings):
    engine = Scripted(element(answer, tag="formula"))
    document = read(picture_of(notice_page(SENTENCE), 144), engine)
    assert (document.markdown.strip(), codes(document)) == (
        SENTENCE.replace("y = ax2 + 15", expected),
        findings,
    )
    assert ["The fee is such that" in request.draft for request in engine.requests] == [True]


def test_a_page_of_prose_with_several_formulas_is_read_line_by_line(read):
    page = notice_page("\n".join(f"The fee is such that y = ax + {n}5 holds for ships." for n in range(1, 5)))
    read(picture_of(page, 144), engine := Scripted())
    assert [request.messages[0].parts[1] for request in engine.requests] == ["<formula>"] * 4
