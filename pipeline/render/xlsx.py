"""A document's tables as a workbook: a sheet for each, and last a list of them. It holds no formula."""

import functools
import io
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from ..document.errors import ErrorCode, InputError
from ..document.schema import Cell
from .table_data import Table, cell_text

# Excel's limits. It counts a text in UTF-16, where a character may take two units.
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_UNITS = 32_767
MAX_NAME_UNITS = 31

COLUMN_WIDTHS = (8, 60)  # the least and the most, in characters
CONTENTS_HEADER = ("Sheet", "Caption", "Pages", "Needs review")
_NOT_IN_NAME = re.compile(r"[\[\]:*?/\\]|_(?=x[0-9a-fA-F]{4}_)")
_CREATED = datetime(2000, 1, 1, tzinfo=UTC)  # fixed, so that the same tables give the same bytes


def render_xlsx(tables: list[Table], file_name: str) -> bytes:
    """Raises `InputError` for a table that no sheet can hold."""
    for table in tables:
        if len(table.rows) > MAX_ROWS or (table.rows and len(table.rows[0]) > MAX_COLUMNS):
            cause = f"table {table.number} has more rows or columns than a sheet can have; use the format csv"
            raise InputError(Path(file_name), cause, ErrorCode.TOO_MANY_CELLS)
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        writer = _Writer(workbook)
        for table in tables:
            writer.add_table(table)
        writer.add_contents(tables)
    return file.getvalue()


class _Writer:
    def __init__(self, workbook: Any) -> None:
        workbook.set_properties({"created": _CREATED})
        self._workbook = workbook
        self._style = functools.cache(self._new_style)
        self._continued: list[list[str]] = []  # a row for each piece of text that its cell had no room for

    def add_table(self, table: Table) -> None:
        sheet = self._workbook.add_worksheet(_sheet_name(table))
        merged: set[tuple[int, int]] = set()
        for cell in table.cells:
            if cell.row_span > 1 or cell.column_span > 1:
                _merge(sheet, cell, merged, self._style("@", cell.header))
            text = cell_text(cell)
            amount = None if cell.header else table.notation.amount(text)
            if amount:
                sheet.write_number(cell.row, cell.column, amount.value, self._style(amount.pattern, False))
            elif text:
                self._write_text(sheet, cell.row, cell.column, text, cell.header)
        if table.header_rows:
            sheet.freeze_panes(table.header_rows, 0)
        _fit_columns(sheet, table.rows)

    def add_contents(self, tables: list[Table]) -> None:
        sheet = self._workbook.add_worksheet("Contents")
        rows = [list(CONTENTS_HEADER)]
        for table in tables:
            pages = ", ".join(map(str, table.pages))
            rows.append(
                [_sheet_name(table), table.caption or "", pages, "yes" if table.needs_review else "no"]
            )
        self._write_rows(sheet, rows, 0)
        self._write_rows(sheet, self._continued, len(rows) + 1)
        _fit_columns(sheet, rows)

    def _write_rows(self, sheet: Any, rows: list[list[str]], top: int) -> None:
        for row, texts in enumerate(rows, start=top):
            for column, text in enumerate(texts):
                self._write_text(sheet, row, column, text, is_header=row == 0)

    def _write_text(self, sheet: Any, row: int, column: int, text: str, is_header: bool) -> None:
        style = self._style("@", is_header)  # so that it stays text when it is edited too
        start = _first_units(text, MAX_CELL_UNITS)
        if start.startswith("<r>") and start.endswith("</r>"):  # the library would copy this as raw XML
            start = start[: MAX_CELL_UNITS // 10]  # its limit counts the escaped text
            sheet.write_rich_string(row, column, start[0], start[1], start[2:], style)
        else:
            sheet.write_string(row, column, start, style)
        done = len(start)
        while piece := text[done : done + MAX_CELL_UNITS // 2]:
            self._continued.append([f"{sheet.name}, {xl_rowcol_to_cell(row, column)} continued", piece])
            done += len(piece)

    def _new_style(self, pattern: str, is_header: bool) -> Any:
        properties = {"num_format": pattern, "bold": is_header, "text_wrap": pattern == "@", "valign": "top"}
        return self._workbook.add_format(properties)


def _merge(sheet: Any, cell: Cell, merged: set[tuple[int, int]], style: Any) -> None:
    """A cell that overlaps an earlier one stays unmerged, since Excel would refuse the file."""
    rows = range(cell.row, cell.row + cell.row_span)
    columns = range(cell.column, cell.column + cell.column_span)
    slots = {(row, column) for row in rows for column in columns}
    if merged.isdisjoint(slots):
        merged |= slots
        sheet.merge_range(rows[0], columns[0], rows[-1], columns[-1], "", style)


def _fit_columns(sheet: Any, rows: list[list[str]]) -> None:
    least, most = COLUMN_WIDTHS
    for column, texts in enumerate(zip(*rows, strict=True)):
        sheet.set_column(column, column, min(max(least, max(map(len, texts)) + 2), most))


def _sheet_name(table: Table) -> str:
    """Its number makes it unique."""
    caption = " ".join(_NOT_IN_NAME.sub(" ", table.caption or "").split())
    name = f"{table.number} {caption}" if caption else f"Table {table.number}"
    return _first_units(name, MAX_NAME_UNITS).rstrip("' ")


def _first_units(text: str, count: int) -> str:
    return text.encode("utf-16-le")[: 2 * count].decode("utf-16-le", errors="ignore")
