"""Judging whether a page's text layer says what the page shows."""

from enum import Enum, auto

from ...layout.text.glyphs import UNKNOWN, Alphabet
from ...layout.text.page_text import PageText
from ...layout.text.words import Word
from ..text.symbols import has_meaningless, is_meaningless
from .font_maps import nonsense_fonts

MAX_GARBLED_SHARE = 0.6  # of a page. Less is read again block by block.
MIN_SCAN_SHARE = 0.6  # of the page, under bitmaps
MIN_HIDDEN_SHARE = 0.5  # of the text, for it to be an OCR layer
FEW_CHARACTERS = 200


class LayerQuality(Enum):
    SOUND = auto()
    THIN = auto()  # so short, or over so much bitmap, that only the ink can tell whether it is all there
    OCR = auto()  # hidden under a scan
    GARBLED = auto()
    MISSING = auto()  # the format has no text layer


def judge_layer(text: PageText | None) -> LayerQuality:
    if text is None:
        return LayerQuality.MISSING
    visible = "".join(word.text for word in text.visible)
    hidden = "".join(word.text for word in text.hidden)
    is_pictured = sum(text.box.overlap_ratio(bitmap) for bitmap in text.bitmaps) >= MIN_SCAN_SHARE
    is_ocr = is_pictured and len(hidden) > MIN_HIDDEN_SHARE * len(visible + hidden)
    if _is_garbled(text.hidden if is_ocr else text.visible):
        return LayerQuality.GARBLED
    if is_ocr:
        return LayerQuality.OCR
    return LayerQuality.THIN if is_pictured or len(visible) < FEW_CHARACTERS else LayerQuality.SOUND


def has_unknown_sign(word: Word) -> bool:
    """Whether it has an unknown glyph of a text font that is no bullet, since it does not begin its line."""
    glyphs = word.glyphs if word.space else word.glyphs[1:]
    return any(glyph.text == UNKNOWN and glyph.alphabet is Alphabet.TEXT for glyph in glyphs)


def _is_garbled(words: list[Word]) -> bool:
    fonts = nonsense_fonts(words)
    if not fonts and not has_meaningless("".join([word.text for word in words])):
        return False
    glyphs = [glyph for word in words for glyph in word.glyphs]
    garbled = sum(glyph.font in fonts or is_meaningless(glyph.text[0]) for glyph in glyphs)
    return garbled > MAX_GARBLED_SHARE * len(glyphs)
