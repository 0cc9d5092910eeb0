"""Cutting out the pictures that the Markdown links to."""

import io

from ..layout.pixels.raster import Raster
from ..layout.regions import Kind
from .document.schema import Block
from .output import image_path
from .routing.analysis import needs_structure

MARGIN = 2.0  # points
MAX_PNG_COLOURS = 8192  # more is a photograph, for which PNG is slow and large
JPEG_QUALITY = 90


def cut_figures(blocks: list[Block], raster: Raster) -> dict[str, bytes]:
    """Give each figure its picture, and likewise each formula or table that was not read."""
    images: dict[str, bytes] = {}
    for block in blocks:
        if block.kind is Kind.FIGURE or needs_structure(block) or not block.text:
            crop, file = raster.crop(block.bbox.grown(MARGIN)), io.BytesIO()
            is_photograph = crop.getcolors(MAX_PNG_COLOURS) is None
            crop.save(file, "JPEG" if is_photograph else "PNG", quality=JPEG_QUALITY)
            block.image = image_path(block.page, len(images) + 1, ".jpg" if is_photograph else ".png")
            images[block.image] = file.getvalue()
    return images
