"""A picture at the size that a network takes."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # rows, columns, RGB


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    """Bilinear, and rounded down as PyMuPDF does. OpenCV's rounding would turn the networks' near ties."""
    planes = np.ascontiguousarray(pixels.transpose(2, 0, 1))
    total = np.zeros((len(planes), height, width))
    for rows, row_weights in _neighbours(pixels.shape[0], height):
        for columns, column_weights in _neighbours(pixels.shape[1], width):
            total += np.outer(row_weights, column_weights) * planes.take(rows, axis=1).take(columns, axis=2)
    return total.astype(np.uint8).transpose(1, 2, 0)


def _neighbours(old: int, new: int) -> list[tuple[NDArray[np.int64], NDArray[np.float64]]]:
    """The old pixels before and after each new one, and their weights."""
    places = (np.arange(new) + 0.5) * (old / new) - 0.5
    before = np.floor(places).astype(np.int64)
    past = places - before
    return [(before.clip(0, old - 1), 1 - past), ((before + 1).clip(0, old - 1), past)]
