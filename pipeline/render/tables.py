"""A table as a pipe table, as a compact one, or as HTML."""

from collections.abc import Callable

from ...layout.text.glyphs import Style
from ..document.schema import Cell, CellPicture, Span
from ..options import TableFormat
from .inline import html_text, markdown_text

SpansToHtml = Callable[[list[Span]], str]

MAX_REPEATED_LENGTH = 40  # of a text that a compact table's body repeats in each column that it spans


def render_table(cells: list[Cell], table_format: TableFormat) -> str:
    """Its rows may be numbered from any row on, as in a chunk's part of a table."""
    if table_format == "compact":
        return _compact_table(cells)
    top = min([cell.row for cell in cells])
    is_plain = all(
        cell.row_span == cell.column_span == 1 and not (cell.header and cell.row > top) for cell in cells
    )
    is_piped = table_format == "pipe" or (table_format == "auto" and is_plain)
    return _pipe_table(cells) if is_piped else html_table(cells)


def _pipe_table(cells: list[Cell]) -> str:
    """A spanning cell is repeated in each of its slots, so that every row can be read by itself.

    Markdown demands a header row, so that of a table without a header is left empty.
    """
    width = max(cell.column + cell.column_span for cell in cells)
    numbers = _row_numbers(cells)
    rows = [[""] * width for _ in numbers]
    for cell in cells:
        top = cell.row - numbers.start
        if cell.row_span == cell.column_span == 1:
            rows[top][cell.column] = _pipe_cell(cell)
            continue
        texts = [_pipe_cell(cell)] * cell.column_span
        for row in rows[top : top + cell.row_span]:
            row[cell.column : cell.column + cell.column_span] = texts
    if not any(cell.header for cell in cells):
        rows.insert(0, [""] * width)
    rows.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _compact_table(cells: list[Cell]) -> str:
    """A pipe table with no padding, emphasis or empty rows, and with the header's rows joined into one."""
    width = max(cell.column + cell.column_span for cell in cells)
    numbers = _row_numbers(cells)
    body_start = numbers.start + header_height(cells)
    headings: list[list[str]] = [[] for _ in range(width)]
    rows = [[""] * width for _ in range(body_start, numbers.stop)]
    for cell in cells:
        if not (text := _compact_cell(cell)):
            continue
        is_in_header = cell.row < body_start
        is_label = cell.column == 0 or len(text) > MAX_REPEATED_LENGTH
        is_written_once = cell.column_span == width or (is_label and not is_in_header)
        for column in range(cell.column, cell.column + (1 if is_written_once else cell.column_span)):
            if is_in_header:
                headings[column].append(text)
            for row in range(max(cell.row, body_start), cell.row + cell.row_span):
                rows[row - body_start][column] = text
    lines = ["|".join(map(" / ".join, headings)), "|".join("-" * width)]
    lines += (_without_empty_end(row) for row in rows if any(row))
    return "\n".join(f"|{line}|" for line in lines)


def _compact_cell(cell: Cell) -> str:
    if any(span.styles for span in cell.spans):
        cell = cell.model_copy(update={"spans": [s.without(Style.BOLD, Style.ITALIC) for s in cell.spans]})
    text = _pipe_cell(cell)
    return f"{text} " if text.endswith("\\") else text  # which would escape the bar


def _without_empty_end(row: list[str]) -> str:
    while not row[-1]:
        row.pop()
    return "|".join(row)


def header_height(cells: list[Cell]) -> int:
    """How many rows at the top head the columns. A header cell that only names its own row does not."""
    top = min([cell.row for cell in cells])
    if not any(cell.header for cell in cells):
        return 0
    filled = [cell for cell in cells if cell.spans or cell.pictures]
    headed = {cell.row for cell in filled if cell.header and cell.column + cell.column_span > 1}
    body = (cell.row for cell in filled if not cell.header and (cell.column or cell.row not in headed))
    body_start = min(body, default=top + 1)
    return body_start - top


def _pipe_cell(cell: Cell) -> str:
    if not cell.pictures:
        return markdown_text(cell.spans)
    pictures = (f"![]({picture.image})" for picture in cell.pictures if picture.image)
    return " ".join(filter(None, [*pictures, markdown_text(cell.spans)]))


def _linked_picture(picture: CellPicture) -> str:
    return f'<img src="{picture.image}" alt="">' if picture.image else ""


def html_table(
    cells: list[Cell],
    inline: SpansToHtml = html_text,
    picture_html: Callable[[CellPicture], str] = _linked_picture,
) -> str:
    # A row that spanning cells cover has none of its own, but needs its <tr>.
    rows: dict[int, list[str]] = {number: [] for number in _row_numbers(cells)}
    for cell in cells:
        tag = "th" if cell.header else "td"
        rowspan = f' rowspan="{cell.row_span}"' if cell.row_span > 1 else ""
        colspan = f' colspan="{cell.column_span}"' if cell.column_span > 1 else ""
        text = inline(cell.spans)
        if cell.pictures:
            text = " ".join(filter(None, [*map(picture_html, cell.pictures), text]))
        rows[cell.row].append(f"<{tag}{rowspan}{colspan}>{text}</{tag}>")
    return "\n".join(["<table>", *(f"<tr>{''.join(row)}</tr>" for row in rows.values()), "</table>"])


def _row_numbers(cells: list[Cell]) -> range:
    return range(min([cell.row for cell in cells]), max([cell.row + cell.row_span for cell in cells]))
