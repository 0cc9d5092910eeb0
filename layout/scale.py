"""The scale at which a page is read. Thresholds and the layout model expect paper of an ordinary size."""

import math
from statistics import median

from .text.page_text import PageText

ORDINARY_SIDE = 700.0  # points: the side of a square as large as A4 or Letter
# In points. A poster or a plan in ordinary type, and a ticket, stay as they are.
MIN_ORDINARY_TYPE = 6.0
MAX_ORDINARY_TYPE = 13.0
MAX_SHRUNK_TYPE = 6.5
MAX_FACTOR = 100


def ordinary_scale(text: PageText) -> float:
    """1 for most pages. For one that was enlarged or shrunk, a whole number or its reciprocal."""
    words = text.visible + text.hidden
    size = median(word.size for word in words) if words else 0
    side = math.sqrt(text.box.area)
    if not size or not side:
        return 1
    if side > ORDINARY_SIDE:
        return 1 / _whole(min(round(side / ORDINARY_SIDE), size // MIN_ORDINARY_TYPE))
    if size <= MAX_SHRUNK_TYPE:
        return _whole(min(round(ORDINARY_SIDE / side), MAX_ORDINARY_TYPE // size))
    return 1


def _whole(factor: float) -> int:
    return int(min(max(factor, 1), MAX_FACTOR))
