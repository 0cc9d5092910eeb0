"""A line's place as a quad: four corners in pixels, clockwise from where its text begins at the top."""

import math

import cv2
import numpy as np

from .network import Floats, Pixels


def quad_of(centre: tuple[float, float], width: float, height: float, degrees: float) -> Floats:
    """Of a rotated rectangle, with its first side within 45 degrees of the horizontal."""
    quarters = round(degrees / 90)
    if quarters % 2:
        width, height = height, width
    angle = math.radians(degrees - 90 * quarters)
    along = np.array([math.cos(angle), math.sin(angle)]) * width / 2
    down = np.array([-math.sin(angle), math.cos(angle)]) * height / 2
    corners = np.array([-along - down, along - down, along + down, down - along])
    return np.asarray(centre + corners, np.float32)


def sides_of(quads: Floats) -> Floats:
    """The width and the height of each."""
    sides = [quads[..., 1, :] - quads[..., 0, :], quads[..., 3, :] - quads[..., 0, :]]
    return np.asarray(np.linalg.norm(np.stack(sides, axis=-2), axis=-1), np.float32)


def starting_at(quads: Floats, corner: int) -> Floats:
    """The same places, for text that runs down (1), upside down (2) or up (3)."""
    return np.roll(quads, -corner, axis=-2)


def flattened(image: Pixels, quad: Floats, width: int, height: int) -> Pixels:
    """What the quad holds, as an upright strip of this size."""
    own_width, own_height = sides_of(quad)
    # Warping does not average pixels, so large type is cut out at its own size and then reduced.
    size = max(width, round(own_width)), max(height, round(own_height))
    corners = np.array([(0, 0), (size[0], 0), size, (0, size[1])], np.float32)
    matrix = cv2.getPerspectiveTransform(quad - 0.5, corners - 0.5)
    strip = cv2.warpPerspective(image, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(strip, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def part_of(quad: Floats, start: float, stop: float) -> Floats:
    """Between two shares of its length."""
    shares = np.array([[start], [stop], [stop], [start]], np.float32)
    return np.asarray(quad[[0, 0, 3, 3]] * (1 - shares) + quad[[1, 1, 2, 2]] * shares, np.float32)


def shortened(quad: Floats, aspect: float) -> Floats:
    """Its start, at most so many times as long as it is high."""
    length, height = sides_of(quad)
    return part_of(quad, 0, min(1, aspect * height / length))


def direction_of(quad: Floats) -> float:
    """In degrees counter-clockwise."""
    dx, dy = quad[1] - quad[0]
    return math.degrees(math.atan2(-dy, dx))
