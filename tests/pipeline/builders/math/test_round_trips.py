"""Random formulas set by Typst come back with the same symbols and structure, and KaTeX renders them."""

import re

import pymupdf
import pytest
import typst

from pagelift.pipeline.builders.math.latex import sign_latex
from pagelift.pipeline.builders.math.parser import parse_formula
from pagelift.pipeline.readers.pdf.text_layer import read_layer
from pagelift.pipeline.text.symbols import ACCENTS, ALIASES, COMMANDS, ESCAPES, FUNCTIONS
from tests.corpus import SOURCES, expected_of

from .katex import katex_errors
from .random_formulas import Generator, structure

COUNT = 100
PROSE = "It follows from the lemma above that %s holds at every point of the domain, as was claimed."

_FORMULA = re.compile(r"\$\$(.+?)\$\$|(?<!\\)\$([^$\n]+?)\$", re.DOTALL)


def typeset(pages, width="40cm"):
    source = f"#set page(width: {width}, height: 12cm)\n" + "\n#pagebreak()\n".join(pages)
    return typst.compile(source.encode(), ignore_system_fonts=True)


def glyphs_of(page):
    text = read_layer(page)
    return [glyph for word in text.words + text.marginalia for glyph in word.glyphs]


def formulas_in(markdown):
    return [display or inline for display, inline in _FORMULA.findall(markdown)]


@pytest.fixture(scope="module", params=[True, False], ids=["display", "inline"])
def round_trips(request):
    is_display = request.param
    generator = Generator(seed=1, is_display=is_display)
    sources = [generator.formula() for _ in range(COUNT)]
    pdf = typeset(f"$ {source.typst} $" if is_display else f"${source.typst}$" for source in sources)
    pages = pymupdf.open(stream=pdf)
    return [(source, parse_formula(glyphs_of(page))) for source, page in zip(sources, pages, strict=True)]


def test_formulas_come_back_as_they_were_written(round_trips):
    changed = {
        source.latex: formula.latex
        for source, formula in round_trips
        if not formula.passed or structure(formula.latex) != structure(source.latex)
    }
    assert changed == {}


def test_katex_renders_what_comes_back(round_trips):
    assert katex_errors([formula.latex for _, formula in round_trips]) == {}


def test_a_macron_that_strikes_an_h_is_plancks_constant():
    page = pymupdf.open().new_page()
    for x, rise in ((100, 0), (120, 2.4)):
        page.insert_text((x + 0.6, 100 - rise), "¯", fontname="tiro", fontsize=10)
        page.insert_text((x, 100), "h", fontname="tiit", fontsize=10)
    page.insert_text((109, 100), "=", fontname="tiro", fontsize=10)
    assert parse_formula(glyphs_of(page)).latex == r"\hbar = \bar{h}"


def test_a_tight_formula_in_text_fonts_is_not_taken_for_a_letter_spaced_word():
    page = pymupdf.open().new_page()
    for x in (100, 110.6, 121.2):
        page.insert_text((x, 100), "x", fontname="tiit", fontsize=10)
        page.insert_text((x + 5.7, 96), "2", fontname="tiro", fontsize=7)
        page.insert_text((x + 5.7, 103.4), "n", fontname="tiit", fontsize=7)
        page.draw_line((x + 5.7, 97.5), (x + 9.2, 97.5), width=0.4)
    assert parse_formula(glyphs_of(page)).latex == r"x\frac{2}{n}" * 3


def test_a_fraction_in_a_subscript_stays_in_its_line_in_text_fonts_too():
    page = pymupdf.open().new_page()
    page.insert_text((50, 100), "the value", fontname="tiro", fontsize=10)
    page.insert_text((90, 100), "x", fontname="tiit", fontsize=10)
    page.insert_text((95.6, 100), "1", fontname="tiro", fontsize=5)
    page.insert_text((95.6, 105), "2", fontname="tiro", fontsize=5)
    page.draw_line((95.6, 100.9), (98.1, 100.9), width=0.4)
    page.insert_text((102, 100), "is known", fontname="tiro", fontsize=10)
    assert len({word.line for word in read_layer(page).words}) == 1


def test_formulas_among_prose_reach_the_markdown_whole(text_parser, tmp_path):
    inline = Generator(seed=2, is_display=False)
    display = Generator(seed=3)
    pairs = [(inline.formula(), display.formula()) for _ in range(6)]
    pages = [f"{PROSE % f'${first.typst}$'}\n$ {second.typst} $\n{PROSE % 'this'}" for first, second in pairs]
    path = tmp_path / "formulas.pdf"
    path.write_bytes(typeset(pages, width="21cm"))
    written = formulas_in(text_parser.parse(path).markdown)
    assert list(map(structure, written)) == [structure(source.latex) for pair in pairs for source in pair]


def test_katex_knows_every_command_and_renders_the_corpus():
    signs = [sign_latex(ALIASES.get(sign, sign)) for sign in [*COMMANDS, *ESCAPES, *ALIASES]]
    commands = [f"{accent}{{x}}" for accent in ACCENTS.values()] + [f"\\{name}" for name in FUNCTIONS]
    corpus = [latex for source in SOURCES for latex in formulas_in(expected_of(source).read_text("utf-8"))]
    wrong = [r"\nosuchcommand", r"\frac{1}", "x^1^2", "\ufffd"]
    assert list(katex_errors(signs + commands + corpus + wrong)) == wrong


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("x^{a b}", "x^{a} b"),
        ("x^{a}", "x_{a}"),
        (r"\frac{a}{b c}", r"\frac{a b}{c}"),
        (r"\mathbb{R}", "R"),
        (r"\hat{x}", r"\bar{x}"),
        (r"\begin{matrix} a & b \end{matrix}", r"\begin{matrix} a \\ b \end{matrix}"),
    ],
)
def test_the_comparison_tells_structures_apart(first, second):
    assert structure(first) != structure(second)
