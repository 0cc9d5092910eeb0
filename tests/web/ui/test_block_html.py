import pytest

from pagelift.pipeline import Kind, Span, Style
from pagelift.web.ui.block_html import block_html
from tests.fixtures import block


def formula(latex):
    return block_html(block(kind=Kind.FORMULA, spans=[Span(text=latex, styles=(Style.MATH,))]), {})


def test_rows_of_a_formula_become_a_table():
    assert formula(r"\begin{aligned}a & = b \\ c & = \frac{1}{2}\end{aligned}").count("<mtr>") == 2


@pytest.mark.parametrize(
    "latex",
    [
        r"\text{<script>x</script><img src=x>}",
        r"\href{javascript:x}{y}",
        r"\frac{<img src=x>",
        r"\style{src=x}{y}",
    ],
)
def test_a_formula_can_hold_no_script_and_no_address(latex):
    assert not any(part in formula(latex) for part in ("<script", "<img", "href=", "style="))
