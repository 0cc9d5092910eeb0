"""Requests whose text is known, for the self-check, for sizing the KV cache and for `pagelift doctor`."""

from PIL import Image, ImageDraw, ImageFont

from .loading.families import FAMILIES
from .messages import Message, Picture, Request

LINE = "The ferry leaves at 10:47"
MAX_LINE_TOKENS = 48
MAX_PAGE_TOKENS = 512
PAGE_SIZE = (1190, 1684)
PAGE_LINES = 16


def has_line(reading: str) -> bool:
    """Whitespace and markup around it do not matter."""
    return "".join(LINE.split()) in "".join(reading.split())


def line_request(model_type: str) -> Request:
    """Asks the model to read an image of `LINE`, or a chat model to repeat it."""
    family = FAMILIES[model_type]
    if not family.has_vision:
        return Request((Message("user", (family.self_check_prompt, LINE)),), MAX_LINE_TOKENS)
    image = Image.new("RGB", (448, 112), "white")
    ImageDraw.Draw(image).text((224, 56), LINE, "black", ImageFont.load_default(32), anchor="mm")
    return Request.about(Picture(image, family.self_check_grid), family.self_check_prompt, MAX_LINE_TOKENS)


def page_request(model_type: str) -> Request:
    """A page's worth of pixels, with a paragraph or two of text. A chat model gets the text alone."""
    family = FAMILIES[model_type]
    lines = [
        f"On day {row + 1} the ferry carried {137 * (row + 3) % 900} people and left at {6 + row}:15."
        for row in range(PAGE_LINES)
    ]
    if not family.has_vision:
        return Request((Message("user", (family.self_check_prompt, *lines)),), MAX_PAGE_TOKENS)
    image = Image.new("RGB", PAGE_SIZE, "white")
    font = ImageFont.load_default(24)
    for row, text in enumerate(lines):
        ImageDraw.Draw(image).text((140, 160 + 85 * row), text, "black", font)
    return Request.about(Picture(image), family.self_check_prompt, MAX_PAGE_TOKENS)
