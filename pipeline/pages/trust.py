"""Judging whether a page's text layer says what the page shows."""

import unicodedata
from enum import Enum, auto

import pymupdf

from ...layout.geometry import Box
from ...layout.ink import Ink, InkText
from .words import Word

MAX_GARBLED_SHARE = 0.2
MIN_SCAN_SHARE = 0.6  # of the page, under opaque bitmaps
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


def judge(sheet: pymupdf.Page, words: list[Word]) -> Layer:
    if garbled_share("".join(word.text for word in words)) > MAX_GARBLED_SHARE:
        return Layer.GARBLED
    page = Box(*sheet.rect)
    images = sheet.get_image_info()
    is_pictured = sum(page.share_in(Box(*image["bbox"])) for image in images) >= MIN_SCAN_SHARE
    opaque = [Box(*image["bbox"]) for image in images if not image["has-mask"]]
    if is_pictured and words and _hidden_share(sheet, opaque) >= MIN_HIDDEN_SHARE:
        return Layer.OCR
    visible = sum(len(word.text) for word in words if not word.is_invisible)
    return Layer.THIN if is_pictured or visible < FEW_CHARACTERS else Layer.SOUND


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


def _hidden_share(sheet: pymupdf.Page, opaque: list[Box]) -> float:
    """The share of the text's area that is not drawn, or is drawn before a bitmap that covers it."""
    hidden = total = 0.0
    later: list[Box] = []
    for operation, rect in reversed(sheet.get_bboxlog()):
        box = Box(*rect)
        if operation == "fill-image" and any(box.share_in(image) > 0.99 for image in opaque):
            later.append(box)
        elif operation.endswith("-text"):
            total += box.area
            hidden += box.area * (operation == "ignore-text" or any(image.holds(box) for image in later))
    return hidden / total if total else 1.0
