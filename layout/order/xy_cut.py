"""Recursive XY-cut: a page is cut at its horizontal gaps, then at its gutters."""

from ..box_index import BoxIndex
from ..gaps import bands_of, columns_of, extent_of
from .asides import with_asides_placed
from .rows import MAX_HEAD_HEIGHT, rows_of
from .tiles import OVERLAP_TOLERANCE, Role, Tile, true_columns

# In points. A gap this tall across the page ends a run of columns, unless the same columns go on below it.
SECTION_GAP = 24.0
CHAPTER_GAP = 48.0  # above level headings; columns of prose leave less above theirs

_CARD_HEADS = (Role.HEADING, Role.PICTURE, Role.PANEL)


def ordered(tiles: list[Tile], finds_rows: bool = True) -> list[Tile]:
    """Without `finds_rows`, columns are always read to their foot."""
    if len(tiles) < 2:
        return tiles
    if len(sections := _sections(tiles, finds_rows)) > 1:
        return [tile for section in sections for tile in ordered(section, finds_rows)]
    if len(columns := columns_of(tiles, -OVERLAP_TOLERANCE)) > 1:
        return with_asides_placed([ordered(column, finds_rows) for column in columns])
    return _untangled(tiles)


def _sections(tiles: list[Tile], finds_rows: bool) -> list[list[Tile]]:
    """Horizontal bands, kept together where a gutter runs on through them.

    Paragraphs of two columns often end at one height, and cutting there would interleave the columns.
    """
    sections: list[list[Tile]] = []
    for band in bands_of(tiles, -OVERLAP_TOLERANCE):
        if sections and not _columns_go_on(sections[-1], band, finds_rows):
            sections[-1:] = _last_headings_apart(sections[-1])
        sections.append(band)
        while len(sections) > 1 and _columns_go_on(sections[-2], sections[-1], finds_rows):
            sections[-2:] = [sections[-2] + sections[-1]]
    return [row for section in sections for row in rows_of(section)] if finds_rows else sections


def _last_headings_apart(section: list[Tile]) -> list[list[Tile]]:
    """Headings alone below the columns head what follows them."""
    *upper, last = bands_of(section, -OVERLAP_TOLERANCE)
    headings = [tile.role is Role.HEADING for tile in last]
    is_line = extent_of(last).height <= MAX_HEAD_HEIGHT
    are_headings = upper and (all(headings) or (is_line and any(headings)))
    return [[tile for band in upper for tile in band], last] if are_headings else [section]


def _columns_go_on(upper: list[Tile], lower: list[Tile], finds_rows: bool) -> bool:
    if len(true_columns(upper + lower)) < 2:
        return False
    above = true_columns(upper)
    below = true_columns(lower)
    gap = extent_of(lower).y0 - extent_of(upper).y1
    is_near = gap < SECTION_GAP
    head = _card_head(below) if finds_rows else None
    if head and (head is _card_head(above) or gap >= (CHAPTER_GAP if head is Role.HEADING else SECTION_GAP)):
        return False  # cards are read row by row
    if is_near:
        return any(len(columns_of(band, -OVERLAP_TOLERANCE)) > 1 for band in (upper, lower))
    return len(above) == len(below) > 1


def _card_head(columns: list[list[Tile]]) -> Role | None:
    """What all the columns begin with, at one height, if they are a row of cards."""
    first, *others = (min(column, key=lambda tile: tile.box.y0) for column in columns)
    is_row = others and all(other.role is first.role and other.begins_level_with(first) for other in others)
    return first.role if is_row and first.role in _CARD_HEADS else None


def _untangled(tiles: list[Tile]) -> list[Tile]:
    """Order tiles that no cut separates: repeatedly take the leftmost with nothing unread above it."""
    index = BoxIndex(tiles, lambda tile: tile.box)
    top = extent_of(tiles).y0
    above = {
        tile: {other for other in index.meeting(tile.box._replace(y0=top)) if _is_above(other, tile)}
        for tile in tiles
    }
    unread = sorted(tiles)
    read: dict[Tile, None] = {}
    while unread:
        first = next(tile for tile in unread if above[tile] <= read.keys())
        read[first] = None
        unread.remove(first)
    return list(read)


def _is_above(upper: Tile, lower: Tile) -> bool:
    overlap = upper.box.clipped(lower.box).width
    return upper.box.centre[1] < lower.box.centre[1] and overlap > OVERLAP_TOLERANCE
