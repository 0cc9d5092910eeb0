"""Glyphs in the frame of their own line, gathered into pieces: those that touch and were drawn in turn.

A piece is at most a word. It keeps marks with their base, and keeps apart texts that are printed over each
other. Nothing else depends on the order of drawing.
"""

import math
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from .glyphs import ASCENT, DESCENT, Alphabet, Glyph
from .writing_systems import has_right_to_left

# In type sizes.
MAX_TOUCHING_GAP = 0.08
MAX_KERN = 0.3  # by which neighbours overlap
MAX_BASELINE_NOISE = 0.1
MAX_CLUSTER_GAP = 0.22  # before a mark, or a letter of a script whose glyphs are shaped in clusters
MAX_CLUSTER_REACH = 0.8  # likewise, on a page that draws its spaces; and up or down
MIN_OVERLAP = 0.03  # that is usual between a font's glyphs, for it to be taken off their widths
MAX_OVERLAP = 0.35

MIN_OVERLAPS = 8  # fewer may be kerns

# From Devanagari to Myanmar, and Khmer. Their glyphs are not drawn from left to right.
_CLUSTERED = re.compile("[\u0900-\u109f\u1780-\u17ff]")


# A glyph's start and end along the direction of writing, and its baseline, measured down across it.
Place = tuple[float, float, float]


@dataclass(slots=True, eq=False)
class Piece:
    glyphs: list[Glyph]
    start: float
    end: float
    baseline: float
    size: float
    order: int  # of drawing
    spaces: list[Place] = field(default_factory=list)  # those that were drawn just before it and just after

    @property
    def width(self) -> float:
        return self.end - self.start

    @property
    def is_mark(self) -> bool:
        """It takes no room in its line."""
        return self.end <= self.start or (len(self.glyphs) == 1 and _is_combining(self.glyphs[0].text))

    @property
    def is_tall(self) -> bool:
        """One of TeX's tall signs, which have no true baseline."""
        return self.glyphs[0].alphabet is Alphabet.EXTENSION

    @property
    def is_right_to_left(self) -> bool:
        return has_right_to_left(self.glyphs[0].text)

    def shares_baseline(self, other: "Piece") -> bool:
        shift = abs(self.baseline - other.baseline)
        return not shift or shift <= MAX_BASELINE_NOISE * max(self.size, other.size)


def pieces_of(glyphs: list[Glyph], angle: int) -> list[Piece]:
    """From the glyphs of one direction, in the order of drawing. Spaces are noted, and left out."""
    cluster_gap = MAX_CLUSTER_REACH if any(glyph.text == " " for glyph in glyphs) else MAX_CLUSTER_GAP
    pieces: list[Piece] = []
    piece = None
    spaces: list[Place] = []
    last_start = 0.0
    for glyph, place in zip(glyphs, _places(glyphs, angle), strict=True):
        start, end, baseline = place
        if glyph.text.isspace():
            spaces.append(place)
        elif piece and not spaces and _continues(piece, last_start, glyph, place, cluster_gap):
            piece.glyphs.append(glyph)
            if end > piece.end:
                piece.end = end
            elif start < piece.start:
                piece.start = start
        else:
            if piece:
                piece.spaces += spaces
            piece = Piece([glyph], start, end, baseline, glyph.size, len(pieces), spaces)
            pieces.append(piece)
            spaces = []
        last_start = start
    return pieces


def _usual_overlaps(glyphs: list[Glyph]) -> dict[tuple[str, float], float]:
    """For each font and size that is set tight, or that states its widths too large: by how many points."""
    gaps: defaultdict[tuple[str, float], list[float]] = defaultdict(list)
    font = size = None
    for before, glyph in pairwise(glyphs):
        if before.size != size or before.font != font:
            font, size = before.font, before.size
            own = gaps[font, size]
            most = MAX_OVERLAP * size
        gap = glyph.box.x0 - before.box.x1
        if -most < gap < most and before.text.isascii():
            own.append(gap)
    overlaps = {key: -median(own) for key, own in gaps.items() if len(own) >= MIN_OVERLAPS}
    return {
        (font, size): overlap for (font, size), overlap in overlaps.items() if overlap > MIN_OVERLAP * size
    }


def _continues(piece: Piece, last_start: float, glyph: Glyph, place: Place, cluster_gap: float) -> bool:
    start, end, baseline = place
    size = piece.size
    shift = abs(baseline - piece.baseline)
    is_level = shift <= MAX_BASELINE_NOISE * size and glyph.size == size
    if is_level and last_start <= start < piece.end + MAX_TOUCHING_GAP * size:
        return True
    gap = max(start - piece.end, piece.start - end)
    if gap > MAX_CLUSTER_REACH * size or shift > MAX_CLUSTER_REACH * size:
        return False
    if _CLUSTERED.match(glyph.text):
        return gap < cluster_gap * size
    if start >= end or _is_combining(glyph.text):
        return gap < MAX_CLUSTER_GAP * size
    is_leftward = start <= last_start and gap < MAX_TOUCHING_GAP * size
    return is_level and is_leftward and has_right_to_left(glyph.text) and piece.is_right_to_left


def _is_combining(text: str) -> bool:
    return unicodedata.category(text[0]).startswith("M")


def _places(glyphs: list[Glyph], angle: int) -> list[Place]:
    if angle:
        return [_rotated_place(glyph, angle) for glyph in glyphs]
    if overlaps := _usual_overlaps(glyphs):
        return [_trimmed_place(glyph, overlaps.get((glyph.font, glyph.size), 0)) for glyph in glyphs]
    return [(glyph.box.x0, glyph.box.x1, glyph.baseline) for glyph in glyphs]


def _trimmed_place(glyph: Glyph, overlap: float) -> Place:
    start, _, end, _ = glyph.box
    return start, end - min(overlap, glyph.box.width / 2) if overlap else end, glyph.baseline


def _rotated_place(glyph: Glyph, angle: int) -> Place:
    """Of a glyph that is not horizontal, from the upright box around it."""
    cos = math.cos(math.radians(angle))
    sin = math.sin(math.radians(angle))
    box = glyph.box
    if angle % 90:
        advance = (box.width + box.height) / (abs(cos) + abs(sin)) - (ASCENT + DESCENT) * glyph.size
    else:
        advance = box.height if angle % 180 else box.width
    x, y = box.centre
    along = x * cos - y * sin
    across = x * sin + y * cos
    return along - advance / 2, along + advance / 2, across + (ASCENT - DESCENT) / 2 * glyph.size
