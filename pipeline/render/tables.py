"""A plain table as a pipe table, and one with spanning cells as HTML."""

from itertools import groupby

from ..schema import Cell
from .inline import html_text, markdown_text


def render_table(cells: list[Cell]) -> str:
    is_plain = all(cell.row_span == cell.column_span == 1 for cell in cells)
    return _pipe_table(cells) if is_plain else _html_table(cells)


def _pipe_table(cells: list[Cell]) -> str:
    rows = [
        [markdown_text(cell.spans) for cell in row] for _, row in groupby(cells, key=lambda cell: cell.row)
    ]
    rows.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _html_table(cells: list[Cell]) -> str:
    # A row that spans from above fill entirely has no cells, and must still be there.
    rows = [""] * max(cell.row + cell.row_span for cell in cells)
    for cell in cells:
        tag = "th" if cell.header else "td"
        spans = {"rowspan": cell.row_span, "colspan": cell.column_span}
        attributes = "".join(f' {name}="{count}"' for name, count in spans.items() if count > 1)
        rows[cell.row] += f"<{tag}{attributes}>{html_text(cell.spans)}</{tag}>"
    return "\n".join(["<table>", *(f"<tr>{row}</tr>" for row in rows), "</table>"])
