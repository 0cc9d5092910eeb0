import random

import pytest

from pagelift.layout.text.glyphs import UNKNOWN
from pagelift.pipeline.builders.math.parser import MAX_GLYPHS, Fault, parse_formula
from tests.pipeline.builders.math.setting import bar, row, tall

GRID = row("a", 8, 6) + row("b", 23, 6) + row("c", 8, -6) + row("d", 23, -6)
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
