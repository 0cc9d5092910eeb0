"""Pictures in a table. Each is painted over with a code, which the model copies into the picture's cell."""

import re
from collections.abc import Container

from PIL import Image, ImageDraw, ImageFont, ImageStat

from ....layout.geometry import Box
from ...document.schema import Block, CellPicture, Span, plain_text
from ...document.spans import merged, sliced

CODE_SHARE = 0.7  # of its picture's width and height, at most
MIN_CODE_SIZE = 4  # pixels
MAX_CODE_SIZE = 100
SURROUND = 3  # pixels around a picture that give its cell's colour
MIN_LIGHT_GREY = 128

_CODE = re.compile(r"\s*\[\s*(\w+)\s*\]")


def paint_code(image: Image.Image, picture: Box, code: str, rotation: int = 0) -> None:
    """Over the picture, in brackets. It stands upright once the image is rotated by `rotation`."""
    x0, y0, x1, y1 = map(round, picture)
    width = max(1, x1 - x0)
    height = max(1, y1 - y0)
    size = (height, width) if rotation in (90, 270) else (width, height)
    patch = _patch(f"[{code}]", size, _colour_around(image, Box(x0, y0, x1, y1)))
    image.paste(patch.rotate(-rotation, expand=True), (x0, y0))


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


def codes_in(spans: list[Span]) -> list[str]:
    return _CODE.findall(plain_text(spans))


def put_back(table: Block, pictures: dict[str, CellPicture]) -> list[str]:
    """Mutates the table: each picture takes the place of its code. Returns the codes that no cell has."""
    lost = dict(pictures)
    for cell in table.cells:
        cell.pictures = [lost.pop(code).model_copy() for code in codes_in(cell.spans) if code in lost] or None
    for part in table.parts if pictures else ():
        part.spans = _without_codes(part.spans, pictures)
    return list(lost)


def _without_codes(spans: list[Span], known: Container[str]) -> list[Span]:
    for match in reversed(list(_CODE.finditer(plain_text(spans)))):
        if match[1] in known:
            spans = merged([*sliced(spans, 0, match.start()), *sliced(spans, match.end())])
    return sliced(spans, 1) if plain_text(spans).startswith(" ") else spans
