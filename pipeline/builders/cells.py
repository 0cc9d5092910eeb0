"""A table's cells, from its grid and the text layer's words."""

from bisect import bisect
from collections import defaultdict
from itertools import chain, pairwise, product

from ...layout.geometry import Box
from ...layout.regions import Extent, Grid
from ...layout.tables.decoration import undecorated
from ...layout.tables.sideways import upright_box, upright_words
from ...layout.text.line_ends import deliberate_ends_within
from ...layout.text.lines import lines_of
from ...layout.text.words import Word, box_of
from ..document.schema import Cell, CellPicture, Location, Span
from ..document.spans import LINE_END, merged
from .math.failed_runs import FailedRun
from .running_text import running_text

CELL_PADDING = 1.5  # in type sizes, on both sides together


def cells_from(
    words: list[Word], grid: Grid, place: Location, failed: list[FailedRun] | None = None
) -> list[Cell]:
    """Cells that tile the grid, row by row; nothing if the words do not fill two columns."""
    slots = product(range(len(grid.ys) + 1), range(len(grid.xs) + 1))
    owners = {(row, column): Extent(range(row, row + 1), range(column, column + 1)) for row, column in slots}
    owners |= {slot: extent for extent in grid.spanning for slot in product(extent.rows, extent.columns)}
    words = undecorated(upright_words(words, grid.angle))
    contents: defaultdict[Extent, list[Word]] = defaultdict(list)
    for word in words:
        contents[owners[grid.slot_of(word.box_in_line)]].append(word)
    if len({extent.columns[0] for extent in contents}) < 2:
        return []
    pictures: defaultdict[Extent, list[CellPicture]] = defaultdict(list)
    for picture in grid.pictures:
        pictures[owners[_picture_slot(picture, words, grid)]].append(CellPicture(bbox=picture))
    outline = box_of(words) if grid.angle else place.bbox
    edges = [outline.x0, *grid.xs, outline.x1]
    cells = []
    for extent in dict.fromkeys(owners.values()):
        own = contents[extent]
        is_header = extent.rows[0] < grid.header_rows
        width = edges[extent.columns.stop] - edges[extent.columns.start]
        cells.append(
            Cell(
                row=extent.rows[0],
                column=extent.columns[0],
                row_span=len(extent.rows),
                column_span=len(extent.columns),
                header=is_header,
                # A heading is broken into lines only to keep its column narrow.
                spans=running_text(own, failed=failed) if is_header else _with_line_ends(own, width, failed),
                pictures=pictures.get(extent),
                locations=[Location(page=place.page, bbox=_cell_box(extent, grid, place.bbox))],
            )
        )
    return cells


def _cell_box(extent: Extent, grid: Grid, table: Box) -> Box:
    outline = upright_box(table, grid.angle)
    xs = [outline.x0, *grid.xs, outline.x1]
    ys = [outline.y0, *grid.ys, outline.y1]
    rows, columns = extent
    box = Box.between(xs[columns.start], ys[rows.start], xs[columns.stop], ys[rows.stop])
    return upright_box(box, -grid.angle)


def _with_line_ends(words: list[Word], width: float, failed: list[FailedRun] | None) -> list[Span]:
    lines = lines_of(words)
    if len(lines) < 2 or not all(word.is_horizontal for word in words):
        return running_text(words, failed=failed)
    measure = max(width - CELL_PADDING * words[0].size, *(box_of(line).width for line in lines))
    starts = sorted(deliberate_ends_within(lines, measure))
    spans: list[Span] = []
    for start, stop in pairwise([0, *starts, len(lines)]):
        own = set(chain(*lines[start:stop]))
        spans += [LINE_END, *running_text([word for word in words if word in own], failed=failed)]
    return merged(spans[1:])


def _picture_slot(picture: Box, words: list[Word], grid: Grid) -> tuple[int, int]:
    """Its row is that of the text beside it. Without rulings, the lines between rows may cut a picture."""
    x, y = picture.centre
    beside = [word.box.centre[1] for word in words if picture.y0 <= word.box.centre[1] <= picture.y1]
    return bisect(grid.ys, min(beside, key=lambda other: abs(other - y), default=y)), bisect(grid.xs, x)
