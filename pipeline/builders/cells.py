"""A table's cells, from its grid and the text layer's words."""

from collections import defaultdict
from itertools import product

from ...layout.regions import Extent, Grid
from ...layout.tables.decoration import undecorated
from ...layout.tables.sideways import upright_words
from ...layout.text.words import Word
from ..document.schema import Cell
from .running_text import running_text


def cells_from(words: list[Word], grid: Grid) -> list[Cell]:
    """Cells that tile the grid, row by row; nothing if the words do not fill two columns."""
    slots = product(range(len(grid.ys) + 1), range(len(grid.xs) + 1))
    owners = {(row, column): Extent(range(row, row + 1), range(column, column + 1)) for row, column in slots}
    owners |= {slot: extent for extent in grid.spanning for slot in product(extent.rows, extent.columns)}
    contents: defaultdict[Extent, list[Word]] = defaultdict(list)
    for word in undecorated(upright_words(words, grid.angle)):
        contents[owners[grid.slot_of(word.box)]].append(word)
    if len({extent.columns[0] for extent in contents}) < 2:
        return []
    return [
        Cell(
            row=extent.rows[0],
            column=extent.columns[0],
            row_span=len(extent.rows),
            column_span=len(extent.columns),
            header=extent.rows[0] < grid.header_rows,
            spans=running_text(contents[extent]),
        )
        for extent in dict.fromkeys(owners.values())
    ]
