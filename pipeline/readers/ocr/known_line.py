"""A line that any sound detector finds and any sound recogniser reads."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .network import Pixels

KNOWN_LINE = "2048 1375 96"  # every recogniser has digits
KNOWN_QUAD = np.array([(16, 14), (192, 14), (192, 50), (16, 50)], np.float32)


def known_picture() -> Pixels:
    image = Image.new("RGB", (224, 64), "white")
    ImageDraw.Draw(image).text((24, 18), KNOWN_LINE, "black", ImageFont.load_default(24))
    return np.asarray(image)


def is_known_line(read: str) -> bool:
    """The detector may find its words apart, and in any order."""
    return sorted(read.replace(" ", "")) == sorted(KNOWN_LINE.replace(" ", ""))
