"""Tables that run on over a page break."""

import re

from ...layout.regions import Kind
from ..schema import Block, Cell, Style, plain_text
from ..spans import continued
from .context import Context

# In shares of the page's height: a table that ends higher, or begins lower, was not broken for lack of room.
MIN_BROKEN_BOTTOM, MAX_RESUMED_TOP = 0.7, 0.25
MAX_WIDTH_CHANGE = 0.1
MIN_FIGURE_SHARE = 0.8  # of a column's filled cells, for it to be a column of figures

_CONTINUED = r"(continued|cont['’]?d\.?|cont\.|concluded)"
_MARKER = re.compile(
    rf"(table|exhibit) .*\b{_CONTINUED}(?!\w).*|\W*(table )?{_CONTINUED}( (on|from|over)[\w ]*)?\W*"
    r"|see (foot)?notes at end of table\W*|\W*(续上?表|[接承][上下][表页]|续\W*$).{0,40}|表.*[(（]续[表\d]*[)）]",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[^\w]*\d[\d.,\s]*[^\w]*")
_YEAR = re.compile(r"(19|20)\d\d")

Row = list[Cell]


def join_tables(blocks: list[Block], context: Context) -> list[Block]:
    joined: list[Block] = []
    table: Block | None = None  # the last content so far, if it is a table
    markers: list[Block] = []  # since that table
    for block in blocks:
        if (
            table
            and _is_next_part(table, block, bool(markers), context)
            and _absorb(table, block, bool(markers))
        ):
            for marker in markers:
                marker.kind = Kind.PAGE_HEADER if marker.page == block.page else Kind.PAGE_FOOTER
            markers = []
            continue
        joined.append(block)
        if not block.cells and _MARKER.fullmatch(block.text):
            markers.append(block)
        elif not block.kind.is_furniture and block.kind is not Kind.FOOTNOTE:
            table, markers = block if block.cells else None, []
    return joined


def _is_next_part(first: Block, second: Block, is_announced: bool, context: Context) -> bool:
    end, start = first.locations[-1], second.locations[0]
    if not second.cells or first.source != second.source or start.page != end.page + 1:
        return False
    is_cut_off = (
        end.bbox.y1 >= MIN_BROKEN_BOTTOM * context.pages[end.page].height
        and start.bbox.y0 <= MAX_RESUMED_TOP * context.pages[start.page].height
        and abs(end.bbox.width - start.bbox.width) <= MAX_WIDTH_CHANGE * end.bbox.width
    )
    return _width(first) == _width(second) and (is_announced or is_cut_off)


def _absorb(first: Block, second: Block, is_announced: bool) -> bool:
    """Append the rows of `second`, unless it has a header of its own."""
    upper, lower = _rows(first), _rows(second)
    header = [row for row in upper if any(cell.header for cell in row)] or upper[:1]
    body, top = upper[len(header) :], lower[: len(header)]
    if _wording(top) == _wording(header):
        lower = lower[len(header) :]
    elif _is_header(lower[0], header[0], body):
        # An announced part may head its first column with the name of a new section.
        if not is_announced or _wording(top)[1:] != _wording(header)[1:]:
            return False
    if lower and body and _is_rest_of_row(lower[0], body):
        for cell, rest in zip(body[-1], lower.pop(0), strict=True):
            cell.spans = continued(cell.spans, rest.spans)
    first.cells += (
        cell.model_copy(update={"row": number, "header": False})
        for number, row in enumerate(lower, len(upper))
        for cell in row
    )
    first.locations += second.locations
    first.confidence = min(first.confidence, second.confidence)
    return True


def _width(table: Block) -> int:
    return max(cell.column + cell.column_span for cell in table.cells)


def _rows(table: Block) -> list[Row]:
    rows: list[Row] = [[] for _ in range(max(cell.row + cell.row_span for cell in table.cells))]
    for cell in table.cells:
        rows[cell.row].append(cell)
    return rows


def _text(cell: Cell) -> str:
    return plain_text(cell.spans).strip()


def _wording(rows: list[Row]) -> list[str]:
    texts = (re.sub(_CONTINUED, "", _text(cell).lower()) for row in rows for cell in row)
    return [re.sub(r"\W", "", text) for text in texts]


def _column(rows: list[Row], column: int) -> list[str]:
    return [_text(cell) for row in rows for cell in row if cell.column == column]


def _is_header(row: Row, header: Row, body: list[Row]) -> bool:
    """Whether `row` looks more like the first part's header than like its body."""
    filled = [cell for cell in row if _text(cell)]
    if len(filled) > 1 and _is_bold(row) and not (body and _is_bold(body[-1]) and _is_bold(body[0])):
        return True
    if any(a and a == b for a, b in zip(_wording([row]), _wording([header]), strict=False)):
        return True
    over_figures = [
        _text(cell) for cell in filled if cell.column and _are_figures(_column(body, cell.column))
    ]
    return any(re.search(r"\w{3}", text) for text in over_figures) and not any(map(_is_figure, over_figures))


def _is_bold(row: Row) -> bool:
    return all(Style.BOLD in span.styles for cell in row for span in cell.spans if span.text.strip())


def _is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text)) and not _YEAR.fullmatch(text)


def _are_figures(texts: list[str]) -> bool:
    return sum(map(_is_figure, texts)) > MIN_FIGURE_SHARE * sum(map(bool, texts))


def _is_rest_of_row(row: Row, body: list[Row]) -> bool:
    """It has no figures, and lacks the label that all rows have, or begins in lower case as none do."""
    shapes = [[(cell.column, cell.row_span) for cell in cells] for cells in (body[-1], row)]
    filled = [cell for cell in row if _text(cell)]
    if shapes[0] != shapes[1] or not filled:
        return False
    if any(_FIGURE.fullmatch(_text(cell)) or not any(_column(body[-1:], cell.column)) for cell in filled):
        return False
    if filled[0].column > 0 and all(_column(body, 0)):
        return True
    starts = [text[:1] for text in _column(body, filled[0].column)]
    return _text(filled[0])[0].islower() and not any(map(str.islower, starts))
