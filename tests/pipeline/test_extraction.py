"""The two steps against a scripted engine."""

from concurrent.futures import Future

import pytest
from PIL import Image

from pagelift.layout.ink import InkText
from pagelift.pipeline import Box, Kind, Location
from pagelift.pipeline.extraction.granite import GraniteReader, choose_grid
from pagelift.pipeline.extraction.page import extract_page
from pagelift.pipeline.extraction.reader import View
from pagelift.pipeline.inputs import identify
from pagelift.pipeline.pages import worker
from pagelift.vlm_engine import Answer, RequestError, Token
from tests.fixtures import PROSE, SAMPLE, new_pdf, saved, write

SECOND = "Visitors may read the book on any weekday, in the presence of the clerk, and may take notes in pencil."


def element(text, top=0, bottom=500, tag="text"):
    return f"<{tag}><loc_0><loc_{top}><loc_500><loc_{bottom}>{text}</{tag}>"


FIRST, LAST = element(PROSE, 0, 120), element(SECOND, 400, 500)


class Scripted:
    """Stands for a `LazyEngine`. An answer is a text, a text with its finish reason, or an error."""

    def __init__(self, *answers):
        self.answers, self.requests = list(answers), []

    def get(self):
        return self, GraniteReader()

    def submit(self, request):
        self.requests.append(request)
        future, answer = Future(), self.answers.pop(0)
        if isinstance(answer, Exception):
            future.set_exception(answer)
        else:
            text, reason = (answer, "stop") if isinstance(answer, str) else answer
            future.set_result(Answer((Token(0, text, -0.01),), reason))
        return future


@pytest.fixture
def extract(tmp_path):
    pdf = new_pdf()
    page = pdf.new_page()
    write(page, PROSE, 72, 100)
    write(page, SECOND, 72, 400)
    source = identify(saved(pdf, tmp_path / "a.pdf"))
    return lambda engine: extract_page(worker.survey(source, 1, "vlm"), engine)


def texts(result):
    return [block.text for block in result.blocks]


def test_a_full_reading_needs_one_request_with_the_layer_as_its_draft(extract):
    engine = Scripted(FIRST + LAST)
    result = extract(engine)
    assert (texts(result), result.page.warnings) == ([PROSE, SECOND], [])
    assert {block.source for block in result.blocks} == {"model"}
    assert PROSE in engine.requests[0].draft


@pytest.mark.parametrize(("step_one", "missed"), [(FIRST, SECOND), (LAST, PROSE)])
def test_ink_that_step_one_passed_over_is_read_from_a_crop_and_put_in_its_place(extract, step_one, missed):
    result = extract(Scripted(step_one, element(missed, tag="page_header")))
    assert (texts(result), result.page.warnings) == ([PROSE, SECOND], [])
    assert {block.kind for block in result.blocks} == {Kind.PARAGRAPH}


def test_a_loop_is_reported_and_the_rest_is_read_from_crops(extract):
    result = extract(Scripted((FIRST * 3 + LAST[:60], "loop"), element(SECOND)))
    assert texts(result) == [PROSE, SECOND]
    assert "loop" in result.page.warnings[0]


def test_ink_that_stays_unread_is_reported(extract):
    result = extract(Scripted(FIRST, ""))
    assert (result.page.status, texts(result)) == ("read", [PROSE])
    assert "was not read" in result.page.warnings[0]


def test_a_page_of_which_nothing_was_read_is_unread(extract):
    assert extract(Scripted(RequestError("too long"), "", "")).page.status == "unread"


def test_text_where_there_is_no_ink_is_dropped(extract):
    assert texts(extract(Scripted(FIRST + element("Invented.", 200, 300) + LAST))) == [PROSE, SECOND]


def test_a_disagreement_with_the_text_layer_is_flagged(extract):
    result = extract(Scripted(FIRST + element("Something else entirely, and quite fluently put.", 400, 500)))
    assert "disagree" in result.page.warnings[0]
    assert result.blocks[1].confidence < 0.9 < result.blocks[0].confidence


def test_auto_sends_only_the_formulas_and_keeps_the_picture_of_one_that_fails():
    engine = Scripted(element("E = m", tag="formula"), ("x x x", "loop"))
    result = extract_page(worker.survey(identify(SAMPLE), 1, "auto"), engine)
    read, failed = (block for block in result.blocks if block.kind is Kind.FORMULA)
    assert (read.text, read.label, read.source, read.image) == ("E = m", "(1)", "model", None)
    assert failed.source == "text_layer"
    assert failed.image in result.images
    assert len(result.page.warnings) == 1


def test_tiles_follow_the_density_of_the_text():
    def tiles(box, characters, glyph_height):
        view = View(Location(page=1, bbox=box), Image.new("RGB", (1, 1)), InkText(box, characters, glyph_height))
        rows, columns = choose_grid(view)
        return rows * columns

    page = Box(0, 0, 500, 700)
    assert tiles(Box(0, 0, 150, 20), 15, 5) == 1
    assert tiles(page, 200, 20) < tiles(page, 1800, 5) < tiles(page, 5000, 5) <= tiles(page, 50_000, 1) == 16
