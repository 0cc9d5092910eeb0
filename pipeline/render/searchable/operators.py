"""The operators that set a line invisibly, with each word stretched over its own box."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ....layout.text.glyphs import ASCENT, DESCENT, MAX_SLANT
from ....layout.text.writing_systems import UNSPACED, runs_right_to_left
from ...document.lines import TextLine, TextWord
from .font import ADVANCE, InvisibleFont

# In type sizes.
MIN_LENGTH = 0.05
MAX_SPACE = 0.5
LAST_SPACE = 0.25
MAX_CLOSED_GAP = 1.0  # between two words that have no space between them


class _Stretch(NamedTuple):
    """Along its line."""

    start: float
    stop: float
    baseline: float  # across it
    text: str


def line_operators(line: TextLine, font: InvisibleFont) -> Iterator[str]:
    """For a font of size 1, in the coordinates of the page as displayed."""
    quarter = round(line.angle / 90) * 90
    # Poppler breaks a word whose baseline slopes, so on a skewed page each word is level, like a stair.
    angle = quarter if abs(line.angle - quarter) <= MAX_SLANT else line.angle
    cos, sin = _direction(angle)
    size = line.font_size
    for start, stop, baseline, text in _with_spaces(
        line, [_stretch(word, line, angle) for word in line.words]
    ):
        width = (stop - start) / (ADVANCE * len(text))
        origin = (start * cos + baseline * sin, baseline * cos - start * sin)
        matrix = (size * cos, -size * sin, -size * sin, -size * cos, *origin)
        numbers = " ".join(f"{number:.3f}" for number in matrix)
        yield f"{numbers} Tm {100 * width / size:.2f} Tz {font.encoded(text)} Tj"


def _direction(angle: float) -> tuple[float, float]:
    return math.cos(math.radians(angle)), math.sin(math.radians(angle))


def _stretch(word: TextWord, line: TextLine, angle: float) -> _Stretch:
    """For setting it at that angle. A slanted word's box is larger than the word."""
    size = line.font_size
    cos, sin = _direction(line.angle)
    height = (ASCENT + DESCENT) * size
    if abs(cos) >= abs(sin):
        length = (word.bbox.width - height * abs(sin)) / abs(cos)
    else:
        length = (word.bbox.height - height * abs(cos)) / abs(sin)
    half = max(length, MIN_LENGTH * size) / 2
    x, y = word.bbox.centre
    cos, sin = _direction(angle)
    middle = x * cos - y * sin
    baseline = x * sin + y * cos + (ASCENT - DESCENT) / 2 * size
    return _Stretch(middle - half, middle + half, baseline, word.text)


def _with_spaces(line: TextLine, words: list[_Stretch]) -> Iterator[_Stretch]:
    """From the line's left. A viewer takes a gap for a space, so words that have none are made to touch."""
    size = line.font_size
    spaced = set()
    at = 0
    for word in words:
        at = max(at, line.text.find(word.text, at)) + len(word.text)
        if not line.text[at : at + 1].strip() or runs_right_to_left(line.text):
            spaced.add(word)
    ordered = sorted(word for word in words if word.text)
    for word, following in zip(ordered, [*ordered[1:], None], strict=False):
        gap = following.start - word.stop if following else LAST_SPACE * size
        text = word.text[::-1] if runs_right_to_left(word.text) else word.text
        if following and word not in spaced and gap <= MAX_CLOSED_GAP * size:
            yield word._replace(stop=max(following.start, word.start + MIN_LENGTH * size), text=text)
            continue
        yield word._replace(text=text)
        if following or not UNSPACED.match(text):
            width = min(max(gap, MIN_LENGTH * size), MAX_SPACE * size)
            yield _Stretch(word.stop, word.stop + width, word.baseline, " ")
