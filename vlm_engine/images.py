"""Converting an image of any mode to RGB."""

import numpy as np
from PIL import Image


def on_white(image: Image.Image) -> Image.Image:
    """The image in RGB, on white. Pillow's `convert` drops transparency and clips deep values."""
    return on_colour(image, "white")


def on_colour(image: Image.Image, background: str) -> Image.Image:
    if is_deep(image):
        image = _in_8_bits(image)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, background), image.convert("RGBA"))
    return image.convert("RGB")


def is_deep(image: Image.Image) -> bool:
    """Whether it has more than 8 bits of grey."""
    return image.mode in ("I", "F") or image.mode.startswith("I;16")


def _in_8_bits(image: Image.Image) -> Image.Image:
    """The highest value is white, as the mode does not tell: 16 bits may hold 12, and a float any range."""
    levels = np.array(image, np.float32)
    is_void = ~np.isfinite(levels) | (levels == image.info.get("transparency", np.nan))
    black = levels.min(initial=0, where=~is_void)
    white = levels.max(initial=black, where=~is_void)
    levels -= black
    levels *= 255 / ((white - black) or 1)
    levels[is_void] = 255
    return Image.fromarray(levels.round().astype(np.uint8))
