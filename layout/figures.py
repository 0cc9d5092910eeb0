"""Figures that the layout model passes over, as it goes by text: bitmaps and drawings."""

import pymupdf

from .geometry import Box
from .regions import Kind, Region

MIN_FIGURE_SIDE = 36.0  # points; smaller ones are icons and rules
# Artwork with this much of its area under text regions is a background or a frame.
MAX_TEXT_SHARE = 0.1
MAX_PAGE_SHARE = 0.9
MERGING_SHARE = 0.2  # of the smaller of two figures, inside the other
MAX_CLUSTERED_PATHS = 5000  # clustering takes quadratic time


def with_figures(regions: list[Region], sheet: pymupdf.Page) -> list[Region]:
    """`regions`, plus a figure for each piece of artwork that stands by itself."""
    page = Box(*sheet.rect)
    others = [region for region in regions if region.kind is not Kind.FIGURE]
    figures = [region.box for region in regions if region.kind is Kind.FIGURE]
    figures += [box for box in _artwork(sheet) if _stands_alone(box.clipped(page), others, page)]
    return others + [Region(Kind.FIGURE, box.clipped(page)) for box in _merged(figures)]


def _artwork(sheet: pymupdf.Page) -> list[Box]:
    bitmaps = [Box(*image["bbox"]) for image in sheet.get_image_info()]
    paths = sheet.get_drawings()
    if len(paths) > MAX_CLUSTERED_PATHS:
        return bitmaps
    # Frames, rules and shaded panels are all straight and upright; a drawing has something that is not.
    shapes = [Box(*path["rect"]) for path in paths if any(map(_is_slanted_or_curved, path["items"]))]
    clusters = [Box(*rect) for rect in sheet.cluster_drawings(drawings=paths)] if shapes else []
    return bitmaps + [
        box for box in clusters if any(shape.area < box.area / 2 and box.holds(shape) for shape in shapes)
    ]


def _is_slanted_or_curved(item: tuple[str, pymupdf.Point, pymupdf.Point]) -> bool:
    return item[0] == "c" or (
        item[0] == "l" and min(abs(item[1].x - item[2].x), abs(item[1].y - item[2].y)) > 1
    )


def _stands_alone(box: Box, texts: list[Region], page: Box) -> bool:
    if min(box.width, box.height) < MIN_FIGURE_SIDE or (texts and page.share_in(box) > MAX_PAGE_SHARE):
        return False
    if any(text.kind is Kind.TABLE and text.box.holds(box) for text in texts):
        return False
    return sum(box.share_in(text.box) for text in texts) <= MAX_TEXT_SHARE


def _merged(boxes: list[Box]) -> list[Box]:
    merged: list[Box] = []
    for box in boxes:
        while touching := [b for b in merged if max(b.share_in(box), box.share_in(b)) > MERGING_SHARE]:
            merged = [other for other in merged if other not in touching]
            box = Box.around([box, *touching])
        merged.append(box)
    return merged
