"""The protocol of granite-docling.

It cannot give layout alone, so its step one reads the whole page, and its step two reads crops. It is
faithful only on what looks like its training: a whole page with its margins, four tiles long. Given fewer
tiles or a bare strip of text it drops lines and invents others (docs/performance.md has the trials).
"""

import math

from PIL import Image, ImageStat

from ...layout.geometry import Box
from ...layout.regions import Kind
from ...vlm_engine import DRAFT_GAP, Answer, Picture, Request, TileGrid
from ..pages.survey import Passage
from ..schema import Block, Location
from .doctags import crop_block, page_blocks
from .reader import Ask, View

PAGE_TASK = "Convert this page to docling."
CROP_TASKS = {Kind.FORMULA: "<formula>", Kind.TABLE: "Convert table to OTSL."}

TILE_PIXELS, PAGE_TILES = 512, 4
# A glyph's height in the model's pixels. Body text on an A4 page comes to about 13.
MIN_GLYPH_PIXELS, USUAL_GLYPH_PIXELS, MAX_GLYPH_PIXELS = 11.0, 16.0, 48.0
MAX_TILE_CHARACTERS = 450
MAX_SQUEEZE = 1.1  # of a page's short side, to save a row of tiles: US Letter then has A4's grid
MAX_PAGE_ASPECT = 2.0
SHEET_MARGIN = 0.06  # of the long side of the sheet that a snippet is laid on

# An answer far longer than its ink has left the page.
SPARE_TOKENS, MAX_TOKENS_PER_CHARACTER = 400, 4


class GraniteReader:
    def read_page(self, view: View, passages: list[Passage], ask: Ask) -> list[Block]:
        (answer,) = ask([self.page_request(view, [passage.text for passage in passages])])
        return self.page_blocks(view, answer) if answer else []

    def page_request(self, view: View, passages: list[str]) -> Request:
        sheet = _sheet(view)
        picture = Picture(_laid_on(sheet, view), page_grid(sheet, view))
        draft = "".join(DRAFT_GAP + passage for passage in passages)
        return Request.about(picture, PAGE_TASK, _token_limit(view), draft)

    def page_blocks(self, view: View, answer: Answer) -> list[Block]:
        blocks = page_blocks(answer, Location(page=view.location.page, bbox=_sheet(view)))
        for block in blocks:
            block.locations = [Location(page=block.page, bbox=block.bbox.clipped(view.location.bbox))]
        return [block for block in blocks if view.location.bbox.holds(block.bbox)]

    def crop_request(self, view: View, kind: Kind) -> Request:
        return Request.about(Picture(view.image, crop_grid(view)), CROP_TASKS[kind], _token_limit(view))

    def crop_block(self, view: View, kind: Kind, answer: Answer) -> Block | None:
        return crop_block(answer, kind, view.location) if answer.finish_reason == "stop" else None


def page_grid(sheet: Box, view: View) -> TileGrid:
    """Four tiles along the page. Across it, one fewer than the processor's own where the text allows."""
    long, short = max(sheet.width, sheet.height), min(sheet.width, sheet.height)
    exact = PAGE_TILES * short / long
    across = math.ceil(exact / MAX_SQUEEZE)
    is_too_small = view.writing.glyph_height / short * across * TILE_PIXELS < MIN_GLYPH_PIXELS
    if is_too_small or view.writing.characters > across * PAGE_TILES * MAX_TILE_CHARACTERS:
        across = math.ceil(exact)
    return TileGrid(PAGE_TILES, across) if sheet.height > sheet.width else TileGrid(across, PAGE_TILES)


def crop_grid(view: View) -> TileGrid:
    """As many tiles as give a formula's or a table's glyphs their usual size."""
    box, tiles_per_point = view.location.bbox, USUAL_GLYPH_PIXELS / view.writing.glyph_height / TILE_PIXELS
    return TileGrid(*(min(PAGE_TILES, math.ceil(side * tiles_per_point)) for side in (box.height, box.width)))


def _sheet(view: View) -> Box:
    """The page that the model is shown: the view itself, or a sheet around it if it is a mere snippet."""
    box, glyph = view.location.bbox, view.writing.glyph_height
    long, short = max(box.width, box.height), min(box.width, box.height)
    page_pixels = PAGE_TILES * TILE_PIXELS
    has_page_type = not view.writing.characters or glyph / long * page_pixels <= MAX_GLYPH_PIXELS
    if has_page_type and long <= MAX_PAGE_ASPECT * short:
        return box
    usual = glyph / USUAL_GLYPH_PIXELS * page_pixels if view.writing.characters else 0
    length = max(long / (1 - 2 * SHEET_MARGIN), usual)
    breadth, margin = length * (PAGE_TILES - 1) / PAGE_TILES, SHEET_MARGIN * length
    width, height = (breadth, length) if box.width + 2 * margin <= breadth else (length, breadth)
    x, y = box.x0 - margin, box.y0 - margin
    return Box.around([box, Box(x, y, x + width, y + height)])


def _laid_on(sheet: Box, view: View) -> Image.Image:
    box = view.location.bbox
    if sheet == box:
        return view.image
    scale = PAGE_TILES * TILE_PIXELS / max(sheet.width, sheet.height)
    paper = tuple(ImageStat.Stat(view.image).median)
    image = Image.new("RGB", (round(sheet.width * scale), round(sheet.height * scale)), paper)
    size = math.ceil(box.width * scale), math.ceil(box.height * scale)
    corner = round((box.x0 - sheet.x0) * scale), round((box.y0 - sheet.y0) * scale)
    image.paste(view.image.resize(size, Image.Resampling.LANCZOS), corner)
    return image


def _token_limit(view: View) -> int:
    return SPARE_TOKENS + MAX_TOKENS_PER_CHARACTER * view.writing.characters
