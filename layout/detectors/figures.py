"""Setting the layout model's figures right. It goes by text, so it misses some and imagines others."""

import unicodedata
from typing import Any

import pymupdf

from ..geometry import Box
from ..regions import Kind, Region

MIN_FIGURE_SIDE = 36.0  # points; smaller ones are icons and rules
MAX_RULE_THICKNESS = 2.0  # points
# Artwork with this much of its area under text regions is a background or a frame.
MAX_TEXT_SHARE = 0.1
MAX_PAGE_SHARE = 0.9
MERGING_SHARE = 0.2  # of the smaller of two figures, inside the other
MAX_CLUSTERED_PATHS = 5000  # clustering takes quadratic time
MIN_FORMULA_SIGNS = 0.05  # of the characters

Path = dict[str, Any]  # as `get_drawings` gives it


def find_artwork(sheet: pymupdf.Page, bitmaps: list[Box], paths: list[Path]) -> list[Box]:
    return bitmaps + _drawings(sheet, paths)


def with_figures(
    regions: list[Region], sheet: pymupdf.Page, bitmaps: list[Box], paths: list[Path], artwork: list[Box]
) -> list[Region]:
    """`regions`, with a figure for each piece of artwork that stands by itself, and for nothing else."""
    page = Box(*sheet.rect)
    texts = [region for region in regions if region.kind is not Kind.FIGURE]
    figures = []
    for box in (region.box for region in regions if region.kind is Kind.FIGURE):
        own_bitmaps = [
            bitmap for bitmap in bitmaps if box.overlap_ratio(bitmap) < 1
        ]  # the others lie behind it
        if _is_mathematics(sheet.get_textbox(box)) and not _shows_artwork(box, own_bitmaps, paths):
            texts.append(Region(Kind.FORMULA, box))
        elif _shows_artwork(box, bitmaps, paths):  # other text is left without a region, as paragraphs
            figures.append(box)
    figures += [box for box in artwork if _stands_alone(box.clipped(page), texts, page)]
    return texts + [Region(Kind.FIGURE, box.clipped(page)) for box in _merged(figures)]


def _shows_artwork(box: Box, bitmaps: list[Box], paths: list[Path]) -> bool:
    """A fraction's bar is no artwork, and nor is a panel that lies behind the whole box."""
    shapes = (Box(*path["rect"]) for path in paths)
    return any(map(box.touches, bitmaps)) or any(
        shape.height > MAX_RULE_THICKNESS and box.contains_centre(shape) and box.overlap_ratio(shape) < 1
        for shape in shapes
    )


def _is_mathematics(text: str) -> bool:
    return sum(unicodedata.category(letter) == "Sm" for letter in text) > MIN_FORMULA_SIGNS * len(
        "".join(text.split())
    )


def _drawings(sheet: pymupdf.Page, paths: list[Path]) -> list[Box]:
    """Frames, rules and panels are straight and upright. A drawing has a part that is not."""
    shapes = [Box(*path["rect"]) for path in paths if any(map(_is_slanted_or_curved, path["items"]))]
    if not shapes or len(paths) > MAX_CLUSTERED_PATHS:
        return []
    clusters = [Box(*rect) for rect in sheet.cluster_drawings(drawings=paths)]
    return [
        box
        for box in clusters
        if any(shape.area < box.area / 2 and box.contains_centre(shape) for shape in shapes)
    ]


def _is_slanted_or_curved(item: tuple[Any, ...]) -> bool:
    if item[0] == "l":
        return bool(min(abs(item[1].x - item[2].x), abs(item[1].y - item[2].y)) > MAX_RULE_THICKNESS)
    return bool(item[0] == "c")


def _stands_alone(box: Box, texts: list[Region], page: Box) -> bool:
    if min(box.width, box.height) < MIN_FIGURE_SIDE or (texts and page.overlap_ratio(box) > MAX_PAGE_SHARE):
        return False
    if any(text.kind is Kind.TABLE and text.box.contains_centre(box) for text in texts):
        return False
    return sum(box.overlap_ratio(text.box) for text in texts) <= MAX_TEXT_SHARE


def _merged(boxes: list[Box]) -> list[Box]:
    merged: list[Box] = []
    for box in boxes:
        while touching := [
            b for b in merged if max(b.overlap_ratio(box), box.overlap_ratio(b)) > MERGING_SHARE
        ]:
            merged = [other for other in merged if other not in touching]
            box = Box.around([box, *touching])
        merged.append(box)
    return merged
