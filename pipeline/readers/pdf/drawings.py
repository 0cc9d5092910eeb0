"""A PDF page's vector graphics."""

from typing import Any

import pymupdf

from ....layout.drawings import Drawing, Segment, Shape
from ....layout.geometry import Box
from .operations import Operation

MAX_MASK_THICKNESS = 2.0  # points
BLACK = (0.0, 0.0, 0.0)


def read_drawings(page: pymupdf.Page, operations: list[Operation]) -> list[Drawing]:
    return [_drawing(path) for path in page.get_cdrawings()] + _masked_rulings(page, operations)


def ruling(box: Box) -> Drawing:
    return Drawing(box, [Segment(Shape.RECTANGLE, box)], is_filled=True, fill=BLACK)


def is_one_pixel_mask(image: dict[str, Any]) -> bool:
    return bool(image["width"] == image["height"] == image["bpc"] == 1 and not image["colorspace"])


def _masked_rulings(page: pymupdf.Page, operations: list[Operation]) -> list[Drawing]:
    """dvips paints each ruling, and each fraction's bar, as an image mask of one pixel."""
    if not any(operation.name == "fill-imgmask" for operation in operations):
        return []
    boxes = [Box(*image["bbox"]) for image in page.get_image_info() if is_one_pixel_mask(image)]
    return [ruling(box) for box in boxes if min(box.width, box.height) <= MAX_MASK_THICKNESS]


def _drawing(path: dict[str, Any]) -> Drawing:
    return Drawing(
        box=Box(*path["rect"]),
        segments=[_segment(*item) for item in path["items"]],
        is_stroked="s" in path["type"],
        is_filled="f" in path["type"],
        fill=_fill(path),
    )


def _fill(path: dict[str, Any]) -> tuple[float, ...] | None:
    """As it looks on white paper."""
    opacity = path.get("fill_opacity", 1)
    if not path.get("fill") or not opacity:
        return None
    return tuple(1 - opacity * (1 - channel) for channel in path["fill"])


def _segment(operator: str, *operands: Any) -> Segment:
    if operator == "re":
        return Segment(Shape.RECTANGLE, Box.between(*operands[0]))
    if operator == "qu":
        quad = pymupdf.Quad(operands[0])
        return Segment(Shape.RIGHT_QUAD if quad.is_rectangular else Shape.OTHER_QUAD, Box(*quad.rect))
    return Segment(Shape.LINE if operator == "l" else Shape.CURVE, Box.between(*operands[0], *operands[-1]))
