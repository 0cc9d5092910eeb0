"""A table on a slide. It lists a cell for every slot, even for one that a merged cell covers."""

from itertools import product

from .....layout.text.glyphs import Style
from ....document.findings import FindingCode
from ....document.schema import Block
from ....limits import Limits
from ...flowing.content import PageContent
from ...flowing.tables import SourceCell, check_cells, grid_of
from ..drawing_text import integer, is_set
from ..markup import Element, qn
from ..package import Part
from .inheritance import Inherited
from .text import read_text

_PLAIN = Inherited(role=None, shapes=[], list_styles=[])


def read_table(table: Element, part: Part, page: PageContent, limits: Limits) -> list[Block]:
    rows = _rows(table, part, page, limits)
    cells = [cell for row in rows for cell in row]
    if len(cells) == 1 or not any(cell.blocks for cell in cells):  # it is only a frame
        return cells[0].blocks if cells else []
    for index in range(_header_rows(table, rows)):
        rows[index] = [cell._replace(header=True) for cell in rows[index]]
    return [page.table(grid_of(rows, limits))]


def _rows(table: Element, part: Part, page: PageContent, limits: Limits) -> list[list[SourceCell]]:
    listed = [row.findall(qn("a:tc")) for row in table.iterfind(qn("a:tr"))]
    width = max([len(table.findall(qn("a:tblGrid/a:gridCol"))), *map(len, listed)])
    check_cells(width * len(listed), limits)
    covered: set[tuple[int, int]] = set()
    rows: list[list[SourceCell]] = [[] for _ in listed]
    for row, cells in enumerate(listed):
        for column, cell in enumerate(cells):
            body = cell.find(qn("a:txBody"))
            blocks = [] if body is None else read_text(body, _PLAIN, part, page)
            is_marked = is_set(cell, "hMerge") or is_set(cell, "vMerge")
            # Some programs leave covered cells out, so a short row's are known only by their marks.
            if (row, column) in covered and (is_marked or len(cells) == width):
                if blocks:
                    page.report(FindingCode.HIDDEN_TEXT, "text under a merged cell was left out")
                continue
            row_span = min(max(integer(cell, "rowSpan"), 1), len(listed) - row)
            column_span = min(max(integer(cell, "gridSpan"), 1), width - column)
            covered.update(product(range(row, row + row_span), range(column, column + column_span)))
            rows[row].append(SourceCell(blocks, row_span, column_span))
    return rows


def _header_rows(table: Element, rows: list[list[SourceCell]]) -> int:
    """Many programs mark no header, so the first row is one unless it is a name and its value."""
    first = rows[0]
    is_pair = len(first) == 2 and _is_name(first[0]) and not _is_name(first[1])
    if is_pair and not is_set(table.find(qn("a:tblPr")), "firstRow"):
        return 0
    depth = max((cell.row_span for cell in first), default=1)
    has_groups = any(cell.column_span > 1 for cell in first[1:])
    if depth == 1 and has_groups and len(rows) > 1 and not any(cell.blocks for cell in rows[1][:1]):
        depth = 2  # the second row names each group's columns, and has no name of its own
    return depth if depth < len(rows) else 1


def _is_name(cell: SourceCell) -> bool:
    spans = [span for block in cell.blocks for span in block.spans]
    return bool(spans) and (spans[-1].text.endswith((":", "：")) or Style.BOLD in spans[0].styles)
