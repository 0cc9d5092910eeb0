import pytest

from pagelift.pipeline import BlockState, Cell, Kind, Span
from pagelift.pipeline.passes import refine
from tests.fixtures import block, pages

FOOT = (72, 600, 520, 700)
HEAD = (72, 100, 520, 200)


def paragraph():
    return block("The harbour was dredged in spring by the", box=FOOT), block("county.", box=HEAD, page=2)


def footnote():
    start = block("The harbour was", Kind.FOOTNOTE, FOOT)
    return start, block("dredged in spring.", Kind.FOOTNOTE, FOOT, page=2)


def heading():
    first = block("Dredging of the", Kind.HEADING, (72, 200, 300, 214), font_size=14)
    return first, block("Harbour", Kind.HEADING, (72, 216, 300, 230), font_size=14)


def table():
    def cells(text):
        return [Cell(row=0, column=0, spans=[Span(text=text)])]

    first = block(kind=Kind.TABLE, box=FOOT, cells=cells("Leith"))
    return first, block(kind=Kind.TABLE, box=HEAD, page=2, cells=cells("Hull"))


@pytest.mark.parametrize("parts", [paragraph, footnote, heading, table])
@pytest.mark.parametrize("garbled", [0, 1])
def test_a_merged_block_has_the_worse_state_and_the_lower_confidence(parts, garbled):
    blocks = list(parts())
    blocks[garbled].state = BlockState.GARBLED
    blocks[garbled].confidence = 0.5
    (whole,) = refine(blocks, pages(2))
    assert (whole.state, whole.confidence) == (BlockState.GARBLED, 0.5)


@pytest.mark.parametrize("parts", [paragraph, footnote, heading, table])
def test_blocks_of_two_readers_stay_apart(parts):
    first, second = parts()
    first.reader = "ocr"
    second.reader = "vlm"
    assert [each.reader for each in refine([first, second], pages(2))] == ["ocr", "vlm"]
