"""Which way a scan's text runs: by the shape of its lines, and by which way they read better."""

import numpy as np

from .network import Floats, Pixels
from .quads import shortened, sides_of, starting_at
from .recogniser import LineRecogniser

MIN_LINE_ASPECT = 2.0  # shorter lines do not show their direction
SAMPLE_LINES = 5
SAMPLE_ASPECT = 10  # only the start of each is read
SURE_CONFIDENCE = 0.98
MIN_GAIN = 0.03  # for a page to be taken as upside down


def find_quarter_turns(image: Pixels, quads: Floats, recogniser: LineRecogniser) -> int:
    """How many times the page must be turned anticlockwise for its lines to run from left to right.

    Chinese and Japanese in columns count as one turn. The recogniser reads characters that lie on their side,
    and the rightmost column then becomes the top line.
    """
    widths, heights = sides_of(quads).T
    level = widths[widths >= MIN_LINE_ASPECT * heights].sum()
    upright = heights[heights >= MIN_LINE_ASPECT * widths].sum()
    likely = 1 if upright > level else 0
    lengths = heights - widths if likely else widths - heights
    sample = quads[np.argsort(-lengths)[:SAMPLE_LINES]]

    def confidence(turns: int) -> float:
        readings = [
            recogniser.read(image, shortened(quad, SAMPLE_ASPECT)) for quad in starting_at(sample, turns)
        ]
        return sum(reading.confidence for reading in readings) / len(readings)

    if not len(sample) or (first := confidence(likely)) >= SURE_CONFIDENCE:
        return likely
    return likely + 2 if confidence(likely + 2) > first + MIN_GAIN else likely


def turned(image: Pixels, quads: Floats, turns: int) -> tuple[Pixels, Floats]:
    """Anticlockwise. Each quad starts at its new top left."""
    for _ in range(turns):
        quads = np.stack([quads[..., 1], image.shape[1] - quads[..., 0]], axis=-1)
        image = np.rot90(image)
    return np.ascontiguousarray(image), starting_at(quads, turns)
