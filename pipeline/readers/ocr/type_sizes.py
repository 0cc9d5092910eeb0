"""From the noisy sizes that were measured for a page's lines to the few sizes in which it was set."""

import numpy as np

from .network import Floats

TOLERANCE = 1.16  # the ratio within which long lines are taken to have one size
SHORT_TOLERANCE = 1.5  # the same for short lines, which are measured less surely
MAX_SHORT_CHARACTERS = 4


def weighted_median(values: Floats, weights: Floats) -> float:
    order = values.argsort()
    return float(values[order][np.searchsorted(weights[order].cumsum(), weights.sum() / 2)])


def snapped_sizes(sizes: Floats, characters: Floats) -> Floats:
    """The size that most of the text has takes all that are near it; then the next, and so on."""
    snapped = sizes.copy()
    tolerances = np.log(np.where(characters <= MAX_SHORT_CHARACTERS, SHORT_TOLERANCE, TOLERANCE))
    rest = np.arange(len(sizes))
    while len(rest):
        usual = weighted_median(sizes[rest], characters[rest])
        is_near = np.abs(np.log(sizes[rest] / usual)) <= tolerances[rest]
        snapped[rest[is_near]] = usual
        rest = rest[~is_near]
    return snapped
