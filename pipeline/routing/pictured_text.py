"""Text that a page shows and its layer lacks: in bitmaps, or drawn as outlines."""

from ...layout.drawings import Shape
from ...layout.geometry import Box
from ...layout.margins import LOGO_MARGIN
from ...layout.pixels.ink import Ink, InkText, gather_blocks, is_mostly_text
from ...layout.regions import Kind
from ...layout.text.page_text import PageText
from ...layout.text.vertical import DOWNWARDS
from ...layout.text.words import Word
from ..document.schema import Block

MAX_WORD_HEIGHT = 3  # in heights of a line of ink, for the word to be that ink and no watermark
# Ink in lines that the layer does not know: this much, and this share of the layer, makes a page a scan.
MIN_SCAN_CHARACTERS = 40
MIN_SCAN_RATIO = 0.5
# Less is a logo. In a page's margins a logo may be longer.
MIN_CHARACTERS = 20
MIN_MARGIN_CHARACTERS = 100
MIN_BITMAP_WIDTH = 60.0  # points
MIN_BITMAP_HEIGHT = 6.0  # points
MAX_OUTLINE_HEIGHT = 100.0  # points
MIN_OUTLINE_CURVES = 80  # about twenty letters


def artwork(layer: PageText) -> list[Box]:
    """Where text could be that is no part of the layer."""
    boxes = [b for b in layer.bitmaps if b.width >= MIN_BITMAP_WIDTH and b.height >= MIN_BITMAP_HEIGHT]
    curved: dict[Box, int] = {}  # how many curves each filled shape has
    for drawing in layer.drawings:
        curves = sum(segment.shape is Shape.CURVE for segment in drawing.segments)
        if drawing.is_filled and curves:
            curved[drawing.box] = curves
    outlines = [
        box for box, curves in curved.items() if box.height <= MAX_OUTLINE_HEIGHT or curves > box.height
    ]
    has_outlines = sum(curved[box] for box in outlines) >= MIN_OUTLINE_CURVES
    return [*boxes, Box.around(outlines)] if has_outlines else boxes


def is_scan(words: list[Word], ink: Ink) -> bool:
    """Whether the page has so much more writing than these words that it is better read whole."""
    if not words:
        return ink.extent is None or bool(ink.glyphs)  # otherwise it is a picture and nothing else
    unknown = sum(line.characters for line in _unknown(ink.long_lines, words))
    return unknown >= max(MIN_SCAN_CHARACTERS, MIN_SCAN_RATIO * sum(len(word.text) for word in words))


def pictured_text(words: list[Word], blocks: list[Block], ink: Ink, page: Box) -> list[InkText]:
    """The patches worth showing to the model. One that is in a figure has the figure's box."""
    lines = _unknown(ink.lines, words)
    patches = []
    for figure in (block.bbox for block in blocks if block.kind is Kind.FIGURE):
        inside = [line for line in lines if figure.contains_centre(line.box)]
        lines = [line for line in lines if not figure.contains_centre(line.box)]
        if is_mostly_text(figure, inside):
            patches.append(InkText(figure, sum(line.characters for line in inside), inside[0].glyph_height))
    unread = [block.bbox for block in blocks if block.kind is Kind.FORMULA]
    long_lines = set(ink.long_lines)
    prose = [
        line for line in lines if line in long_lines and not any(b.contains_centre(line.box) for b in unread)
    ]
    patches += [
        patch for patch in gather_blocks(lines) if any(patch.box.contains_centre(line.box) for line in prose)
    ]
    body = page._replace(y0=LOGO_MARGIN * page.height, y1=(1 - LOGO_MARGIN) * page.height)
    return [
        p
        for p in patches
        if p.characters >= (MIN_CHARACTERS if body.contains_centre(p.box) else MIN_MARGIN_CHARACTERS)
    ]


def _unknown(lines: list[InkText], words: list[Word]) -> list[InkText]:
    return [
        line
        for line in lines
        if not any(
            line.box.touches(w.box) and _line_height(w) <= MAX_WORD_HEIGHT * line.box.height for w in words
        )
    ]


def _line_height(word: Word) -> float:
    return word.box.width if word.angle == DOWNWARDS else word.box.height
