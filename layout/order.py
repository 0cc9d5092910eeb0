"""Reading order by recursive XY-cut: a page is cut at its horizontal gaps, then at its gutters."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from .geometry import Box

Item = TypeVar("Item")
Placed = tuple[Box, int]

# In points. Detectors' boxes overlap a little, which must not close a gutter.
OVERLAP_TOLERANCE = 2.0
# A gap this tall across the whole page ends a run of columns, unless columns go on below it.
SECTION_GAP = 24.0
# Beside a column this many times as wide, boxes are no column but the labels or numbers of its rows.
MAX_COLUMN_WIDTH_RATIO = 8.0


def in_reading_order(
    items: Sequence[Item], box_of: Callable[[Item], Box], right_to_left: bool = False
) -> list[Item]:
    boxes = [box_of(item) for item in items]
    if right_to_left:
        boxes = [Box(-box.x1, box.y0, -box.x0, box.y1) for box in boxes]
    return [items[index] for _, index in _ordered([(box, index) for index, box in enumerate(boxes)])]


def _ordered(placed: list[Placed]) -> list[Placed]:
    if len(placed) < 2:
        return placed
    sections = _sections(placed)
    parts = sections if len(sections) > 1 else _columns(placed)
    if len(parts) == 1:
        return _untangled(placed)
    return [item for part in parts for item in _ordered(part)]


def _sections(placed: list[Placed]) -> list[list[Placed]]:
    """Horizontal bands, kept together where a gutter runs on through them.

    Paragraphs of two columns often end at one height, and cutting there would interleave the columns.
    """
    sections: list[list[Placed]] = []
    for band in _split(placed, lambda box: (box.y0, box.y1)):
        sections.append(band)
        while len(sections) > 1 and _share_a_gutter(sections[-2], sections[-1]):
            sections[-2:] = [sections[-2] + sections[-1]]
    return sections


def _share_a_gutter(upper: list[Placed], lower: list[Placed]) -> bool:
    columns = _columns(upper + lower)
    widths = [Box.around(box for box, _ in column).width for column in columns]
    if sum(width * MAX_COLUMN_WIDTH_RATIO >= max(widths) for width in widths) < 2:
        return False
    in_columns = [len(_columns(band)) > 1 for band in (upper, lower)]
    gap = min(box.y0 for box, _ in lower) - max(box.y1 for box, _ in upper)
    return all(in_columns) or (any(in_columns) and gap < SECTION_GAP)


def _columns(placed: list[Placed]) -> list[list[Placed]]:
    return _split(placed, lambda box: (box.x0, box.x1))


def _split(placed: list[Placed], extent: Callable[[Box], tuple[float, float]]) -> list[list[Placed]]:
    """Groups that are apart along one axis, in order."""
    groups: list[list[Placed]] = []
    reach = float("-inf")
    for item in sorted(placed, key=lambda item: extent(item[0])):
        start, end = extent(item[0])
        if start >= reach - OVERLAP_TOLERANCE:
            groups.append([])
        groups[-1].append(item)
        reach = max(reach, end)
    return groups


def _untangled(placed: list[Placed]) -> list[Placed]:
    """Order boxes that no cut separates: repeatedly take the leftmost with nothing unread above it."""

    def is_above(upper: Box, lower: Box) -> bool:
        return upper.centre[1] < lower.centre[1] and upper.clipped(lower).width > OVERLAP_TOLERANCE

    unread = sorted(placed)
    ordered = []
    while unread:
        first = next(item for item in unread if not any(is_above(box, item[0]) for box, _ in unread))
        ordered.append(first)
        unread.remove(first)
    return ordered
