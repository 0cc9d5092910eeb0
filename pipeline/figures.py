"""Cutting out the pictures that the Markdown links to."""

import io

from PIL.Image import Image

from ..layout.pixels.raster import Raster
from ..layout.regions import Kind
from .document.image_paths import image_path
from .document.schema import Block

MARGIN = 2.0  # points
MAX_PNG_COLOURS = 8192  # more is a photograph, for which PNG is slow and large
JPEG_QUALITY = 90


def cut_figures(blocks: list[Block], raster: Raster) -> dict[str, bytes]:
    """The images, by path. Sets `image` on each figure, and on each unread formula or table."""
    images: dict[str, bytes] = {}
    for block in blocks:
        if block.kind is Kind.FIGURE or block.needs_structure or not block.text:
            suffix, content = _encoded(raster.crop(block.bbox.grown(MARGIN)))
            block.image = image_path(block.page, len(images) + 1, suffix)
            images[block.image] = content
    return images


def _encoded(image: Image) -> tuple[str, bytes]:
    is_photograph = image.getcolors(MAX_PNG_COLOURS) is None
    file = io.BytesIO()
    image.save(file, "JPEG" if is_photograph else "PNG", quality=JPEG_QUALITY)
    return ".jpg" if is_photograph else ".png", file.getvalue()
