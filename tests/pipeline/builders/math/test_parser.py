import random

import pytest

from pagelift.layout.text.glyphs import UNKNOWN
from pagelift.pipeline.builders.math.parser import MAX_GLYPHS, Fault, parse_formula
from tests.pipeline.builders.math.setting import bar, row, tall

GRID = row("a", 8, 6) + row("b", 23, 6) + row("c", 8, -6) + row("d", 23, -6)
# Three rows, of which the middle one is just under the line's baseline, as TeX sets it.
CASES = tall("{", 0, 42) + row("aa", 6, 14) + row("bb", 6, -0.4) + row("cc", 6, -14.8)
LEVEL_CASES = tall("{", 0, 42) + row("aa", 6, 14) + row("bb", 6) + row("cc", 6, -14)


def wide_hat(x0, x1):
    return tall("\u0302", x0, 2, x1 - x0, rise=6.5)


FORMULAS = {
    r"x = \frac{a + b}{c}": (row("x =", 0) + row("a+b", 17, 6.8) + row("c", 22, -6.9), [bar(17, 32)]),
    r"\frac{1}{1 + \frac{a}{b}}": (
        row("1", 5.4, 6.8) + row("1+", 0, -6.9) + row("a", 11.2, -3, 7) + row("b", 11.2, -10.3, 7),
        [bar(0, 15.9), bar(11.2, 14.7, -4.4)],
    ),
    r"\frac{y}{\overline{x}}": (row("y", 0, 6.8) + row("x", 0, -6.9), [bar(0, 5), bar(0, 5, -1.2)]),
    r"\sqrt[3]{x + 1}": (row("3", 2, 4, 5) + tall("√", 0, 10, 8) + row("x+1", 8), [bar(8, 23, 7.5)]),
    r"x_{i}^{a^{2}}y": (
        row("x", 0) + row("i", 5, -2.5, 7) + row("a", 5, 4, 7) + row("2", 8.5, 7, 5) + row("y", 12),
        [],
    ),
    r"x_{a^{b}}": (row("x", 0) + row("a", 5, -1.5, 7) + row("b", 8.5, 0.5, 5), []),
    r"R^{a}{}_{bc}": (row("R", 0) + row("a", 5, 4, 7) + row("bc", 9, -1.5, 7), []),
    r"x = {}^{14}C": (row("x =", 0) + row("14", 15.6, 4, 7) + row("C", 23), []),
    r"f'_{n}": (row("f", 0) + row("′", 5, 4, 7) + row("n", 5, -2.5, 7), []),
    r"\sum_{i = 100}^{n}\sum_{j}a": (
        tall("∑", 1.75, 14, 14)
        + row("i=100", 0, -12, 7)
        + row("n", 7, 12.5, 7)
        + tall("∑", 19, 14, 14)
        + row("j", 24.25, -12, 7)
        + row("a", 35),
        [],
    ),
    r"\int_{a}^{b}f": (tall("∫", 0, 22) + row("a", 6, -9, 7) + row("b", 10, 11, 7) + row("f", 16), []),
    r"\lim_{x\to 0}\sin x": (
        row("lim", 0, upright=True)
        + row("x→0", 2.25, -6, 7)
        + row("sin", 16.7, upright=True)
        + row("x", 33.4),
        [],
    ),
    r"a\overset{\mathrm{def}}{=}b": (
        row("a", 0) + row("=", 11) + row("def", 8.25, 5.7, 7, True) + row("b", 22),
        [],
    ),
    r"x\text{ for all }y": (row("x", 0) + row("for all", 8, upright=True) + row("y", 44), []),
    r"\begin{pmatrix}a & b \\ c & d\end{pmatrix}^{2}": (
        tall("(", 2) + GRID + tall(")", 28) + row("2", 34, 12, 7),
        [],
    ),
    r"\begin{cases}a & b \\ c & d\end{cases}.": (tall("{", 2) + GRID + row(".", 30), []),
    r"\binom{n}{k}": (tall("(", 0) + row("n", 6, 6.8) + row("k", 6, -6.9) + tall(")", 11), []),
    r"\binom{n}{2}": (row("(", 0) + row("n", 5, 4, 7) + row("2", 5, -3.4, 7) + row(")", 8.5), []),
    r"|a_{n}|_{m}": (row("|a", 0) + row("n", 10, -2.6, 7) + row("|", 13.5) + row("m", 18.5, -2.6, 7), []),
    r"e^{-(\frac{a}{b})}": (
        row("e", 0)
        + row("−", 5, 4, 7)
        + row("(", 8.5, 3.25)
        + row("a", 14.5, 7.5, 5)
        + row("b", 14.5, 1.5, 5)
        + row(")", 18, 3.25),
        [bar(14.5, 17, 5.75)],
    ),
    r"\left[a,b\right)": (tall("[", 0) + row("a,b", 6) + tall(")", 21), []),
    r"\begin{aligned}ab & = c \\ & = d\end{aligned}": (row("ab = c", 0) + row("= d", 12.8, -15), []),
    r"\begin{aligned}abc & = c \\ \overline{b} & = d\end{aligned}": (
        row("abc = c", 0) + row("b = d", 10, -14),
        [bar(10, 15, -5.8)],
    ),
    r"\overrightarrow{AB}": (row("AB", 0) + row("−", 0, 7) + row("−", 2.5, 7) + row("→", 5, 7), []),
    r"a\longrightarrow b\ldots": (row("a −", 0) + row("→ b...", 11), []),
    r"x_{\overline{n}}^{2}": (row("x", 0) + row("2", 5, 3.6, 7) + row("n", 5, -2.7, 7), [bar(5, 9, 1.5)]),
    r"x_{m}^{\underline{k}}": (row("x", 0) + row("k", 5, 5.1, 7) + row("m", 5, -1.2, 7), [bar(5, 9, 3.9)]),
    r"x\frac{2}{n}": (row("x", 0) + row("2", 6.2, 3.9, 7) + row("n", 6.2, -3.4, 7), [bar(6.2, 9.7)]),
    r"\begin{pmatrix}a \\ \overline{c}\end{pmatrix}": (
        tall("(", 0) + row("a", 6, 6.3) + row("c", 6, -6.1) + tall(")", 11),
        [bar(6, 11, -0.5)],
    ),
    r"\begin{cases}aa \\ bb \\ cc\end{cases} + g": (CASES + row("+ g", 19), []),
    r"\begin{cases}aa \\ bb + d \\ cc\end{cases}.": (CASES + row("+d", 17, -0.4) + row(".", 28), []),
    r"s = \left.\begin{matrix}a \\ b \\ c\end{matrix}\right\}": (
        row("s =", 0) + row("a", 17, 12.1) + row("b", 17, 0.1) + row("c", 17, -11.9) + tall("}", 22, 36),
        [],
    ),
    r"\begin{cases}\frac{a}{b} \\ \frac{c}{d}\end{cases}": (
        tall("{", 0, 36) + row("a", 7, 16.1) + row("b", 7, 2.5) + row("c", 7, -1.8) + row("d", 7, -15.4),
        [bar(7, 12, 11.8), bar(7, 12, -6)],
    ),
    r"\begin{aligned} & = \frac{d}{e} \\ & = \sum^{n}f\end{aligned}": (
        row("=", 0)
        + row("d", 11, 6.7)
        + row("e", 11, -6.8)
        + row("=", 0, -27.3)
        + tall("∑", 10, 14, 14, -27.3)
        + row("n", 15.25, -14.8, 7)
        + row("f", 26, -27.3),
        [bar(11, 16)],
    ),
    r"\widehat{abcd}": (row("abcd", 0) + wide_hat(3, 17), []),
    r"\widehat{f}(x)": (row("f(x)", 0) + wide_hat(2, 7.6), []),
    r"\frac{\widehat{p}}{q}": (
        row("p", 0, 6.8) + tall("\u0302", 0.3, 2, 5.6, 13.3) + row("q", 0, -6.9),
        [bar(0, 5)],
    ),
    r"\hat{1}": (row("1", 0) + row("ˆ", 0, 2, upright=True), []),
    r"a\equiv b\pmod{n}": (row("a ≡ b", 0) + row("(mod", 31, upright=True) + row("n)", 54), []),
}


@pytest.mark.parametrize("latex", FORMULAS)
def test_structure_comes_from_places_whatever_the_order_of_drawing(latex):
    glyphs, bars = FORMULAS[latex]
    formula = parse_formula(random.Random(0).sample(glyphs, len(glyphs)), bars)
    assert (formula.latex, formula.passed) == (latex, True)


def test_a_cells_borders_are_no_overline():
    assert parse_formula(row("x+y", 10), [bar(7, 28, 9), bar(0, 90, -3)]).latex == "x + y"


@pytest.mark.parametrize(
    ("glyphs", "fault", "faulty"),
    [
        (row(f"a {UNKNOWN} b", 0), Fault.UNKNOWN_GLYPH, UNKNOWN),
        (row("x =", 0) + row("a", 17, 6.8) + row("c", 17, -6.9), Fault.UNPLACED_GLYPH, "ac"),
        (row("x =", 0) + row("1", 17, 4, 7) + row("2", 17, -3.4, 7), Fault.UNPLACED_GLYPH, "21"),
        (tall("√", 0, 10, 8) + row("x+1", 8), Fault.UNPLACED_GLYPH, "√"),
        (row("x", 0) + row("2", 5, 20, 7), Fault.UNPLACED_GLYPH, "2"),
    ],
    ids=[
        "unknown",
        "fraction without bar",
        "small fraction without bar",
        "radical without bar",
        "far script",
    ],
)
def test_what_is_not_understood_fails_the_check(glyphs, fault, faulty):
    formula = parse_formula(glyphs)
    assert (formula.fault, "".join(glyph.text for glyph in formula.faulty)) == (fault, faulty)


AMBIGUOUS = {
    "a line on the axis between scripts": (
        row("x", 0) + row("k", 5, 4.1, 7) + row("m", 5, -2.5, 7),
        [bar(5, 9, 2.7)],
    ),
    "an overline just under a row": (
        tall("(", 0) + row("A", 6, 6.3) + row("B", 6, -6.1) + tall(")", 11),
        [bar(6, 11, 2.1)],
    ),
    "an operator after level cases": (LEVEL_CASES + row("+ g", 19), []),
    "a remark after level cases": (LEVEL_CASES + row("g", 26), []),
    "a matrix without delimiters": (row("x = b", 0) + row("a", 15.6, 12) + row("c", 15.6, -12), []),
    "an accent narrower than its base": (row("a+b+c", 0) + wide_hat(5.5, 19.5), []),
    "a lying bracket": (row("ab", 0) + tall("⎵", 0, 2, 10, -7), []),
}


@pytest.mark.parametrize("name", AMBIGUOUS)
def test_what_may_be_read_in_two_ways_fails_the_check(name):
    assert parse_formula(*AMBIGUOUS[name]).fault is Fault.UNPLACED_GLYPH


def test_a_formula_past_the_limits_fails_and_keeps_its_glyphs():
    stairs = [glyph for step in range(200) for glyph in row("x", 5 * step, 3 * step, 10 * 0.99**step)]
    for glyphs in (row("x" * (MAX_GLYPHS + 1), 0), stairs):
        formula = parse_formula(glyphs)
        assert (formula.passed, formula.latex.count("x")) == (False, len(glyphs))


def test_no_heap_of_glyphs_loses_a_letter():
    chance = random.Random(1)
    for _ in range(300):
        glyphs = []
        for _ in range(chance.randint(1, 14)):
            x, rise = chance.uniform(0, 40), chance.choice([0, 0, 4, -2, 7, -7, 14])
            if chance.random() < 0.25:
                glyphs += tall(chance.choice("({|)∑∫√⏟\u0302"), x, chance.choice([12, 24]), rise=rise)
            else:
                glyphs += row(chance.choice("ZZZ=.′→ˆ("), x, rise, chance.choice([10.0, 7.0, 5.0]))
        bars = [
            bar(x, x + chance.uniform(3, 20), chance.uniform(-8, 12)) for x in chance.sample(range(30), 2)
        ]
        assert parse_formula(glyphs, bars).latex.count("Z") == sum(glyph.text == "Z" for glyph in glyphs)
