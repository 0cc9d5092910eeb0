"""Reading each detected line, in the direction and at the width that it needs."""

from collections.abc import Callable
from statistics import median
from typing import NamedTuple

import numpy as np

from .network import Floats, Pixels
from .quads import sides_of, starting_at
from .recogniser import HEIGHT, STEP, LineRecogniser, Reading
from .skimming import Skimmer
from .spelling import respelt

MIN_UPRIGHT_ASPECT = 1.5  # a line this much taller than wide may run down or up
SURE_CONFIDENCE = 0.95

# The recogniser's time goes by a line's width, so a long one is squeezed as far as its characters allow.
MIN_SQUEEZED_ASPECT = 6  # shorter lines are cheap, and are often a table's numbers
MIN_SQUEEZE = 0.7
GOOD_STEPS_EACH = 1.65
PITCH_LINES = 5  # the last long ones tell how wide the next one's characters are
# Blurred type gets a box far taller than itself, which leaves its characters too few steps each.
STRETCH = 1.4
MIN_STRETCHED_ASPECT = 2

Read = Callable[[Pixels, Floats, float], Reading]  # a quad of an image, with a squeeze


class OcrLine(NamedTuple):
    quad: Floats
    reading: Reading


def read_lines(image: Pixels, quads: Floats, recogniser: LineRecogniser) -> list[OcrLine]:
    lines = []
    pitches: list[float] = []
    skimmer = Skimmer(recogniser, quads)
    for quad in quads:
        pitch = median(pitches[-PITCH_LINES:]) if pitches else None
        line = read_line(image, quad, skimmer.read, pitch)
        length, height = sides_of(line.quad)
        if length >= MIN_SQUEEZED_ASPECT * height and line.reading.confidence >= SURE_CONFIDENCE:
            pitches.append(float(length) / len(line.reading.characters))
        lines.append(line)
    return lines


def read_line(image: Pixels, quad: Floats, read: Read, pitch: float | None = None) -> OcrLine:
    """`pitch` is the likely width of a character, in pixels."""
    width, height = sides_of(quad)
    corners: tuple[int, ...] = (0,)
    if height >= MIN_UPRIGHT_ASPECT * width:
        corners = (0, 1, 3) if height < 2 * MIN_UPRIGHT_ASPECT * width else (1, 3)  # it may be a lone "1"
    tries = []
    for corner in corners:
        turned = starting_at(quad, corner)
        tries.append(OcrLine(turned, respelt(_read(image, turned, read, pitch))))
        if tries[-1].reading.confidence >= SURE_CONFIDENCE:
            break
    return max(tries, key=lambda line: line.reading.confidence)


def _read(image: Pixels, quad: Floats, read: Read, pitch: float | None) -> Reading:
    length, height = sides_of(quad)
    squeeze = 1.0
    if pitch and length >= MIN_SQUEEZED_ASPECT * height:
        squeeze = float(np.clip(GOOD_STEPS_EACH * STEP / HEIGHT * height / pitch, MIN_SQUEEZE, STRETCH))
    first = read(image, quad, squeeze)
    is_unsure = first.confidence < SURE_CONFIDENCE and length >= MIN_STRETCHED_ASPECT * height
    if not is_unsure and not first.is_crowded:
        return first
    second = read(image, quad, STRETCH * (max(1, squeeze) if is_unsure else squeeze))
    return max(second, first, key=lambda reading: reading.weight)
