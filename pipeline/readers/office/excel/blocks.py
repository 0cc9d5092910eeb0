"""A region of a sheet as its titles, its table and its notes."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import product

from .....layout.text.glyphs import Style
from ....document.schema import Block, Cell, CellPicture, Span
from ....document.spans import SPACE, merged
from ....limits import Limits
from ....text import lexicon
from ...flowing.content import NOWHERE, PageContent
from ...flowing.tables import check_cells
from .entries import Entry, Row
from .headers import LOOK_AHEAD, header_height, stands_out
from .regions import Region, tables_in
from .sheet import DefinedTable

MIN_LIST_ROWS = 3  # of a table with one column
MAX_LIST_ITEM = 40  # characters, on average
MAX_PARAGRAPHS = 100  # more cells under each other are data, however long
MIN_NOTE = 40  # characters, for a note that no mark or word gives away
NOTE_TO_LABEL = 1.5  # its length, against that of the longest label above it


class SheetBlocks:
    def __init__(self, tables: list[DefinedTable], content: PageContent, limits: Limits) -> None:
        self._tables = tables
        self._content = content
        self._limits = limits
        self._slots = 0  # of the tables so far

    def of(self, region: Region) -> Iterator[Block]:
        defined = next(iter(tables_in(region, self._tables)), None)
        start, stop = _table_rows(region, defined)
        yield from self._text(region[:start])
        if rows := region[start:stop]:
            yield self._table(rows, _header_height(rows, defined))
        yield from self._text(region[stop:])

    def _text(self, rows: Region) -> Iterator[Block]:
        for row in rows:
            entries = row.entries.values()
            yield self._content.text(span for entry in entries for span in (*self._spans(entry, True), SPACE))
            for entry in entries:
                yield from (
                    self._content.figure(None).model_copy(update={"image": path}) for path in entry.images
                )

    def _table(self, rows: Region, header: int) -> Block:
        """Rows and columns in which no cell begins are left out."""
        numbers = [row.number for row in rows]
        columns = sorted(set().union(*(row.entries for row in rows)))
        self._slots += len(rows) * len(columns)
        check_cells(self._slots, self._limits)
        index = {column: at for at, column in enumerate(columns)}
        texts: list[list[str | None]] = [[""] * len(columns) for _ in rows]
        cells = []
        for top, row in enumerate(rows):
            slots = texts[top]
            for column, entry in row.entries.items():
                left = index[column]
                if entry.is_plain:
                    slots[left] = entry.text
                    continue
                bottom = bisect_left(numbers, row.number + entry.height)
                right = bisect_left(columns, column + entry.width)
                slots_wanted = product(range(top, bottom), range(left, right))
                next(slots_wanted)  # its own
                if any(texts[y][x] is None or columns[x] in rows[y].entries for y, x in slots_wanted):
                    bottom, right = top + 1, left + 1  # some programs write merges that overlap
                for covered in texts[top:bottom]:
                    covered[left:right] = [None] * (right - left)
                cells.append(self._cell(entry, range(top, bottom), range(left, right)))
        return self._content.packed_table(texts, cells, header)

    def _cell(self, entry: Entry, rows: range, columns: range) -> Cell:
        return Cell(
            row=rows.start,
            column=columns.start,
            row_span=len(rows),
            column_span=len(columns),
            spans=self._spans(entry, False),
            pictures=[CellPicture(bbox=NOWHERE, image=path) for path in entry.images] or None,
        )

    def _spans(self, entry: Entry, keeps_bold: bool) -> list[Span]:
        """In a table, bold only marks headers and totals, and would clutter them."""
        styles = [Style.BOLD] if keeps_bold and entry.style.is_bold and not entry.spans else []
        if entry.style.is_struck and not any(span.styles for span in entry.spans or ()):
            styles.append(Style.STRIKE)
        spans = entry.spans or [Span(text=entry.text)]
        spans = [span.model_copy(update={"styles": (*span.styles, *styles)}) for span in spans]
        if not keeps_bold:
            spans = merged(span.without(Style.BOLD) for span in spans)
        return [*spans, self._content.note(entry.comment)] if entry.comment else spans


def _header_height(rows: Region, defined: DefinedTable | None) -> int:
    if defined:
        return int(defined.has_header and rows[0].number == defined.area.top)
    if all(row.is_single for row in rows) and not (stands_out(rows[0], rows[-1]) or rows[-1].has_numbers):
        return 0
    return header_height(rows)


def _table_rows(region: Region, defined: DefinedTable | None) -> tuple[int, int]:
    """The first row of the table, and the one after its last. The others are text."""
    wide = [index for index, row in enumerate(region) if not row.is_single]
    if not wide:
        return (0, len(region)) if defined or _is_list(region) else (0, 0)
    if len(wide) == 1 and _is_labelled(region[wide[0]]):
        return 0, 0
    width = max(len(region[index].entries) for index in wide)
    while not defined and _is_byline(region[wide[0]], width):
        del wide[0]
    while not defined and _is_byline(region[wide[-1]], width):
        del wide[-1]
    left = min(region[index].left for index in wide)
    start = 0 if defined else wide[0]
    while start and _is_part_of_header(region[start - 1], region[start:][:LOOK_AHEAD], left):
        start -= 1
    bottom = max(region[index].bottom for index in wide[-LOOK_AHEAD:])
    bottom = max(bottom, defined.area.bottom) if defined else bottom
    longest = max(len(region[index].first.text) for index in wide)
    for stop in range(wide[-1] + 1, len(region)):
        if region[stop].number > bottom and _is_note(region[stop], longest):
            return start, stop
    return start, len(region)


def _is_labelled(row: Row) -> bool:
    return any(colon in row.first.text for colon in lexicon.COLONS) and not row.first.is_number


def _is_byline(row: Row, width: int) -> bool:
    """A sparse row of labelled text above or under a table, such as its unit, date or author."""
    last = row.entries[row.right]
    is_value = last.is_number and not last.style.format.is_date  # as in "Total: 12"
    return len(row.entries) < width and _is_labelled(row) and not is_value and row.bottom == row.number


def _is_list(rows: Region) -> bool:
    """Cells under each other are one column of data if they are short and alike."""
    if len(rows) > MAX_PARAGRAPHS:
        return True
    items = [row.first for row in rows[1:]]
    if len(rows) < MIN_LIST_ROWS or any(item.width > 1 or item.style.is_bold for item in items):
        return False
    is_short = sum(len(item.text) for item in items) <= MAX_LIST_ITEM * len(items)
    is_prose = any(item.text.endswith(lexicon.FULL_STOPS) or ": " in item.text for item in items)
    return is_short and not is_prose and len({row.left for row in rows}) == 1


def _is_part_of_header(row: Row, below: Region, left: int) -> bool:
    """A lone cell above a table is its title, unless it names only some of the columns."""
    if row.bottom >= below[0].number:
        return True
    if row.left <= left or row.number + 1 < below[0].number or _is_remark(row.first):
        return False
    return row.first.width > 1 or (
        row.left in below[0].entries and row.first.style == below[0].entries[row.left].style
    )


def _is_remark(entry: Entry) -> bool:
    return len(entry.text) >= MIN_NOTE or any(colon in entry.text for colon in lexicon.COLONS)


def _is_note(row: Row, longest_label: int) -> bool:
    """A lone cell under a table may also be a record whose other fields are empty."""
    entry = row.first
    if entry.is_number:
        return False
    is_long = len(entry.text) >= max(MIN_NOTE, NOTE_TO_LABEL * longest_label)
    return is_long or entry.width > 1 or bool(lexicon.SHEET_NOTE_START.match(entry.text))
