"""A sheet as it is displayed: with merges, links and comments, and without hidden rows and columns."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ....document.findings import FindingCode
from ....document.schema import Span
from ...flowing.content import PageContent
from ..markup import Element, qn
from ..package import Part
from .areas import MAX_COLUMNS, Area, area_of, cell_name, column_letters, whole_number
from .cells import Cells, Place
from .comments import comments_of
from .entries import Entry, Row
from .styles import is_on
from .workbook import Workbook

MAX_NAMED = 10  # cells or ranges in a finding


class DefinedTable(NamedTuple):
    """Made with Format as Table."""

    area: Area
    has_header: bool


class Sheet:
    """In `rows` and `tables` the hidden rows and columns are not counted, so they leave no gap."""

    def __init__(self, part: Part, workbook: Workbook, cells: Cells) -> None:
        self._cells = cells
        self._numbers = sorted(self._cells.rows)
        self._hidden_rows = sorted(self._cells.hidden_rows)
        self._hidden_columns = sorted(set(_hidden_columns(part.xml)))
        self._rows_left_out: set[int] = set()
        self._columns_left_out: set[int] = set()
        self._merge(part)
        self._link(part)
        self.loose_comments = self._comment(comments_of(part, workbook))  # on empty cells
        self.rows = self._shown_rows()
        self.tables = list(self._defined_tables(part))

    def report(self, content: PageContent) -> None:
        left_out = {
            "hidden rows": _ranges(self._rows_left_out, str),
            "hidden columns": _ranges(self._columns_left_out, column_letters),
            "cells whose format hides them": [cell_name(*place) for place in self._cells.blanked],
        }
        for what, names in left_out.items():
            if names:
                content.report(FindingCode.HIDDEN_TEXT, f"{what} were left out: {_listed(names)}")
        if names := [cell_name(*place) for place in self._cells.lost]:
            message = f"the text of {_listed(names)} is missing from the workbook; get a new copy"
            content.report(FindingCode.PAGE_DAMAGED, message)
        if names := [cell_name(*place) for place in sorted(self._cells.uncalculated)]:
            message = f"no value is stored for the formulas in {_listed(names)}, so the formulas stand in"
            content.report(FindingCode.FORMULA_UNCALCULATED, f"{message}; open the workbook and save it")

    def _within(self, area: Area) -> Iterator[tuple[dict[int, Entry], int]]:
        """Each filled cell of the area, as its row and its column there. The area may be vast."""
        columns = range(area.left, area.right + 1)
        for number in self._numbers[
            bisect_left(self._numbers, area.top) : bisect_right(self._numbers, area.bottom)
        ]:
            row = self._cells.rows[number]
            candidates = columns if len(columns) < len(row) else list(row)
            yield from ((row, column) for column in candidates if column in row and column in columns)

    def _merge(self, part: Part) -> None:
        """A merged cell shows its first value. Others may be stored under it."""
        for merge in part.xml.iterfind("{*}mergeCells/{*}mergeCell"):
            if area := area_of(merge.get("ref")):
                covered = [row.pop(column) for row, column in self._within(area)]
                if covered:
                    entry = covered[0].as_large_as(area)
                    self._put(area.top, area.left, entry)

    def _put(self, number: int, column: int, entry: Entry) -> None:
        if number not in self._cells.rows:
            self._numbers.insert(bisect_left(self._numbers, number), number)
        self._cells.rows.setdefault(number, {})[column] = entry

    def _link(self, part: Part) -> None:
        for link in part.xml.iterfind("{*}hyperlinks/{*}hyperlink"):
            address = part.address(link.get(qn("r:id")))
            if address and (area := area_of(link.get("ref"))):
                address = "#".join(filter(None, [address, link.get("location")]))
                for row, column in self._within(area):
                    row[column] = row[column].linked(address)

    def _comment(self, comments: dict[Place, list[Span]]) -> dict[Place, list[Span]]:
        loose = {}
        for (number, column), spans in comments.items():
            row = self._cells.rows.get(number, {})
            if column in row:
                row[column] = row[column]._replace(comment=spans)
            else:
                loose[number, column] = spans
        return loose

    def _shown_rows(self) -> list[Row]:
        rows = self._cells.rows
        if self._hidden_rows or self._hidden_columns:
            rows = self._without_hidden()
        return [Row(number, dict(sorted(rows[number].items()))) for number in sorted(rows) if rows[number]]

    def _without_hidden(self) -> dict[int, dict[int, Entry]]:
        """A merged cell stays while any of it shows."""
        rows: dict[int, dict[int, Entry]] = {}
        for number, row in self._cells.rows.items():
            for column, entry in row.items():
                area = self.shown(Area(number, column, number + entry.height - 1, column + entry.width - 1))
                if area.bottom < area.top:
                    self._rows_left_out.add(number)
                elif area.right < area.left:
                    self._columns_left_out.add(column)
                else:
                    rows.setdefault(area.top, {})[area.left] = (
                        entry if entry.is_plain else entry.as_large_as(area)
                    )
        return rows

    def shown(self, area: Area) -> Area:
        return Area(
            area.top - bisect_left(self._hidden_rows, area.top),
            area.left - bisect_left(self._hidden_columns, area.left),
            area.bottom - bisect_right(self._hidden_rows, area.bottom),
            area.right - bisect_right(self._hidden_columns, area.right),
        )

    def _defined_tables(self, part: Part) -> Iterator[DefinedTable]:
        for table in part.every("table"):
            if area := area_of(table.xml.get("ref")):
                has_header = (
                    table.xml.get("headerRowCount") != "0" and area.top not in self._cells.hidden_rows
                )
                yield DefinedTable(self.shown(area), has_header)


def _hidden_columns(root: Element) -> Iterator[int]:
    for columns in root.iterfind("{*}cols/{*}col"):
        if is_on(columns, "hidden", "0"):
            first = max(1, whole_number(columns.get("min", "1")))
            last = min(MAX_COLUMNS, whole_number(columns.get("max", "0")))
            yield from range(first, last + 1)


def _ranges(numbers: Iterable[int], name: Callable[[int], str]) -> list[str]:
    ranges = []
    for _, group in groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0]):
        first, *others = (number for _, number in group)
        ranges.append(f"{name(first)} to {name(others[-1])}" if others else name(first))
    return ranges


def _listed(names: list[str]) -> str:
    more = len(names) - MAX_NAMED
    return ", ".join(names[:MAX_NAMED]) + (f" and {more:,} more" if more > 0 else "")
