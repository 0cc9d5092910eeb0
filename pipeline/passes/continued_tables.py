"""Tables that run on over a page break."""

import re
from collections import Counter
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


class _Body:
    """The rows under a table's header, with counts by column, so that no join reads them all again."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows: list[Row] = []
        self.empty: Counter[int] = Counter()
        self.lower_case: Counter[int] = Counter()
        self._filled: Counter[int] = Counter()
        self._numeric: Counter[int] = Counter()
        for row in rows:
            self.append(row)

    def append(self, row: Row) -> None:
        self.rows.append(row)
        self._count(row, 1)

    def continue_last(self, rest: Row) -> None:
        self._count(self.rows[-1], -1)
        for cell, more in zip(self.rows[-1], rest, strict=True):
            cell.spans = continued(cell.spans, more.spans)
            cell.pictures = [*(cell.pictures or ()), *(more.pictures or ())] or None
            cell.locations = [*(cell.locations or ()), *(more.locations or ())] or None
        self._count(self.rows[-1], 1)

    def is_numeric(self, column: int) -> bool:
        return self._numeric[column] > MIN_NUMERIC_SHARE * self._filled[column]

    def _count(self, row: Row, step: int) -> None:
        for cell in row:
            text = _text(cell)
            if text:
                self._filled[cell.column] += step
            else:
                self.empty[cell.column] += step
            if _is_numeric(text):
                self._numeric[cell.column] += step
            if text[:1].islower():
                self.lower_case[cell.column] += step


class _OpenTable:
    """The latest table, which the next one may continue."""

    def __init__(self, block: Block) -> None:
        rows = _rows(block)
        self.block = block
        self.width = _width(block)
        self.header = [row for row in rows if any(cell.header for cell in row)]
        self.body = _Body(rows[len(self.header) :])

    @property
    def height(self) -> int:
        return len(self.header) + len(self.body.rows)


def join_tables(blocks: list[Block], context: Context) -> None:
    """Merge the parts of each table, and mark the "continued" lines between them as furniture."""
    joined: list[Block] = []
    table: _OpenTable | None = None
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
            table = _OpenTable(block)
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


def _is_next_part(table: _OpenTable, second: Block, is_announced: bool, context: Context) -> bool:
    first = table.block
    end = first.locations[-1]
    start = second.locations[0]
    if not have_same_reader(first, second) or start.page != end.page + 1:
        return False
    is_cut_off = (
        end.bbox.y1 >= MIN_BROKEN_BOTTOM * context.pages[end.page].height
        and start.bbox.y0 <= MAX_RESUMED_TOP * context.pages[start.page].height
        and abs(end.bbox.width - start.bbox.width) <= MAX_WIDTH_CHANGE * end.bbox.width
    )
    return table.width == _width(second) and (is_announced or is_cut_off)


def _append_rows(table: _OpenTable, second: Block, is_announced: bool) -> bool:
    """Append the rows of `second` to `table`, unless it has a header of its own. Return whether it did."""
    first = table.block
    header = table.header
    body = table.body
    lower = _rows(second)
    top = lower[: len(header)]
    opens_section = _wording(top)[1:] == _wording(header)[1:]  # only the first cell may differ
    if header and _wording(top) == _wording(header):
        lower = lower[len(header) :]
    elif _is_header(lower[0], header[0] if header else [], body) and not (is_announced and opens_section):
        return False
    if not first.location_rows:
        first.location_rows = [(0, table.height)] * len(first.locations)
    start = table.height
    if lower and body.rows and _is_rest_of_row(lower[0], body):
        body.continue_last(lower.pop(0))
        start -= 1  # that row is on both pages
    for number, row in enumerate(lower, table.height):
        moved = [cell.model_copy(update={"row": number, "header": False}) for cell in row]
        first.cells += moved
        body.append(moved)
    first.location_rows += [(start, table.height)] * len(second.locations)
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


def _is_header(row: Row, header: Row, body: _Body) -> bool:
    """Whether `row` looks more like the first part's header than like its body."""
    filled = [cell for cell in row if _text(cell)]
    is_body_bold = body.rows and _is_bold(body.rows[-1]) and _is_bold(body.rows[0])
    if len(filled) > 1 and _is_bold(row) and not is_body_bold:
        return True
    if any(a and a == b for a, b in zip(_wording([row]), _wording([header]), strict=False)):
        return True
    over_numbers = [_text(cell) for cell in filled if cell.column and body.is_numeric(cell.column)]
    return any(re.search(r"\w{3}", text) for text in over_numbers) and not any(map(_is_numeric, over_numbers))


def _is_bold(row: Row) -> bool:
    return all(Style.BOLD in span.styles for cell in row for span in cell.spans if span.text.strip())


def _is_numeric(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text)) and not _YEAR.fullmatch(text)


def _is_rest_of_row(row: Row, body: _Body) -> bool:
    """Whether `row` continues the last row of `body`.

    It must have no numbers, and be the only row without a label or the only one to begin in lower case.
    """
    last = body.rows[-1]
    shapes = [[(cell.column, cell.row_span) for cell in cells] for cells in (last, row)]
    filled = [cell for cell in row if _text(cell)]
    if shapes[0] != shapes[1] or not filled:
        return False
    begun = {cell.column for cell in last if _text(cell)}
    if any(_NUMBER.fullmatch(_text(cell)) or cell.column not in begun for cell in filled):
        return False
    if filled[0].column > 0 and not body.empty[0]:
        return True
    return _text(filled[0])[0].islower() and not body.lower_case[filled[0].column]
