from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pagelift.pipeline import Cell, Kind, Span, Style
from pagelift.pipeline.render.markdown import render_markdown
from tests.fixtures import block, pages

AWKWARD = [*"ab1 *_`\\<>&#|[]()!~$-+.:=中。", "<b>", "&amp;", "1. ", "---", "](x)", "http://a.b", "\n"]
TEXTS = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=8).map("".join)
STYLES = st.lists(st.sampled_from([s for s in Style if s is not Style.MATH]), max_size=2, unique=True).map(
    tuple
)
LINKS = st.sampled_from([None, None, None, 'https://a.b/c_(d) "e"|', "javascript:alert(1)"])
SPANS = st.lists(
    st.builds(Span, text=TEXTS, styles=STYLES, link=LINKS, note=st.none()), min_size=1, max_size=4
)
INLINE_TAGS = {"br", "strong", "em", "code", "sup", "sub", "del", "s", "a"}


class Rendered(HTMLParser):
    def __init__(self, blocks):
        super().__init__()
        self.text, self.tags = "", set()
        self.feed(MarkdownIt().enable(["table", "strikethrough"]).render(render_markdown(blocks)))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.text += "\n" if tag == "br" else ""
        assert tag != "a" or attrs == [("href", "https://a.b/c_%28d%29%20%22e%22%7C")]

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
    assert Rendered([block(text, Kind.FIGURE, image="images/page-1-1.png")]).tags == {"p", "img"}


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


def test_a_list_may_start_at_any_number():
    blocks = [block("x", Kind.LIST_ITEM, label=label) for label in ("41.", "42.")]
    assert render_markdown(blocks) == "41. x\n42. x\n"


def item(text, level=1, label=None):
    return block(text, Kind.LIST_ITEM, label=label, level=level)


def as_html(blocks):
    return MarkdownIt().render(render_markdown(blocks)).replace("\n", "").replace("<!-- -->", "")


def test_a_restarted_count_begins_a_new_list():
    items = [item("a", 1, "1."), item("b", 2, "1."), item("c", 2, "1."), item("d", 2), item("e", 2, "1.")]
    inner = "<ol><li>b</li></ol><ol><li>c</li></ol><ul><li>d</li></ul><ol><li>e</li></ol>"
    assert as_html([*items, item("f", 1, "1.")]) == f"<ol><li>a{inner}</li></ol><ol><li>f</li></ol>"
    assert as_html([item("a"), item("b", 2, "3.")]) == "<ul><li>a<ul><li>3. b</li></ul></li></ul>"


def test_items_without_their_parent_stay_siblings():
    assert render_markdown([item("a", 2), item("b", 2), item("c", 3)]) == "- a\n- b\n  - c\n"


def test_what_interrupts_a_nested_list_stays_inside_it():
    blocks = [
        item("a", 1, "1."),
        item("b", 2),
        block("Aside"),
        item("c", 2),
        block("End"),
        item("d", 1, "2."),
    ]
    assert render_markdown(blocks) == "1. a\n   - b\n\n     Aside\n\n   - c\n\nEnd\n\n2. d\n"
    assert render_markdown([item("a"), block("Part", Kind.HEADING), item("b", 2)]) == "- a\n\n# Part\n\n- b\n"


SPANNED = [
    Cell(row=0, column=0, column_span=2, header=True, spans=[Span(text="Rent")]),
    Cell(row=1, column=0, spans=[Span(text="$5 or $6")]),
    Cell(row=1, column=1),
]


def test_either_table_format_can_be_forced():
    spanned = block(kind=Kind.TABLE, cells=SPANNED)
    plain = block(kind=Kind.TABLE, cells=[Cell(row=0, column=0)])
    assert '<th colspan="2">Rent</th>' in render_markdown([spanned])
    assert render_markdown([spanned], "pipe") == "| Rent | Rent |\n| --- | --- |\n| \\$5 or \\$6 |  |\n"
    assert render_markdown([plain], "html") == "<table>\n<tr><td></td></tr>\n</table>\n"


def test_prices_in_an_html_cell_cannot_pair_as_mathematics():
    assert "<span>$</span>5 or <span>$</span>6" in render_markdown([block(kind=Kind.TABLE, cells=SPANNED)])


def test_each_page_gets_its_marker_even_if_no_block_begins_on_it():
    text = render_markdown([block("one"), block("three", page=3)], marked=pages(4))
    assert text.split("\n\n") == [
        "<!-- page 1 -->",
        "one",
        "<!-- page 2 -->",
        "<!-- page 3 -->",
        "three",
        "<!-- page 4 -->\n",
    ]
