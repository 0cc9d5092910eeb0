"""Where a page's tables are. The layout model goes by text; drawn lattices correct it."""

from ..detectors.figures import Path
from ..geometry import Box
from ..regions import Kind, Region
from ..text.words import Word
from .lattices import Lattice, find_lattices
from .rulings import Rulings

MIN_SHARED = 0.5  # of the smaller of two boxes, for them to mean the same table
MIN_HELD_WORDS = 0.85  # of a table's, in the lattices that it is divided into
MIN_SEEN_WORDS = 0.4  # of a lattice's, in the model's tables, for those to vouch for it
# What a lattice needs to pass for a table by itself.
MIN_FILLED_CELLS, MIN_FILLED_SHARE = 6, 0.5
MAX_CUT_WORDS = 0.02  # of its words, with a rule through them
MIN_ARTWORK_SIDE = 20.0  # points; smaller shapes are ticks, bullets and corners


def find_outlines(regions: list[Region], words: list[Word], rules: Rulings, paths: list[Path]) -> list[Box]:
    seen = [region.box for region in regions if region.kind is Kind.TABLE]
    drawn = [lattice for lattice in find_lattices(rules) if _is_table(lattice, seen, words, paths)]
    outlines: list[Box] = []
    for box in [lattice.box for lattice in drawn] + [
        box for box in seen if not _is_several(box, drawn, words)
    ]:
        same = [other for other in outlines if _overlap(box, other)]
        outlines = [*(other for other in outlines if other not in same), Box.around([box, *same])]
    return outlines


def words_in(box: Box, words: list[Word]) -> list[Word]:
    return [word for word in words if box.contains_centre(word.box)]


def holds_artwork(box: Box, paths: list[Path]) -> bool:
    return any(_is_artwork(path) for path in paths if box.contains_centre(Box(*path["rect"])))


def _overlap(first: Box, second: Box) -> bool:
    return max(first.overlap_ratio(second), second.overlap_ratio(first)) >= MIN_SHARED


def _is_table(lattice: Lattice, seen: list[Box], words: list[Word], paths: list[Path]) -> bool:
    own = [word.box for word in words_in(lattice.box, words)]
    filled = lattice.cells_holding(own)
    if len({row for row, _ in filled}) < 2 or len({column for _, column in filled}) < 2:
        return False
    parted = [table for table in seen if any(table.x0 < x < table.x1 for x in lattice.xs)]
    if sum(any(table.contains_centre(box) for table in parted) for box in own) >= MIN_SEEN_WORDS * len(own):
        return True
    is_filled = len(filled) >= max(MIN_FILLED_CELLS, MIN_FILLED_SHARE * lattice.cell_count)
    if not is_filled or holds_artwork(lattice.box, paths):
        return False
    cut = sum(any(lattice.rules.within(box.grown(-box.height / 3))) for box in own)
    return cut <= MAX_CUT_WORDS * len(own)


def _is_artwork(path: Path) -> bool:
    is_large = min(path["rect"].width, path["rect"].height) >= MIN_ARTWORK_SIDE
    return is_large and any(
        kind == "c" or (kind == "l" and min(map(abs, points[0] - points[1])) > 1)
        for kind, *points in path["items"]
    )


def _is_several(box: Box, drawn: list[Lattice], words: list[Word]) -> bool:
    """Whether the model took for one table several that have each a frame of their own.

    Frames with the same columns and labels between them are the sections of one table.
    """
    parts, own = [part for part in drawn if _overlap(box, part.box)], words_in(box, words)
    held = sum(len(words_in(part.box, own)) for part in parts)
    is_one_design = len({tuple(part.xs) for part in parts}) == 1
    return len(parts) > 1 and held >= (1 if is_one_design else MIN_HELD_WORDS) * len(own)
