"""Requests whose text is known, for the self-check, for sizing the KV cache and for `pagelift doctor`."""

from PIL import Image, ImageDraw, ImageFont

from .loading.families import FAMILIES
from .messages import Picture, Request

LINE = "The ferry leaves at 10:47"
MAX_LINE_TOKENS = 48
MAX_PAGE_TOKENS = 512
PAGE_SIZE = (1190, 1684)
PAGE_LINES = 16


def line_request(model_type: str) -> Request:
    """Asks the model to read an image of `LINE`."""
    image = Image.new("RGB", (448, 112), "white")
    ImageDraw.Draw(image).text((224, 56), LINE, "black", ImageFont.load_default(32), anchor="mm")
    family = FAMILIES[model_type]
    return Request.about(Picture(image, family.self_check_grid), family.self_check_prompt, MAX_LINE_TOKENS)


def page_request(model_type: str) -> Request:
    """A page's worth of pixels, with a paragraph or two of text."""
    image = Image.new("RGB", PAGE_SIZE, "white")
    font = ImageFont.load_default(24)
    for row in range(PAGE_LINES):
        text = f"On day {row + 1} the ferry carried {137 * (row + 3) % 900} people and left at {6 + row}:15."
        ImageDraw.Draw(image).text((140, 160 + 85 * row), text, "black", font)
    return Request.about(Picture(image), FAMILIES[model_type].self_check_prompt, MAX_PAGE_TOKENS)
