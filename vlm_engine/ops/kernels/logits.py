"""The second pass over the logits: those that may decide a token are computed again, in floating point."""

import numpy as np
from numpy import float32, int32, uint32
from numpy.typing import NDArray

from .compiler import Floats, inner_kernel
from .rowwise import largest

# The shortlist is every logit within a margin of the highest. The widest margin that keeps it short is used.
MARGINS = (8.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0, 0.5, 0.25, 0.1)
MAX_SHORTLIST = 128
SCANNED = 128  # logits that are passed over together if none is high enough


@inner_kernel
def _count_from(logits: Floats, threshold: float32) -> int:
    count = int32(0)
    for i in range(len(logits)):
        count = int32(count + (logits[i] >= threshold))
    return int(count)


@inner_kernel
def _threshold(logits: Floats) -> float32:
    top = largest(logits)
    for margin in MARGINS:
        if _count_from(logits, float32(top - margin)) <= MAX_SHORTLIST:
            return float32(top - margin)
    return top


@inner_kernel
def _dot(x: Floats, weights: NDArray[np.uint16]) -> float32:
    total = float32(0)
    for i in range(len(x)):
        total += x[i] * uint32(uint32(weights[i]) << 16).view(float32)
    return total


@inner_kernel
def refine(logits: Floats, x: Floats, weight: NDArray[np.uint16]) -> None:
    """Replace each row's shortlist in place. `weight` holds the bits of bfloat16, which NumPy lacks."""
    for row in range(len(logits)):
        own, threshold = logits[row], _threshold(logits[row])
        for start in range(0, len(own), SCANNED):
            if not _count_from(own[start : start + SCANNED], threshold):
                continue
            for token in range(start, min(start + SCANNED, len(own))):
                if own[token] >= threshold:
                    own[token] = _dot(x[row], weight[token])
