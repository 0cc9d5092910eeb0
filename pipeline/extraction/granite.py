"""The protocol of granite-docling.

It cannot give layout alone, so its step one reads the whole page, and its step two reads crops. It is
faithful only on what looks like its training: a whole page with its margins, four tiles long. Given fewer
tiles or a bare strip of text it drops lines and invents others (docs/performance.md has the trials).
"""

import math
from dataclasses import replace
from functools import reduce

from PIL import Image

from ...layout.geometry import Box
from ...layout.ink import Ink
from ...layout.regions import Kind
from ...vlm_engine import DRAFT_GAP, Answer, Picture, Request, TileGrid
from ...vlm_engine.settings import ACCELERATOR_MODEL
from ..pages.raster import paper_colour
from ..schema import Block, Location
from ..spans import continued
from .confidence import mean_confidence
from .doctags import crop_block, page_blocks
from .paper import on_clean_paper
from .reader import Ask, View

PAGE_TASK = "Convert this page to docling."
CROP_TASKS = {Kind.FORMULA: "<formula>", Kind.TABLE: "Convert table to OTSL."}

TILE_PIXELS, PAGE_TILES = 512, 4
PAGE_PIXELS = PAGE_TILES * TILE_PIXELS
# A glyph's height in the model's pixels. Body text on an A4 page comes to about 13.
MIN_GLYPH_PIXELS, USUAL_GLYPH_PIXELS = 11.0, 16.0
GLYPH_SHARE = 0.55  # of its line's height, at least: the parts of a Chinese character are smaller
# Likewise a line's, of which body text has about 23. A page of smaller type is cut into pieces.
MIN_TYPE_PIXELS, PIECE_TYPE_PIXELS, CLOSE_TYPE_PIXELS, MAX_TYPE_PIXELS = 15.0, 24.0, 32.0, 72.0
MAX_TILE_CHARACTERS = 450
# In long lines. The small type of a page with less than the first is a chart's.
MIN_CUT_CHARACTERS, MAX_PAGE_CHARACTERS, MAX_PIECE_CHARACTERS = 400, 8000, 3000
MAX_SQUEEZE = 1.1  # of a page's short side, to save a row of tiles: US Letter then has A4's grid
MAX_PAGE_ASPECT = 2.0
SHEET_MARGIN = 0.05  # of the long side of the sheet that a part of a page is laid on

# An answer far longer than its ink has left the page.
SPARE_TOKENS, MAX_TOKENS_PER_CHARACTER = 400, 3


class GraniteReader:
    stronger_model: str | None = ACCELERATOR_MODEL

    def resolves(self, box: Box, ink: Ink, is_whole_page: bool) -> bool:
        prose = sum(line.characters for line in ink.long_lines)
        if not ink.type_size or prose < (MIN_CUT_CHARACTERS if is_whole_page else 1):
            return True
        long = max(box.width, box.height)
        if is_whole_page:
            return ink.type_size / long * PAGE_PIXELS >= MIN_TYPE_PIXELS and prose <= MAX_PAGE_CHARACTERS
        type_pixels = ink.type_size / _shortest_sheet(box) * PAGE_PIXELS
        return type_pixels >= PIECE_TYPE_PIXELS and prose <= MAX_PIECE_CHARACTERS

    def read_pages(self, views: list[View], ask: Ask) -> list[list[Block]]:
        answers = ask([self.page_request(view) for view in views])
        return [
            self.page_blocks(v, answer) if answer else [] for v, answer in zip(views, answers, strict=True)
        ]

    def page_request(self, view: View) -> Request:
        sheet = _sheet(view)
        picture = Picture(_laid_on(sheet, view), page_grid(sheet, view))
        draft = "".join(DRAFT_GAP + passage.text for passage in view.passages)
        return Request.about(picture, PAGE_TASK, _token_limit(view), draft)

    def page_blocks(self, view: View, answer: Answer) -> list[Block]:
        blocks = page_blocks(answer, Location(page=view.location.page, bbox=_sheet(view)))
        blocks = [block for block in blocks if block.bbox.touches(view.location.bbox)]
        for block in blocks:
            block.locations = [Location(page=block.page, bbox=block.bbox.clipped(view.location.bbox))]
        return blocks

    def crop_request(self, view: View, kind: Kind) -> Request:
        if kind not in CROP_TASKS:
            return self.page_request(view)
        picture = Picture(on_clean_paper(view.image), crop_grid(view))
        request = Request.about(picture, CROP_TASKS[kind], _token_limit(view))
        return replace(request, cut_loops=kind is not Kind.TABLE)  # its rows may really be all alike

    def crop_block(self, view: View, kind: Kind, answer: Answer) -> Block | None:
        if answer.finish_reason != "stop":
            return None
        if kind in CROP_TASKS:
            return crop_block(answer, kind, view.location)
        return _as_one([block for block in self.page_blocks(view, answer) if block.spans], kind, view)


def page_grid(sheet: Box, view: View) -> TileGrid:
    """Four tiles along the page. Across it, one fewer than the processor's own where the text allows."""
    long, short = max(sheet.width, sheet.height), min(sheet.width, sheet.height)
    exact = round(PAGE_TILES * short / long, 2)
    across = math.ceil(exact / MAX_SQUEEZE)
    is_too_small = 0 < view.ink.glyph_height / short * across * TILE_PIXELS < MIN_GLYPH_PIXELS
    if is_too_small or view.ink.characters > across * PAGE_TILES * MAX_TILE_CHARACTERS:
        across = math.ceil(exact)
    return TileGrid(PAGE_TILES, across) if sheet.height > sheet.width else TileGrid(across, PAGE_TILES)


def crop_grid(view: View) -> TileGrid:
    """As many tiles as give a formula's or a table's glyphs their usual size."""
    glyph = max(view.ink.glyph_height, GLYPH_SHARE * (view.ink.type_size or 0))
    box, tiles_per_point = view.location.bbox, USUAL_GLYPH_PIXELS / glyph / TILE_PIXELS
    return TileGrid(*(min(PAGE_TILES, math.ceil(side * tiles_per_point)) for side in (box.height, box.width)))


def _as_one(blocks: list[Block], kind: Kind, view: View) -> Block | None:
    if not blocks or (kind is Kind.CODE and len(blocks) > 1):
        return None
    spans = reduce(continued, (block.spans for block in blocks))
    return Block(
        kind=kind, source="model", confidence=mean_confidence(blocks), locations=[view.location], spans=spans
    )


def _shortest_sheet(box: Box) -> float:
    """The long side of the smallest sheet that holds the box inside its margins."""
    long, short = max(box.width, box.height), min(box.width, box.height)
    return max(long / (1 - 2 * SHEET_MARGIN), short / ((PAGE_TILES - 1) / PAGE_TILES - 2 * SHEET_MARGIN))


def _sheet(view: View) -> Box:
    """The page that the model is shown: the view itself, or a sheet around it if it is no ordinary page."""
    box, size = view.location.bbox, view.ink.type_size or 1.5 * view.ink.glyph_height
    long, short = max(box.width, box.height), min(box.width, box.height)
    if (
        view.is_whole_page
        and size / long * PAGE_PIXELS <= MAX_TYPE_PIXELS
        and long <= MAX_PAGE_ASPECT * short
    ):
        return box
    length = max(_shortest_sheet(box), size / CLOSE_TYPE_PIXELS * PAGE_PIXELS)
    breadth, margin = length * (PAGE_TILES - 1) / PAGE_TILES, SHEET_MARGIN * length
    width, height = (breadth, length) if box.width + 2 * margin <= breadth * 1.001 else (length, breadth)
    x, y = box.x0 - margin, box.y0 - margin
    return Box(x, y, x + width, y + height)


def _laid_on(sheet: Box, view: View) -> Image.Image:
    box, part = view.location.bbox, on_clean_paper(view.image)
    if sheet == box:
        return part
    scale = PAGE_PIXELS / max(sheet.width, sheet.height)
    image = Image.new("RGB", (round(sheet.width * scale), round(sheet.height * scale)), paper_colour(part))
    size = math.ceil(box.width * scale), math.ceil(box.height * scale)
    corner = round((box.x0 - sheet.x0) * scale), round((box.y0 - sheet.y0) * scale)
    image.paste(part.resize(size, Image.Resampling.LANCZOS), corner)
    return image


def _token_limit(view: View) -> int:
    return SPARE_TOKENS + MAX_TOKENS_PER_CHARACTER * view.ink.characters
