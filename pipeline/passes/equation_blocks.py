"""The rows of an equation block as one formula. By now each has been checked and numbered alone."""

from ...layout.geometry import Box
from ...layout.text.glyphs import Style
from ..document.schema import Block, Location, Span
from .context import Context
from .merging import have_same_reader, keep_worse_reading


def join_equation_rows(blocks: list[Block], _: Context) -> None:
    runs: list[list[Block]] = []
    for block in blocks:
        if runs and _is_next_row(runs[-1][-1], block):
            runs[-1].append(block)
        else:
            runs.append([block])
    for rows in runs:
        if len(rows) > 1:
            _absorb_rows(rows)
    blocks[:] = [rows[0] for rows in runs]


def _is_next_row(upper: Block, lower: Block) -> bool:
    if not lower.is_continuation:
        return False
    return upper.is_latex and lower.is_latex and upper.page == lower.page and have_same_reader(upper, lower)


def _absorb_rows(rows: list[Block]) -> None:
    """Into the first. A formula has one label, so several stay in their rows."""
    first = rows[0]
    labels = [row.label for row in rows if row.label]
    latex = r" \\ ".join(_row_latex(row, is_numbered=len(labels) > 1) for row in rows)
    first.spans = [Span(text=rf"\begin{{array}}{{l}}{latex}\end{{array}}", styles=(Style.MATH,))]
    first.label = labels[0] if len(labels) == 1 else None
    first.locations = [Location(page=first.page, bbox=Box.around(row.bbox for row in rows))]
    for row in rows[1:]:
        keep_worse_reading(first, row)


def _row_latex(row: Block, is_numbered: bool) -> str:
    guard = "{}" if row.text.startswith(("[", "*")) else ""  # these would be arguments of the line break
    number = rf"\quad{row.label}" if is_numbered and row.label else ""
    return guard + row.text + number
