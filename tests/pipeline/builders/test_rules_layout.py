"""`--layout rules`, and the pages on which the default trusts it."""

import pytest

from pagelift.layout.detectors import model
from pagelift.pipeline import Kind, Parser
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from tests.fixtures import CHINESE, PROSE, SAMPLE, new_pdf, prose_pdf, saved, write

ROWS = [("Port", "Ships", "Tons"), ("Leith", "12", "3,400"), ("Hull", "7", "950"), ("Cork", "31", "8,125")]


@pytest.fixture
def blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(model, "find_regions", lambda *_: pytest.fail("the model was asked"))
    return lambda pdf, layout="rules": (
        worker.analyse(identify(saved(pdf, tmp_path / "a.pdf")), 1, ReadOptions("text", layout)).blocks
    )


def set_table(page, x, y, rows=ROWS):
    for index, row in enumerate(rows):
        for column, text in enumerate(row):
            page.insert_text((x + 70 * column, y + 15 * index), text, fontsize=10)


def test_a_page_has_its_furniture_heading_prose_unruled_table_and_note(blocks):
    page = (pdf := new_pdf()).new_page()
    page.insert_text((72, 40), "Harbour report", fontsize=9)
    page.insert_text((72, 110), "Arrivals", fontname="hebo", fontsize=11)
    write(page, PROSE, 72, 120)
    set_table(page, 72, 200)
    write(page, PROSE, 72, 280)
    page.insert_text((72, 730), "1 Counted by the clerk on the last day of the month.", fontsize=8)
    page.insert_text((290, 810), "7", fontsize=9)
    found = blocks(pdf)
    kinds = "page_header heading paragraph table paragraph footnote page_footer"
    assert [block.kind for block in found] == kinds.split()
    assert found[3].text == "\n".join(map("\t".join, ROWS))


def test_two_columns_of_prose_are_no_table_and_a_table_beside_prose_keeps_to_its_column(blocks):
    page = (pdf := new_pdf()).new_page()
    write(page, f"Left. {PROSE}", 60, 100, width=225)
    set_table(page, 60, 240)
    write(page, f"Right. {PROSE} {PROSE} {PROSE}", 310, 100, width=225)
    texts = [block.text for block in blocks(pdf)]
    assert texts == [f"Left. {PROSE}", "\n".join(map("\t".join, ROWS)), f"Right. {PROSE} {PROSE} {PROSE}"]


def test_labels_that_stand_apart_make_no_table(blocks):
    page = (pdf := new_pdf()).new_page()
    for index, item in enumerate(["Coal", "Salt", "Timber", "Wool"]):
        page.insert_text((72, 200 + 15 * index), f"{index + 1}.")
        page.insert_text((100, 200 + 15 * index), item)
    assert [block.text for block in blocks(pdf)] == ["1. Coal", "2. Salt", "3. Timber", "4. Wool"]


def test_a_chinese_heading_is_known_by_its_size(blocks):
    page = (pdf := new_pdf()).new_page()
    write(page, "港务记录", 72, 100, size=16, font="china-s")
    write(page, CHINESE, 72, 130, font="china-s")
    assert [(b.kind, b.text) for b in blocks(pdf)] == [(Kind.HEADING, "港务记录"), (Kind.PARAGRAPH, CHINESE)]


def test_the_default_needs_no_model_for_bare_prose_and_asks_it_about_anything_more(blocks):
    assert [block.kind for block in blocks(prose_pdf(), "auto")] == [Kind.PARAGRAPH]
    (pdf := prose_pdf())[0].insert_text((72, 300), "Departures", fontname="heit")
    with pytest.raises(pytest.fail.Exception, match="the model was asked"):
        blocks(pdf, "auto")


def test_no_word_of_the_sample_is_lost():
    with Parser(mode="text", layout="rules") as parser:
        document = parser.parse(SAMPLE, pages="1-2")
    assert [page.coverage for page in document.pages] == [1, 1]
    assert Kind.TABLE in {block.kind for block in document.blocks}
    with pytest.raises(ValueError, match="layout must be one of auto, rules"):
        Parser(layout="fast")
