"""Tables that are only blocks of text side by side: an index, addresses, or columns of prose."""

from collections import defaultdict
from itertools import pairwise

from ..regions import Grid, Kind
from ..tables.rulings import Rulings
from ..text import patterns
from ..text.line_ends import TextLine, is_index, is_wrapped, text_of
from ..text.lines import lines_of
from ..text.words import Word, box_of
from .filling import Filled
from .gutters import text_blocks
from .pairs import are_level, read_across

MAX_RULINGS = 2  # across, as above and below the blocks
MAX_ADDRESS_LINES = 10
MIN_RUNNING_SHARE = 0.5  # of the rows, whose sentence goes on in the row below


def without_false_tables(filled: list[Filled], rulings: Rulings) -> list[Filled]:
    kept = []
    for each in filled:
        if columns := _blocks_of(each, rulings):
            kept += [Filled.around(block) for column in columns for block in text_blocks(column)]
        else:
            kept.append(each)
    return kept


def _blocks_of(table: Filled, rulings: Rulings) -> list[list[Word]]:
    """Its columns, if each is a text of its own."""
    grid = table.region.grid
    if table.region.kind is not Kind.TABLE or not grid or grid.angle or not table.words:
        return []
    own = rulings.within(box_of(table.words))
    if len(own.horizontal) > MAX_RULINGS:
        return []
    by_column: defaultdict[int, list[Word]] = defaultdict(list)
    for word in table.words:
        by_column[grid.slot_of(word.box)[1]].append(word)
    columns = [by_column[at] for at in sorted(by_column)]
    texts = [lines_of(column) for column in columns]
    is_apart = not any(read_across(left, right) for left, right in pairwise(columns))
    is_text = all(map(is_index, texts)) or (is_apart and _are_texts(texts, grid))
    return columns if is_text and len(columns) > 1 else []


def _are_texts(columns: list[list[TextLine]], grid: Grid) -> bool:
    if not any(are_level(left, right) for left, right in pairwise(columns)) and not grid.ys[1:]:
        return True
    return all(_is_address(lines) or _is_fields(lines) or _runs_down(lines, grid) for lines in columns)


def _is_address(lines: list[TextLine]) -> bool:
    """A few lines, of which some but not all look like part of one: a column of addresses is a table's."""
    cues = sum(bool(patterns.ADDRESS.search(text_of(line))) for line in lines)
    return len(lines) <= MAX_ADDRESS_LINES and 0 < cues < len(lines) and not _has_like_rows(lines)


def _has_like_rows(lines: list[TextLine]) -> bool:
    """Whether the lines under the first are all of one kind, as a table's are."""
    kinds = {
        found and found.lastgroup for line in lines[1:] for found in [patterns.ADDRESS.search(text_of(line))]
    }
    return len(kinds) == 1 and len(lines) > 2


def _is_fields(lines: list[TextLine]) -> bool:
    return 2 * sum(bool(patterns.FIELD_LABEL.match(text_of(line))) for line in lines) > len(lines)


def _runs_down(lines: list[TextLine], grid: Grid) -> bool:
    """Whether it is wrapped prose, which the grid leaves whole or cuts in the middle of its sentences."""
    cuts = [
        lower for upper, lower in pairwise(lines) if grid.slot_of(upper[0].box) != grid.slot_of(lower[0].box)
    ]
    running = sum(line[0].text[0].islower() for line in cuts[1:])
    return is_wrapped(lines) and running >= MIN_RUNNING_SHARE * len(cuts[1:])
