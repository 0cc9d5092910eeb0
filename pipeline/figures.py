"""Cutting out the pictures that the Markdown links to."""

import io

from PIL.Image import Image

from ..layout.geometry import Box
from ..layout.pixels.raster import Raster
from ..layout.regions import Kind
from .document.image_paths import image_path
from .document.schema import Block

MARGIN = 2.0  # points
MAX_PNG_COLOURS = 8192  # more is a photograph, for which PNG is slow and large
JPEG_QUALITY = 90
PNG_COMPRESSION = 3  # of 9; on drawn figures the usual 6 takes nearly twice as long, for much the same size


def cut_figures(blocks: list[Block], raster: Raster) -> dict[str, bytes]:
    """The images, by path. Sets `image` on figures, pictures in cells, and unread formulas and tables."""
    images: dict[str, bytes] = {}

    def cut(box: Box, page: int) -> str:
        suffix, content = _encoded(raster.crop(box))
        path = image_path(page, len(images) + 1, suffix)
        images[path] = content
        return path

    for block in blocks:
        if block.kind is Kind.FIGURE or block.needs_structure or not block.text:
            block.image = cut(block.bbox.grown(MARGIN), block.page)
        for picture in block.cell_pictures:  # a margin would show the cell's rulings
            picture.image = cut(picture.bbox, block.page)
    return images


def _encoded(image: Image) -> tuple[str, bytes]:
    is_photograph = image.getcolors(MAX_PNG_COLOURS) is None
    file = io.BytesIO()
    image.save(file, "JPEG" if is_photograph else "PNG", quality=JPEG_QUALITY, compress_level=PNG_COMPRESSION)
    return ".jpg" if is_photograph else ".png", file.getvalue()
