"""Reading each detected line, in the direction and at the width that it needs."""

from typing import NamedTuple

from .network import Floats, Pixels
from .quads import sides_of, starting_at
from .recogniser import LineRecogniser, Reading
from .spelling import respelt

MIN_UPRIGHT_ASPECT = 1.5  # a line this much taller than wide may run down or up
MIN_SQUEEZED_ASPECT = 6  # shorter lines are cheap, and are often a table's numbers
SQUEEZE = 0.7  # prose reads as well at this share of its width, in that share of the time
# Blurred type gets a box far taller than itself, which leaves its characters too few steps each.
STRETCH = 1.4
MIN_STRETCHED_ASPECT = 2
SURE_CONFIDENCE = 0.95


class OcrLine(NamedTuple):
    quad: Floats
    reading: Reading


def read_line(image: Pixels, quad: Floats, recogniser: LineRecogniser) -> OcrLine:
    width, height = sides_of(quad)
    corners: tuple[int, ...] = (0,)
    if height >= MIN_UPRIGHT_ASPECT * width:
        corners = (0, 1, 3) if height < 2 * MIN_UPRIGHT_ASPECT * width else (1, 3)  # it may be a lone "1"
    tries = []
    for corner in corners:
        turned = starting_at(quad, corner)
        tries.append(OcrLine(turned, respelt(_read(image, turned, recogniser))))
        if tries[-1].reading.confidence >= SURE_CONFIDENCE:
            break
    return max(tries, key=lambda line: line.reading.confidence)


def _read(image: Pixels, quad: Floats, recogniser: LineRecogniser) -> Reading:
    length, height = sides_of(quad)
    first = recogniser.read(image, quad, SQUEEZE if length >= MIN_SQUEEZED_ASPECT * height else 1)
    if first.confidence < SURE_CONFIDENCE and length >= MIN_STRETCHED_ASPECT * height:
        second = recogniser.read(image, quad, STRETCH)
    elif first.is_crowded:
        second = recogniser.read(image, quad, 1 if length >= MIN_SQUEEZED_ASPECT * height else STRETCH)
    else:
        return first
    return max(second, first, key=lambda reading: reading.weight)
