"""MathML, and the markup of KaTeX and MathJax."""

import pytest

from .pages import markdown, read

X = "<mi>x</mi>"
ONE = "<mn>1</mn>"
HALF = f"<mfrac>{ONE}<mn>2</mn></mfrac>"


def annotated(tex):
    return (
        f"<math><semantics>{X}<annotation encoding='application/x-tex'>{tex}</annotation></semantics></math>"
    )


@pytest.mark.parametrize(
    ("mathml", "latex"),
    [
        (f"<mi>α</mi>{X}<mo>≤</mo><mi>sin</mi><mo>&#x2061;</mo>{X}", r"\alpha x\leq\sin x"),
        (f"<msup><mrow><mo>(</mo>{HALF}<mo>)</mo></mrow>{X}</msup>", r"{\left(\frac{1}{2}\right)}^{x}"),
        (f"<munderover><mo>∑</mo>{ONE}{X}</munderover><mroot>{X}{ONE}</mroot>", r"\sum_{1}^{x}\sqrt[1]{x}"),
        (f"<mover>{X}<mo>^</mo></mover><munder>{X}{ONE}</munder>", r"\hat{x}\underset{1}{x}"),
        (
            "<mi mathvariant=double-struck>ℝ</mi><mi mathvariant=bold>v</mi><mi>kg</mi>",
            r"\mathbb{R}\mathbf{v}\mathrm{kg}",
        ),
        ("<mtext>5% of $</mtext>", r"\text{5\% of \$}"),
        (f"<mfenced>{X}{ONE}</mfenced>", "(x,1)"),
        (f"<mmultiscripts>{X}<mprescripts/>{ONE}<none/></mmultiscripts>", "{}_{1}x"),
        (f"<mtable><mtr><mtd>{X}</mtd><mtd>{ONE}</mtd></mtr></mtable>", r"\begin{matrix} x & 1 \end{matrix}"),
        (f"<mfrac>{X}</mfrac>", "x"),
    ],
)
def test_mathml_becomes_latex(mathml, latex):
    assert markdown(f"<math>{mathml}</math>") == f"${latex}$"


@pytest.mark.parametrize(
    "markup",
    [
        annotated(r"{\displaystyle x}"),
        annotated(r"\ownmacro"),
        f"<span class=katex><span>{annotated('x')}</span><span class=katex-html>x</span></span>",
        f"<span class=mwe-math-element><span hidden>{annotated('x')}</span><img alt=x></span>",
        f"<mjx-container><svg><text>x</text></svg><math>{X}</math></mjx-container>",
        "<span class=MathJax>x</span><script type='math/tex'>x</script>",
        r"<span class='math inline'>\(x\)</span>",
        "<span class='math inline'>$x$</span>",
        "<mml:math><mml:mi>x</mml:mi></mml:math>",
    ],
)
def test_a_formula_is_read_once(markup):
    assert markdown(f"<p>Let {markup} be.") == "Let $x$ be."


def test_a_displayed_formula_is_a_block():
    assert markdown(f"<p>So <math display=block>{X}</math> holds.") == "So\n\n$$\nx\n$$\n\nholds."


def test_delimiters_are_text_without_a_typesetter():
    assert markdown(r"<p>\(x\)") == r"\\(x\\)"


@pytest.mark.parametrize(
    "drawn",
    [
        '<mjx-container><svg><path d="M0 0"/></svg></mjx-container>',
        '<span class="katex"><span class="katex-html">21</span></span>',
    ],
)
def test_a_formula_that_is_only_drawn_is_reported(drawn):
    page = read(f"<p>The share is {drawn} of the fleet.")
    assert [finding.code for finding in page.findings] == ["formula_doubtful"]
