"""An XY-cut of a scan along its gutters and gaps, into pieces that are each small enough to read."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..geometry import Box
from .ink import Ink

MIN_GUTTER = 0.2  # in type sizes
MIN_COLUMN_WIDTH = 7.0  # likewise
WORD_REACH = 0.25  # of a glyph's own height, at each side: the spaces of a headline are no gutter
CORE = 0.1  # of a glyph at each side may reach into a gap, as ascenders do between close lines
# Cutting across columns would interleave them, so a gutter goes before a wider gap between rows.
GUTTER_WEIGHT = 4.0
MIN_PROSE_SHARE = 0.6  # of the glyphs on each side of a gutter, in long lines. Otherwise it is a table's.
MAX_PIECES = 64


class _Cut(NamedTuple):
    merit: float
    first: Box
    second: Box


def cut_page(page: Box, ink: Ink, is_readable: Callable[[Box, Ink], bool]) -> list[Box]:
    """Pieces that tile the page, in reading order."""
    pieces: list[Box] = []
    uncut = [page]
    while uncut:
        box = uncut.pop()
        part = ink.part(box)
        is_done = len(pieces) + len(uncut) >= MAX_PIECES or is_readable(box, part)
        if not is_done and (cut := max(_cuts(box, part), default=None)):
            uncut += [cut.second, cut.first]
        elif pieces and (both := _joined(pieces[-1], box)) and is_readable(both, ink.part(both)):
            pieces[-1] = both
        else:
            pieces.append(box)
    return pieces


def _joined(first: Box, second: Box) -> Box | None:
    """The rectangle that the two make together, if they make one."""
    in_line = (first.x0, first.x1) == (second.x0, second.x1) or (first.y0, first.y1) == (second.y0, second.y1)
    return Box.around([first, second]) if in_line and first.grown(1).touches(second) else None


def _cuts(box: Box, ink: Ink) -> Iterator[_Cut]:
    if not (size := ink.type_size):
        return
    cores = [glyph.box.grown(-CORE * min(glyph.box.width, glyph.box.height)) for glyph in ink.glyphs]
    for start, end in _gaps([(core.y0, core.y1) for core in cores]):
        y = (start + end) / 2
        yield _Cut((end - start) * _evenness(y, box.y0, box.y1), box._replace(y1=y), box._replace(y0=y))
    reaches = [glyph.box.grown(WORD_REACH * glyph.box.height) for glyph in ink.glyphs]
    for start, end in _gaps([(reach.x0, reach.x1) for reach in reaches]):
        x = (start + end) / 2
        left = box._replace(x1=x)
        right = box._replace(x0=x)
        if end - start >= MIN_GUTTER * size and all(_is_prose(ink, side, size) for side in (left, right)):
            yield _Cut(GUTTER_WEIGHT * (end - start) * _evenness(x, box.x0, box.x1), left, right)


def _gaps(extents: list[tuple[float, float]]) -> Iterator[tuple[float, float]]:
    reach = None
    for start, end in sorted(extents):
        if reach is not None and start > reach:
            yield reach, start
        reach = end if reach is None else max(reach, end)


def _evenness(at: float, start: float, end: float) -> float:
    """A weight from 1 at the edges to 2 in the middle, so that among like gaps the middle one is cut."""
    return 1 + 2 * min(at - start, end - at) / (end - start)


def _is_prose(ink: Ink, side: Box, size: float) -> bool:
    lines = (line for line in ink.lines if line.box.clipped(side).width >= MIN_COLUMN_WIDTH * size)
    in_lines = sum(line.characters * line.box.overlap_ratio(side) for line in lines)
    return in_lines >= MIN_PROSE_SHARE * ink.part(side).characters
