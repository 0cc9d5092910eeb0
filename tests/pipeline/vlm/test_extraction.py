"""The two steps against a scripted engine."""

from dataclasses import replace

import pytest
from PIL import Image

from pagelift.layout.pixels.ink import Ink, InkText, find_ink
from pagelift.pipeline import Box, Kind, Location
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from pagelift.pipeline.vlm.protocols.granite.protocol import GraniteProtocol
from pagelift.pipeline.vlm.protocols.granite.sheets import Stack
from pagelift.pipeline.vlm.protocols.interface import Crop, View
from pagelift.vlm_engine import Answer, RequestError, Token
from tests.fixtures import PROSE, add_scan, new_pdf, sample_with_a_broken_formula, saved, write
from tests.pipeline.scripted import Said, Scripted, codes, element, texts

SECOND = (
    "Visitors may read the book on any weekday, in the presence of the clerk, and may take notes in pencil."
)


FIRST, LAST = element(PROSE, 58, 96), element(SECOND, 236, 256)


@pytest.fixture
def extract(tmp_path):
    pdf = new_pdf()
    page = new_pdf().new_page()
    write(page, PROSE, 72, 100)
    write(page, SECOND, 72, 400)
    add_scan(pdf, page)
    source = identify(saved(pdf, tmp_path / "a.pdf"))
    return lambda engine: extract_page(worker.analyse(source, 1, ReadOptions("vlm")), engine)


def test_a_full_reading_needs_one_request(extract):
    engine = Scripted(FIRST + LAST)
    result = extract(engine)
    assert (texts(result), result.page.warnings) == ([PROSE, SECOND], [])
    assert {block.source for block in result.blocks} == {"model"}
    assert len(engine.requests) == 1


@pytest.mark.parametrize(("step_one", "missed", "top"), [(FIRST, LAST, 400), (LAST, FIRST, 100)])
def test_ink_that_step_one_passed_over_is_shown_alone_and_put_in_its_place(extract, step_one, missed, top):
    engine = Scripted(step_one, missed.replace("text>", "page_header>"))
    result = extract(engine)
    shown = find_ink(engine.requests[1].messages[0].parts[0].image, 200 / 72).extent
    assert top < shown.y0 < shown.y1 < top + 70
    assert (texts(result), result.page.warnings) == ([PROSE, SECOND], [])
    assert {block.kind for block in result.blocks} == {Kind.PARAGRAPH}


def test_a_block_that_looped_is_read_again_from_a_closer_crop(extract):
    engine = Scripted(Said(FIRST * 3 + LAST[:60], "loop"), element(SECOND, 25, 60))
    result = extract(engine)
    assert (texts(result), result.page.warnings) == ([PROSE, SECOND], [])
    assert (
        find_ink(engine.picture(1).image, 1).type_size
        > 1.1 * find_ink(engine.picture(0).image, 1).type_size * 2048 / 2339
    )


def test_ink_that_stays_unread_is_reported(extract):
    result = extract(Scripted(FIRST, ""))
    assert (result.page.status, texts(result)) == ("read", [PROSE])
    assert codes(result) == ["text_unread"] and result.page.needs_review


def test_a_page_of_which_nothing_was_read_is_unread(extract):
    assert extract(Scripted(RequestError("too long"), "")).page.status == "unread"


def test_text_that_was_taken_for_a_picture_is_asked_for_again(extract):
    assert set(texts(extract(Scripted(element("", tag="picture"), FIRST + LAST)))) == {"", PROSE, SECOND}
    assert extract(Scripted(element("", tag="picture"))).page.warnings


def test_a_page_taken_for_one_header_loses_nothing(extract):
    (only,) = extract(Scripted(element(PROSE, tag="page_header"))).blocks
    assert only.kind is Kind.PARAGRAPH


def test_text_where_there_is_no_ink_is_dropped(extract):
    assert texts(extract(Scripted(FIRST + element("Invented.", 150, 200) + LAST))) == [PROSE, SECOND]


def broken_formula(answer, folder):
    path = saved(sample_with_a_broken_formula(), folder / "a.pdf")
    result = extract_page(worker.analyse(identify(path), 1, ReadOptions("auto")), Scripted(answer))
    return [block for block in result.blocks if block.kind is Kind.FORMULA][1], result


def test_auto_sends_only_the_formula_that_fails_its_check_and_checks_the_answer(tmp_path):
    read, result = broken_formula(element("E = m", tag="formula"), tmp_path)
    assert (read.text, read.label, read.source, read.image) == ("E = m", "(2)", "model", None)
    assert "beside the text layer" in result.page.warnings[0]


def test_a_formula_that_the_model_fails_on_keeps_its_picture(tmp_path):
    failed, result = broken_formula(Said("x x x", "loop"), tmp_path)
    assert (failed.source, failed.image in result.images, len(result.page.warnings)) == (
        "text_layer",
        True,
        1,
    )


def shown(read, what):
    """The picture that a reader asks about."""
    requests = []
    read([what], lambda asked: [requests.append(request) for request in asked])
    return requests[0].messages[0].parts[0]


def view_of(width, height, characters, glyph_height):
    box = Box(0, 0, width, height)
    image = Image.new("RGB", (width, height), "white")
    return View(
        Location(page=1, bbox=box),
        image,
        Ink(box, [InkText(box, characters, glyph_height)], []),
        is_whole_page=True,
    )


@pytest.mark.parametrize(
    ("view", "grid"),
    [
        (view_of(595, 842, 200, 12), (4, 3)),
        (view_of(612, 792, 3000, 5), (4, 3)),
        (view_of(612, 792, 7000, 5), (4, 4)),
        (view_of(612, 792, 3000, 3.5), (4, 4)),
        (view_of(960, 540, 300, 14), (3, 4)),
    ],
)
def test_a_page_is_shown_whole_and_four_tiles_long(view, grid):
    picture = shown(GraniteProtocol().read_pages, view)
    assert (picture.image, picture.grid) == (view.image, grid)


def test_a_snippet_is_laid_on_a_sheet_and_its_boxes_come_back():
    reader, view = GraniteProtocol(), view_of(400, 40, 30, 16)
    picture = shown(reader.read_pages, view)
    assert (picture.image.size, picture.grid) == ((1536, 2048), (4, 3))
    text = "<text><loc_33><loc_25><loc_120><loc_38>on it</text>" + element("beside it", 300, 310)
    ((found,),) = reader.read_pages([view], lambda _: [Answer((Token(0, text, 0),), "stop")])
    assert found.bbox == pytest.approx((0, 0, 200, 40), abs=1)


def test_a_crop_gets_tiles_by_its_size():
    views = view_of(150, 20, 15, 5), view_of(400, 200, 500, 5), view_of(5000, 20, 900, 5)
    grids = [shown(GraniteProtocol().read_crops, Crop(view, Kind.FORMULA)).grid for view in views]
    assert grids == [(1, 1), (2, 3), (1, 4)]


def read_three_crops(*answers):
    crops = [Crop(replace(view_of(300, 40, 30, 10), is_whole_page=False), Kind.PARAGRAPH)] * 3
    engine = Scripted(*answers)
    blocks = GraniteProtocol().read_crops(crops, lambda asked: [engine.submit(r).result() for r in asked])
    places = Stack.of([crop.view for crop in crops]).places
    assert [round(place.centre[1] / 2048 * 500) for place in places] == [35, 72, 108]
    return [block and block.text for block in blocks], len(engine.requests)


def test_crops_of_text_share_a_sheet_and_each_gets_its_own_words():
    answer = (
        element("third", 100, 115)
        + element("first", 28, 34)
        + element("more", 36, 42)
        + element("second", 65, 80)
    )
    assert read_three_crops(answer) == (["first more", "second", "third"], 1)


def test_crops_that_ran_together_or_were_passed_over_are_read_alone():
    alone = [element(text, 28, 42) for text in ("a", "b")]
    assert read_three_crops(element("both", 28, 80) + element("c", 100, 115), *alone) == (["a", "b", "c"], 3)
    assert read_three_crops(Said(element("x", 28, 42), "loop"), *alone) == (["a", "b", None], 4)
