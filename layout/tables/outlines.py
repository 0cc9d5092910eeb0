"""Where a page's tables are. The layout model goes by text; drawn lattices and frames correct it."""

from itertools import combinations

from ..drawings import Drawing
from ..geometry import Box
from ..regions import Kind, Region
from ..text.words import Word
from .frames import find_frames, rows_among
from .lattices import Lattice, find_lattices
from .phrases import lines_up, table_lines
from .rulings import SNAP, Rulings, drawn_rulings

MIN_SHARED = 0.5  # of the smaller of two boxes, for them to mean the same table
MIN_HELD_WORDS = 0.85  # of a table's, in the lattices that it is divided into
MIN_SEEN_WORDS = 0.4  # of a lattice's, in the model's tables, for those to vouch for it
# What a lattice needs to pass for a table by itself.
MIN_FILLED_CELLS = 6
MIN_FILLED_SHARE = 0.5
MAX_CUT_WORDS = 0.02  # of its words, with a ruling through them
MAX_SLANT = 1.0  # points
MAX_STRAY_ROWS = 0.34  # of the lines beside a frame, with several cells, for them to be no part of its table
MIN_FRAMED_ROWS = 0.6  # of a frame's lines, for it to pass for a table by itself
MIN_ARTWORK_SIDE = 20.0  # points; smaller shapes are ticks, bullets and corners


def find_outlines(
    regions: list[Region], words: list[Word], rulings: Rulings, drawings: list[Drawing]
) -> list[Box]:
    seen = [region.box for region in regions if region.kind is Kind.TABLE]
    drawn = [lattice for lattice in find_lattices(rulings) if _is_table(lattice, seen, words, drawings)]
    outlines: list[Box] = []
    undivided = [box for box in seen if not _is_several(box, drawn, words)]
    frames = find_frames(drawn_rulings(drawings), words)
    frames = [frame for frame in frames if not holds_artwork(frame, drawings)]
    boxes = [lattice.box for lattice in drawn]
    boxes += [frame for frame in frames if _is_framed_table(frame, seen, words)]
    for box in boxes + [box for box in undivided if not _overruns_frames(box, frames, boxes, words)]:
        same = [other for other in outlines if _overlap(box, other)]
        outlines = [*(other for other in outlines if other not in same), Box.around([box, *same])]
    return outlines


def words_in(box: Box, words: list[Word]) -> list[Word]:
    return [word for word in words if box.contains_centre(word.box)]


def holds_artwork(box: Box, drawings: list[Drawing]) -> bool:
    return any(_is_artwork(drawing) for drawing in drawings if box.contains_centre(drawing.box))


def _overlap(first: Box, second: Box) -> bool:
    return first.mutual_overlap(second) >= MIN_SHARED


def _is_table(lattice: Lattice, seen: list[Box], words: list[Word], drawings: list[Drawing]) -> bool:
    own = [word.box for word in words_in(lattice.box, words)]
    filled = lattice.cells_holding(own)
    if len({row for row, _ in filled}) < 2 or len({column for _, column in filled}) < 2:
        return False
    parted = [table for table in seen if any(table.x0 < x < table.x1 for x in lattice.xs)]
    if sum(any(table.contains_centre(box) for table in parted) for box in own) >= MIN_SEEN_WORDS * len(own):
        return True
    is_filled = len(filled) >= max(MIN_FILLED_CELLS, MIN_FILLED_SHARE * lattice.cell_count)
    if not is_filled or holds_artwork(lattice.box, drawings):
        return False
    cut = sum(any(lattice.rulings.within(box.grown(-box.height / 3))) for box in own)
    return cut <= MAX_CUT_WORDS * len(own)


def _is_several(box: Box, drawn: list[Lattice], words: list[Word]) -> bool:
    """Whether the model took for one table several that have each a frame of their own.

    Frames with the same columns and labels between them are the sections of one table.
    """
    parts = [part for part in drawn if _overlap(box, part.box)]
    own = words_in(box, words)
    held = sum(len(words_in(part.box, own)) for part in parts)
    is_one_design = len({tuple(part.xs) for part in parts}) == 1
    return len(parts) > 1 and held >= (1 if is_one_design else MIN_HELD_WORDS) * len(own)


def _is_framed_table(frame: Box, seen: list[Box], words: list[Word]) -> bool:
    lines = table_lines(words_in(frame, words), [])
    return any(_overlap(frame, box) for box in seen) or len(rows_among(lines)) >= MIN_FRAMED_ROWS * len(lines)


def _overruns_frames(box: Box, frames: list[Box], drawn: list[Box], words: list[Word]) -> bool:
    """Whether the model's table runs from a frame into another table, or into the prose beside it."""
    parts = [part for part in drawn if part.touches(box)]
    if not any(part in frames for part in parts):
        return False
    strays = [word for word in words_in(box, words) if not any(p.contains_centre(word.box) for p in parts)]
    lines = table_lines(strays, [])
    is_several = any(_are_two_tables(*pair, words) for pair in combinations(parts, 2))
    whole = Box.around(parts)
    is_beside_prose = sum(not line.box.clipped(whole).width for line in lines if line.is_prose) > 1
    cells = [line for line in rows_among(lines) if not line.is_prose]
    return (is_several or is_beside_prose) and len(cells) <= MAX_STRAY_ROWS * len(lines)


def _are_two_tables(first: Box, second: Box, words: list[Word]) -> bool:
    """A frame of the same width whose first row has numbers in the same columns is only a further section."""
    if first.touches(second):
        return False
    if max(abs(first.x0 - second.x0), abs(first.x1 - second.x1)) > SNAP:
        return True
    upper, lower = (
        rows_among(table_lines(words_in(box, words), []))
        for box in sorted((first, second), key=lambda box: box.y0)
    )
    if not upper or not lower:
        return True
    values = [cell for cell in lower[0].phrases if cell.is_numeric]
    return not values or not all(any(lines_up(value, cell) for cell in upper[-1].phrases) for value in values)


def _is_artwork(drawing: Drawing) -> bool:
    is_large = min(drawing.box.width, drawing.box.height) >= MIN_ARTWORK_SIDE
    return is_large and any(segment.is_slanted_or_curved(MAX_SLANT) for segment in drawing.segments)
