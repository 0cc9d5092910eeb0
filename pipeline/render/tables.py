"""A table as a pipe table or as HTML."""

from collections.abc import Callable

from ..document.schema import Cell, CellPicture
from ..options import TableFormat
from .inline import Typeset, html_text, markdown_text


def render_table(cells: list[Cell], table_format: TableFormat) -> str:
    is_plain = all(
        cell.row_span == cell.column_span == 1 and not (cell.header and cell.row) for cell in cells
    )
    is_piped = table_format == "pipe" or (table_format == "auto" and is_plain)
    return _pipe_table(cells) if is_piped else html_table(cells)


def _pipe_table(cells: list[Cell]) -> str:
    """A spanning cell is repeated in each of its slots, so that every row can be read by itself.

    Markdown demands a header row, so that of a table without a header is left empty.
    """
    width = max(cell.column + cell.column_span for cell in cells)
    rows = [[""] * width for _ in range(_height(cells))]
    for cell in cells:
        texts = [_pipe_cell(cell)] * cell.column_span
        for row in rows[cell.row : cell.row + cell.row_span]:
            row[cell.column : cell.column + cell.column_span] = texts
    if not any(cell.header for cell in cells):
        rows.insert(0, [""] * width)
    rows.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _pipe_cell(cell: Cell) -> str:
    pictures = (f"![]({picture.image})" for picture in cell.pictures or () if picture.image)
    return " ".join(filter(None, [*pictures, markdown_text(cell.spans)]))


def _linked_picture(picture: CellPicture) -> str:
    return f'<img src="{picture.image}" alt="">' if picture.image else ""


def html_table(
    cells: list[Cell],
    typeset: Typeset | None = None,
    picture_html: Callable[[CellPicture], str] = _linked_picture,
) -> str:
    rows = [""] * _height(cells)  # a row covered by spanning cells has none of its own, but needs its <tr>
    for cell in cells:
        tag = "th" if cell.header else "td"
        spans = {"rowspan": cell.row_span, "colspan": cell.column_span}
        attributes = "".join(f' {name}="{count}"' for name, count in spans.items() if count > 1)
        parts = [*map(picture_html, cell.pictures or ()), html_text(cell.spans, typeset)]
        rows[cell.row] += f"<{tag}{attributes}>{' '.join(filter(None, parts))}</{tag}>"
    return "\n".join(["<table>", *(f"<tr>{row}</tr>" for row in rows), "</table>"])


def _height(cells: list[Cell]) -> int:
    return max(cell.row + cell.row_span for cell in cells)
