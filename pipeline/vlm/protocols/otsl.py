"""OTSL, the table language of document models: one tag for each slot of the grid, row by row."""

import re
from collections.abc import Callable

from ...document.schema import Cell, Span

_TAG = re.compile(r"<(fcel|ecel|lcel|ucel|xcel|ched|rhed|srow|nl)>")
_FROM_LEFT = ("lcel", "xcel")
_FROM_ABOVE = ("ucel", "xcel")

Slot = tuple[str, str]  # a tag and the text after it


def otsl_cells(text: str, read_spans: Callable[[str], list[Span]]) -> list[Cell]:
    """Cells that tile a rectangle exactly, however ragged the answer is."""
    return cells_of_slots(_rows(text), read_spans)


def cells_of_slots(rows: list[list[Slot]], read_spans: Callable[[str], list[Span]]) -> list[Cell]:
    taken: set[tuple[int, int]] = set()
    cells = []
    # Some models never mark a header. In a table without spans it is most often the first row.
    is_first_row = all(tag in ("fcel", "ecel") for row in rows for tag, _ in row)
    for r, row in enumerate(rows):
        for c, (tag, content) in enumerate(row):
            if (r, c) not in taken:  # a continuation that nothing reached stands as a cell by itself
                height, width = _extent(rows, r, c, taken)
                taken.update((r + down, c + right) for down in range(height) for right in range(width))
                spans = read_spans(content)
                header = tag == "ched" or (is_first_row and r == 0)
                cells.append(
                    Cell(row=r, column=c, row_span=height, column_span=width, header=header, spans=spans)
                )
    return cells


def _rows(text: str) -> list[list[Slot]]:
    parts = _TAG.split(text)
    rows: list[list[Slot]] = [[]]
    for tag, content in zip(parts[1::2], parts[2::2], strict=True):
        if tag == "nl":
            rows.append([])
        else:
            has_text = tag in (*_FROM_LEFT, *_FROM_ABOVE) and content.strip()
            rows[-1].append(("fcel" if has_text else tag, content))
    width = max(map(len, rows))
    return [row + [("ecel", "")] * (width - len(row)) for row in rows if row]


def _extent(rows: list[list[Slot]], r: int, c: int, taken: set[tuple[int, int]]) -> tuple[int, int]:
    height = width = 1
    while c + width < len(rows[r]) and rows[r][c + width][0] in _FROM_LEFT and (r, c + width) not in taken:
        width += 1
    while r + height < len(rows):
        first, *rest = (tag for tag, _ in rows[r + height][c : c + width])
        if first not in _FROM_ABOVE or any(tag not in (*_FROM_LEFT, *_FROM_ABOVE) for tag in rest):
            break
        height += 1
    return height, width
