"""A table's rows, with Word's merged cells as spans."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from .....layout.regions import Kind
from .....layout.text.glyphs import Style
from ....document.schema import Block
from ....text.numbering import EQUATION_NUMBER
from ...flowing.tables import SourceCell, check_cells, grid_of
from ..markup import Element, qn
from .context import Context
from .properties import number, switch, value

MIN_SECTION_BLOCKS = 3  # a cell with a heading and so many blocks is a column of the page

ReadCell = Callable[[Element], list[Block]]


@dataclass
class _Cell:
    blocks: list[Block]
    start: int  # among the columns of the table's grid
    stop: int
    row_span: int = 1

    @property
    def is_bold(self) -> bool:
        """An empty cell is too."""
        spans = (span for block in self.blocks for span in block.spans if span.text.strip())
        return all(Style.BOLD in span.styles for span in spans)

    @property
    def is_section(self) -> bool:
        return len(self.blocks) >= MIN_SECTION_BLOCKS and any(block.kind.is_heading for block in self.blocks)


def read_table(table: Element, read_cell: ReadCell, context: Context) -> list[Block]:
    """One that only frames or arranges its content gives that content."""
    sources = table.findall(qn("w:tr"))
    rows = _rows(sources, read_cell)
    cells = [cell for row in rows for cell in row]
    blocks = [block for cell in cells for block in cell.blocks]
    if len(cells) == 1 or not blocks or any(cell.is_section for cell in cells):
        return blocks
    if all(_is_numbered_equation(row) for row in rows):
        return [block for row in rows for block in _numbered_equation(row, context)]
    return [
        context.page.table(grid_of(_spanning(rows, _header_rows(sources, rows), context), context.limits))
    ]


def _rows(sources: list[Element], read_cell: ReadCell) -> list[list[_Cell]]:
    """Each with the cells that begin in it."""
    rows = []
    above: dict[tuple[int, int], _Cell] = {}
    for source in sources:
        row = []
        reached = {}
        for cell, is_continued in _cells(source, read_cell):
            origin = above.get((cell.start, cell.stop)) if is_continued else None
            if origin:
                origin.row_span += 1
                origin.blocks += cell.blocks
            else:
                row.append(cell)
            reached[cell.start, cell.stop] = origin or cell
        rows.append(row)
        above = reached
    return rows


def _cells(row: Element, read_cell: ReadCell) -> list[tuple[_Cell, bool]]:
    """Each with whether it continues the cell above."""
    column = max(0, number(row, "w:trPr/w:gridBefore") or 0)
    cells = [(_Cell([], 0, column), False)] if column else []
    for source in row.iterfind(qn("w:tc")):
        properties = source.find(qn("w:tcPr"))
        cell = _Cell(read_cell(source), column, column + max(1, number(properties, "w:gridSpan") or 1))
        column = cell.stop
        if cells and _continues(properties, "w:hMerge"):
            cells[-1][0].stop = cell.stop
            cells[-1][0].blocks += cell.blocks
        else:
            cells.append((cell, _continues(properties, "w:vMerge")))
    return cells


def _continues(properties: Element | None, merge: str) -> bool:
    return switch(properties, merge) is not None and value(properties, merge) != "restart"


def _header_rows(sources: list[Element], rows: list[list[_Cell]]) -> int:
    """Few authors mark a header, so the first row is one unless the table pairs names with values."""
    marked = next((at for at, row in enumerate(sources) if not switch(row, "w:trPr/w:tblHeader")), len(rows))
    if 0 < marked < len(rows):
        return marked
    first = rows[0]
    has_names = all(row[0].is_bold for row in rows if row) and not all(cell.is_bold for cell in first)
    has_fields = any(block.text.endswith((":", "：")) for cell in first[:-1] for block in cell.blocks)
    if len(rows) == 1 or has_names or has_fields:
        return 0
    depth = max((cell.row_span for cell in first), default=1)
    has_groups = any(cell.stop - cell.start > 1 for cell in first)
    return depth if has_groups and depth < len(rows) else 1


def _spanning(rows: list[list[_Cell]], header_rows: int, context: Context) -> list[list[SourceCell]]:
    """Without the grid's lines at which no cell begins: Word keeps one for every uneven edge."""
    starts = sorted({cell.start for row in rows for cell in row})
    check_cells(len(starts) * len(rows), context.limits)
    return [
        [
            SourceCell(
                cell.blocks,
                cell.row_span,
                bisect_left(starts, cell.stop) - bisect_left(starts, cell.start),
                header=at < header_rows,
            )
            for cell in row
        ]
        for at, row in enumerate(rows)
    ]


def _is_numbered_equation(row: list[_Cell]) -> bool:
    """Word cannot number a displayed equation, so authors set the two in a row of a table."""
    blocks = [block for cell in row for block in cell.blocks]
    if [block.kind for block in blocks] != [Kind.FORMULA, Kind.PARAGRAPH]:
        return False
    return bool(EQUATION_NUMBER.fullmatch(blocks[1].text))


def _numbered_equation(row: list[_Cell], context: Context) -> list[Block]:
    formula, label = (block for cell in row for block in cell.blocks)
    return [context.page.formula(formula.text, label.text)]
