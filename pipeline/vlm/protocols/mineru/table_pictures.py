"""The pictures that MinerU2.5's layout finds in a table, and the codes that stand in for them."""

import random

from PIL import Image

from .....layout.geometry import Box
from .....layout.regions import Kind
from ....document.schema import Block, CellPicture, Location
from ...blocks import vlm_block
from ...verify.confidence import DISPUTED_CONFIDENCE
from ..picture_codes import paint_code, put_back
from .layout import LayoutRegion

CODE_CHARACTERS = "ACDGHKTWXYZ2345678"  # those that the model was trained on
CODE_LENGTH = 4


def codes(count: int) -> list[str]:
    """All different, and the same in every run."""
    generator = random.Random(0)
    found: dict[str, None] = {}
    while len(found) < count:
        found["".join(generator.choices(CODE_CHARACTERS, k=CODE_LENGTH))] = None
    return list(found)


def masked(page: Image.Image, table: LayoutRegion) -> Image.Image:
    """A copy of the page, with a code in place of each of the table's pictures."""
    page = page.copy()
    for code, fractions in zip(codes(len(table.pictures)), table.pictures, strict=True):
        paint_code(page, Box(0, 0, *page.size).part(fractions), code, table.rotation)
    return page


def with_pictures(table: Block | None, places: list[Location]) -> list[Block]:
    """The table, mutated to have the pictures in its cells, and then as figures those that found no cell."""
    by_code = dict(zip(codes(len(places)), places, strict=True))
    if not table:
        return [vlm_block(Kind.FIGURE, place, 1) for place in places]
    lost = put_back(table, {code: CellPicture(bbox=place.bbox) for code, place in by_code.items()})
    if lost:  # a cell may hold a misread code
        table.confidence = min(table.confidence, DISPUTED_CONFIDENCE)
    return [table, *(vlm_block(Kind.FIGURE, by_code[code], 1) for code in lost)]
