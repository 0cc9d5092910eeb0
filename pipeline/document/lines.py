"""A page's lines and words with their boxes. They are kept only on request."""

from typing import Literal

from pydantic import BaseModel

from .boxes import RoundedBox


class TextWord(BaseModel):
    """In Chinese and Japanese, each character is a word."""

    text: str
    bbox: RoundedBox
    confidence: float | None = None  # the OCR's, for its least sure character


class TextLine(BaseModel):
    """As the text layer or the OCR gave it. Boxes are on the page as displayed."""

    text: str
    bbox: RoundedBox
    source: Literal["text_layer", "model"]
    angle: float  # of its direction, in degrees counter-clockwise
    font_size: float  # in points
    words: list[TextWord]
