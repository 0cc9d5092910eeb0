"""Cutting a block that is too long for a chunk into shorter blocks of its kind."""

from bisect import bisect
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate, chain

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ..document.schema import Block, Cell, Location, Span
from ..document.spans import sliced
from ..text import lexicon

Fits = Callable[[Block], bool]

MIN_FILL = 0.4  # of the room, before a preferred break


def cut_to_fit(block: Block, fits: Fits) -> Iterator[Block]:
    if fits(block):
        yield block
    elif block.cells:
        yield from _table_parts(block, fits)
    else:
        yield from _text_parts(block, fits)


def _text_parts(block: Block, fits: Fits) -> Iterator[Block]:
    if block.kind is Kind.FIGURE:  # its words follow it, so that the picture is there once
        yield block.model_copy(update={"spans": [], "lettering": []})
        spans = [Span(text="\n".join(block.lettering))] if block.lettering else block.spans
        block = block.model_copy(update={"kind": Kind.PARAGRAPH, "image": None, "spans": spans})
    text = _Text(block)
    start = 0
    while True:
        head = partial(text.part, start)
        rest = text.length - start
        room = _longest(rest, head, fits)
        # A whole text may be a little shorter in Markdown than its start, as a bare link is.
        if rest <= 1 or (rest <= 2 * room and fits(head(rest))):
            yield head(rest)
            return
        count = _best_cut(head(room), is_last_span=text.is_in_last_span(start))
        yield head(count)
        start += count


class _Text:
    """A block's text, from which a part is taken without reading the rest."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self._offsets = [0, *accumulate(len(span.text) for span in block.spans)]
        self.length = self._offsets[-1]

    def part(self, start: int, count: int) -> Block:
        """Only the first part has the block's label and picture."""
        first = bisect(self._offsets, start) - 1
        spans = self._block.spans[first : bisect(self._offsets, start + count)]
        skipped = start - self._offsets[first]
        part = self._block.model_copy(update={"spans": sliced(spans, skipped, skipped + count)})
        return part.model_copy(update={"label": None, "image": None}) if start else part

    def is_in_last_span(self, position: int) -> bool:
        return position >= self._offsets[-2]


def _longest(most: int, part: Callable[[int], Block], fits: Fits, guess: int = 1) -> int:
    """The greatest count whose part fits, and 1 if none does. Galloping from a guess renders few parts."""
    fitting = 0
    too_long = most + 1
    count = min(guess, most)
    step = 1
    while fitting < count < too_long:
        if fits(part(count)):
            fitting = count
            count += step
        else:
            too_long = count
            count -= step
        step *= 2
    more = bisect(range(fitting + 1, too_long), False, key=lambda count: not fits(part(count)))
    return max(1, fitting + more)


def _best_cut(block: Block, is_last_span: bool) -> int:
    """The last break of the best kind, outside inline mathematics unless nothing else is left."""
    ends = list(accumulate(len(span.text) for span in block.spans))
    room = ends[-1]
    for mark in lexicon.TEXT_BREAKS:
        stops = [match.end() for match in mark.finditer(block.text, int(room * MIN_FILL), room)]
        for stop in reversed(stops):
            if Style.MATH not in block.spans[bisect(ends, stop - 1)].styles or is_last_span:
                return stop
    return room


def _table_parts(table: Block, fits: Fits) -> Iterator[Block]:
    """Runs of rows, each under the header. A row that does not fit even alone is given as text."""
    height = max(cell.row + cell.row_span for cell in table.cells)
    header = _header_rows(table.cells, height)
    grid = _Rows(table, height)
    start = header
    count = 1
    while start < height:
        rows = partial(grid.part, header, start)
        count = _longest(height - start, rows, fits, guess=count)
        part = rows(count)
        if count > 1 or fits(part):
            yield part
        else:
            yield from _text_parts(_as_text(part, start), fits)
            yield from _as_figures(part, start)
        start += count


def _header_rows(cells: list[Cell], height: int) -> int:
    if not any(cell.header for cell in cells):
        return 0
    body = [cell.row for cell in cells if not cell.header and (cell.spans or cell.pictures)]
    return min(max(1, min(body, default=1)), height - 1)


class _Rows:
    """A table's rows, from which a part is taken without reading the rest."""

    def __init__(self, table: Block, height: int) -> None:
        self._table = table
        self._cells: list[list[Cell]] = [[] for _ in range(height)]  # of each row, with those that span it
        for cell in sorted(table.cells, key=lambda cell: cell.column):
            for covered in self._cells[cell.row : cell.row + cell.row_span]:
                covered.append(cell)
        self._locations: list[list[Location]] = [[] for _ in range(height)]
        for place, (first, stop) in zip(table.locations, table.location_rows or [], strict=False):
            for places in self._locations[first:stop]:
                places.append(place)

    def part(self, header: int, start: int, count: int) -> Block:
        """The header and `count` rows from `start`. It cites those rows' places, if they are known.

        The header moves down to the rows, so that they need not be copied.
        """
        cells = self._moved(range(header), start - header) + self._moved(range(start, start + count), start)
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
    """Its one row as `heading: value; heading: value`."""
    spans: list[Span] = []
    for cell in (cell for cell in table.cells if cell.row >= row):
        for above in table.cells:
            is_over = (
                above.column < cell.column + cell.column_span
                and cell.column < above.column + above.column_span
            )
            if above.row < row and is_over and above.spans:
                spans += [*above.spans, Span(text=": ")]
        spans += [*cell.spans, Span(text="; ")]
    return table.model_copy(update={"kind": Kind.PARAGRAPH, "cells": [], "spans": spans[:-1]})


def _as_figures(table: Block, row: int) -> Iterator[Block]:
    """The pictures in its one row."""
    for cell in table.cells:
        for picture in (cell.pictures or []) if cell.row >= row else []:
            yield table.model_copy(update={"kind": Kind.FIGURE, "cells": [], "image": picture.image})
