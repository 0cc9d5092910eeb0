"""Judging whether a page's text layer says what the page shows."""

import unicodedata
from enum import Enum, auto

from ...layout.geometry import Box
from ...layout.ink import Ink, InkText
from .text_layer import TextLayer
from .words import Word

MAX_GARBLED_SHARE = 0.2
MIN_SCAN_SHARE = 0.6  # of the page, under bitmaps
MIN_HIDDEN_SHARE = 0.5  # of the text, for it to be an OCR layer
FEW_CHARACTERS = 200
# Ink in lines that the layer does not know: this much, and this share of the layer, makes a page a scan.
MIN_UNKNOWN_CHARACTERS, MIN_UNKNOWN_RATIO = 40, 0.25
MAX_WORD_HEIGHT = 3  # in heights of a line of ink, for the word to be that ink and no watermark


class Layer(Enum):
    SOUND = auto()
    THIN = auto()  # so slight, or over so much bitmap, that only the ink can tell whether it is all there
    OCR = auto()  # hidden under a scan
    GARBLED = auto()


def judge(layer: TextLayer) -> Layer:
    page = Box(*layer.sheet.rect)
    is_pictured = (
        sum(page.share_in(Box(*image["bbox"])) for image in layer.sheet.get_image_info()) >= MIN_SCAN_SHARE
    )
    visible, hidden = ("".join(word.text for word in words) for words in (layer.visible, layer.hidden))
    is_ocr = is_pictured and len(hidden) > MIN_HIDDEN_SHARE * len(visible + hidden)
    if garbled_share(hidden if is_ocr else visible) > MAX_GARBLED_SHARE:
        return Layer.GARBLED
    if is_ocr:
        return Layer.OCR
    return Layer.THIN if is_pictured or len(visible) < FEW_CHARACTERS else Layer.SOUND


def accounts_for(words: list[Word], ink: Ink) -> bool:
    """Whether these words are, near enough, all that is written on the page."""
    if not words:
        return ink.extent is not None and not ink.glyphs  # a picture and nothing else
    unknown = sum(line.characters for line in unknown_lines(words, ink))
    return unknown < max(MIN_UNKNOWN_CHARACTERS, MIN_UNKNOWN_RATIO * sum(len(word.text) for word in words))


def unknown_lines(words: list[Word], ink: Ink) -> list[InkText]:
    """Lines of ink that the text layer has no word for."""
    return [
        line
        for line in ink.long_lines
        if not any(
            line.box.touches(w.box) and w.box.height <= MAX_WORD_HEIGHT * line.box.height for w in words
        )
    ]


def garbled_share(text: str) -> float:
    """The share of characters that no font map gave a meaning: unknown, private-use and control codes."""
    garbled = sum(letter == "\ufffd" or unicodedata.category(letter) in ("Co", "Cc", "Cn") for letter in text)
    return garbled / len(text) if text else 0.0
