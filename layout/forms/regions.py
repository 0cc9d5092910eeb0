"""Correcting a form's regions. The layout model does not see the signs that were drawn."""

from dataclasses import replace

from ..geometry import Box
from ..regions import Kind, Region
from ..text.glyphs import TICKED, UNTICKED
from ..text.lines import reader_lines
from ..text.words import Word, box_of
from .signs import BLANK, BULLET, REDACTED, is_sign

MAX_LEADING = 0.6  # in type sizes
MIN_ABSORBED_SHARE = 0.8  # of a region, inside one that has grown

_GAPS = (BLANK, REDACTED)
_TEXT = frozenset(Kind) - {Kind.TABLE, Kind.FIGURE, Kind.FORMULA}


def with_whole_lines(regions: list[Region], words: list[Word]) -> list[Region]:
    """Each line that has a sign lies whole in one region. A line of choices or an item is no heading."""
    for line in reader_lines(words):
        has_tick_box = any(TICKED in word.text or UNTICKED in word.text for word in line)
        if not has_tick_box and not any(map(is_sign, line)):
            continue
        holders = [region for region in regions if region.kind in _TEXT and _holds(region, line)]
        if not holders:
            continue
        main = max(holders, key=lambda region: region.box.area)
        box = Box.around([box_of(line), *(region.box for region in holders)])
        is_item = has_tick_box or line[0].text == BULLET
        kind = Kind.PARAGRAPH if is_item and main.kind is not Kind.LIST_ITEM else main.kind
        regions = [region for region in regions if not _is_absorbed(region, box)]
        regions.append(replace(main, kind=kind, box=box))
    return regions


def _holds(region: Region, line: list[Word]) -> bool:
    """A blank or a bar at a line's start goes on from the line above, and one at its end into the next."""
    if any(region.box.contains_centre(word.box) for word in line):
        return True
    if region.kind is not Kind.PARAGRAPH:
        return False
    box = box_of(line)
    reach = MAX_LEADING * line[0].size
    if line[0].text in _GAPS:
        box = box._replace(y0=box.y0 - reach)
    if line[-1].text in _GAPS:
        box = box._replace(y1=box.y1 + reach)
    return box != box_of(line) and region.box.touches(box)


def _is_absorbed(region: Region, box: Box) -> bool:
    return region.kind in _TEXT and region.box.overlap_ratio(box) >= MIN_ABSORBED_SHARE
