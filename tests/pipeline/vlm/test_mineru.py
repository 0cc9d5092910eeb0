"""MinerU2.5's protocol: against a recording server, beside MinerU's own client."""

import json
import os
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelift.pipeline import Box, EngineSettings, Kind, Location, Parser
from pagelift.pipeline.render.markdown import render_markdown
from pagelift.pipeline.vlm.protocols.mineru.layout import LayoutRegion, layout_regions
from pagelift.pipeline.vlm.protocols.region_answers import region_block
from pagelift.vlm_engine import Answer, Token
from pagelift.web.openai.api import create_engine_app
from tests.fixtures import new_pdf, picture_of
from tests.web.servers import RecordingEngine, serving

CLIENT = """
import json, sys
from PIL import Image
from mineru_vl_utils import MinerUClient
client = MinerUClient("http-client", server_url=sys.argv[1], use_tqdm=False)
print(json.dumps(list(client.two_step_extract(Image.open(sys.argv[2])))))
"""
# Type, box, rotation, and the answer for its crop. None is never sent.
PAGE = [
    ("header", "100 020 400 040", "up", "Annual report"),
    ("title", "100 080 500 110", "up", "Terms"),
    ("text", "100 130 900 139", "up", r"A sliver with \(x^{2}\) in it."),
    ("list", "100 160 900 230", "up", None),
    ("text", "100 165 880 190", "up", "An item"),
    ("equation", "200 250 800 300", "up", r"\[ E = mc^{2} \tag{4} \]"),
    ("table", "100 320 900 450", "up", "<fcel>a<lcel><nl><fcel>1<ecel><nl>"),
    ("text", "150 340 300 380", "up", None),
    ("text", "100 470 140 700", "right", "Turned one way"),
    ("text", "160 470 210 690", "left", "Turned the other"),
    ("text", "300 470 800 500", "down", "Upside down"),
    ("image", "300 520 900 700", "up", None),
    ("image_caption", "300 710 810 730", "up", "Figure 1: A pond"),
    ("text", "100 800 1200 900", "up", None),
    ("title", "101 080 500 111", "up", None),  # a duplicate
    ("sticker", "100 800 200 900", "up", None),
]


def record(name, box, rotation="up"):
    return f"<|box_start|>{box}<|box_end|><|ref_start|>{name}<|ref_end|><|rotate_{rotation}|>"


def script(request):
    picture, task = request.messages[1].parts
    if task == "\nLayout Detection:":
        return "\n".join(record(*entry[:3]) for entry in PAGE)

    def misfit(entry):
        """A crop is known by its shape."""
        x0, y0, x1, y1 = map(int, entry[1].split())
        aspect = min(50, (x1 - x0) * 600 / ((y1 - y0) * 800)) ** (-1 if entry[2] in ("left", "right") else 1)
        return abs(picture.image.width / picture.image.height / aspect - 1)

    return min((entry for entry in PAGE if entry[3]), key=misfit)[3]


def essence(request):
    system, user = request.messages
    picture, task = user.parts
    pixels = picture.image.size, hash(picture.image.convert("RGB").tobytes())
    return system, task, pixels, request.sampling, request.max_tokens, request.skip_special_tokens


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    page = new_pdf().new_page(width=600, height=800)
    for _, box, _, _ in PAGE[:13]:
        x0, y0, _, _ = map(int, box.split())
        page.insert_text((x0 * 0.6 + 2, y0 * 0.8 + 7), "Ink", fontsize=8)
    path = tmp_path_factory.mktemp("mineru") / "scan.png"
    picture_of(page, dpi=200).save(path)
    return path


@pytest.fixture
def server():
    engine = RecordingEngine("qwen2_vl", script)
    with serving(create_engine_app(engine)) as engine.url:
        yield engine


def parse(server, scan):
    with Parser(engine=EngineSettings(engine_url=server.url)) as parser:
        return parser.parse(scan)


def test_a_page_from_layout_to_markdown(server, scan):
    assert parse(server, scan).markdown.split("\n\n") == [
        "# Terms",
        "A sliver with $x^{2}$ in it.",
        "An item",
        "$$\nE = mc^{2} \\tag{4}\n$$",
        '<table>\n<tr><td colspan="2">a</td></tr>\n<tr><td>1</td><td></td></tr>\n</table>',
        "Turned one way",
        "Turned the other",
        "Upside down",
        "![](images/page-1-1.png)",
        "Figure 1: A pond\n",
    ]


@pytest.mark.skipif("MINERU_CLIENT_PYTHON" not in os.environ, reason="scripts/test installs MinerU's client")
def test_prompts_crops_and_results_are_those_of_minerus_client(server, scan):
    command = [os.environ["MINERU_CLIENT_PYTHON"], "-c", CLIENT, server.url, scan]
    theirs = [block for block in json.loads(subprocess.check_output(command)) if block["type"] != "list"]
    their_requests, server.requests = server.requests, []
    document = parse(server, scan)
    assert len(their_requests) == 11
    *ours, second_reading = server.requests  # of the table, which has an empty cell
    assert Counter(map(essence, ours)) == Counter(map(essence, their_requests))
    assert second_reading.messages[-1].parts[-1] == "\nTable Recognition:"
    size = [document.pages[0].width, document.pages[0].height] * 2
    for ours, block in zip(document.blocks, theirs, strict=True):
        assert [edge / side for edge, side in zip(ours.bbox, size, strict=True)] == pytest.approx(
            block["bbox"]
        )
        if ours.kind is Kind.TABLE:
            assert render_markdown([ours]).replace("\n", "") == block["content"]
        elif ours.kind is Kind.FORMULA:
            assert block["content"].split() == [r"\[", *ours.text.split(), r"\tag{4}", r"\]"]
        else:
            assert ours.text == (block["content"] or "").replace(r"\(", "").replace(r"\)", "")


def test_a_remote_engine_needs_no_torch(server, scan):
    code = """
import sys, psutil
from pagelift.pipeline import EngineSettings, Parser
with Parser(engine=EngineSettings(engine_url=sys.argv[1])) as parser:
    print(parser.parse(sys.argv[2]).status)
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    print(any("torch" in mapping.path for process in processes for mapping in process.memory_maps()))
"""
    assert (
        subprocess.check_output([sys.executable, "-c", code, server.url, scan], text=True)
        == "complete\nFalse\n"
    )


def test_pro_records_need_no_line_breaks_and_corners_may_be_reversed():
    text = (
        record("Text", "500 400 100 200")
        + "txt_contd_tgt"
        + record("chart", "0 0 10 10").split("<|rotate")[0]
    )
    assert layout_regions(text) == [
        LayoutRegion(Kind.PARAGRAPH, (0.1, 0.2, 0.5, 0.4), 0, is_continuation=True),
        LayoutRegion(Kind.FIGURE, (0, 0, 0.01, 0.01), 0),
    ]


def markdown(kind, text):
    block = region_block(kind, Answer((Token(0, text, 0),), "stop"), Location(page=1, bbox=Box(0, 0, 9, 9)))
    return render_markdown([block] if block else []).strip()


@pytest.mark.parametrize(
    ("kind", "answer", "expected"),
    [
        (Kind.PARAGRAPH, "[Non-Text]", ""),
        (Kind.PARAGRAPH, r"As in \[3, 4\], \[a<b\]", "As in [3, 4], $a < b$"),
        (Kind.FORMULA, r"\[\big{(} x \coloneqq y_{1}_{2} \left[ \]", "$$\n\\big(x:=y_{1}{}_{2}[\n$$"),
        (Kind.PARAGRAPH, "Which?\n A. \\(x\n+1\\) \n\nB. two", "Which?  \nA. $x + 1$  \nB. two"),
        (Kind.PARAGRAPH, "Tides ... 3\nFerries ... 12", "Tides ... 3  \nFerries ... 12"),
        (Kind.HEADING, "潮汐与\n渡轮", "# 潮汐与渡轮"),
        (Kind.PARAGRAPH, r"\(\alpha\)\(x\)", r"$\alpha x$"),
        (Kind.TABLE, r"<fcel>\(\pi\)\(r\)<nl>", "| $\\pi r$ |\n| --- |"),
        (Kind.PARAGRAPH, r"\(a \timesX \top \int \inf\)", r"$a\times X\top\int\inf$"),
        (Kind.PARAGRAPH, r"So \(x = ____\).", r"So $x =$\_\_\_\_."),
        (
            Kind.CODE,
            "1: for \\(i \\leq n\\) do\n2:    \\(s \\gets i\\)\n3: end",
            "1: for $i\\leq n$ do  \n2: &emsp; $s\\gets i$  \n3: end",
        ),
        (Kind.CODE, r"sed 's/\(a*\)/\1/'", "```\nsed 's/\\(a*\\)/\\1/'\n```"),
        (Kind.CODE, "```latex\n\\(\\alpha\\)\n```", "```latex\n\\(\\alpha\\)\n```"),
        (Kind.CODE, "```c\nint a;\n```", "```c\nint a;\n```"),
        (
            Kind.TABLE,
            "<table><tr><td rowspan=2>a<td onclick=x>&lt;b&gt;<tr><td><img src=x>c</table>",
            '<table>\n<tr><td rowspan="2">a</td><td>&lt;b&gt;</td></tr>\n<tr><td>c</td></tr>\n</table>',
        ),
    ],
)
def test_answers_are_repaired(kind, answer, expected):
    assert markdown(kind, answer) == expected


PIECES = [
    "<table>",
    "<tr>",
    "<td rowspan=0>",
    "<td colspan=3>",
    "<fcel>",
    "<nl>",
    r"\(",
    r"\)",
    r"\tag{1}",
    "x",
    "\n",
    "___",
    "```",
]


@given(st.sampled_from(Kind), st.lists(st.sampled_from([*PIECES, "<|im_end|>"]), max_size=12).map("".join))
def test_any_answer_renders_and_leaks_no_markup(kind, answer):
    assert not any(markup in markdown(kind, answer) for markup in ("im_end", "fcel"))


RECORD = st.builds(
    "<|box_start|>{} {} {} {}<|box_end|><|ref_start|>{}<|ref_end|>{}".format,
    *[st.integers(-5, 1200) | st.just("9" * 5000)] * 4,
    st.sampled_from(["text", "table", "list", "image", "equation_block", "nonsense", ""]),
    st.sampled_from(["<|rotate_up|>", "<|rotate_left|>", "<|rotate_back|>", ""]),
)


@given(
    st.lists(RECORD | st.sampled_from(["\n", "<|box_start|>", "<|ref_end|>", "7 "]), max_size=8).map("".join)
)
def test_any_layout_gives_boxes_inside_the_page(answer):
    for region in layout_regions(answer):
        assert region.box.area > 0
        assert region.box.clipped(Box(0, 0, 1, 1)) == region.box
