"""PaddleOCR-VL's protocol, against a scripted engine."""

import numpy as np
import pytest
from PIL import Image

from pagelift.layout.pixels.raster import Raster
from pagelift.pipeline import Box, EngineSettings, Kind, Location, OcrSettings, Parser
from pagelift.pipeline.document.schema import Cell, CellPicture
from pagelift.pipeline.extraction import extract_page
from pagelift.pipeline.options import ReadOptions
from pagelift.pipeline.readers.detection import identify
from pagelift.pipeline.runtime import worker
from pagelift.pipeline.vlm.protocols.interface import Crop, View
from pagelift.pipeline.vlm.protocols.paddle.answers import answer_block
from pagelift.pipeline.vlm.protocols.paddle.crops import coded_pictures, region_crop
from pagelift.pipeline.vlm.protocols.paddle.loops import loop_start
from pagelift.pipeline.vlm.protocols.paddle.protocol import PaddleProtocol
from pagelift.vlm_engine import Answer, Sampling, Token, open_engine
from pagelift.vlm_engine.known_text import LINE, line_request
from pagelift.web.openai.api import create_engine_app
from tests.fixtures import PROSE, add_scan, block, new_pdf, saved, write
from tests.pipeline.scripted import Said, Scripted, codes, texts
from tests.vlm_engine.engines.test_remote import vllm
from tests.web.servers import RecordingEngine, serving

TITLE = "Harbour Dues"
FEE = "The fee for a berth is 1,200 crowns a week, and it is not returned to a ship that leaves before then."
ROWS = [("Ship", "Berth", "Fee"), ("Alder", "4", "120"), ("Birch", "17", "85"), ("Cedar", "9", "240")]
TABLE = "".join("".join(f"<fcel>{cell}" for cell in row) + "<nl>" for row in ROWS)
TABLE_TEXT = "\n".join(map("\t".join, ROWS))
LOOP = " and so on" * 40


class ScriptedPaddle(Scripted):
    def get(self):
        return self, PaddleProtocol()

    @property
    def tasks(self):
        return [request.messages[0].parts[1] for request in self.requests]


def dues():
    pdf = new_pdf()
    page = pdf.new_page()
    page.insert_text((72, 120), TITLE, fontsize=22)
    write(page, PROSE, 72, 150)
    for row, cells in enumerate(ROWS):
        for column, text in enumerate(cells):
            x, y = 72 + 120 * column, 260 + 20 * row
            page.insert_text((x + 8, y + 14), text, fontsize=11)
            page.draw_rect((x, y, x + 120, y + 20), width=0.7)
    write(page, FEE, 72, 400)
    return pdf


def scanned(pdf):
    scan = new_pdf()
    add_scan(scan, pdf[0])
    return scan


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paddle")
    return identify(saved(dues(), folder / "a.pdf")), identify(saved(scanned(dues()), folder / "scan.pdf"))


def read(source, *answers):
    engine = ScriptedPaddle(*answers)
    return extract_page(worker.analyse(source, 1, ReadOptions("vlm", "rules")), engine), engine


def said(text, finish_reason="stop"):
    return Answer(tuple(Token(0, character, -0.001) for character in text), finish_reason)


def view_of(image, draft=()):
    return View(Location(page=1, bbox=Box(0, 0, *image.size)), image, Raster(image, 1).ink(), draft)


def test_the_layout_stage_gives_the_regions_and_their_drafts(sources):
    result, engine = read(sources[0], TITLE, PROSE, TABLE, FEE)
    assert engine.tasks == ["OCR:", "OCR:", "Table Recognition:", "OCR:"]
    assert [request.draft for request in engine.requests] == [TITLE, PROSE, "", FEE]
    settings = {(len(each.messages), each.sampling, each.max_tokens) for each in engine.requests}
    assert settings == {(1, Sampling(), 4096)}
    assert texts(result) == [TITLE, PROSE, TABLE_TEXT, FEE]
    assert {each.reader for each in result.blocks} == {"vlm"}
    assert (result.blocks[0].kind, result.blocks[0].font_size) == (Kind.HEADING, 22)
    assert codes(result) == []
    table = engine.picture(2).image
    assert table.width / table.height == pytest.approx(360 / 80, rel=0.1)


@pytest.mark.parametrize(
    "slip",
    [FEE.replace("1,200", "1,700"), "Ships are large.", FEE[:40] + LOOP, Said(FEE[:40], "length"), ""],
    ids=["misread", "invented", "looping", "cut short", "empty"],
)
def test_the_witness_mends_a_bad_answer(sources, slip):
    result, _ = read(sources[0], TITLE, PROSE, TABLE.replace("240", "248"), slip)
    assert texts(result) == [TITLE, PROSE, TABLE_TEXT, FEE]
    assert "text_corrected" in codes(result)


def test_without_ocr_the_ink_gives_the_regions_and_the_page_says_so(sources):
    result, engine = read(sources[1], TITLE, PROSE, TABLE, FEE)
    assert engine.tasks == ["OCR:", "OCR:", "Table Recognition:", "OCR:"]
    assert texts(result) == [TITLE, PROSE, TABLE_TEXT, FEE]
    assert codes(result) == ["layout_doubtful"]


def test_without_a_witness_a_loop_is_cut_and_reading_it_again_leaves_the_doubt(sources):
    looping = FEE[:80] + LOOP
    result, engine = read(sources[1], TITLE, PROSE, TABLE, looping, looping)
    assert len(engine.requests) == 5
    assert result.blocks[-1].text == f"{FEE[:80]} and so on" and result.blocks[-1].is_doubtful


def test_a_scan_through_the_ocr_and_a_server(sources, ocr_model):
    def script(request):
        return TABLE if request.messages[0].parts[1] == "Table Recognition:" else request.draft

    engine = RecordingEngine("paddleocr_vl", script)
    with serving(create_engine_app(engine)) as url:
        settings = EngineSettings(engine_url=url)
        with Parser(mode="vlm", engine=settings, ocr=OcrSettings(ocr_model=str(ocr_model))) as parser:
            document = parser.parse(sources[1].path)
    assert [each.text for each in document.blocks] == [TITLE, PROSE, TABLE_TEXT, FEE]
    assert {each.reader for each in document.blocks} == {"vlm"}
    assert document.status == "complete" and not document.needs_review


def test_a_server_that_tells_no_architecture_is_known_by_its_models_name():
    with serving(vllm("PaddleOCR-VL-1.6-0.9B", text=f"{LINE}</s>", tokens=[(LINE, 0), ("</s>", 0)])) as url:
        engine = open_engine(EngineSettings(engine_url=url))
        answer = engine.submit(line_request(engine.model_type)).result()
        engine.close()
    assert (engine.model_type, answer.text) == ("paddleocr_vl", LINE)


def test_a_formula_is_trimmed_and_a_sliver_is_padded():
    formula = Image.new("RGB", (300, 100), "white")
    formula.paste("black", (100, 40, 180, 60))
    crops = [Crop(view_of(formula), Kind.FORMULA), Crop(view_of(formula.resize((3000, 8))), Kind.PARAGRAPH)]
    requests = []
    answers = [said(r"\[ E = mc^{2} \tag{4} \]"), said(r"With \(x^{2}\) in it.")]
    blocks = PaddleProtocol().read_crops(crops, lambda asked: requests.extend(asked) or answers)
    (first, task), (second, _) = (request.messages[0].parts for request in requests)
    assert (first.image.size, task) == ((80, 20), "Formula Recognition:")
    assert second.image.width < 200 * second.image.height
    assert (blocks[0].is_latex, blocks[0].text, blocks[0].label) == (True, "E = mc^{2}", "(4)")
    assert [(span.text, span.styles) for span in blocks[1].spans][1] == ("x^{2}", ("math",))


def test_a_region_is_shown_without_another_that_it_runs_around():
    page = Image.new("RGB", (400, 300), "white")
    page.paste("black", (250, 100, 290, 140))
    around, figure = block(box=(100, 90, 300, 200)), block(kind=Kind.FIGURE, box=(248, 98, 292, 142))
    assert np.min(region_crop(view_of(page), around, [around, figure])) == 255
    assert np.min(region_crop(view_of(page), around, [around])) == 0


@pytest.mark.parametrize(
    ("text", "kind"), [(r"\[a = b\]", Kind.FORMULA), (TABLE, Kind.TABLE), (r"\[3\]", Kind.PARAGRAPH)]
)
def test_the_answer_may_show_that_a_region_is_no_paragraph(text, kind):
    assert answer_block(said(text), block()).kind is kind


@pytest.mark.parametrize(("last", "columns"), [("<ecel>", 2), ("<lcel>", 2), ("<fcel>x", 3)])
def test_a_ragged_row_is_cut_unless_text_would_be_lost(last, columns):
    otsl = f"<fcel>a<fcel>b<nl><fcel>c<fcel>d{last}<nl><fcel>e<lcel><nl><fcel>f<nl>"
    cells = answer_block(said(otsl), block(kind=Kind.TABLE)).cells
    assert sum(cell.row_span * cell.column_span for cell in cells) == 4 * columns


def test_a_picture_in_a_table_is_shown_as_a_label_and_put_back():
    page = Image.new("RGB", (400, 300), "white")
    page.paste("red", (200, 100, 280, 160))
    picture = CellPicture(bbox=Box(200, 100, 280, 160))
    table = block(kind=Kind.TABLE, box=(50, 50, 350, 250), cells=[Cell(row=0, column=0, pictures=[picture])])
    pixels = np.asarray(region_crop(view_of(page), table, [table]))
    assert np.ptp(pixels, axis=2).max() == 0 and pixels.min() < 50
    (label,) = coded_pictures(table)
    name, shown = answer_block(said(f"<fcel>Flag<fcel>[{label}]<nl>"), table).cells
    assert (name.pictures, shown.pictures, shown.spans) == (None, [picture], [])
    assert answer_block(said("<fcel>Flag<ecel><nl>"), table).state == "unread"


def test_every_picture_has_a_label_of_its_own():
    pictures = [CellPicture(bbox=Box(0, 0, 1, 1))] * 500
    assert len(coded_pictures(block(cells=[Cell(row=0, column=0, pictures=pictures)]))) == 500


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Start:" + " and so on" * 5, "Start: and so on"),
        ("Start\n" + "ab\n" * 12 + "End", "Start\nab\n"),
        ("Start:" + " and so on" * 4, None),
        (PROSE + " and so on" * 5, None),
        ("ab\n" * 9 + "End", None),
        ("", None),
    ],
)
def test_what_counts_as_a_loop(text, kept):
    start = loop_start(text)
    assert (start and text[:start]) == kept


def test_a_tables_rows_may_be_alike_but_not_without_end():
    table = block(kind=Kind.TABLE)
    assert len(answer_block(said("<fcel>0<fcel>0<nl>" * 30), table).cells) == 60
    assert answer_block(said("<fcel>0<fcel>0<nl>" * 300), table).state == "unread"
