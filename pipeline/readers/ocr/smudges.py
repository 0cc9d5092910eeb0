"""Smudges inside a line. The recogniser passes over them, and is sure of the rest: "$4,850" reads "$40"."""

import re
from itertools import pairwise

import numpy as np

from ....layout.text.writing_systems import UNSPACED
from .network import Floats
from .recogniser import Character

# In type sizes.
HALF_WIDTH = 0.4  # of a character
HAN_HALF_WIDTH = 0.65
MIN_SMUDGE_WIDTH = 0.45

MIN_DARKNESS = 0.5  # of the line's own, where it was read; a dash or a row of dots has less


def with_smudges_doubted(characters: list[Character], darkness: Floats, size: float) -> list[Character]:
    """The characters on either side of a smudge get no confidence. `darkness` is of each column of pixels."""
    places = [at for at, each in enumerate(characters) if not each.text.isspace()]
    extents = [_extent(characters[at], len(darkness), size) for at in places]
    if len(places) < 2:
        return characters
    usual = float(np.concatenate([darkness[start:stop] for start, stop in extents]).mean())
    is_dark = darkness > MIN_DARKNESS * max(usual, 1)
    smudge = re.compile(b"\1{%d}" % max(1, round(MIN_SMUDGE_WIDTH * size)))
    doubted = {
        at
        for pair, (left, right) in zip(pairwise(places), pairwise(extents), strict=True)
        if smudge.search(is_dark[left[1] : right[0]].tobytes())
        for at in pair
    }
    return [each._replace(confidence=0) if at in doubted else each for at, each in enumerate(characters)]


def _extent(character: Character, width: int, size: float) -> tuple[int, int]:
    centre = min(character.centre * width, width - 1)
    reach = (HAN_HALF_WIDTH if UNSPACED.match(character.text) else HALF_WIDTH) * size
    return max(0, int(centre - reach)), int(centre + reach) + 1
