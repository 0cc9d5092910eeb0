"""Reading the model's answers: DocTags, OTSL and LaTeX."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagelift.pipeline import Box, Kind, Location, Span, Style
from pagelift.pipeline.render.markdown import render_markdown
from pagelift.pipeline.text.latex import tidy_latex
from pagelift.pipeline.vlm.protocols.granite.chinese import mended_chinese
from pagelift.pipeline.vlm.protocols.granite.doctags import page_blocks
from pagelift.pipeline.vlm.protocols.granite.inline import model_spans
from pagelift.pipeline.vlm.protocols.otsl import otsl_cells
from pagelift.vlm_engine import Answer, Token

VIEW = Location(page=3, bbox=Box(100, 100, 600, 1100))
AT = "<loc_0><loc_50><loc_250><loc_100>"


def read(text, finish_reason="stop"):
    return page_blocks(Answer(tuple(Token(0, letter, 0.0) for letter in text), finish_reason), VIEW)


def test_each_kind_comes_through_with_its_place():
    blocks = read(
        f"<doctag><page_header>{AT}7</page_header><section_header_level_1>{AT}Terms</section_header_level_1>\n"
        f"<unordered_list><list_item>{AT}one</list_item></unordered_list><text>{AT}ssh <host></text>"
        f"<otsl>{AT}<ched>a<ched>b<nl><fcel>1<ecel><nl><caption>{AT}Table 1</caption></otsl>"
        f"<picture>{AT}<bar_chart><caption>{AT}Figure 1</caption></picture>"
        f"<code>{AT}<_Python_>if x:\n    y()</code><formula>{AT}x ^ {{ 2 }}</formula></doctag>"
    )
    assert [(block.kind, block.text) for block in blocks] == [
        (Kind.PAGE_HEADER, "7"),
        (Kind.HEADING, "Terms"),
        (Kind.LIST_ITEM, "one"),
        (Kind.PARAGRAPH, "ssh <host>"),
        (Kind.TABLE, "a\tb\n1\t"),
        (Kind.CAPTION, "Table 1"),
        (Kind.FIGURE, ""),
        (Kind.CAPTION, "Figure 1"),
        (Kind.CODE, "if x:\n    y()"),
        (Kind.FORMULA, "x^{2}"),
    ]
    assert blocks[0].locations == [Location(page=3, bbox=Box(100, 200, 350, 300))]
    assert blocks[8].language == "python"


def test_an_element_that_was_cut_off_keeps_only_its_place():
    blocks = read(f"<text>{AT}whole</text><text>{AT}ha", "loop")
    assert [(block.text, block.confidence) for block in blocks] == [("whole", 1), ("", 0)]


def test_confidence_comes_from_the_blocks_own_tokens():
    pieces = [
        (f"<text>{AT}", -9),
        ("sure", 0),
        ("</text>", 0),
        (f"<text>{AT}", -9),
        ("hmm", -2),
        ("</text>", 0),
    ]
    blocks = page_blocks(Answer(tuple(Token(0, *piece) for piece in pieces), "stop"), VIEW)
    assert [block.confidence for block in blocks] == [1, round(math.exp(-0.5), 3)]


PIECES = [
    AT,
    "<loc_999>",
    "x",
    " ",
    "$",
    "_{",
    "}",
    "\\",
    "<nl>",
    "<fcel>",
    "<lcel>",
    "<ucel>",
    "<|end_of_text|>",
]
PIECES += [f"<{end}{tag}>" for tag in ("text", "otsl", "formula", "code", "picture") for end in ("", "/")]
PIECES += [f"<{tag}>{AT}" for tag in ("text", "otsl", "formula", "code", "list_item")]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_answer_renders_and_leaks_no_markup(text):
    blocks = read(text)
    render_markdown(blocks)
    assert not any(tag in block.text for block in blocks for tag in ("<loc_", "cel>", "<nl>", "text>", "<|"))


def test_otsl_spans():
    cells = otsl_cells("<ched>a<lcel><ched>b<nl><ucel><xcel><fcel>c<nl><fcel>d<nl>", model_spans)
    assert [(c.row, c.column, c.row_span, c.column_span) for c in cells] == [
        (0, 0, 2, 2),
        (0, 2, 1, 1),
        (1, 2, 1, 1),
        (2, 0, 1, 1),
        (2, 1, 1, 1),
        (2, 2, 1, 1),
    ]


@given(
    st.lists(
        st.sampled_from(["<fcel>x", "<ecel>", "<lcel>", "<ucel>", "<xcel>", "<lcel>x", "<nl>"]), max_size=30
    )
)
def test_any_otsl_tiles_a_rectangle_and_keeps_its_text(slots):
    cells = otsl_cells("".join(slots), model_spans)
    covered = [
        (c.row + r, c.column + k) for c in cells for r in range(c.row_span) for k in range(c.column_span)
    ]
    assert len(covered) == len(set(covered)) == len({r for r, _ in covered}) * len({c for _, c in covered})
    assert sum(bool(cell.spans) for cell in cells) == sum(slot.endswith("x") for slot in slots)


@pytest.mark.parametrize(
    ("raw", "tidy"),
    [
        (r"\frac { \partial B } { \partial t }", r"\frac{\partial B}{\partial t}"),
        (r"a & = b \\ & = c", r"\begin{aligned}a & = b \\ & = c\end{aligned}"),
        (r"\begin{matrix} a & b \end{matrix}", r"\begin{matrix}a & b\end{matrix}"),
        (r"x \text { for all } y", r"x\text { for all }y"),
        (r"} \left ( x ^ { 2", "(x^{2}"),
        (r"5 % $", r"5\%\$"),
    ],
)
def test_latex_is_compact_and_well_formed(raw, tidy):
    assert tidy_latex(raw) == tidy


def test_scripts_and_variables_are_marked_and_prices_are_not():
    assert model_spans("10$^{3}$ of x$_{i}$") == [
        Span(text="10"),
        Span(text="3", styles=(Style.SUPERSCRIPT,)),
        Span(text=" of "),
        Span(text="x_{i}", styles=(Style.MATH,)),
    ]
    for prices in ("from $5 to $10", "pay $5 for plan_a or $6"):
        assert model_spans(prices) == [Span(text=prices)]


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("进港的船只都要记录在案，写明货 物和到达的时间。", "进港的船只都要记录在案，写明货物和到达的时间。"),
        ("第一条 租金", "第一条 租金"),
        ("北京-天津，涨幅-5%，3-年期", "北京-天津，涨幅-5%，3-年期"),
    ],
)
def test_chinese_loses_only_the_spaces_at_its_line_ends(said, meant):
    assert mended_chinese(said) == meant


def test_a_refrain_is_dropped_only_from_an_answer_that_never_ended():
    text = f"<text>{AT}whole</text>" + "".join(f"<text>{AT}{'1 ' * n}</text>" for n in range(5, 12))
    assert (len(read(text, "length")), len(read(text, "stop"))) == (1, 8)
