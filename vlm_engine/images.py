"""Any image as the RGB that a person would see."""

import numpy as np
from PIL import Image


def on_white(image: Image.Image) -> Image.Image:
    """Pillow's own conversion drops transparency, and clips 16 bits instead of scaling them."""
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")
