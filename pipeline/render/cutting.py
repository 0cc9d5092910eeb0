"""Cutting a block that is too long for a chunk into shorter blocks of its kind."""

from bisect import bisect
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ..document.schema import Block, Cell, Span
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
    if block.kind is Kind.FIGURE and block.image:  # its words follow it, so that the picture is there once
        yield block.model_copy(update={"spans": []})
        block = block.model_copy(update={"kind": Kind.PARAGRAPH, "image": None})
    while not fits(block) and len(block.text) > 1:
        stop = _best_cut(block, _longest(len(block.text), partial(_head, block), fits))
        yield _head(block, stop)
        block = block.model_copy(update={"spans": sliced(block.spans, stop), "label": None, "image": None})
    yield block


def _head(block: Block, stop: int) -> Block:
    return block.model_copy(update={"spans": sliced(block.spans, 0, stop)})


def _longest(most: int, part: Callable[[int], Block], fits: Fits) -> int:
    """The greatest count whose part fits, and 1 if none does. Doubling first avoids rendering a long one."""
    bound = 1
    while bound < most and fits(part(bound)):
        bound *= 2
    return max(1, bisect(range(1, min(bound, most) + 1), False, key=lambda count: not fits(part(count))))


def _best_cut(block: Block, room: int) -> int:
    """The last break of the best kind within `room` characters, outside inline mathematics."""
    ends = list(accumulate(len(span.text) for span in block.spans))
    for mark in lexicon.TEXT_BREAKS:
        stops = [match.end() for match in mark.finditer(block.text, int(room * MIN_FILL), room)]
        for stop in reversed(stops):
            if Style.MATH not in block.spans[bisect(ends, stop - 1)].styles or len(block.spans) == 1:
                return stop
    return room


def _table_parts(table: Block, fits: Fits) -> Iterator[Block]:
    """Runs of rows, each under the header. A row that does not fit even alone is given as text."""
    height = max(cell.row + cell.row_span for cell in table.cells)
    header = _header_rows(table.cells, height)
    start = header
    while start < height:
        rows = partial(_rows, table, header, start)
        count = _longest(height - start, rows, fits)
        part = rows(count)
        if fits(part):
            yield part
        else:
            yield from _text_parts(_as_text(part, header), fits)
        start += count


def _header_rows(cells: list[Cell], height: int) -> int:
    body = [cell.row for cell in cells if not cell.header and cell.spans]
    return min(max(1, min(body, default=1)), height - 1)


def _rows(table: Block, header: int, start: int, count: int) -> Block:
    """The header and `count` rows from `start`. A cell that spans the cut is in both parts."""
    kept = []
    for rows, first in ((range(header), 0), (range(start, start + count), header)):
        for cell in table.cells:
            top = max(cell.row, rows.start)
            bottom = min(cell.row + cell.row_span, rows.stop)
            if top < bottom:
                row = first + top - rows.start
                kept.append(cell.model_copy(update={"row": row, "row_span": bottom - top}))
    return table.model_copy(update={"cells": sorted(kept, key=lambda cell: (cell.row, cell.column))})


def _as_text(table: Block, header: int) -> Block:
    """Its one row as `heading: value; heading: value`."""
    spans: list[Span] = []
    for cell in (cell for cell in table.cells if cell.row >= header):
        for above in table.cells:
            is_over = (
                above.column < cell.column + cell.column_span
                and cell.column < above.column + above.column_span
            )
            if above.row < header and is_over and above.spans:
                spans += [*above.spans, Span(text=": ")]
        spans += [*cell.spans, Span(text="; ")]
    return table.model_copy(update={"kind": Kind.PARAGRAPH, "cells": [], "spans": spans[:-1]})
