"""Text that was taken for a table, or for a column of one: an index, addresses, or prose."""

from collections import defaultdict
from itertools import chain, pairwise

from ..regions import Grid, Kind, Region
from ..tables.grid import find_grid
from ..tables.rulings import SNAP, Rulings
from ..text import patterns
from ..text.line_ends import TextLine, is_index, is_wrapped, text_of
from ..text.lines import lines_of
from ..text.words import Word, box_of
from .filling import Filled
from .gutters import text_blocks
from .pairs import are_labels, is_value, read_across

MAX_RULINGS = 2  # across a text, as above and below it
MAX_ADDRESS_LINES = 10
MIN_RUNNING_SHARE = 0.5  # of the rows, whose sentence goes on in the row below
MIN_PROSE_WIDTH = 12.0  # in type sizes

Column = list[Word]


def without_false_tables(filled: list[Filled], rulings: Rulings) -> list[Filled]:
    return [part for each in filled for part in _parts(each, rulings)]


def _parts(table: Filled, rulings: Rulings) -> list[Filled]:
    grid = table.region.grid
    if table.region.kind is not Kind.TABLE or not grid or grid.angle or not table.words:
        return [table]
    columns = _columns(table.words, grid)
    frame = table.region.box.grown(SNAP)
    strips = [box_of(column)._replace(y0=frame.y0, y1=frame.y1) for column in columns]
    is_unruled = [len(rulings.within(strip).horizontal) <= MAX_RULINGS for strip in strips]
    if len(columns) < 2:
        return [table]
    if all(is_unruled) and (blocks := _as_blocks(columns, grid)):
        return [part for block in blocks for part in _paragraphs(block)]
    for at, rest in ((0, columns[1:]), (-1, columns[:-1])):
        if is_unruled[at] and _stands_by_itself(columns[at], rest, grid):
            return _paragraphs(columns[at]) + _regridded(list(chain(*rest)), grid, rulings)
    return [table]


def _columns(words: list[Word], grid: Grid) -> list[Column]:
    by_column: defaultdict[int, Column] = defaultdict(list)
    for word in words:
        by_column[grid.slot_of(word.box)[1]].append(word)
    return [by_column[at] for at in sorted(by_column)]


def _paragraphs(words: list[Word]) -> list[Filled]:
    return [Filled.around(block) for block in text_blocks(words)]


def _regridded(words: list[Word], old: Grid, rulings: Rulings) -> list[Filled]:
    box = box_of(words)
    grid = find_grid(words, rulings.within(box.grown(2 * SNAP)), Grid(old.ys, []))
    return [Filled(Region(Kind.TABLE, box, grid), words)] if grid else _paragraphs(words)


def _as_blocks(columns: list[Column], grid: Grid) -> list[list[Word]]:
    """The texts that the table is made of, if it holds nothing else."""
    texts = [lines_of(column) for column in columns]
    if all(map(is_index, texts)):
        return columns
    if len(columns) > 2 and len(columns) % 2 == 0 and any(map(are_labels, texts[::2])):
        pairs = list(zip(columns[::2], columns[1::2], strict=True))
        return (
            [labels + values for labels, values in pairs] if all(read_across(*pair) for pair in pairs) else []
        )
    if any(read_across(left, right) for left, right in pairwise(columns)):
        return []
    return (
        columns if all(_is_address(own) or _is_fields(own) or _runs_down(own, grid) for own in texts) else []
    )


def _stands_by_itself(column: Column, rest: list[Column], grid: Grid) -> bool:
    """Whether an outer column is an address, or a paragraph that runs on past the rows of the others."""
    lines = lines_of(column)
    if len(rest) < 2:
        return False
    if _is_address(lines):
        return (
            len(rest) == 2 and read_across(*rest) and not any(_is_address(lines_of(own)) for own in rest[:1])
        )
    filled_rows = {grid.slot_of(word.box)[0] for word in chain(*rest)}
    cut = [line for line in _row_starts(lines, grid) if grid.slot_of(line[0].box)[0] in filled_rows]
    is_wide = box_of(column).width >= MIN_PROSE_WIDTH * column[0].size
    has_stop = any(word.text.endswith(patterns.FULL_STOPS) for word in column)
    if not is_wide or not has_stop or (lines[1:] and not is_wrapped(lines)):
        return False
    return _most_run_on(cut) if cut else _are_totals(rest)


def _are_totals(columns: list[Column]) -> bool:
    labels, amounts = map(lines_of, columns[:2])
    return len(columns) == 2 and len(labels) == len(amounts) > 1 and all(map(is_value, amounts))


def _is_address(lines: list[TextLine]) -> bool:
    """A few lines, of which some look like parts of one. In a table's column they would be all alike."""
    cues = [patterns.ADDRESS.search(text_of(line)) for line in lines]
    kinds = {cue.lastgroup if cue else None for cue in cues[1:]}
    is_mixed = len(kinds) > 1 or len(lines) <= 2
    return len(lines) <= MAX_ADDRESS_LINES and any(cues) and not all(cues) and is_mixed


def _is_fields(lines: list[TextLine]) -> bool:
    return 2 * sum(bool(patterns.FIELD_LABEL.match(text_of(line))) for line in lines) > len(lines)


def _runs_down(lines: list[TextLine], grid: Grid) -> bool:
    """Whether it is wrapped prose, which the grid leaves whole or cuts in the middle of its sentences."""
    return is_wrapped(lines) and _most_run_on(_row_starts(lines, grid)[1:])


def _row_starts(lines: list[TextLine], grid: Grid) -> list[TextLine]:
    return [
        lower for upper, lower in pairwise(lines) if grid.slot_of(upper[0].box) != grid.slot_of(lower[0].box)
    ]


def _most_run_on(lines: list[TextLine]) -> bool:
    return sum(line[0].text[0].islower() for line in lines) >= MIN_RUNNING_SHARE * len(lines)
