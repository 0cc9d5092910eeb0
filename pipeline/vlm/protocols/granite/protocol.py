"""The protocol of granite-docling.

It cannot give layout alone, so its step one reads the whole page, and its step two reads crops. It is
faithful only on what looks like its training: a whole page with its margins, four tiles long. Given fewer
tiles or a bare strip of text it drops lines and invents others (docs/performance.md has the trials).
"""

import math
from dataclasses import replace
from functools import reduce

from .....layout.geometry import Box
from .....layout.pixels.ink import Ink
from .....layout.regions import Kind
from .....vlm_engine import Answer, Picture, Request, TileGrid
from .....vlm_engine.settings import ACCELERATOR_MODEL
from ....document.schema import Block, Location
from ....document.spans import continued
from ....text.scripts import is_written_in
from ...blocks import vlm_block
from ...verify.confidence import mean_confidence
from ..interface import Ask, Crop, View
from .doctags import crop_block, page_blocks
from .drafts import crop_draft, page_draft
from .paper import on_clean_paper
from .sheets import PAGE_PIXELS, PAGE_TILES, TILE_PIXELS, Stack, laid_on, sheet_of, shortest_sheet

PAGE_TASK = "Convert this page to docling."
CROP_TASKS = {Kind.FORMULA: "<formula>", Kind.TABLE: "Convert table to OTSL."}

# A glyph's height in the model's pixels. Body text on an A4 page comes to about 13.
MIN_GLYPH_PIXELS = 11.0
USUAL_GLYPH_PIXELS = 16.0
GLYPH_SHARE = 0.55  # of its line's height, at least: the parts of a Chinese character are smaller
# Likewise a line's, of which body text has about 23. A page of smaller type is cut into pieces.
MIN_TYPE_PIXELS = 15.0
PIECE_TYPE_PIXELS = 24.0
MAX_TILE_CHARACTERS = 450
# In long lines. The small type of a page with less than the first is a chart's.
MIN_CUT_CHARACTERS = 400
MAX_PAGE_CHARACTERS = 8000
MAX_PIECE_CHARACTERS = 3000
MAX_SQUEEZE = 1.1  # of a page's short side, to save a row of tiles: US Letter then has A4's grid

# An answer far longer than its ink has left the page.
SPARE_TOKENS = 400
MAX_TOKENS_PER_CHARACTER = 3

SCRIPTS = frozenset({"LATIN", "GREEK", "CJK", "HIRAGANA", "KATAKANA"})


class GraniteProtocol:
    stronger_model: str | None = ACCELERATOR_MODEL
    finds_layout = True

    def reads(self, text: str) -> bool:
        return is_written_in(text, SCRIPTS)

    def resolves(self, box: Box, ink: Ink, is_whole_page: bool) -> bool:
        prose = sum(line.characters for line in ink.long_lines)
        if not ink.type_size or prose < (MIN_CUT_CHARACTERS if is_whole_page else 1):
            return True
        long = max(box.width, box.height)
        if is_whole_page:
            return ink.type_size / long * PAGE_PIXELS >= MIN_TYPE_PIXELS and prose <= MAX_PAGE_CHARACTERS
        type_pixels = ink.type_size / shortest_sheet(box) * PAGE_PIXELS
        return type_pixels >= PIECE_TYPE_PIXELS and prose <= MAX_PIECE_CHARACTERS

    def read_pages(self, views: list[View], ask: Ask) -> list[list[Block]]:
        answers = ask([_page_request(view) for view in views])
        return [_page_blocks(v, answer) if answer else [] for v, answer in zip(views, answers, strict=True)]

    def read_crops(self, crops: list[Crop], ask: Ask) -> list[Block | None]:
        """Crops of text share sheets, since a sheet costs much the same however little is on it."""
        read = _read_groups(crops, _grouped(crops), ask)
        read |= _read_groups(crops, [[index] for index in range(len(crops)) if index not in read], ask)
        return [read[index] for index in range(len(crops))]


def _page_request(view: View) -> Request:
    sheet = sheet_of(view)
    picture = Picture(laid_on(sheet, view), page_grid(sheet, view))
    return Request.about(picture, PAGE_TASK, _token_limit([view]), _draft([view]))


def _page_blocks(view: View, answer: Answer) -> list[Block]:
    blocks = page_blocks(answer, Location(page=view.location.page, bbox=sheet_of(view)))
    blocks = [block for block in blocks if block.bbox.touches(view.location.bbox)]
    for block in blocks:
        block.locations = [Location(page=block.page, bbox=block.bbox.clipped(view.location.bbox))]
    return blocks


def _grouped(crops: list[Crop]) -> list[list[int]]:
    groups: list[list[int]] = []
    for index, crop in enumerate(crops):
        roomy = (group for group in groups if _can_share([crop, *(crops[other] for other in group)]))
        if group := next(roomy, None):
            group.append(index)
        else:
            groups.append([index])
    return groups


def _can_share(crops: list[Crop]) -> bool:
    is_text = not any(crop.kind in CROP_TASKS or crop.view.is_whole_page for crop in crops)
    is_light = sum(crop.view.ink.characters for crop in crops) <= MAX_PIECE_CHARACTERS
    return is_text and is_light and Stack.of([crop.view for crop in crops]).fits


def _read_groups(crops: list[Crop], groups: list[list[int]], ask: Ask) -> dict[int, Block | None]:
    """By index. A crop that shared a sheet and was not told apart from its neighbours is left out."""
    members = [[crops[index] for index in group] for group in groups]
    answers = ask([_crop_request(own[0]) if len(own) == 1 else _stack_request(own) for own in members])
    read: dict[int, Block | None] = {}
    for group, own, answer in zip(groups, members, answers, strict=True):
        ended = answer if answer and answer.finish_reason == "stop" else None
        if len(own) == 1:
            read[group[0]] = _crop_block(own[0], ended) if ended else None
        elif ended:
            read |= {
                index: block for index, block in zip(group, _stack_blocks(own, ended), strict=True) if block
            }
    return read


def _crop_request(crop: Crop) -> Request:
    view, kind = crop
    if kind not in CROP_TASKS:
        return _page_request(view)
    picture = Picture(on_clean_paper(view.image), crop_grid(view))
    draft = "".join(crop_draft(block) for block in view.draft if block.kind is kind)
    request = Request.about(picture, CROP_TASKS[kind], _token_limit([view]), draft)
    return replace(request, cut_loops=kind is not Kind.TABLE)  # its rows may really be all alike


def _crop_block(crop: Crop, answer: Answer) -> Block | None:
    if crop.kind in CROP_TASKS:
        return crop_block(answer, crop.kind, crop.view.location)
    return _as_one(_page_blocks(crop.view, answer), crop)


def _stack_request(crops: list[Crop]) -> Request:
    views = [crop.view for crop in crops]
    image = Stack.of(views).drawn()
    picture = Picture(image, TileGrid(image.height // TILE_PIXELS, image.width // TILE_PIXELS))
    return Request.about(picture, PAGE_TASK, _token_limit(views), _draft(views))


def _stack_blocks(crops: list[Crop], answer: Answer) -> list[Block | None]:
    stack = Stack.of([crop.view for crop in crops])
    blocks = page_blocks(answer, Location(page=crops[0].view.location.page, bbox=stack.sheet))
    by_place = [[block for block in blocks if block.bbox.touches(place)] for place in stack.places]
    astride = [block for block in blocks if sum(map(block.bbox.touches, stack.places)) > 1]
    return [
        None if any(block in astride for block in own) else _as_one(own, crop)
        for own, crop in zip(by_place, crops, strict=True)
    ]


def page_grid(sheet: Box, view: View) -> TileGrid:
    """Four tiles along the page. Across it, one fewer than the processor's own where the text allows."""
    long = max(sheet.width, sheet.height)
    short = min(sheet.width, sheet.height)
    exact = round(PAGE_TILES * short / long, 2)
    across = math.ceil(exact / MAX_SQUEEZE)
    is_too_small = 0 < view.ink.glyph_height / short * across * TILE_PIXELS < MIN_GLYPH_PIXELS
    if is_too_small or view.ink.characters > across * PAGE_TILES * MAX_TILE_CHARACTERS:
        across = math.ceil(exact)
    return TileGrid(PAGE_TILES, across) if sheet.height > sheet.width else TileGrid(across, PAGE_TILES)


def crop_grid(view: View) -> TileGrid:
    """As many tiles as give a formula's or a table's glyphs their usual size."""
    glyph = max(view.ink.glyph_height, GLYPH_SHARE * (view.ink.type_size or 0))
    box = view.location.bbox
    tiles_per_point = USUAL_GLYPH_PIXELS / glyph / TILE_PIXELS
    return TileGrid(*(min(PAGE_TILES, math.ceil(side * tiles_per_point)) for side in (box.height, box.width)))


def _as_one(blocks: list[Block], crop: Crop) -> Block | None:
    blocks = [block for block in blocks if block.spans]
    if not blocks or (crop.kind is Kind.CODE and len(blocks) > 1):
        return None
    joined = vlm_block(crop.kind, crop.view.location, mean_confidence(blocks))
    joined.spans = reduce(continued, (block.spans for block in blocks))
    return joined


def _draft(views: list[View]) -> str:
    return page_draft(block for view in views for block in view.draft)


def _token_limit(views: list[View]) -> int:
    return SPARE_TOKENS + MAX_TOKENS_PER_CHARACTER * sum(view.ink.characters for view in views)
