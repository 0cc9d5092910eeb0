"""MinerU2.5's displayed equations. It reads those of an equation block row by row."""

import re

from .....layout.geometry import Box
from .....layout.pixels.ink import Ink
from .....layout.regions import Kind
from .....layout.text.glyphs import Style
from ....document.schema import Block, Location, Span
from ....text.latex import tidy_latex
from ...blocks import vlm_block
from ...verify.ink_checks import unread_ink

_TAG = re.compile(r"\\tag\s*\{([^{}]*)\}")


def equation(text: str) -> tuple[list[Span], str | None]:
    """One `\\tag` becomes the label. Several stay in their rows, as plain numbers."""
    latex = re.sub(r"(?<!\\)\\[\[\]]", "", text)
    tags = _TAG.findall(text)
    latex = _TAG.sub("" if len(tags) == 1 else r"\\quad(\1)", latex)
    label = f"({tags[0].strip(' ()')})" if len(tags) == 1 else None
    return [Span(text=tidy_latex(latex), styles=(Style.MATH,))], label


def joined_rows(rows: list[Block], ink: Ink) -> list[Block]:
    """One formula, unless that would hide a row that was not read."""
    box = Box.around(row.bbox for row in rows)
    if len(rows) == 1 or not all(row.is_latex for row in rows) or unread_ink(rows, ink.part(box)):
        return rows
    block = vlm_block(
        Kind.FORMULA, Location(page=rows[0].page, bbox=box), min(row.confidence for row in rows)
    )
    labels = [row.label for row in rows if row.label]
    if len(labels) == 1:
        block.label = labels[0]
    latex = r" \\ ".join(_row_latex(row, is_numbered=len(labels) > 1) for row in rows)
    block.spans = [Span(text=rf"\begin{{array}}{{l}}{latex}\end{{array}}", styles=(Style.MATH,))]
    return [block]


def _row_latex(row: Block, is_numbered: bool) -> str:
    guard = "{}" if row.text.startswith(("[", "*")) else ""  # these would be arguments of the line break
    number = rf"\quad{row.label}" if is_numbered and row.label else ""
    return guard + row.text + number
