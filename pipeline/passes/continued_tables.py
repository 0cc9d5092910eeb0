"""Tables that run on over a page break."""

import re
from itertools import groupby

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ..document.schema import Block, Cell, plain_text
from ..document.spans import continued
from ..text import lexicon
from .context import Context
from .merging import have_same_reader, keep_worse_reading

# In shares of the page's height: a table that ends higher, or begins lower, was not broken for lack of room.
MIN_BROKEN_BOTTOM = 0.7
MAX_RESUMED_TOP = 0.25
MAX_MARKERS = 4  # blocks between two parts
MAX_WIDTH_CHANGE = 0.1
MIN_NUMERIC_SHARE = 0.8  # of a column's filled cells, for it to be a numeric column

_NUMBER = re.compile(r"[^\w]*\d[\d.,\s]*[^\w]*")
_YEAR = re.compile(r"(19|20)\d\d")

Row = list[Cell]


def join_tables(blocks: list[Block], context: Context) -> None:
    """Merge the parts of each table, and mark the "continued" lines between them as furniture."""
    joined: list[Block] = []
    table: Block | None = None
    between: list[Block] = []  # the content since that table
    for block in blocks:
        if table and block.cells and _are_markers(between):
            is_announced = bool(between)
            if _is_next_part(table, block, is_announced, context) and _append_rows(
                table, block, is_announced
            ):
                for marker in between:
                    marker.kind = Kind.PAGE_HEADER if marker.page == block.page else Kind.PAGE_FOOTER
                between = []
                continue
        joined.append(block)
        if block.cells:
            table = block
            between = []
        elif not block.kind.is_furniture and block.kind is not Kind.FOOTNOTE:
            between.append(block)
    blocks[:] = joined


def _are_markers(blocks: list[Block]) -> bool:
    """Whether they only announce a continuation. Each page's are read as one, as a caption may be cut up."""
    if len(blocks) > MAX_MARKERS or any(block.kind in (Kind.FIGURE, Kind.TABLE) for block in blocks):
        return False
    texts = (" ".join(block.text for block in page) for _, page in groupby(blocks, key=lambda b: b.page))
    return all(map(lexicon.CONTINUATION_MARKER.fullmatch, texts))


def _is_next_part(first: Block, second: Block, is_announced: bool, context: Context) -> bool:
    end = first.locations[-1]
    start = second.locations[0]
    if not have_same_reader(first, second) or start.page != end.page + 1:
        return False
    is_cut_off = (
        end.bbox.y1 >= MIN_BROKEN_BOTTOM * context.pages[end.page].height
        and start.bbox.y0 <= MAX_RESUMED_TOP * context.pages[start.page].height
        and abs(end.bbox.width - start.bbox.width) <= MAX_WIDTH_CHANGE * end.bbox.width
    )
    return _width(first) == _width(second) and (is_announced or is_cut_off)


def _append_rows(first: Block, second: Block, is_announced: bool) -> bool:
    """Append the rows of `second` to `first`, unless it has a header of its own. Return whether it did."""
    upper = _rows(first)
    lower = _rows(second)
    header = [row for row in upper if any(cell.header for cell in row)] or upper[:1]
    body = upper[len(header) :]
    top = lower[: len(header)]
    opens_section = _wording(top)[1:] == _wording(header)[1:]  # only the first cell may differ
    if _wording(top) == _wording(header):
        lower = lower[len(header) :]
    elif _is_header(lower[0], header[0], body) and not (is_announced and opens_section):
        return False
    if lower and body and _is_rest_of_row(lower[0], body):
        for cell, rest in zip(body[-1], lower.pop(0), strict=True):
            cell.spans = continued(cell.spans, rest.spans)
    for number, row in enumerate(lower, len(upper)):
        first.cells += [cell.model_copy(update={"row": number, "header": False}) for cell in row]
    first.locations += second.locations
    keep_worse_reading(first, second)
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
    texts = (lexicon.CONTINUED_WORD.sub("", _text(cell).lower()) for row in rows for cell in row)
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
    over_numbers = [
        _text(cell) for cell in filled if cell.column and _are_numeric(_column(body, cell.column))
    ]
    return any(re.search(r"\w{3}", text) for text in over_numbers) and not any(map(_is_numeric, over_numbers))


def _is_bold(row: Row) -> bool:
    return all(Style.BOLD in span.styles for cell in row for span in cell.spans if span.text.strip())


def _is_numeric(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text)) and not _YEAR.fullmatch(text)


def _are_numeric(texts: list[str]) -> bool:
    return sum(map(_is_numeric, texts)) > MIN_NUMERIC_SHARE * sum(map(bool, texts))


def _is_rest_of_row(row: Row, body: list[Row]) -> bool:
    """Whether `row` continues the last row of `body`.

    It must have no numbers, and be the only row without a label or the only one to begin in lower case.
    """
    shapes = [[(cell.column, cell.row_span) for cell in cells] for cells in (body[-1], row)]
    filled = [cell for cell in row if _text(cell)]
    if shapes[0] != shapes[1] or not filled:
        return False
    if any(_NUMBER.fullmatch(_text(cell)) or not any(_column(body[-1:], cell.column)) for cell in filled):
        return False
    if filled[0].column > 0 and all(_column(body, 0)):
        return True
    starts = [text[:1] for text in _column(body, filled[0].column)]
    return _text(filled[0])[0].islower() and not any(map(str.islower, starts))
