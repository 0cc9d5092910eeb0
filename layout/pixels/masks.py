"""Small operations on masks: arrays of bytes that are 255 where something is, and 0 elsewhere."""

import cv2
import numpy as np

from ..geometry import Box


def mask_of(boxes: list[Box], shape: tuple[int, ...], margin: float = 0) -> np.ndarray:
    mask = np.zeros(shape[:2], np.uint8)
    grown = np.reshape(boxes, (-1, 4)) + np.array([-margin, -margin, margin, margin])
    for x0, y0, x1, y1 in grown.round().clip(0).astype(int).tolist():
        mask[y0:y1, x0:x1] = 255
    return mask


def inside(pixels: np.ndarray, box: Box) -> np.ndarray:
    """A view of the pixels in a box, which may leave the image."""
    x0, y0, x1, y1 = box
    return pixels[max(0, round(y0)) : max(0, round(y1)), max(0, round(x0)) : max(0, round(x1))]


def coverage(mask: np.ndarray, box: Box) -> float:
    """From 0 to 1."""
    part = inside(mask, box)
    return np.count_nonzero(part) / max(part.size, 1)


def above(pixels: np.ndarray, level: float) -> np.ndarray:
    return cv2.threshold(pixels, level, 255, cv2.THRESH_BINARY)[1]


def opened(pixels: np.ndarray, width: float, height: float) -> np.ndarray:
    """Without what is light and smaller than this."""
    return cv2.morphologyEx(pixels, cv2.MORPH_OPEN, _kernel(width, height))


def closed(pixels: np.ndarray, width: float, height: float) -> np.ndarray:
    """Without what is dark and smaller than this."""
    return cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, _kernel(width, height))


def component_boxes(mask: np.ndarray, min_area: float = 0) -> list[Box]:
    return list(map(box_of_contour, outer_contours(mask, min_area)))


def outer_contours(mask: np.ndarray, min_area: float = 0) -> list[np.ndarray]:
    """The outline of each connected component that encloses this area, also in another's hole."""
    contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    # The signed area of an outer contour is negative, and that of a hole is positive.
    return [contour for contour in contours if -cv2.contourArea(contour, oriented=True) >= min_area]


def box_of_contour(contour: np.ndarray) -> Box:
    x, y, width, height = cv2.boundingRect(contour)
    return Box(x, y, x + width, y + height)


def _kernel(width: float, height: float) -> np.ndarray:
    """Its sides are odd, so that nothing shifts."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)
