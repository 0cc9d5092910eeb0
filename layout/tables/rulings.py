"""The horizontal and vertical lines that a page shows: drawn lines, and the edges of shaded areas."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..drawings import Drawing, Shape
from ..geometry import Box

# All in points.
MAX_THICKNESS = 3.0
MIN_LENGTH = 4.0
MAX_SLANT = 1.0
SNAP = 2.5  # lines this close are one, as are the two of a double ruling
MAX_PADDING = 10.0  # between a cell's rulings and its text
PROBE = 0.3  # how far to each side of an edge its colours are compared

MAX_DRAWINGS = 20_000  # more make a map or a plot
TONE_WEIGHTS = (0.9, 1.7, 0.4)  # of red, green and blue
WHITE = 3.0  # their sum


class Ruling(NamedTuple):
    at: float
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start <= position <= self.end


class Rulings(NamedTuple):
    horizontal: list[Ruling]  # top to bottom
    vertical: list[Ruling]  # left to right

    def within(self, box: Box) -> "Rulings":
        return Rulings(
            [r for r in self.horizontal if box.y0 <= r.at <= box.y1 and r.start < box.x1 and r.end > box.x0],
            [r for r in self.vertical if box.x0 <= r.at <= box.x1 and r.start < box.y1 and r.end > box.y0],
        )


class Shade(NamedTuple):
    box: Box
    tone: float  # enough to tell colours apart


def find_rulings(drawings: list[Drawing]) -> Rulings:
    if len(drawings) > MAX_DRAWINGS:
        return Rulings([], [])
    lines = _lines(drawings)
    verticals = _vertical(lines)
    edges = _visible_edges([shade for shade in find_shades(drawings) if not _is_inset(shade.box, verticals)])
    return Rulings(_horizontal(lines + edges), _vertical(lines + edges) if edges else verticals)


def drawn_rulings(drawings: list[Drawing]) -> Rulings:
    """Without the edges of shaded areas."""
    lines = _lines(drawings) if len(drawings) <= MAX_DRAWINGS else []
    return Rulings(_horizontal(lines), _vertical(lines))


def _lines(drawings: list[Drawing]) -> list[Box]:
    lines: list[Box] = []
    for drawing in drawings:
        if drawing.is_stroked:
            lines += _strokes(drawing)
        lines += filter(_is_thin, _filled_boxes(drawing))
    return lines


def find_shades(drawings: list[Drawing]) -> list[Shade]:
    """In the order in which they are painted."""
    return [
        Shade(box, float(np.dot(drawing.fill or (), TONE_WEIGHTS)))
        for drawing in drawings[:MAX_DRAWINGS]
        for box in _filled_boxes(drawing)
        if not _is_thin(box)
    ]


def _is_thin(box: Box) -> bool:
    return box.y1 - box.y0 <= MAX_THICKNESS or box.x1 - box.x0 <= MAX_THICKNESS


def _horizontal(lines: list[Box]) -> list[Ruling]:
    return joined(((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in lines if x1 - x0 > y1 - y0)


def _vertical(lines: list[Box]) -> list[Ruling]:
    return joined(((x0 + x1) / 2, y0, y1) for x0, y0, x1, y1 in lines if x1 - x0 < y1 - y0)


def joined(pieces: Iterable[tuple[float, float, float]]) -> list[Ruling]:
    """Merge the pieces of each line into one ruling, and snap rulings that are nearly in line."""
    snapped: list[tuple[float, float, float]] = []
    for at, start, end in sorted(pieces):
        is_in_line = snapped and at - snapped[-1][0] <= SNAP
        snapped.append((snapped[-1][0] if is_in_line else at, start, end))
    rulings: list[Ruling] = []
    for at, start, end in sorted(snapped):
        last = rulings[-1] if rulings else None
        if not last or last.at != at or start > last.end + SNAP:
            rulings.append(Ruling(at, start, end))
        elif end > last.end:
            rulings[-1] = Ruling(at, last.start, end)
    return [ruling for ruling in rulings if ruling.end - ruling.start >= MIN_LENGTH]


def _edges(box: Box) -> list[Box]:
    x0, y0, x1, y1 = box
    return [Box(x0, y0, x1, y0), Box(x0, y1, x1, y1), Box(x0, y0, x0, y1), Box(x1, y0, x1, y1)]


def _is_inset(box: Box, verticals: list[Ruling]) -> bool:
    """Whether shading stops short of its cell's rulings on both sides, and so only highlights text."""

    def has_ruling(start: float, end: float) -> bool:
        near = verticals[bisect(verticals, (start,)) : bisect(verticals, (end,))]
        return any(ruling.covers(box.centre[1]) for ruling in near)

    return has_ruling(box.x0 - MAX_PADDING, box.x0 - SNAP) and has_ruling(box.x1 + SNAP, box.x1 + MAX_PADDING)


def _visible_edges(shades: list[Shade]) -> list[Box]:
    """The edges at which the colour changes. Word processors shade a cell line by line."""
    if not shades:
        return []
    edges = [edge for shade in shades for edge in _edges(shade.box)]
    centres = np.array([edge.centre for edge in edges]).reshape(-1, 2)
    probes = np.concatenate([centres - PROBE, centres + PROBE])
    order = probes[:, 1].argsort()
    xs, ys = probes[order].T.copy()
    tones = np.full(len(probes), WHITE)
    for box, tone in shades:
        low, high = ys.searchsorted((box.y0, box.y1))
        tones[order[low:high][(box.x0 <= xs[low:high]) & (xs[low:high] <= box.x1)]] = tone
    differs = ~np.isclose(tones[: len(edges)], tones[len(edges) :])
    return [edge for edge, is_visible in zip(edges, differs, strict=True) if is_visible]


def _strokes(drawing: Drawing) -> Iterator[Box]:
    for shape, box in drawing.segments:
        if shape in (Shape.RECTANGLE, Shape.RIGHT_QUAD):
            yield from _edges(box)
        elif shape is Shape.LINE and min(box.width, box.height) <= MAX_SLANT:
            yield box


def _filled_boxes(drawing: Drawing) -> list[Box]:
    if not drawing.fill:
        return []
    rectangles = [box for shape, box in drawing.segments if shape is Shape.RECTANGLE]
    if len(rectangles) == len(drawing.segments):
        return rectangles
    box = Box.between(*drawing.box)
    sides = len(drawing.segments)
    is_outlined_box = sides in (3, 4) and len(list(_strokes(drawing))) == sides
    return [box] if is_outlined_box or _is_thin(box) else []
