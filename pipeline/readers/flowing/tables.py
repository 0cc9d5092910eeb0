"""A table's grid, from rows of cells that span and that hold blocks of their own."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ....layout.regions import Kind
from ...document.errors import ErrorCode, ReadError
from ...document.schema import Block, Cell, CellPicture, Span
from ...document.spans import LINE_END, on_one_line
from ...limits import Limits
from .content import NOWHERE, stripped

_BETWEEN_INNER_CELLS = Span(text=" | ")


class SourceCell(NamedTuple):
    """As HTML has it: a slot that a cell above or before covers is not listed."""

    blocks: list[Block]
    row_span: int = 1
    column_span: int = 1
    header: bool = False


def check_cells(count: int, limits: Limits) -> None:
    if count > limits.max_cells:
        raise ReadError(ErrorCode.TOO_MANY_CELLS, f"a table has over {limits.max_cells:,} cells")


def grid_of(rows: list[list[SourceCell]], limits: Limits) -> list[Cell]:
    """Every slot is covered once: short rows are filled, and spans are cut where they would overlap."""
    cells: list[Cell] = []
    taken: list[set[int]] = [set() for _ in rows]
    width = 0
    for row, sources in enumerate(rows):
        column = 0
        for source in sources:
            while column in taken[row]:
                column += 1
            wanted = range(column, column + max(1, source.column_span))
            width = max(width, wanted.stop)
            check_cells(width * len(rows), limits)
            columns = range(column, next((at for at in wanted if at in taken[row]), wanted.stop))
            covered = taken[row : row + max(1, source.row_span)]
            for slots in covered:
                slots.update(columns)
            cells.append(_cell(source, row, columns, len(covered)))
    for row, slots in enumerate(taken):
        is_header = bool(rows[row]) and all(source.header for source in rows[row])
        cells += (Cell(row=row, column=at, header=is_header) for at in range(width) if at not in slots)
    return sorted(cells, key=lambda cell: (cell.row, cell.column))


def _cell(source: SourceCell, row: int, columns: range, row_span: int) -> Cell:
    images = [path for block in source.blocks for path in block.image_paths]
    return Cell(
        row=row,
        column=columns.start,
        row_span=row_span,
        column_span=len(columns),
        header=source.header,
        spans=as_lines(source.blocks),
        pictures=[CellPicture(bbox=NOWHERE, image=image) for image in images] or None,
    )


def as_lines(blocks: Iterable[Block]) -> list[Span]:
    """Blocks as the text of one cell or note: a line for each, and for each row of a table among them."""
    lines = (line for block in blocks for line in _lines(block) if line)
    return stripped([span for line in lines for span in (LINE_END, *line)][1:])


def _lines(block: Block) -> Iterator[list[Span]]:
    if block.cells:
        for _, row in groupby(block.cells, key=lambda cell: cell.row):
            texts = [on_one_line(cell.spans) for cell in row if cell.spans]
            yield [span for text in texts for span in (_BETWEEN_INNER_CELLS, *text)][1:]
    elif block.kind is Kind.LIST_ITEM:
        yield [Span(text=f"{block.label or '•'} "), *block.spans]
    elif block.kind is Kind.FORMULA and block.label:
        yield [*block.spans, Span(text=f" {block.label}")]
    elif block.kind is not Kind.FIGURE:
        yield block.spans
