"""Finding a page's lines of text, by differentiable binarisation (DB)."""

import math
from pathlib import Path

import cv2
import numpy as np

from .network import WEIGHTS, Floats, Network, Pixels, planes_of, settings_in
from .quads import quad_of, sides_of

MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
DEVIATION = 255 * np.array([0.229, 0.224, 0.225], np.float32)
STRIDE = 32  # the input's sides are multiples of this
MIN_SIDE = 2  # pixels, of a line's kernel

# The detector's time goes by its pixels, so a page is shown as small as its type allows.
FIRST_PIXELS = 600_000  # A4 at 80 dpi
MAX_PIXELS = 4_000_000
MAX_ENLARGEMENT = 2.0
MIN_LINE_PIXELS = 10.5  # a page whose lines come out lower is detected again
GOOD_LINE_PIXELS = 15.0
MAX_LINE_PIXELS = 80.0  # higher lines fall apart into words and letters
SMALL_TYPE_PERCENTILE = 25


class LineDetector:
    def __init__(self, folder: Path) -> None:
        self._network = Network(folder / WEIGHTS, STRIDE)
        settings = settings_in(folder)
        self._pixel_threshold = float(settings["thresh"])
        self._box_threshold = float(settings["box_thresh"])
        self._unclip_ratio = float(settings["unclip_ratio"])

    def find_lines(self, image: Pixels) -> Floats:
        """Each line's four corners in pixels, clockwise from the top left."""
        quads = self._detect_at_best_scale(image)
        self._network.release_buffers()
        return quads

    def _detect_at_best_scale(self, image: Pixels) -> Floats:
        area = image.shape[0] * image.shape[1]
        largest = min(MAX_ENLARGEMENT, math.sqrt(MAX_PIXELS / area))
        scale = min(1.0, math.sqrt(FIRST_PIXELS / area))
        quads = self._detect(image, scale)
        height = _small_type_height(quads) * scale
        if height < MIN_LINE_PIXELS:
            better = min(largest, scale * GOOD_LINE_PIXELS / height) if height else min(largest, 2 * scale)
            return self._detect(image, better) if better > scale else quads
        if height > MAX_LINE_PIXELS:
            return self._detect(image, scale * 2 * GOOD_LINE_PIXELS / height)
        return quads

    def _detect(self, image: Pixels, scale: float) -> Floats:
        height, width = image.shape[:2]
        size = [max(STRIDE, round(side * scale / STRIDE) * STRIDE) for side in (width, height)]
        small = cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
        probabilities = self._network.run(planes_of(np.asarray(small, np.uint8), MEAN, DEVIATION))[0]
        count, labels, boxes, _ = cv2.connectedComponentsWithStats(
            (probabilities > self._pixel_threshold).astype(np.uint8)
        )
        to_image = np.array([width / size[0], height / size[1]], np.float32)
        quads = []
        for label in range(1, count):
            x, y, box_width, box_height, _ = boxes[label]
            window = np.s_[y : y + box_height, x : x + box_width]
            kernel = labels[window] == label
            if min(kernel.shape) >= MIN_SIDE and probabilities[window][kernel].mean() >= self._box_threshold:
                rows, columns = kernel.nonzero()
                points = np.column_stack([columns + x, rows + y]).astype(np.float32)
                quads.append(self._unclipped(points) * to_image)
        return np.array(quads, np.float32).reshape(-1, 4, 2)

    def _unclipped(self, kernel: Floats) -> Floats:
        """DB marks a shrunk kernel of each line, which is grown back by its area over its perimeter."""
        (x, y), (width, height), angle = cv2.minAreaRect(kernel)
        width += 1  # the points are the corners of pixels
        height += 1
        growth = self._unclip_ratio * width * height / (width + height)
        return quad_of((x + 0.5, y + 0.5), width + growth, height + growth, angle)


def _small_type_height(quads: Floats) -> float:
    """Weighted by each line's length in characters. 0 if there is no line."""
    if not len(quads):
        return 0
    sides = np.sort(sides_of(quads), axis=1)
    characters = np.ceil(sides[:, 1] / sides[:, 0]).astype(int)
    return float(np.percentile(np.repeat(sides[:, 0], characters), SMALL_TYPE_PERCENTILE))
