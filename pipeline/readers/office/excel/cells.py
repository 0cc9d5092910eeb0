"""One pass over a sheet's rows. The sheet's stated `dimension` is often wrong, and is not used."""

import functools
import re
from string import digits

from .....layout.text.glyphs import Style
from ....document.schema import Span
from ....limits import Limits
from ...flowing.tables import check_cells
from ..markup import Element
from ..package import Part
from .areas import column_number, whole_number
from .entries import Entry, MissingString, stored_entry, text_entry
from .rich_values import RichValue
from .strings import text_of
from .styles import CellStyle, is_on
from .workbook import Workbook

REMEMBERED_VALUES = 50_000
MIN_CELL_BYTES = len("<c><v>1</v></c>")

Place = tuple[int, int]  # a row and a column

_WPS_PICTURE = re.compile(r'=DISPIMG\("(\w+)"')
_PLAIN = CellStyle()


class Cells:
    """The cells that hold something. Afterwards the part's `xml` has the rest of the sheet."""

    def __init__(self, part: Part, workbook: Workbook, limits: Limits) -> None:
        self.rows: dict[int, dict[int, Entry]] = {}
        self.hidden_rows: set[int] = set()
        self.blanked: list[Place] = []  # by a format such as ;;;
        self.uncalculated: list[Place] = []
        self.lost: list[Place] = []  # their text is missing from the file
        self.pictures: dict[Place, Part] = {}  # that were placed in cells
        self._workbook = workbook
        self._styles = workbook.styles
        self._zero_formulas: dict[Place, Entry] = {}
        self._has_results = not workbook.is_calculated_on_load

        @functools.lru_cache(maxsize=REMEMBERED_VALUES)
        def stored(kind: str | None, style: str, value: str) -> Entry | None:
            return stored_entry(workbook, kind, workbook.styles.get(style, _PLAIN), value)

        self._stored = stored
        _refuse_quickly(part, limits)
        self._read(part, limits)
        if not self._has_results:  # XlsxWriter stores 0 for every formula, and asks for them to be calculated
            for (row, column), formula in self._zero_formulas.items():
                self.rows[row][column] = formula
            self.uncalculated += self._zero_formulas

    def add_picture(self, place: Place, image: str) -> None:
        row = self.rows.setdefault(place[0], {})
        entry = row.get(place[1], Entry("", False, _PLAIN))
        row[place[1]] = entry._replace(images=(*entry.images, image))

    def _read(self, part: Part, limits: Limits) -> None:
        number = 0
        count = 0
        for row in part.stream("row"):
            stated = row.get("r") or _row_of_first_cell(row)
            number = whole_number(stated) if stated else number + 1
            if is_on(row, "hidden", "0"):
                self.hidden_rows.add(number)
            if entries := self._entries(row, number):
                self.rows.setdefault(number, {}).update(entries)
                count += len(entries)
                check_cells(count, limits)

    def _entries(self, row: Element, number: int) -> dict[int, Entry]:
        entries: dict[int, Entry] = {}
        column = 0
        for cell in row:
            reference = cell.get("r")
            column = column_number(reference.rstrip(digits)) if reference else column + 1
            try:
                entry = self._entry(cell, number, column)
            except MissingString:
                self.lost.append((number, column))
                continue
            if entry and entry.text:
                entries[column] = entry
            elif entry:
                self.blanked.append((number, column))
            elif entries and self._style(cell).is_centred_across:
                _widen_last(entries, column)
        return entries

    def _entry(self, cell: Element, row: int, column: int) -> Entry | None:
        value = None
        formula = None
        for index in range(len(cell)):  # quicker than lxml's iterator
            child = cell[index]
            name = child.tag[-2:]
            if name == "}v":
                value = child.text
            elif name == "}f":
                formula = child.text or "…"  # a shared formula is written out only in its first cell
            elif name == "is":
                return text_entry(text_of(child), self._style(cell))
        kind = cell.get("t")
        if kind in ("e", "str") and (rich := self._rich_value(cell, value or "")):
            if isinstance(rich, str):
                return text_entry(rich, self._style(cell))
            self.pictures[row, column] = rich
            return None
        entry = self._stored(kind, cell.get("s", "0"), value) if value else None
        return self._result(cell, (row, column), formula, value, entry) if formula else entry

    def _result(
        self, cell: Element, place: Place, formula: str, value: str | None, entry: Entry | None
    ) -> Entry | None:
        """The stored result of a formula, or else the formula."""
        kind = cell.get("t")
        if not value and (kind != "str" or cell.find("{*}v") is None):  # empty text is a result
            self.uncalculated.append(place)
            return _formula_entry(formula, self._style(cell))
        if value != "0" or kind == "s":
            self._has_results = self._has_results or bool(value)
        elif not self._has_results:
            entry = entry if entry and entry.text else Entry(value, True, _PLAIN)
            self._zero_formulas[place] = _formula_entry(formula, self._style(cell))
        return entry

    def _rich_value(self, cell: Element, value: str) -> RichValue | None:
        picture = _WPS_PICTURE.match(value)
        key = picture[1] if picture else cell.get("vm")
        return self._workbook.rich_values.get(key) if key else None

    def _style(self, cell: Element) -> CellStyle:
        return self._styles.get(cell.get("s", "0"), _PLAIN)


def _refuse_quickly(part: Part, limits: Limits) -> None:
    """Counting the ends of values takes a fraction of the time of parsing them."""
    if part.package.size(part.name) > limits.max_cells * MIN_CELL_BYTES:
        count = 0
        for piece in part.package.pieces(part.name):
            count += piece.count(b"</v>") + piece.count(b"</is>")
            check_cells(count, limits)


def _row_of_first_cell(row: Element) -> str:
    reference = row[0].get("r", "") if len(row) else ""
    return reference[len(reference.rstrip(digits)) :]


def _widen_last(entries: dict[int, Entry], column: int) -> None:
    left = next(reversed(entries))
    last = entries[left]
    if last.style.is_centred_across and left + last.width == column:
        entries[left] = last._replace(width=last.width + 1)


def _formula_entry(formula: str, style: CellStyle) -> Entry:
    text = "=" + formula.removeprefix("=")
    return Entry(text, True, style, [Span(text=text, styles=(Style.CODE,))])
