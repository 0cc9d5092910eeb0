"""Reading a page's lines in int8, and again with the published weights wherever that leaves a doubt."""

from collections import deque

from .network import Floats, Pixels
from .quads import sides_of
from .recogniser import LineRecogniser, Reading

MIN_PAGE_ASPECT = 300  # of all lines end to end. Less text does not repay making the int8 network.
MIN_SURE_CHARACTER = 0.9
# Skimming saves about a third of a line's time, so it stops while more lines than that are in doubt.
RECENT_LINES = 12
MAX_RECENT_DOUBTS = 4


class Skimmer:
    """For one page, so that a reading never depends on which pages its worker has read before."""

    def __init__(self, recogniser: LineRecogniser, quads: Floats) -> None:
        self._recogniser = recogniser
        sides = sides_of(quads)
        self._is_long = (sides.max(axis=1) / sides.min(axis=1)).sum() >= MIN_PAGE_ASPECT
        self._doubts: deque[bool] = deque(maxlen=RECENT_LINES)

    def read(self, image: Pixels, quad: Floats, squeeze: float) -> Reading:
        pays = self._is_long and sum(self._doubts) <= MAX_RECENT_DOUBTS
        skimmed = self._recogniser.skim(image, quad, squeeze) if pays else None
        reading = skimmed if skimmed and _is_sure(skimmed) else self._recogniser.read(image, quad, squeeze)
        self._doubts.append(not _is_sure(skimmed or reading))
        return reading


def _is_sure(reading: Reading) -> bool:
    scores = [character.confidence for character in reading.characters if character.text.isalnum()]
    return min(scores, default=0) >= MIN_SURE_CHARACTER
