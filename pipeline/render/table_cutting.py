"""Cutting a table that is too long for a chunk into runs of rows, each under its header."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby

from ...layout.regions import Kind
from ..document.schema import Block, Cell, Location, Span, plain_text
from ..text import lexicon
from .cutting import Fits, longest, text_parts
from .tables import header_height

MAX_BANNER_ROWS = 3  # above a header or under it, each with one text: a title, or the units

_AMOUNT = re.compile(r"(?!(19|20)\d\d$)\W*\d[\d\W]*")  # a number that is not a year


def table_parts(table: Block, fits: Fits) -> Iterator[Block]:
    """A row that does not fit even alone is given as text."""
    grid = _Rows(table)

    def part_fits(header: range, start: int, count: int) -> bool:
        return fits(grid.part(header, start, count))

    for header, body in grid.segments():
        start = body.start
        count = 1
        while start < body.stop:
            count = longest(body.stop - start, partial(part_fits, header, start), guess=count)
            part = grid.part(header, start, count)
            if count > 1 or fits(part):
                yield part
            else:
                figures = list(_as_figures(part, 0 if start == body.start else start))
                text = _as_text(part, start)
                text.image = figures.pop(0).image if figures else None  # so that it stays with the row
                yield from text_parts(text, fits)
                yield from filter(fits, figures)
            start += count


class _Rows:
    """A table's rows, from which a part is taken without reading the rest."""

    def __init__(self, table: Block) -> None:
        height = max(cell.row + cell.row_span for cell in table.cells)
        self._table = table
        self._cells: list[list[Cell]] = [[] for _ in range(height)]  # of each row, with those that span it
        for cell in sorted(table.cells, key=lambda cell: cell.column):
            for covered in self._cells[cell.row : cell.row + cell.row_span]:
                covered.append(cell)
        self._locations: list[list[Location]] = [[] for _ in range(height)]
        for place, (first, stop) in zip(table.locations, table.location_rows or [], strict=False):
            for places in self._locations[first:stop]:
                places.append(place)

    def segments(self) -> Iterator[tuple[range, range]]:
        """The rows of each header, and those under it. Tables may be stacked in one grid."""
        height = len(self._cells)
        header = range(min(self._top_height(), height - 1))
        for is_header, run in groupby(range(header.stop + 1, height), key=self._is_header):
            rows = list(run)
            if is_header and rows[-1] < height - 1:
                yield header, range(header.stop, rows[0])
                header = range(rows[0], rows[-1] + 1)
        yield header, range(header.stop, height)

    def _top_height(self) -> int:
        """The header's rows, with a title above them and a row of units under them."""
        start = header_height(self._table.cells)
        height = start
        for row in range(start, min(start + MAX_BANNER_ROWS, len(self._cells))):
            texts = {plain_text(cell.spans) for cell in self._cells[row] if cell.spans}
            if self._is_header(row) or (texts and all(map(lexicon.UNITS_NOTE.search, texts))):
                height = row + 1
            elif len(texts) > 1 or start:
                break
        return height

    def _is_header(self, row: int) -> bool:
        """A row of totals may be marked as a header too."""
        cells = self._cells[row]
        if len(cells) < 2 or not cells[-1].header:
            return False
        filled = [cell for cell in cells if cell.spans]
        has_amounts = any(_AMOUNT.fullmatch(plain_text(cell.spans)) for cell in filled)
        return len(filled) > 1 and all(cell.header for cell in filled) and not has_amounts

    def part(self, header: range, start: int, count: int) -> Block:
        """The header and `count` rows from `start`. It cites those rows' places, if they are known.

        The header moves down to the rows, so that they need not be copied.
        """
        cells = self._moved(header, start - len(header)) + self._moved(range(start, start + count), start)
        places = dict.fromkeys(chain(*self._locations[start : start + count]))
        locations = list(places) or self._table.locations
        return self._table.model_copy(update={"cells": cells, "locations": locations, "location_rows": None})

    def _moved(self, rows: range, first: int) -> list[Cell]:
        """The cells of `rows`, numbered from `first`. A cell that spans the cut is in both parts."""
        moved = []
        for row in rows:
            for cell in self._cells[row]:
                if cell.row_span == 1 and first == rows.start:
                    moved.append(cell)
                elif row == max(cell.row, rows.start):
                    span = min(cell.row + cell.row_span, rows.stop) - row
                    moved.append(cell.model_copy(update={"row": first + row - rows.start, "row_span": span}))
        return moved


def _as_text(table: Block, row: int) -> Block:
    """Its one row as `heading: value; heading: value`. A heading over several columns is said once."""
    headings: dict[int, list[Cell]] = {}
    values: dict[int, list[Span]] = {}
    for cell in table.cells:
        if cell.row >= row:
            values[cell.column] = cell.spans
        elif cell.spans:
            headings.setdefault(cell.column, []).append(cell)
    spans: list[Span] = []
    for column in sorted(headings.keys() | values.keys()):
        for heading in headings.get(column, []):
            spans += [*heading.spans, Span(text=": ")]
        if column in headings or values[column]:
            spans += [*values.get(column, []), Span(text="; ")]
    return table.model_copy(update={"cells": [], "spans": spans[:-1]})


def _as_figures(table: Block, row: int) -> Iterator[Block]:
    """The pictures from that row on."""
    for cell in table.cells:
        for picture in (cell.pictures or []) if cell.row >= row else []:
            yield table.model_copy(update={"kind": Kind.FIGURE, "cells": [], "image": picture.image})
