"""Measuring a recognised line in its ink: its baseline, type size and weight, and each character's edges."""

import re
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ....layout.text.writing_systems import UNSPACED
from .lines import OcrLine
from .network import Floats, Pixels
from .quads import flattened, sides_of
from .recogniser import HEIGHT, Character
from .smudges import with_smudges_doubted

# In type sizes.
TALL_HEIGHT = 0.7  # of capitals, digits and ascenders
X_HEIGHT = 0.48
HAN_HEIGHT = 0.92
HAN_DEPTH = 0.12  # below the baseline
MAX_HALF_WIDTH = 0.6  # of a character
MIN_UNREAD_HAN_SPACE = 1.4  # beside full-width punctuation, which leaves a gap of its own
MIN_UNREAD_SPACE = 0.7  # the recogniser often leaves out the space at a gap between cells
USUAL_SIZE = 0.75  # of the quad's height, where the ink does not tell

# In shares of the ink of the line's fullest row.
TOP_INK = 0.08
BASELINE_INK = 0.4
MAX_RULING_INK = 0.9  # of a row's length; fuller rows are underlines and rulings
MIN_HAN_SHARE = 0.3

_SHORT_LETTERS = frozenset("acegmnopqrsuvwxyz")

Mask = NDArray[np.bool_]


class Placed(NamedTuple):
    """A character between two shares of its line's length."""

    text: str
    start: float
    stop: float
    confidence: float


class Measures(NamedTuple):
    characters: list[Placed]
    baseline: float  # as a share of the quad's height
    size: float  # likewise
    stroke: float  # the width of its strokes, likewise
    explained: float  # the share of its inked columns that lie near a character that was read


def measure(grey: Pixels, line: OcrLine) -> Measures:
    length, height = sides_of(line.quad)
    strip = flattened(grey, line.quad, max(1, round(HEIGHT * length / height)), HEIGHT)
    ink = _ink(strip)
    top, bottom = _body(ink)
    text = "".join(filter(str.isalnum, line.reading.text))
    if len(UNSPACED.findall(text)) >= MIN_HAN_SHARE * len(text) > 0:
        bottom = _body(ink, TOP_INK)[1]
        size = (bottom - top) / HAN_HEIGHT
        baseline = bottom - HAN_DEPTH * size
    elif text and bottom > top:
        size = (bottom - top) / (X_HEIGHT if set(text) <= _SHORT_LETTERS else TALL_HEIGHT)
        baseline = bottom
    else:
        size = USUAL_SIZE * HEIGHT
        baseline = (HEIGHT + TALL_HEIGHT * size) / 2
    size = float(np.clip(size, HEIGHT / 4, 1.5 * HEIGHT))
    rows = slice(top, max(bottom, top + 1)) if text else slice(None)
    body = ink[rows]
    is_inked = np.asarray(body.any(axis=0))
    read = with_smudges_doubted(line.reading.characters, _darkness(strip, ink)[rows].mean(axis=0), size)
    characters = _placed(read, is_inked, size)
    explained = _explained(line.reading.characters, is_inked, size)
    return Measures(characters, baseline / HEIGHT, size / HEIGHT, _stroke(body) / HEIGHT, explained)


def _ink(strip: Pixels) -> Mask:
    """Dark on light or light on dark: the paper is what the strip's top and bottom mostly show."""
    _, light = cv2.threshold(strip, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    is_light_paper = light[[0, 1, -2, -1]].mean() + light.mean() >= 1
    ink = light == 0 if is_light_paper else light > 0
    if ink.shape[1] > 2 * HEIGHT:
        ink[ink.mean(axis=1) > MAX_RULING_INK] = False
    return ink


def _darkness(strip: Pixels, ink: Mask) -> Floats:
    """How far each pixel is from the paper, towards the ink. A smudge can be too pale to count as ink."""
    if ink.all() or not ink.any():
        return np.zeros(strip.shape, np.float32)
    away = strip.astype(np.float32) - np.float32(np.median(strip[~ink]))
    return np.asarray(np.maximum(0, away if away[ink].mean() > 0 else -away), np.float32)


def _body(ink: Mask, bottom_ink: float = BASELINE_INK) -> tuple[int, int]:
    """The rows from the top of the line's tall letters to its baseline. Neighbouring lines are left out."""
    rows = ink.sum(axis=1)
    margin = HEIGHT // 4
    fullest = margin + int(rows[margin:-margin].argmax())
    is_inked = rows > TOP_INK * rows[fullest]
    top = bottom = fullest
    while top > 0 and (is_inked[top - 1] or (top > margin and is_inked[margin:top].any())):
        top -= 1
    while bottom < HEIGHT and (is_inked[bottom] or is_inked[bottom:-margin].any()):
        bottom += 1
    dense = np.flatnonzero(rows[top:bottom] > bottom_ink * np.median(rows[top:bottom] if bottom > top else 0))
    return top, top + int(dense[-1]) + 1 if len(dense) else top


def _stroke(ink: Mask) -> float:
    """Twice the ink's area over its outline."""
    outline = np.count_nonzero(ink[1:] != ink[:-1]) + np.count_nonzero(ink[:, 1:] != ink[:, :-1])
    return 2 * int(ink.sum()) / max(1, int(outline))


def _explained(characters: list[Character], is_inked: Mask, size: float) -> float:
    is_near = np.zeros_like(is_inked)
    reach = MAX_HALF_WIDTH * max(size, USUAL_SIZE * HEIGHT)
    for character in characters:
        if not character.text.isspace():
            centre = character.centre * len(is_inked)
            is_near[max(0, int(centre - reach)) : int(centre + reach) + 1] = True
    return int((is_inked & is_near).sum()) / max(1, int(is_inked.sum()))


def _placed(characters: list[Character], is_inked: Mask, size: float) -> list[Placed]:
    """Two characters of a word meet halfway. At a space they end where their ink does."""
    width = len(is_inked)
    letters = [(index, each) for index, each in enumerate(characters) if not each.text.isspace()]
    if not letters:
        return []
    centres = [min(each.centre, 1) * width for _, each in letters]
    reach = MAX_HALF_WIDTH * size
    inked = np.flatnonzero(is_inked).tolist() or [0, width - 1]
    start = min(max(inked[0], centres[0] - reach), centres[0] - 1)
    placed = []
    for (left, right), ((index, own), (next_index, following)) in zip(
        pairwise(centres), pairwise(letters), strict=True
    ):
        is_spaced = next_index > index + 1
        least = _least_unread_space(own.text + following.text) * size
        stop = next_start = (left + right) / 2
        if is_spaced or right - left > least:
            gap_start, gap_stop = _widest_gap(is_inked, left, right)
            if is_spaced := is_spaced or gap_stop - gap_start >= least:
                stop = min(gap_start, left + 2 * reach)
                next_start = max(gap_stop, right - 2 * reach)
        placed.append(Placed(own.text, start / width, stop / width, own.confidence))
        if is_spaced:
            placed.append(Placed(" ", stop / width, next_start / width, 1))
        start = next_start
    stop = max(min(inked[-1] + 1, centres[-1] + reach), centres[-1] + 1)
    _, last = letters[-1]
    return [*placed, Placed(last.text, start / width, stop / width, last.confidence)]


def _least_unread_space(pair: str) -> float:
    has_wide_punctuation = any(UNSPACED.match(each) or each in "“”" for each in pair if not each.isalnum())
    return MIN_UNREAD_HAN_SPACE if has_wide_punctuation else MIN_UNREAD_SPACE


def _widest_gap(is_inked: Mask, left: float, right: float) -> tuple[float, float]:
    start = int(left)
    gaps = list(re.finditer(b"\0+", is_inked[start : int(right) + 1].tobytes()))
    if not gaps:
        return (2 * left + right) / 3, (left + 2 * right) / 3
    widest = max(gaps, key=lambda gap: len(gap[0]))
    return max(left + 1, start + widest.start()), min(right - 1, start + widest.end())
