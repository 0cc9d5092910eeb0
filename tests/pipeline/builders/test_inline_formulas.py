"""How far an inline formula reaches: all its parts, in one span, and nothing of the sentence."""

import re

import pymupdf
import pytest
import typst

from pagelift.layout.detectors.choice import find_regions
from pagelift.layout.regions import Region
from pagelift.pipeline import Box, Kind
from pagelift.pipeline.builders.blocks import blocks_from
from pagelift.pipeline.readers.pdf.text_layer import read_layer
from pagelift.pipeline.render.markdown import render_markdown
from tests.fixtures import new_pdf, read_page, set_in_line

EVERYWHERE = Box(0, 0, 595, 842)
FILLER = "The harbour office keeps a record of every ship that comes in, and of all that it carries."


def typeset(source):
    pdf = typst.compile(f"#set text(hyphenate: false)\n{source}".encode(), ignore_system_fonts=True)
    return pymupdf.open("pdf", pdf)[0]


def markdown(page):
    return render_markdown(read_page(page, Region(Kind.PARAGRAPH, EVERYWHERE))).strip()


def outline(page):
    """The text, with a section sign for each formula."""
    return " ".join(re.sub(r"(?<!\\)\$[^$]+\$", "§", markdown(page)).split())


@pytest.mark.parametrize(
    "formula",
    [
        "limits(integral)_a^b f(x) dif x",
        "display(sum_(k=0)^oo x^k/k!)",
        "display((a+b)/(c-d))",
        "display(3/4)",
        "y = display(1/(1+e^(-x)))",
        "display(mat(1,0,0;0,1,0;0,0,1))",
        'abs(x) = cases(x &"if" x >= 0, -x &"otherwise")',
        "root(3, 2x) + sqrt(a/b)",
        "display(max_(x in X) f(x))",
        "c B^(-1) = ((-104)/7, (-79)/3)",
        "arrow(v) dot hat(n)",
        "x_1, dots, x_n",
        "3^5 + 10^2 = 7^3",
        "[0, 1)",
    ],
)
def test_a_formula_is_one_span_in_an_unharmed_sentence(formula):
    page = typeset(f"{FILLER} {FILLER} Take ${formula}$, and so on. {FILLER} {FILLER}")
    assert outline(page) == f"{FILLER} {FILLER} Take §, and so on. {FILLER} {FILLER}"


def test_a_formula_keeps_going_across_line_breaks():
    terms = [f"x_({number})" for number in range(40)]
    found = re.fullmatch(
        r"We add \$(.*)\$ and stop\.", markdown(typeset(f"We add ${'+'.join(terms)}$ and stop."))
    )
    assert found[1].replace(" ", "") == "+".join(f"x_{{{number}}}" for number in range(40))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Let $x$ be the $n$th root of a $k$-fold sum.", "Let *x* be the *n*th root of a *k*-fold sum."),
        (r"A grid of $3 times 3$ costs \$5 + \$6 in all.", r"A grid of 3 × 3 costs \$5 + \$6 in all."),
        ("Both $a_1$, $b_1$ are known ($x > 0$), you see.", "Both §, § are known (§), you see."),
        ("It holds for $x_i$. $y_i$ is the other one.", "It holds for §. § is the other one."),
        ("In the year 2019 $x_i$ rose by half.", "In the year 2019 § rose by half."),
        ("Here, as before, $N$ = number of trials.", "Here, as before, *N* = number of trials."),
    ],
)
def test_the_sentence_keeps_its_own(source, expected):
    assert outline(typeset(source)) == expected


def test_prose_that_is_typed_in_a_mathematical_font_stays_prose():
    page = typeset('#set text(font: "New Computer Modern Math")\nPlan B is 5 days late, as $x_i$ shows.')
    assert outline(page) == "Plan B is 5 days late, as § shows."


def italic(text):
    return text, "tiit"


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        (
            [("so the map ",), italic("g"), ("(",), italic("x"), (") is smooth",)],
            "so the map $g(x)$ is smooth",
        ),
        ([("there are 2",), ("n", "tiit", 8, 4.5), (" of them",)], "there are $2^{n}$ of them"),
        (
            [("Options ",), ("A", "tibo"), (" + ",), ("B", "tibo"), (" cost more",)],
            "Options **A** + **B** cost more",
        ),
        ([("on the 3",), ("rd", "tiit", 8, 4.5), (" of May",)], "on the 3<sup>rd</sup> of May"),
        ([("Revenue = Price + Tax (2024)",)], "Revenue = Price + Tax (2024)"),
        ([("see ",), italic("e.g."), (" the ",), italic("P/E"), (" ratio",)], "see *e.g.* the *P/E* ratio"),
        ([italic("Plan A + B is a deal(s) we like")], "*Plan A + B is a deal(s) we like*"),
        ([("a mean of 0.52",), ("a", "tiit", 8, 4.5), (" here",)], "a mean of 0.52<sup>a</sup> here"),
    ],
)
def test_text_fonts_need_more_evidence(pieces, expected):
    page = new_pdf().new_page()
    set_in_line(page, 72, 100, *pieces)
    assert markdown(page) == expected


def test_the_parts_may_be_drawn_in_any_order():
    page = new_pdf().new_page()
    page.insert_text((72, 88), FILLER, fontname="tiro", fontsize=12)
    page.insert_text((72, 132), FILLER, fontname="tiro", fontsize=12)
    x = set_in_line(page, 72, 110, ("The share is ",))
    set_in_line(page, x + 12, 110, (" of the whole.",))
    set_in_line(page, x + 3, 118, ("4",))
    set_in_line(page, x + 3, 102, ("3",))
    page.draw_line((x + 2, 107), (x + 10, 107), width=0.5)
    assert r"The share is $\frac{3}{4}$ of the whole." in markdown(page)


def test_a_fraction_stays_in_its_cell():
    cells = (
        "[Law], [Mean], [Variance], table.hline(),"
        "[Uniform], [$display((a+b)/2)$], [$display(1/12)$],"
        "[Exponential], [$display(1/c)$], [$display(1/c^2)$],"
        "[Fixed], [5], [0]"
    )
    table = (
        f"#table(columns: 3, inset: 9pt, align: horizon, stroke: none, table.hline(), {cells}, table.hline())"
    )
    layer = read_layer(typeset(f"{FILLER}\n\n{table}"))
    lines = render_markdown(blocks_from(layer.words, find_regions(layer), 1)).splitlines()
    assert lines[-3:] == [
        r"| Uniform | $\frac{a + b}{2}$ | $\frac{1}{12}$ |",
        r"| Exponential | $\frac{1}{c}$ | $\frac{1}{c^{2}}$ |",
        "| Fixed | 5 | 0 |",
    ]


def test_an_underlined_value_over_another_is_no_fraction():
    cells = "[First], underline(offset: 2pt)[2.256], [Second], [2.307]"
    page = typeset(
        f"The error $e_i$ is small.\n\n#grid(columns: 2, column-gutter: 3em, row-gutter: 5pt, {cells})"
    )
    assert r"\frac" not in markdown(page)


def test_a_formula_that_fails_its_check_is_passed_on():
    words = read_layer(typeset("We know that $x_i + y = 1$ and $a + b$ hold.")).words
    next(glyph for word in words for glyph in word.glyphs if glyph.text == "𝑦").text = "\ufffd"
    failed = []
    [block] = blocks_from(words, [Region(Kind.PARAGRAPH, EVERYWHERE)], 1, failed=failed)
    [run] = failed
    assert run.span in block.spans
    assert [glyph.text for glyph in run.formula.faulty] == ["\ufffd"]
