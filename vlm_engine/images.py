"""Converting an image of any mode to RGB."""

import numpy as np
from PIL import Image


def on_white(image: Image.Image) -> Image.Image:
    """The image in RGB, on white. Pillow's `convert` drops transparency and clips 16-bit values."""
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
