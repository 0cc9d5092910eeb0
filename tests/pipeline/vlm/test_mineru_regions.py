"""MinerU2.5's regions that belong together: pictures in tables, rows of equations, and continued text."""

import json
import os
import re
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from pagelift.pipeline import Box, EngineSettings, Kind, Parser
from pagelift.pipeline.vlm.protocols.mineru.layout import LayoutRegion, layout_regions
from pagelift.pipeline.vlm.protocols.mineru.table_pictures import codes, masked
from pagelift.web.openai.api import create_engine_app
from tests.fixtures import new_pdf
from tests.pipeline.vlm.test_mineru import CLIENT, record
from tests.web.servers import RecordingEngine, serving

SIDE = 1000  # pixels, so that a box of the layout is one of the image too
RED = 200, 0, 0
(CODE,) = codes(1)
# Type, box and the answer for its crop, which is known by its width.
PAGE = [
    ("text", "100 050 500 090", "The ferry left the har-\nbour."),
    ("table", "100 120 900 320", f"<fcel>Flag<fcel>Name<nl><fcel>[ {CODE} ] red<fcel>Bravo<nl>"),
    ("image", "150 200 350 300", None),
    ("text", "100 350 520 390", "Then it rained."),
    ("equation_block", "190 420 810 540", None),
    ("equation", "200 430 800 470", r"\[a = b \tag{1}\]"),
    ("equation", "200 490 780 530", r"\[[c] = d \tag{2}\]"),
    ("algorithm", "100 600 600 700", "while \\(n > 0\\) do\n  halve \\(n\\)"),
]


def layout():
    return "".join(record(name, box) + "txt_contd_tgt" * box.startswith("100 350") for name, box, _ in PAGE)


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    image = Image.new("RGB", (SIDE, SIDE), "white")
    draw = ImageDraw.Draw(image)
    for name, box, answer in PAGE:
        x0, y0, x1, y1 = map(int, box.split())
        if answer:
            draw.text((x0 + 5, y0 + 5), "Ink is here", "black", ImageFont.load_default(24))
        elif name == "image":
            draw.rectangle((x0, y0, x1 - 1, y1 - 1), RED)
    path = tmp_path_factory.mktemp("mineru") / "scan.png"
    image.save(path, dpi=(200, 200))
    return path


@pytest.fixture(scope="module")
def server():
    def script(request):
        picture, task = request.messages[1].parts
        if task == "\nLayout Detection:":
            return layout()
        return min(engine.page, key=lambda entry: abs(width(entry[1]) - picture.image.width))[2]

    def width(box):
        x0, _, x1, _ = map(int, box.split())
        return x1 - x0

    engine = RecordingEngine("qwen2_vl", script)
    with serving(create_engine_app(engine)) as engine.url:
        yield engine


@pytest.fixture(scope="module")
def parse(server, scan):
    with Parser(engine=EngineSettings(engine_url=server.url)) as parser:

        def with_answers(**changes):
            server.page = [(name, box, changes.get(name, answer)) for name, box, answer in PAGE if answer]
            server.requests.clear()
            return parser.parse(scan)

        yield with_answers


def has_red(image):
    return bool((np.asarray(image.convert("RGB")) == RED).all(axis=-1).any())


def test_a_page_from_layout_to_markdown(parse, server):
    document = parse()
    assert document.markdown.split("\n\n") == [
        "The ferry left the harbour. Then it rained.",
        "| Flag | Name |\n| --- | --- |\n| ![](images/page-1-1.png) red | Bravo |",
        "$$\n" + r"\begin{array}{l}a = b\quad(1) \\ {}[c] = d\quad(2)\end{array}" + "\n$$",
        "while $n > 0$ do  \n&emsp; halve $n$\n",
    ]
    table = next(request for request in server.requests if "Table" in request.messages[1].parts[1])
    assert not has_red(table.messages[1].parts[0].image)
    (picture,) = document.blocks[1].cell_pictures
    assert picture.bbox == pytest.approx(Box(150, 200, 350, 300).scaled(document.pages[0].width / SIDE))


def test_a_picture_whose_code_does_not_come_back_is_a_figure(parse):
    _, table, figure, *_ = parse(table="<fcel>Flag<fcel>Name<nl><fcel>[2345]<fcel>Bravo<nl>").blocks
    assert (table.cell_pictures, figure.kind) == ([], Kind.FIGURE)
    assert "[2345]" in table.text


@pytest.mark.skipif("MINERU_CLIENT_PYTHON" not in os.environ, reason="scripts/test installs MinerU's client")
def test_minerus_client_finds_the_same(parse, server, scan):
    _, table, formula, _ = parse().blocks
    ours = server.requests[:]
    server.requests.clear()
    same_codes = f"import random; random.choices = lambda *_, **__: {CODE!r}\n"
    command = [os.environ["MINERU_CLIENT_PYTHON"], "-c", same_codes + CLIENT, server.url, scan]
    theirs = json.loads(subprocess.check_output(command))
    assert [block["type"] for block in theirs] == ["text", "table", "text", "equation", "algorithm"]
    assert (theirs[0]["merge_prev"], theirs[2]["merge_prev"]) == (False, True)
    assert re.search("<tr><td><img [^>]+> red</td><td>Bravo", theirs[1]["content"])
    assert [(cell.row, cell.column) for cell in table.cells if cell.pictures] == [(1, 0)]

    def signs(latex):
        return re.sub(r"\\quad|\\\\|\\[\[\]]|\{\}|\s", "", latex)

    assert signs(theirs[3]["content"]) == signs(formula.text)
    our_crop, their_crop = (
        next(np.asarray(r.messages[1].parts[0].image, int) for r in own if "Table" in r.messages[1].parts[1])
        for own in (ours, server.requests)
    )
    differs = np.argwhere((our_crop != their_crop).any(axis=-1))
    assert (differs >= (80, 50)).all() and (differs <= (180, 250)).all()  # only in the code's type


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_code_stands_upright_in_the_crop_on_its_cells_colour(rotation):
    page = Image.new("RGB", (400, 400), "navy")
    page.paste(RED, (100, 100, 300, 300))
    upright = LayoutRegion(Kind.TABLE, Box(0, 0, 1, 1), 0, pictures=(Box(0.25, 0.25, 0.75, 0.75),))
    crop = masked(page, upright._replace(rotation=rotation)).rotate(rotation)
    assert crop.tobytes() == masked(page, upright).tobytes()
    assert {(0, 0, 128), (255, 255, 255)} <= {colour for _, colour in crop.getcolors()}
    assert not has_red(crop) and has_red(page)


def test_beside_a_text_layer_rows_get_their_numbers_and_no_picture_is_lost(tmp_path):
    pdf = new_pdf()
    page = pdf.new_page(width=500, height=500)
    for row, name in enumerate(["Flag", "Alfa", "Bravo", "Delta", "Echo", "Papa"]):
        for column in range(4):
            x = 50 + 100 * column
            y = 60 + 20 * row
            page.draw_rect((x, y, x + 100, y + 20))
            page.insert_text((x + 5, y + 14), f"{17 * row + column}.5" if column else name)
    page.insert_text((50, 205), "The two rows of this system of equations hold for each of the flags:")
    for y, formula, number in ((230, "a = b + 12", "(1)"), (260, "c = d + 34", "(2)")):
        page.insert_text((200, y), formula, fontname="tiit")
        page.insert_text((430, y), number)
    page.insert_text((50, 290), "They are numbered at the right margin, where the model does not look.")
    pdf.save(tmp_path / "page.pdf")
    regions = [
        ("table", "100 120 900 360"),
        ("image", "150 200 350 300"),
        ("equation_block", "380 420 620 540"),
        ("equation", "390 430 600 470"),
        ("equation", "390 490 560 530"),
    ]

    def script(request):
        picture, task = request.messages[1].parts
        if "Layout" in task:
            return "".join(record(*region) for region in regions)
        if "Table" in task:
            return f"<fcel>[{CODE}]<fcel>Quite another table<nl>"
        return "a = b + 12" if picture.image.width > 5 * picture.image.height else "c = d + 34"

    with (
        serving(create_engine_app(RecordingEngine("qwen2_vl", script))) as url,
        Parser(mode="vlm", engine=EngineSettings(engine_url=url)) as parser,
    ):
        document = parser.parse(tmp_path / "page.pdf")
    assert "Bravo" in document.markdown and "another" not in document.markdown
    assert len(document.images) == 1
    (formula,) = (block for block in document.blocks if block.is_latex)
    rows = formula.text.split(r"\\")
    assert [re.findall(r"\\quad(\(\d\))", row) for row in rows] == [["(1)"], ["(2)"]]


def test_only_boxes_of_one_type_and_rotation_are_duplicates():
    records = [
        record("text", "0 0 100 100"),
        record("text", "0 0 100 95"),
        record("text", "0 0 100 85"),
        record("title", "0 0 100 100"),
        record("text", "0 0 100 100", "left"),
    ]
    assert [region.box.y1 for region in layout_regions("".join(records))] == [0.1, 0.085, 0.1, 0.1]
