"""The image of one region, as PaddleOCR-VL's own pipeline would show it."""

import math

from PIL import Image, ImageDraw, ImageOps

from .....layout.geometry import Box
from .....layout.pixels.raster import Raster, paper_colour
from ....document.schema import Block, CellPicture
from ..interface import View
from ..picture_codes import paint_code

MARGIN = 0.15  # in type sizes: our boxes are tighter than those of its own detector
MIN_INSIDE_SHARE = 0.7  # of a region, in a larger one, for it to be hidden from that one's crop
MAX_ASPECT = 150  # the model refuses over 200
MAX_INK_LEVEL = 200  # of 255, once the crop's contrast is stretched
CODE_DIGITS = "2345678"  # 0, 1 and 9 look like letters


def region_crop(view: View, region: Block, regions: list[Block]) -> Image.Image:
    """Without the regions that it runs around. A code stands in for each picture in a table."""
    box = region.bbox.grown(MARGIN * (view.ink.type_size or 0)).clipped(view.location.bbox)
    scale = view.image.width / view.location.bbox.width

    def in_pixels(part: Box, whole: Box) -> Box:
        return Box(part.x0 - whole.x0, part.y0 - whole.y0, part.x1 - whole.x0, part.y1 - whole.y0).scaled(
            scale
        )

    crop = Raster(view.image, 1).crop(in_pixels(box, view.location.bbox)).convert("RGB")
    paper = paper_colour(crop)
    pen = ImageDraw.Draw(crop)
    for other in (other.bbox for other in regions):
        if other.area < region.bbox.area and other.overlap_ratio(region.bbox) >= MIN_INSIDE_SHARE:
            pen.rectangle(in_pixels(other, box), paper)
    for code, picture in coded_pictures(region).items():
        paint_code(crop, in_pixels(picture.bbox, box), code)
    return crop


def coded_pictures(table: Block) -> dict[str, CellPicture]:
    return {f"F{_code_number(index)}": picture for index, picture in enumerate(table.cell_pictures)}


def _code_number(index: int) -> str:
    """Of two digits or more, since a table may well cite an "[F2]" of its own."""
    higher, last = divmod(index, len(CODE_DIGITS))
    start = CODE_DIGITS[higher] if higher < len(CODE_DIGITS) else _code_number(higher - len(CODE_DIGITS))
    return start + CODE_DIGITS[last]


def trimmed(crop: Image.Image) -> Image.Image:
    """Without its blank margins."""
    ink = ImageOps.autocontrast(crop.convert("L")).point(lambda level: 255 * (level <= MAX_INK_LEVEL))
    return crop.crop(ink.getbbox())


def fitted(crop: Image.Image) -> Image.Image:
    """A sliver is padded to a shape that the model takes."""
    padding = math.ceil((max(crop.size) / MAX_ASPECT - min(crop.size)) / 2)
    return ImageOps.expand(crop, padding, "white") if padding > 0 else crop
