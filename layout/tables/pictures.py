"""The pictures in a table's cells."""

from collections.abc import Sequence

from ..drawings import Drawing, clusters_of
from ..geometry import Box
from ..text.words import Word, index_of
from .outlines import MAX_SLANT, MIN_ARTWORK_SIDE

MIN_BITMAP_SIDE = 10.0  # points; smaller ones are bullets, or pieces of a ruling
MAX_TABLE_SHARE = 0.5  # of the table's width, for a picture to be one cell's
MAX_SHAPES = 2000  # clustering takes quadratic time


def cell_pictures(
    table: Box, words: list[Word], drawings: list[Drawing], bitmaps: Sequence[Box]
) -> list[Box]:
    """Top to bottom. A picture with text on it is a background."""
    candidates = [box for box in bitmaps if min(box.width, box.height) >= MIN_BITMAP_SIDE]
    candidates += _drawn_pictures(table, drawings)
    candidates = [box for box in dict.fromkeys(candidates) if _is_in_a_row(box, table)]
    if not candidates:
        return []
    index = index_of(words)
    return sorted((box for box in candidates if not index.centred_in(box)), key=lambda box: (box.y0, box.x0))


def _is_in_a_row(picture: Box, table: Box) -> bool:
    """A table's box may end with its text, which a tall picture overhangs."""
    shared = picture.clipped(table)
    is_in_columns = 2 * shared.width >= picture.width and picture.width <= MAX_TABLE_SHARE * table.width
    return is_in_columns and 2 * shared.height >= MIN_BITMAP_SIDE and picture.height < table.height


def _drawn_pictures(table: Box, drawings: list[Drawing]) -> list[Box]:
    shapes = [
        drawing
        for drawing in drawings
        if table.contains_centre(drawing.box)
        and any(segment.is_slanted_or_curved(MAX_SLANT) for segment in drawing.segments)
    ]
    if not 0 < len(shapes) <= MAX_SHAPES:
        return []
    clusters = clusters_of(shapes, Box.around(shape.box for shape in shapes))
    # A slanted line across a cell only strikes it out.
    solid = [shape.box for shape in shapes if len(shape.segments) > 2]
    return [
        box
        for box in clusters
        if min(box.width, box.height) >= MIN_ARTWORK_SIDE and any(map(box.contains_centre, solid))
    ]
