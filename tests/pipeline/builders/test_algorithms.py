"""Pseudocode keeps its lines, their numbers and their indentation."""

import pytest

from pagelift.pipeline import Kind
from tests.fixtures import PROSE, new_pdf, write

STEPS = [
    (0, "for", "each ship in the harbour"),
    (1, "if", "it has paid its dues"),
    (2, "", "let it sail"),
    (1, "end", "if"),
    (0, "return", "the <rest>"),
]
LINES = [
    "**for** each ship in the harbour",
    "&emsp; **if** it has paid its dues",
    "&emsp;&emsp; let it sail",
    "&emsp; **end** if",
    r"**return** the \<rest>",
]


def algorithm(is_ruled=True, is_numbered=True, fonts=("tibo", "tiro")):
    page = (pdf := new_pdf()).new_page()
    write(page, PROSE, 72, 100)
    page.insert_text((72, 212), "Algorithm 1: Clearing the harbour", fontname="tiro", fontsize=10)
    for y in (201, 217, 287) if is_ruled else ():
        page.draw_line((72, y), (520, y))
    for index, (depth, keyword, rest) in enumerate(STEPS):
        y = 230 + 12 * index
        x = 90 + 15 * depth
        if is_numbered:
            page.insert_text((76, y), f"{index + 1}:", fontname=fonts[1], fontsize=8)
        page.insert_text((x, y), keyword, fontname=fonts[0], fontsize=10)
        x += {"": 0, "if": 9, "for": 16, "end": 19, "return": 31}[keyword] * (
            1.5 if fonts[0] == "cobo" else 1
        )
        page.insert_text((x, y), rest, fontname=fonts[1], fontsize=10)
    write(page, PROSE, 72, 310)
    return pdf


@pytest.mark.parametrize("is_ruled", [True, False])
@pytest.mark.parametrize("is_numbered", [True, False])
def test_an_algorithm_is_one_block_with_a_line_for_each_step(convert, is_ruled, is_numbered):
    document = convert(algorithm(is_ruled, is_numbered))
    kinds = [Kind.PARAGRAPH, Kind.CAPTION, Kind.CODE, Kind.PARAGRAPH]
    assert [block.kind for block in document.blocks] == kinds
    assert document.blocks[1].caption_of == 2
    lines = [f"{number}: {line}" for number, line in enumerate(LINES, 1)] if is_numbered else LINES
    assert "  \n".join(lines) in document.markdown


def test_a_monospaced_algorithm_is_a_listing(convert):
    [code] = [block for block in convert(algorithm(fonts=("cobo", "cour"))).blocks if block.kind is Kind.CODE]
    assert not code.is_algorithm
    assert len(code.text.split("\n")) == len(STEPS)
