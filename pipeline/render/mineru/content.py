"""A block's content in the forms that MinerU's files share."""

from typing import Any

from ....layout.text.glyphs import Style
from ...document.schema import Block, Span
from ...document.spans import merged
from ...text.latex import tidy_latex
from ..markdown import numbered_latex, render_markdown
from ..tables import html_table

Json = dict[str, Any]


def runs(block: Block) -> list[tuple[bool, str]]:
    """The runs of text, as (is mathematics, text). Scripts become mathematics, or 10³ would read 103."""
    marks = {Style.SUPERSCRIPT: "^", Style.SUBSCRIPT: "_"}
    spans = [Span(text=f"{block.label} ")] if block.label else []
    for span in block.spans:
        mark = next((marks[style] for style in span.styles if style in marks), "")
        is_math = bool(mark) or Style.MATH in span.styles
        text = f"{mark}{{{tidy_latex(span.text)}}}" if mark else span.text
        spans.append(Span(text=text, styles=(Style.MATH,) if is_math else ()))
    return [(bool(span.styles), span.text) for span in merged(spans)]


def text_of(block: Block) -> str:
    return "".join(f"${text}$" if is_math else text for is_math, text in runs(block))


def latex_of(block: Block) -> str:
    """Empty for a formula that was not read."""
    return numbered_latex(block) if block.is_latex else ""


def html_of(block: Block) -> str:
    """On one line, and with no `th`, which MinerU never writes. Empty for a table that was not read.

    Pictures in cells are left to the picture of the whole table, which these files always have.
    """
    cells = [cell.model_copy(update={"header": False, "pictures": None}) for cell in block.cells]
    return html_table(cells).replace("\n", "") if cells else ""


def fenced(block: Block) -> str:
    return render_markdown([block]).rstrip()
