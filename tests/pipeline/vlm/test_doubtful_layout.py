from dataclasses import replace

import pytest

from pagelift.layout.repair.damage import LayoutDoubt
from pagelift.layout.repair.signs import Sign
from pagelift.pipeline import Cell, Kind, Span
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from pagelift.vlm_engine import EngineError
from tests.fixtures import new_pdf, saved
from tests.pipeline.scripted import Scripted, codes, element

ROWS = [("Port", "Ships", "Port", "Ships"), ("Leith", "41", "Hull", "73"), ("Dover", "18", "Poole", "26")]


@pytest.fixture
def source(tmp_path):
    """A ruled table whose header repeats itself."""
    pdf = new_pdf()
    page = pdf.new_page()
    for row, texts in enumerate(ROWS):
        for column, text in enumerate(texts):
            x, y = 72 + 100 * column, 200 + 24 * row
            page.draw_rect((x, y, x + 100, y + 24))
            page.insert_text((x + 6, y + 16), text)
    return identify(saved(pdf, tmp_path / "a.pdf"))


def answer(rows):
    return element("".join("".join(f"<fcel>{text}" for text in row) + "<nl>" for row in rows), tag="otsl")


def test_text_mode_reports_the_doubt_with_its_box(source):
    result = extract_page(worker.analyse(source, 1, ReadOptions("text", "rules")), None)
    (finding,) = result.page.findings
    assert (finding.code, finding.severity, finding.bbox) == (
        "layout_doubtful",
        "review",
        result.blocks[0].bbox,
    )


@pytest.mark.parametrize(("rows", "expected"), [(ROWS, []), (ROWS[:1], ["layout_doubtful"])])
def test_the_doubt_is_lifted_only_if_the_vlm_reads_the_same_cells(source, rows, expected):
    result = extract_page(worker.analyse(source, 1, ReadOptions("auto", "rules")), Scripted(answer(rows)))
    assert codes(result) == expected
    assert result.blocks[0].text == "\n".join(map("\t".join, ROWS))


def test_the_vlm_parts_fused_cells_and_the_doubt_stays(source):
    analysis = worker.analyse(source, 1, ReadOptions("auto", "rules"))
    (table,) = analysis.blocks
    table.cells = [Cell(row=at, column=0, spans=[Span(text=" ".join(row))]) for at, row in enumerate(ROWS)]
    analysis = replace(analysis, layout_doubts=(LayoutDoubt(Sign.FUSED_CELLS, Kind.TABLE, table.bbox),))
    result = extract_page(analysis, Scripted(answer(ROWS)))
    assert (result.blocks[0].text, codes(result)) == ("\n".join(map("\t".join, ROWS)), ["layout_doubtful"])


def test_without_an_engine_the_page_is_kept_in_doubt(source):
    class Missing:
        def get(self):
            raise EngineError("no model")

    assert codes(extract_page(worker.analyse(source, 1, ReadOptions("auto", "rules")), Missing())) == [
        "layout_doubtful"
    ]


def test_our_cells_are_the_draft(source):
    extract_page(worker.analyse(source, 1, ReadOptions("auto", "rules")), engine := Scripted(answer(ROWS)))
    assert "<fcel>Leith<fcel>41<fcel>Hull<fcel>73<nl>" in engine.requests[0].draft
