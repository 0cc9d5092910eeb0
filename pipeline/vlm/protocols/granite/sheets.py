"""Laying parts of a page on sheets, since granite-docling is faithful only to what looks like a page."""

import math
from typing import NamedTuple

from PIL import Image

from .....layout.geometry import Box
from .....layout.pixels.raster import paper_colour
from ..interface import View
from .paper import on_clean_paper

TILE_PIXELS = 512
PAGE_TILES = 4
PAGE_PIXELS = PAGE_TILES * TILE_PIXELS
CLOSE_TYPE_PIXELS = 32.0  # a line's height, in the model's pixels
MAX_TYPE_PIXELS = 72.0  # a line's height, in the model's pixels
MAX_PAGE_ASPECT = 2.0
SHEET_MARGIN = 0.05  # of its long side
STACK_GAP = 2 * CLOSE_TYPE_PIXELS


class Stack(NamedTuple):
    """Several views down one sheet, each as large as it would be alone. Boxes are in the model's pixels."""

    views: list[View]
    sheet: Box
    places: list[Box]

    @classmethod
    def of(cls, views: list[View]) -> "Stack":
        sheets = [sheet_of(view) for view in views]
        places = []
        top = left = SHEET_MARGIN * PAGE_PIXELS
        for view, sheet in zip(views, sheets, strict=True):
            box = view.location.bbox.scaled(_scale(sheet))
            places.append(Box(left, top, left + box.width, top + box.height))
            top += box.height + STACK_GAP
        breadth = PAGE_PIXELS - TILE_PIXELS
        is_wide = any(sheet.width > sheet.height for sheet in sheets)
        return cls(
            views, Box(0, 0, PAGE_PIXELS, breadth) if is_wide else Box(0, 0, breadth, PAGE_PIXELS), places
        )

    @property
    def fits(self) -> bool:
        return self.places[-1].y1 <= self.sheet.y1 - SHEET_MARGIN * PAGE_PIXELS

    def drawn(self) -> Image.Image:
        parts = [on_clean_paper(view.image) for view in self.views]
        image = Image.new("RGB", (int(self.sheet.width), int(self.sheet.height)), paper_colour(parts[0]))
        for part, place in zip(parts, self.places, strict=True):
            _paste(part, place, image)
        return image


def shortest_sheet(box: Box) -> float:
    """The long side of the smallest sheet that holds the box inside its margins."""
    long = max(box.width, box.height)
    short = min(box.width, box.height)
    return max(long / (1 - 2 * SHEET_MARGIN), short / ((PAGE_TILES - 1) / PAGE_TILES - 2 * SHEET_MARGIN))


def sheet_of(view: View) -> Box:
    """The page that the model is shown: the view itself, or a sheet around it if it is no ordinary page."""
    box = view.location.bbox
    size = view.ink.type_size or 1.5 * view.ink.glyph_height
    long = max(box.width, box.height)
    short = min(box.width, box.height)
    if (
        view.is_whole_page
        and size / long * PAGE_PIXELS <= MAX_TYPE_PIXELS
        and long <= MAX_PAGE_ASPECT * short
    ):
        return box
    length = max(shortest_sheet(box), size / CLOSE_TYPE_PIXELS * PAGE_PIXELS)
    breadth = length * (PAGE_TILES - 1) / PAGE_TILES
    margin = SHEET_MARGIN * length
    width, height = (breadth, length) if box.width + 2 * margin <= breadth * 1.001 else (length, breadth)
    x = box.x0 - margin
    y = box.y0 - margin
    return Box(x, y, x + width, y + height)


def laid_on(sheet: Box, view: View) -> Image.Image:
    box = view.location.bbox
    part = on_clean_paper(view.image)
    if sheet == box:
        return part
    scale = _scale(sheet)
    image = Image.new("RGB", (round(sheet.width * scale), round(sheet.height * scale)), paper_colour(part))
    x = box.x0 - sheet.x0
    y = box.y0 - sheet.y0
    _paste(part, Box(x, y, x + box.width, y + box.height).scaled(scale), image)
    return image


def _scale(sheet: Box) -> float:
    return PAGE_PIXELS / max(sheet.width, sheet.height)


def _paste(part: Image.Image, place: Box, image: Image.Image) -> None:
    size = math.ceil(place.width), math.ceil(place.height)
    image.paste(part.resize(size, Image.Resampling.LANCZOS), (round(place.x0), round(place.y0)))
