"""Telling rows of blocks, as on an invoice or a slide, from columns that are read to their foot."""

from itertools import pairwise
from statistics import median

from ..gaps import bands_of, extent_of
from .tiles import OVERLAP_TOLERANCE, Role, Tile, true_columns

# In points.
MIN_ROW_GAP = 7.0
MIN_WIDE_GAP = 14.0
MIN_RAGGED_END = 12.0  # between the feet of a row's blocks
EXACT_ALIGNMENT = 3.0
LOOSE_ALIGNMENT = 14.0  # as between bare text and text in a frame
MAX_HEAD_HEIGHT = 24.0
MAX_HEAD_GAP = 16.0
MIN_EDGE_SHIFT = 30.0  # of a column, from one row to the next
MAX_ROW_HEIGHT = 280.0  # taller blocks are columns, whose gaps meet by chance
MIN_PROSE_HEIGHT = 120.0  # in each of two columns of running text

# Of the usual gap between a column's blocks.
MIN_ROW_GAP_RATIO = 1.3
MIN_WIDE_GAP_RATIO = 1.6
MAX_WIDTH_DIFFERENCE = 0.1  # between the columns of running text


def rows_of(section: list[Tile]) -> list[list[Tile]]:
    """A section whose gutter runs from top to bottom, cut where a new row of blocks begins."""
    columns = true_columns(section)
    bands = bands_of(section, -OVERLAP_TOLERANCE)
    if len(columns) < 2 or len(bands) < 2 or _is_running_text(columns):
        return [section]
    gaps = [gap for column in columns for gap in _gaps(column)]
    rows = [bands[0]]
    for at, band in enumerate(bands[1:], 1):
        if _begins_row(rows[-1], band, bands[at + 1 :], gaps):
            rows.append([])
        rows[-1] = rows[-1] + band
    is_tall = any(extent_of(row).height > MAX_ROW_HEIGHT and len(true_columns(row)) > 1 for row in rows)
    return [section] if is_tall else rows


def _is_running_text(columns: list[list[Tile]]) -> bool:
    """Whether two columns are mostly prose, all of one measure."""
    widths = []
    for column in columns:
        prose = [tile.box for tile in column if tile.role is Role.PROSE]
        if sum(box.height for box in prose) >= max(MIN_PROSE_HEIGHT, extent_of(column).height / 2):
            widths.append(median(box.width for box in prose))
    return any(abs(left - right) <= MAX_WIDTH_DIFFERENCE * left for left, right in pairwise(widths))


def _gaps(column: list[Tile]) -> list[float]:
    boxes = [extent_of(band) for band in bands_of(column, -OVERLAP_TOLERANCE)]
    return [lower.y0 - upper.y1 for upper, lower in pairwise(boxes)]


def _begins_row(upper: list[Tile], band: list[Tile], later: list[list[Tile]], gaps: list[float]) -> bool:
    across = extent_of(band).y0 - extent_of(upper).y1
    if across < MIN_ROW_GAP or _heads(upper, band, across):
        return False
    # A block in a frame begins a little lower than the one beside it.
    top = extent_of(band).y0
    lower = band + [tile for each in later[:1] for tile in each if tile.box.y0 <= top + LOOSE_ALIGNMENT]
    above = [extent_of(column) for column in true_columns(upper)]
    below = [extent_of(column) for column in true_columns(lower)]
    smaller = [gap for gap in gaps if gap < across - 1]
    usual = median(smaller) if smaller else 0 if len(gaps) <= len(below) else across
    is_wide = across >= max(MIN_WIDE_GAP, MIN_WIDE_GAP_RATIO * usual)
    is_ragged = max(box.y1 for box in above) - min(box.y1 for box in above) >= MIN_RAGGED_END
    if len(above) < 2 or len(below) < 2:
        feet = [box.y1 for box in above if box.clipped(below[0]).width]
        return is_wide or top - max(feet, default=top) >= across + MIN_RAGGED_END
    spread = max(box.y0 for box in below) - top
    if spread > LOOSE_ALIGNMENT:
        return False
    is_shifted = len(above) != len(below) or any(
        min(abs(a.x0 - b.x0), abs(a.x1 - b.x1), abs(a.centre[0] - b.centre[0])) > MIN_EDGE_SHIFT
        for a, b in zip(above, below, strict=True)
    )
    is_prose = all(column[-1].role is Role.PROSE for column in true_columns(bands_of(upper)[-1]))
    if spread <= EXACT_ALIGNMENT and not is_prose:
        return is_shifted or is_ragged or across >= MIN_ROW_GAP_RATIO * usual
    return is_shifted or is_wide


def _heads(row: list[Tile], band: list[Tile], gap: float) -> bool:
    """Whether it ends in headings, pictures or tables' captions, or is one line close above the band."""
    last = bands_of(row, -OVERLAP_TOLERANCE)[-1]
    is_line = extent_of(row).height <= MAX_HEAD_HEIGHT and gap <= MAX_HEAD_GAP
    heads = {Role.HEADING, Role.PICTURE}
    if all(tile.role is Role.TABLE for tile in band):
        heads.add(Role.CAPTION)
    return is_line or all(tile.role in heads for tile in last)
