"""A <table> as a table of data, or as the blocks that it only lays out."""

import re
from collections.abc import Callable, Iterator

from turbohtml import Element

from ....layout.regions import Kind
from ...document.schema import Block
from ...document.spans import SPACE, merged
from ...limits import Limits
from ..flowing.content import PageContent
from ..flowing.tables import SourceCell, grid_of
from .header_rows import has_coloured_header, mark_header
from .spacers import without_spacers
from .tree import attribute, child_elements, number_in

MAX_COLUMN_SPAN = 1000  # as in browsers
MAX_CELL_LENGTH = 1000  # a cell with more text, or more blocks, looks like a part of a page
MAX_CELL_BLOCKS = 8

_GROUP_ORDER = {"thead": 0, "tbody": 1, "tfoot": 2}
_BULLET = re.compile(r"[•●▪■◦‣·o§*–-]")

Rows = list[list[SourceCell]]


def rows_of(
    table: Element, read: Callable[[Element], list[Block]], is_shown: Callable[[Element], bool]
) -> Rows:
    groups = [group for group in child_elements(table) if group.tag in _GROUP_ORDER and is_shown(group)]
    if sum(group.tag == "thead" for group in groups) <= 1:  # later heads stay where they are
        groups.sort(key=lambda group: _GROUP_ORDER[group.tag])
    rows: Rows = []
    for group in groups:
        lines = [line for line in child_elements(group) if line.tag == "tr" and is_shown(line)]
        for index, line in enumerate(lines):
            cells = [cell for cell in child_elements(line) if cell.tag in ("td", "th") and is_shown(cell)]
            contents = [read(cell) for cell in cells]
            tags = {cell.tag for cell, blocks in zip(cells, contents, strict=True) if blocks}
            is_header = group.tag == "thead" or (tags == {"th"} and _heads_columns(cells, contents))
            rows_left = len(lines) - index
            rows.append(
                [
                    _source(cell, blocks, rows_left, is_header)
                    for cell, blocks in zip(cells, contents, strict=True)
                ]
            )
    return rows


def _heads_columns(cells: list[Element], contents: list[list[Block]]) -> bool:
    """Not if it is a row's own heading, before cells that are empty."""
    return cells[-1].tag == "th" or any(contents[1:])


def _source(cell: Element, blocks: list[Block], rows_left: int, is_header: bool) -> SourceCell:
    row_span = min(number_in(cell, "rowspan", 1) or rows_left, rows_left)
    return SourceCell(blocks, row_span, min(number_in(cell, "colspan", 1), MAX_COLUMN_SPAN), is_header)


def table_blocks(table: Element, rows: Rows, page: PageContent, limits: Limits) -> list[Block]:
    if not _holds_data(table, rows):
        return [block for row in rows for block in _laid_out(row, page)]
    cells = without_spacers(grid_of(rows, limits))
    if not any(cell.header for cell in cells):
        mark_header(cells, has_coloured_header(table))
    return [page.table(cells)]


def _holds_data(table: Element, rows: Rows) -> bool:
    filled = [cells for row in rows if (cells := [cell for cell in row if _has_content(cell)])]
    if not filled or attribute(table, "role") in ("presentation", "none"):
        return False
    records = sum(len(row) > 1 and not any(map(_is_part_of_page, row)) for row in filled)
    has_parts = any(_is_part_of_page(cell) for row in filled for cell in row)
    has_header = any(row[0].header for row in filled)
    if has_header or any(child.tag == "caption" for child in child_elements(table)):
        return records > 0 or (len(filled) > 1 and not has_parts)
    if all(_is_bulleted(row) for row in filled):
        return False
    if has_parts:
        return 2 * records >= len(filled)
    is_ruled = attribute(table, "border") not in ("", "0") or bool(table.select_one("th"))
    return records > 0 and (len(filled) > 1 or is_ruled)


def _has_content(cell: SourceCell) -> bool:
    return any(not block.kind.is_furniture for block in cell.blocks)


def _is_part_of_page(cell: SourceCell) -> bool:
    blocks = cell.blocks
    if len(blocks) > MAX_CELL_BLOCKS or any(block.cells or block.kind.is_heading for block in blocks):
        return True
    return sum(len(span.text) for block in blocks for span in block.spans) > MAX_CELL_LENGTH


def _is_bulleted(row: list[SourceCell]) -> bool:
    return len(row) == 2 and bool(_BULLET.fullmatch(row[0].blocks[0].text))


def _laid_out(row: list[SourceCell], page: PageContent) -> Iterator[Block]:
    """Lines that stand side by side, such as a number and its clause, stay one line."""
    filled = [cell for cell in row if cell.blocks]
    blocks = [block for cell in filled for block in cell.blocks]
    is_line = len(blocks) == len(filled) > 1 and all(map(_is_line, blocks))
    if not is_line:
        yield from blocks
    elif _is_bulleted(filled):
        yield page.text(blocks[1].spans, Kind.LIST_ITEM, level=1)
    else:
        spans = merged(span for block in blocks for span in (SPACE, *block.spans))
        yield page.text(spans).model_copy(update={"font_size": blocks[-1].font_size})


def _is_line(block: Block) -> bool:
    return block.kind is Kind.PARAGRAPH and "\n" not in block.text
