from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pagelift.pipeline import Cell, Kind, Span, Style
from pagelift.pipeline.render.markdown import render_markdown
from tests.fixtures import block

AWKWARD = [*"ab1 *_`\\<>&#|[]()!~$-+.:=中。", "<b>", "&amp;", "1. ", "---", "](x)", "http://a.b", "\n"]
TEXTS = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=8).map("".join)
STYLES = st.lists(st.sampled_from([s for s in Style if s is not Style.MATH]), max_size=2, unique=True).map(
    tuple
)
SPANS = st.lists(st.builds(Span, text=TEXTS, styles=STYLES), min_size=1, max_size=4)
INLINE_TAGS = {"strong", "em", "code", "sup", "sub"}


class Rendered(HTMLParser):
    def __init__(self, blocks):
        super().__init__()
        self.text, self.tags = "", set()
        self.feed(MarkdownIt().enable(["table", "strikethrough"]).render(render_markdown(blocks)))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@settings(max_examples=400)
@pytest.mark.parametrize(
    ("kind", "tags"), [(Kind.PARAGRAPH, {"p"}), (Kind.HEADING, {"h1"}), (Kind.LIST_ITEM, {"ul", "li"})]
)
@given(SPANS)
def test_rendering_gives_back_the_text(kind, tags, spans):
    original = block(kind=kind, spans=spans)
    rendered = Rendered([original])
    assert rendered.text.split() == original.text.split()
    assert rendered.tags <= tags | INLINE_TAGS


@settings(max_examples=200)
@given(SPANS, st.integers(1, 2))
def test_a_cell_gives_back_its_text(spans, row_span):
    table = block(kind=Kind.TABLE, spans=[], cells=[Cell(row=0, column=0, row_span=row_span, spans=spans)])
    rendered = Rendered([table])
    assert rendered.text.split() == table.text.split()
    assert "table" in rendered.tags


@given(TEXTS)
def test_code_and_figure_text_stay_text(text):
    assert Rendered([block(text, Kind.CODE)]).text.split() == text.split()
    assert Rendered([block(text, Kind.FIGURE, image="images/a.png")]).tags == {"p", "img"}


def test_latex_opens_no_tag_or_link_where_mathematics_is_not_rendered():
    latex = [Span(text="<script>[a](b)", styles=(Style.MATH,))]
    assert Rendered([block(kind=Kind.FORMULA, spans=latex), block(spans=latex)]).tags == {"p"}


def test_ordinary_text_is_left_readable():
    spans = [Span(text="See [3], a_b & c < d, or "), Span(text="this", styles=(Style.BOLD,)), Span(text=".")]
    assert render_markdown([block(spans=spans)]) == "See [3], a_b & c < d, or **this**.\n"


def test_a_variable_with_a_subscript_needs_one_tag():
    spans = [Span(text="x", styles=(Style.ITALIC,)), Span(text="i", styles=(Style.SUBSCRIPT,))]
    assert render_markdown([block(spans=spans)]) == "*x*<sub>i</sub>\n"


def test_lists_keep_their_printed_labels():
    items = [("1.", 1), ("(a)", 2), (None, 2), ("2.", 1), ("7.", 1)]
    blocks = [block("x", Kind.LIST_ITEM, label=label, level=level) for label, level in items]
    assert render_markdown(blocks) == "1. x\n   - (a) x\n   - x\n2. x\n- 7\\. x\n"


def test_a_formula_carries_its_number_and_furniture_stays_out():
    formula = block(kind=Kind.FORMULA, spans=[Span(text="x = 1", styles=(Style.MATH,))], label="(2.1)")
    assert render_markdown([block("12", Kind.PAGE_HEADER), formula]) == "$$\nx = 1 \\tag{2.1}\n$$\n"
