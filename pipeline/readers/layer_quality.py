"""Judging whether a page's text layer says what the page shows."""

from collections.abc import Collection
from enum import Enum, auto

from ...layout.geometry import Box
from ...layout.text.words import Word
from ..text.symbols import is_meaningless
from .pdf.fonts import Alphabet
from .pdf.glyphs import Glyph
from .pdf.text_layer import PageText

MAX_GARBLED_SHARE = 0.6  # of a page. Less is read again block by block.
MIN_SCAN_SHARE = 0.6  # of the page, under bitmaps
MIN_HIDDEN_SHARE = 0.5  # of the text, for it to be an OCR layer
FEW_CHARACTERS = 200
SUSPECT_WEIGHT = 0.5  # of a letter from a suspect font, against one that has no meaning


class Layer(Enum):
    SOUND = auto()
    THIN = auto()  # so slight, or over so much bitmap, that only the ink can tell whether it is all there
    OCR = auto()  # hidden under a scan
    GARBLED = auto()


def judge(layer: PageText) -> Layer:
    page = Box(*layer.sheet.rect)
    is_pictured = sum(page.overlap_ratio(bitmap) for bitmap in layer.bitmaps) >= MIN_SCAN_SHARE
    visible, hidden = ("".join(word.text for word in words) for words in (layer.visible, layer.hidden))
    is_ocr = is_pictured and len(hidden) > MIN_HIDDEN_SHARE * len(visible + hidden)
    text = hidden if is_ocr else visible
    if sum(map(is_meaningless, text)) > MAX_GARBLED_SHARE * len(text):
        return Layer.GARBLED
    if is_ocr:
        return Layer.OCR
    return Layer.THIN if is_pictured or len(visible) < FEW_CHARACTERS else Layer.SOUND


def layer_confidence(words: list[Word], suspect_fonts: Collection[str] = ()) -> float:
    """The share of letters that can be believed."""
    doubt = sum(
        1 if is_meaningless(letter.text[0]) else SUSPECT_WEIGHT * (letter.font in suspect_fonts)
        for word in words
        for letter in word.glyphs
        if letter.alphabet is Alphabet.TEXT and not _is_ornament(letter, word)
    )
    return min(0.999, round(1 - doubt / sum(len(word.glyphs) for word in words), 3)) if doubt else 1


def _is_ornament(letter: Glyph, word: Word) -> bool:
    """A sign without a meaning that is alone in its font at a word's end: a bullet or an icon."""
    is_outer = letter is word.glyphs[0] or letter is word.glyphs[-1]
    return (
        is_outer
        and is_meaningless(letter.text[0])
        and sum(other.font == letter.font for other in word.glyphs) == 1
    )
