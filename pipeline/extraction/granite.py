"""The protocol of granite-docling.

It cannot give layout alone, so its step one reads the whole page, and its step two reads crops.
"""

import math
from itertools import product

from ...layout.regions import Kind
from ...vlm_engine import DRAFT_GAP, Answer, Picture, Request, TileGrid
from ..schema import Block
from .doctags import crop_block, page_blocks
from .reader import View

PAGE_TASK = "Convert this page to docling."
CROP_TASKS = {Kind.FORMULA: "<formula>", Kind.TABLE: "Convert table to OTSL."}

TILE_PIXELS, MAX_TILES_A_SIDE = 512, 4
# With fewer pixels or more text than this in a tile, the model stops reading and starts inventing.
MIN_GLYPH_PIXELS = 9.0
MAX_TILE_CHARACTERS = 400
MAX_STRETCH = 1.6  # of a page, in filling its tiles; crops of one formula bear more

# An answer far longer than its ink has left the page.
SPARE_TOKENS, MAX_TOKENS_PER_CHARACTER = 400, 4


class GraniteReader:
    def page_request(self, view: View, passages: list[str]) -> Request:
        draft = "".join(DRAFT_GAP + passage for passage in passages)
        return Request.about(Picture(view.image, choose_grid(view)), PAGE_TASK, _token_limit(view), draft)

    def page_blocks(self, view: View, answer: Answer) -> list[Block]:
        return page_blocks(answer, view.location)

    def crop_request(self, view: View, kind: Kind, passages: list[str]) -> Request:
        if kind not in CROP_TASKS:
            return self.page_request(view, passages)
        return Request.about(Picture(view.image, choose_grid(view)), CROP_TASKS[kind], _token_limit(view))

    def crop_blocks(self, view: View, kind: Kind, answer: Answer) -> list[Block]:
        if kind not in CROP_TASKS:
            return self.page_blocks(view, answer)
        block = crop_block(answer, kind, view.location) if answer.finish_reason == "stop" else None
        return [block] if block else []


def choose_grid(view: View) -> TileGrid:
    """The fewest tiles that resolve the text. Each one costs as much as hundreds of decoded tokens."""
    box, writing = view.location.bbox, view.writing
    tiles_per_point = MIN_GLYPH_PIXELS / max(writing.glyph_height, 1e-3) / TILE_PIXELS
    most = MAX_TILES_A_SIDE
    least_rows, least_columns = (min(most, round(side * tiles_per_point)) for side in (box.height, box.width))
    least_tiles = min(most * most, writing.characters / MAX_TILE_CHARACTERS)
    grids = [
        TileGrid(rows, columns)
        for rows, columns in product(range(1, most + 1), repeat=2)
        if rows >= least_rows and columns >= least_columns and rows * columns >= least_tiles
    ]

    def stretch(grid: TileGrid) -> float:
        return abs(math.log(max(box.width, 1) / grid.columns / (max(box.height, 1) / grid.rows)))

    return min(grids, key=lambda grid: (grid.rows * grid.columns, stretch(grid)))


def _token_limit(view: View) -> int:
    return SPARE_TOKENS + MAX_TOKENS_PER_CHARACTER * view.writing.characters
