import pytest
from lxml import etree

from pagelift.pipeline.readers.office.equations import latex_of
from pagelift.pipeline.text.latex_syntax import is_well_formed
from tests.pipeline.readers.office.packages import XMLNS


def m(name, *children, **settings):
    """An element of OMML. A child that is no markup becomes a run."""
    listed = "".join(f'<m:{key} m:val="{value}"/>' for key, value in settings.items())
    content = "".join(child if child.startswith("<") or name == "t" else run(child) for child in children)
    return f"<m:{name}>{f'<m:{name}Pr>{listed}</m:{name}Pr>' if listed else ''}{content}</m:{name}>"


def run(text, **settings):
    return m("r", m("t", text), **settings)


HALF = m("f", m("num", "1"), m("den", "2"))
SQUARE = m("sSup", m("e", "x"), m("sup", "2"))
CASES = m("eqArr", m("e", "1,&amp;x≥0"), m("e", "0,&amp;x≠0"))


@pytest.mark.parametrize(
    ("omml", "latex"),
    [
        (run("α≤2π×𝑥−ℝ"), r"\alpha\leq 2\pi\times x-\mathbb{R}"),
        (run("50%{a}_$"), r"50\%\{a\}\_\$"),
        (run("速度=v"), r"\text{速度} = v"),
        (run("if a", nor="1"), r"\text{if a}"),
        (run("v", sty="b") + run("L", scr="script"), r"\mathbf{v}\mathcal{L}"),
        (m("rad", m("deg", "3"), m("e", HALF)), r"\sqrt[3]{\frac{1}{2}}"),
        (m("sSup", m("e", SQUARE), m("sup", "′")), r"{x^{2}}^{\prime}"),
        (m("sPre", m("sub", "6"), m("sup", "14"), m("e", "C")), "{}_{6}^{14}C"),
        (m("nary", m("sub", "i"), m("sup", "n"), m("e", "a"), chr="∑", supHide="1"), r"\sum_{i}a"),
        (m("nary", m("sub", "0"), m("sup", "∞"), m("e", "x")), r"\int_{0}^{\infty}x"),
        (m("d", m("e", "a"), m("e", "b"), begChr="⟨", endChr="⟩"), r"\langle a|b\rangle"),
        (m("d", m("e", HALF), begChr="", endChr="|"), r"\left.\frac{1}{2}\right|"),
        (
            m("d", m("e", CASES), begChr="{", endChr=""),
            r"\begin{cases}1, & x\geq 0 \\ 0, & x\neq 0\end{cases}",
        ),
        (m("d", m("e", m("m", m("mr", m("e", "a"), m("e", "b"))))), r"\begin{pmatrix}a & b\end{pmatrix}"),
        (m("func", m("fName", run("sgn", sty="p")), m("e", "x")), r"\operatorname{sgn}x"),
        (m("limLow", m("e", run("lim", sty="p")), m("lim", "n→0")), r"\lim_{n\to 0}"),
        (m("acc", m("e", "x")) + m("acc", m("e", "ab"), chr="\u0305"), r"\hat{x}\overline{ab}"),
        (m("limLow", m("e", m("groupChr", m("e", "ab"))), m("lim", "n")), r"\underbrace{ab}_{n}"),
        (m("groupChr", m("e", "k"), chr="→", vertJc="bot"), r"\overset{k}{\to}"),
        (m("d", m("e", m("f", m("num", "n"), m("den", "k"), type="noBar"))), r"\binom{n}{k}"),
        (m("limUpp", m("e", "v"), m("lim", "→")), r"\vec{v}"),
        (m("limLow", m("e", "ab"), m("lim", "⏟")), r"\underbrace{ab}"),
        (run("θ", sty="bi"), r"\boldsymbol{\theta}"),
        (m("novel", m("e", "x")), "x"),
    ],
)
def test_an_equation_becomes_latex(omml, latex):
    assert latex_of(etree.fromstring(f"<m:oMath {XMLNS}>{omml}</m:oMath>")) == latex
    assert is_well_formed(latex)


def test_the_equations_of_a_display_are_its_lines():
    display = etree.fromstring(f"<m:oMathPara {XMLNS}>{m('oMath', 'a')}{m('oMath', 'b')}</m:oMathPara>")
    assert latex_of(display) == r"\begin{gathered}a \\ b\end{gathered}"
