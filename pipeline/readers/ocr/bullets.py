"""Bullets that the detector left out of their lines, without which a list's items would run together."""

from collections.abc import Callable

from ....layout.rotation import bounds_of
from .lines import OcrLine
from .network import Floats
from .quads import part_of, sides_of

DOTS = ("•", "·", "●")

# In heights of a line's quad.
MAX_GAP = 1.5
MAX_OFF_CENTRE = 0.25
MAX_MISALIGNMENT = 0.2


def with_bullets(
    lines: list[OcrLine], marks: list[OcrLine], read: Callable[[Floats], OcrLine]
) -> list[OcrLine]:
    """A line is read again from the dot before it, since the recogniser is never sure of a dot alone."""
    dots = [mark for mark in marks if mark.reading.text.strip() in DOTS]
    leading = {index: dot for index, line in enumerate(lines) for dot in dots if _leads(dot, line)}
    lines = list(lines)
    for index, dot in leading.items():
        if not any(other is not dot and _are_aligned(dot, other) for other in leading.values()):
            continue  # a speck has no twin above or below it
        longer = read(_from(dot, lines[index].quad))
        if longer.reading.text.startswith(DOTS):
            lines[index] = longer
    return lines


def _leads(dot: OcrLine, line: OcrLine) -> bool:
    x, y = bounds_of(dot.quad).centre
    box = bounds_of(line.quad)
    is_level = abs(y - box.centre[1]) <= MAX_OFF_CENTRE * box.height
    return is_level and 0 < box.x0 - x <= MAX_GAP * box.height


def _are_aligned(first: OcrLine, second: OcrLine) -> bool:
    one, other = bounds_of(first.quad), bounds_of(second.quad)
    return abs(one.centre[0] - other.centre[0]) <= MAX_MISALIGNMENT * one.height


def _from(dot: OcrLine, quad: Floats) -> Floats:
    """The line's quad, lengthened to take in the dot."""
    length, _ = sides_of(quad)
    return part_of(quad, (bounds_of(dot.quad).x0 - bounds_of(quad).x0) / length, 1)
