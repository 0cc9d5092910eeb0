"""Pictures in a table. Each is painted over with a code, which the model copies into the picture's cell."""

import random
import re
from collections.abc import Container

from PIL import Image, ImageDraw, ImageFont, ImageStat

from .....layout.geometry import Box
from .....layout.regions import Kind
from ....document.schema import Block, CellPicture, Location, Span, plain_text
from ....document.spans import merged, sliced
from ...blocks import vlm_block
from ...verify.confidence import DISPUTED_CONFIDENCE
from .layout import LayoutRegion

CODE_CHARACTERS = "ACDGHKTWXYZ2345678"  # those that the model was trained on
CODE_LENGTH = 4
CODE_SHARE = 0.7  # of its picture's width and height, at most
MIN_CODE_SIZE = 4  # pixels
MAX_CODE_SIZE = 100
SURROUND = 3  # pixels around a picture that give its cell's colour
MIN_LIGHT_GREY = 128

_CODE = re.compile(rf"\s*\[\s*([{CODE_CHARACTERS}]{{{CODE_LENGTH}}})\s*\]")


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
        x0, y0, x1, y1 = map(round, Box(0, 0, *page.size).part(fractions))
        width = max(1, x1 - x0)
        height = max(1, y1 - y0)
        size = (height, width) if table.rotation in (90, 270) else (width, height)
        patch = _patch(f"[{code}]", size, _colour_around(page, Box(x0, y0, x1, y1)))
        page.paste(patch.rotate(-table.rotation, expand=True), (x0, y0))
    return page


def _colour_around(page: Image.Image, box: Box) -> tuple[int, ...]:
    surround = page.crop(box.grown(SURROUND))
    ring = Image.new("1", surround.size, 1)
    ring.paste(0, (SURROUND, SURROUND, surround.width - SURROUND, surround.height - SURROUND))
    return tuple(ImageStat.Stat(surround.convert("RGB"), ring).median)


def _patch(text: str, size: tuple[int, int], colour: tuple[int, ...]) -> Image.Image:
    patch = Image.new("RGB", size, colour)
    x0, y0, x1, y1 = ImageFont.load_default(MAX_CODE_SIZE).getbbox(text)
    scale = min(1, CODE_SHARE * patch.width / (x1 - x0), CODE_SHARE * patch.height / (y1 - y0))
    font = ImageFont.load_default(max(MIN_CODE_SIZE, scale * MAX_CODE_SIZE))
    is_light = ImageStat.Stat(patch.convert("L")).mean[0] >= MIN_LIGHT_GREY
    centre = patch.width / 2, patch.height / 2
    ImageDraw.Draw(patch).text(centre, text, "black" if is_light else "white", font, anchor="mm")
    return patch


def with_pictures(table: Block | None, places: list[Location]) -> list[Block]:
    """The table, mutated to have the pictures in its cells, and then as figures those that found no cell."""
    by_code = dict(zip(codes(len(places)), places, strict=True))
    figures = {code: vlm_block(Kind.FIGURE, place, 1) for code, place in by_code.items()}
    if not table:
        return list(figures.values())
    for cell in table.cells:
        found = _CODE.findall(plain_text(cell.spans))
        cell.pictures = [
            CellPicture(bbox=figures.pop(code).bbox) for code in found if code in figures
        ] or None
    for part in table.parts:
        part.spans = _without_codes(part.spans, by_code)
    if figures:  # a cell may hold a misread code
        table.confidence = min(table.confidence, DISPUTED_CONFIDENCE)
    return [table, *figures.values()]


def _without_codes(spans: list[Span], known: Container[str]) -> list[Span]:
    for match in reversed(list(_CODE.finditer(plain_text(spans)))):
        if match[1] in known:
            spans = merged([*sliced(spans, 0, match.start()), *sliced(spans, match.end())])
    return sliced(spans, 1) if plain_text(spans).startswith(" ") else spans
