"""Correcting the layout model's figures. It goes by text, so it misses some and imagines others."""

import unicodedata

from ..drawings import clusters_of
from ..geometry import Box
from ..regions import Kind, Region
from ..text.page_text import PageText

MIN_FIGURE_SIDE = 36.0  # points; smaller ones are icons and rulings
MAX_RULING_THICKNESS = 2.0  # points
MAX_TEXT_SHARE = 0.1  # artwork with more of its area under text regions is a background or a frame
MAX_PAGE_SHARE = 0.9
MERGING_SHARE = 0.2  # of the smaller of two figures, inside the other
MAX_CLUSTERED_DRAWINGS = 5000  # clustering takes quadratic time
MIN_FORMULA_SIGNS = 0.05  # of the characters


def find_artwork(text: PageText) -> list[Box]:
    return text.bitmaps + _vector_pictures(text)


def with_figures(regions: list[Region], text: PageText, artwork: list[Box]) -> list[Region]:
    """`regions`, with a figure for each piece of artwork that stands by itself, and for nothing else."""
    page = text.box
    texts = [region for region in regions if region.kind is not Kind.FIGURE]
    figures = []
    for box in (region.box for region in regions if region.kind is Kind.FIGURE):
        # A bitmap that covers the whole box is its background.
        own_bitmaps = [bitmap for bitmap in text.bitmaps if box.overlap_ratio(bitmap) < 1]
        if _is_mathematics(box, text) and not _shows_artwork(box, own_bitmaps, text):
            texts.append(Region(Kind.FORMULA, box))
        elif _shows_artwork(box, text.bitmaps, text):  # other text is left without a region, as paragraphs
            figures.append(box)
    figures += [box for box in artwork if _stands_alone(box.clipped(page), texts, page)]
    return texts + [Region(Kind.FIGURE, box.clipped(page)) for box in _merged(figures)]


def _shows_artwork(box: Box, bitmaps: list[Box], text: PageText) -> bool:
    """A fraction's bar is no artwork, and nor is a panel that lies behind the whole box."""
    if any(map(box.touches, bitmaps)):
        return True
    shapes = (drawing.box for drawing in text.drawings if drawing.box.height > MAX_RULING_THICKNESS)
    return any(box.contains_centre(shape) and box.overlap_ratio(shape) < 1 for shape in shapes)


def _is_mathematics(box: Box, text: PageText) -> bool:
    words = (word for word in text.visible if word.box.touches(box))
    inside = "".join(glyph.text for word in words for glyph in word.glyphs if glyph.box.touches(box))
    signs = sum(unicodedata.category(character) == "Sm" for character in inside)
    return signs > MIN_FORMULA_SIGNS * len(inside)


def _vector_pictures(text: PageText) -> list[Box]:
    """Frames, rulings and panels are straight and upright. A picture has a part that is not."""
    shapes = [
        drawing.box
        for drawing in text.drawings
        if any(segment.is_slanted_or_curved(MAX_RULING_THICKNESS) for segment in drawing.segments)
    ]
    if not shapes or len(text.drawings) > MAX_CLUSTERED_DRAWINGS:
        return []
    return [
        cluster
        for cluster in clusters_of(text.drawings, text.box)
        if any(shape.area < cluster.area / 2 and cluster.contains_centre(shape) for shape in shapes)
    ]


def _stands_alone(box: Box, texts: list[Region], page: Box) -> bool:
    if min(box.width, box.height) < MIN_FIGURE_SIDE:
        return False
    if texts and page.overlap_ratio(box) > MAX_PAGE_SHARE:
        return False
    if any(text.kind is Kind.TABLE and text.box.contains_centre(box) for text in texts):
        return False
    return sum(box.overlap_ratio(text.box) for text in texts) <= MAX_TEXT_SHARE


def _merged(boxes: list[Box]) -> list[Box]:
    merged: list[Box] = []
    for box in boxes:
        while touching := [other for other in merged if _overlap(box, other)]:
            merged = [other for other in merged if other not in touching]
            box = Box.around([box, *touching])
        merged.append(box)
    return merged


def _overlap(first: Box, second: Box) -> bool:
    return first.mutual_overlap(second) > MERGING_SHARE
