"""The header of a table that tags none."""

import re

from turbohtml import Element

from ....layout.text.glyphs import Style
from ...document.schema import Cell, plain_text
from .tree import attribute, child_elements

MAX_HEADER_ROWS = 4

_AMOUNT = re.compile(r"(?!(19|20)\d\d$)[-−+(<>~$€£¥ ]*\d[-–\d.,%)$€£ ]*")
_BACKGROUND = re.compile(r"background(?:-color)?\s*:\s*([^;]+)", re.IGNORECASE)


def has_coloured_header(table: Element) -> bool:
    """Whether its first rows have a colour that never comes back, as that of stripes would."""
    rows = [row for group in child_elements(table) for row in child_elements(group) if row.tag == "tr"]
    colours = [_row_colour(row) for row in rows]
    count = colours.count(colours[0]) if colours and colours[0] else 0
    return 0 < count <= min(MAX_HEADER_ROWS, len(rows) - 1) and len(set(colours[:count])) == 1


def _row_colour(row: Element) -> str:
    colours = {_colour(cell) or _colour(row) for cell in child_elements(row)}
    return colours.pop() if len(colours) == 1 else ""


def _colour(element: Element) -> str:
    styled = _BACKGROUND.search(attribute(element, "style"))
    return (styled[1] if styled else attribute(element, "bgcolor")).strip(" #").lower()


def mark_header(cells: list[Cell], is_coloured: bool) -> None:
    """It has a colour of its own, is bold above rows that are not, or has words above amounts."""
    filled = [cell for cell in cells if cell.spans]
    first = [cell for cell in filled if cell.row == 0]
    others = filled[len(first) :]
    is_set_apart = is_coloured or (all(map(_is_bold, first)) and not all(map(_is_bold, others)))
    if not first or not others or not (is_set_apart or _names_amounts(first, others)):
        return
    height = max(cell.row_span for cell in first)
    is_grouping = any(cell.column_span > 1 for cell in first)
    while is_grouping and height < min(MAX_HEADER_ROWS, filled[-1].row):
        row = [cell for cell in filled if cell.row == height]
        if any(_is_amount(cell) or cell.column == 0 for cell in row):
            break
        height += 1
    for cell in cells:
        cell.header = cell.row < height <= filled[-1].row


def _names_amounts(first: list[Cell], others: list[Cell]) -> bool:
    if any(map(_is_amount, first)) or any(plain_text(cell.spans).endswith(":") for cell in first):
        return False
    values = [cell for cell in others if cell.column > 0]
    return first[-1].column > 0 and 2 * sum(map(_is_amount, values)) > len(values)


def _is_bold(cell: Cell) -> bool:
    return all(Style.BOLD in span.styles for span in cell.spans if span.text.strip())


def _is_amount(cell: Cell) -> bool:
    return bool(_AMOUNT.fullmatch(plain_text(cell.spans)))
