"""A draft is spelled as granite-docling answers, or it saves no steps."""

from pagelift.layout.regions import Kind
from pagelift.pipeline.document.schema import Cell, Span
from pagelift.pipeline.document.spans import OPEN_HYPHEN
from pagelift.pipeline.vlm.protocols.granite.drafts import page_draft
from pagelift.vlm_engine import DRAFT_GAP
from tests.fixtures import block

AT = "<loc_?>" * 4


def drafted(*blocks):
    return page_draft(blocks).replace(DRAFT_GAP, "?")


def test_each_block_has_its_tags_and_a_gap_for_each_coordinate():
    assert drafted(block("Fees", kind=Kind.HEADING), block("Pay at the gate.")) == (
        f"<doctag><section_header_level_1>{AT}Fees</section_header_level_1>\n"
        f"<text>{AT}Pay at the gate.</text>\n</doctag>"
    )


def test_broken_words_are_joined_and_punctuation_is_plain():
    assert f"{AT}A ship's berth, 1-3</text>" in drafted(block(f"A ship’s ber{OPEN_HYPHEN}th,\n1–3"))


def test_a_table_has_its_cells():
    cells = [Cell(row=0, column=0, spans=[Span(text="Leith")]), Cell(row=0, column=1)]
    assert f"<otsl>{AT}<fcel>Leith<ecel><nl></otsl>" in drafted(block(kind=Kind.TABLE, cells=cells))


def test_a_formula_without_latex_has_only_its_place():
    assert f"<formula>{AT}</formula>" in drafted(block("x2 = y", kind=Kind.FORMULA))


def test_a_page_without_a_witness_has_no_draft():
    assert drafted() == ""
